#include "harness/repro/bundle.hpp"

#include <fmt/core.h>
#include <minizip/unzip.h>
#include <minizip/zip.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>

#include "cases/call.hpp"
#include "cases/callback.hpp"
#include "core/errors.hpp"
#include "core/json_text.hpp"
#include "core/os/system.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "harness/repro/evidence.hpp"
#include "reports/render/pictures.hpp"
#include "reports/store/report.hpp"

namespace fftcheck::repro {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_taken(const fs::path& out) {
  throw UsageError(fmt::format("{} already exists, and is left as it is; choose another --out",
                               in_quotes(out.string())));
}

// Makes an empty file, unless another process has made one since require_free().
void claim(const fs::path& file) {
  if (file.has_parent_path()) os::make_folder(file.parent_path());
  std::FILE* created = std::fopen(file.string().c_str(), "wbx");
  if (created == nullptr && errno == EEXIST) throw_taken(file);
  if (created == nullptr) os::throw_cannot_create(file, {errno, std::generic_category()});
  std::fclose(created);
}

zip_fileinfo dated_now() {
  const std::string now = utc_now();
  const auto field = [&](std::size_t at, std::size_t digits) {
    return static_cast<unsigned short>(parse_integer(now.substr(at, digits)).value_or(1));
  };
  zip_fileinfo info{};
  info.tmz_date = {field(17, 2), field(14, 2), field(11, 2), field(8, 2), field(5, 2), field(0, 4)};
  --info.tmz_date.tm_mon;
  return info;
}

void write_zip(const fs::path& out, const std::vector<File>& files) {
  const auto check = [&](bool good) {
    if (good) return;
    throw InternalError(fmt::format("cannot write {}: {}", in_quotes(out.string()),
                                    std::generic_category().message(errno)));
  };
  const auto close = [](zipFile zip) { return zipClose(zip, nullptr); };
  std::unique_ptr<void, decltype(close)> zip(zipOpen64(out.string().c_str(), APPEND_STATUS_CREATE),
                                             close);
  check(zip != nullptr);
  const zip_fileinfo info = dated_now();
  for (const auto& [name, bytes] : files) {
    os::throw_if_interrupted();
    check(zipOpenNewFileInZip(zip.get(), name.c_str(), &info, nullptr, 0, nullptr, 0, nullptr,
                              Z_DEFLATED, Z_DEFAULT_COMPRESSION) == ZIP_OK);
    check(zipWriteInFileInZip(zip.get(), bytes.data(), static_cast<unsigned>(bytes.size())) ==
          ZIP_OK);
    check(zipCloseFileInZip(zip.get()) == ZIP_OK);
  }
  check(close(zip.release()) == ZIP_OK);
}

constexpr const char* bundle_format = "fftcheck-bundle";
constexpr const char* manifest_name = "manifest.json";
constexpr const char* report_name = "report.json";
constexpr std::size_t max_manifest_bytes = 1 << 20, max_report_bytes = 16 << 20;

// Half precisions are widened, which is exact, so that the program has one kind of file to read.
std::string array_file(const Step& step, Role role, Precision precision,
                       std::span<const double> values) {
  const bool input = role == Role::input;
  return encode_npy((input ? input_array(step) : output_array(step)).shape,
                    (input ? step.source : step.target).complex,
                    is_half(precision) ? Precision::f32 : precision,
                    array_of_items(step, role, values));
}

void add_arrays(const Reproduction& reproduction, std::vector<File>& files) {
  const bool uneven = std::any_of(reproduction.steps.begin(), reproduction.steps.end(),
                                  [](const SavedStep& step) { return step.has_uneven_bounds(); });
  for (const SavedStep& step : reproduction.steps) {
    const auto& [input, expected, actual] = step.arrays;
    files.push_back({step.file("input"), array_file(step, Role::input, step.precision, input)});
    files.push_back(
        {step.file("expected"), array_file(step, Role::output, Precision::f64, expected)});
    if (!actual.empty())
      files.push_back(
          {step.file("actual"), array_file(step, Role::output, step.precision, actual)});
    for (const Role role : {Role::input, Role::output}) {
      const auto side = step.signs(role);
      if (!side) continue;
      files.push_back(
          {step.file(role == Role::input ? "load-signs" : "store-signs"),
           encode_npy(side->extents, false, step.precision, callback_signs(step, role))});
    }
    if (!reproduction.filter.empty()) {
      files.push_back({step.file("filter"), encode_npy(step.shape, step.target.complex,
                                                       step.precision, reproduction.filter)});
    }
    if (uneven) {
      files.push_back({step.file("bounds"),
                       encode_npy({step.source.batch}, false, Precision::f64, step.l2_bounds)});
    }
  }
}

// A worker names its kernels, so the names may be anything.
void add_kernels(const std::vector<Kernel>& kernels, std::vector<File>& files) {
  std::string launches;
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    std::string name = fmt::format("{:02}-{}", i + 1, slug(kernels[i].name).substr(0, 80));
    // Windows drops a final dot, and `fftcheck report` reads every JSON file.
    if (name.ends_with('.') || name.ends_with(".json")) name += "-source";
    files.push_back({"kernels/" + name, kernels[i].source});
    if (!kernels[i].launch.empty())
      launches += fmt::format("{}: {}\n", name, one_line(kernels[i].launch));
  }
  if (!launches.empty()) files.push_back({"kernels/launch.txt", launches});
}

std::string report_text(const Reproduction& reproduction) {
  const os::TemporaryFolder folder;
  ReportWriter writer(folder.path() / report_name, reproduction.header);
  writer.add(reproduction.result);
  writer.commit();
  return os::read_file(folder.path() / report_name, max_report_bytes);
}

std::string script(std::string_view commands) {
  return fmt::format("#!/bin/sh\nset -e\n{}", commands);
}

std::vector<std::string> names_of(const std::vector<File>& files) {
  std::vector<std::string> names(files.size());
  std::transform(files.begin(), files.end(), names.begin(), [](const File& f) { return f.name; });
  return names;
}

// Whether it is a bundle's manifest. Throws UsageError for a newer one.
bool check_manifest(std::string_view text, const std::filesystem::path& bundle) {
  if (text.find(bundle_format) == text.npos) return false;
  const auto manifest = parse_user_json(std::string(text), (bundle / manifest_name).string());
  if (!manifest.is_object() || manifest.value("format", nlohmann::json()) != bundle_format)
    return false;
  const auto version = manifest.value("version", nlohmann::json());
  if (version == bundle_version) return true;
  throw UsageError(
      fmt::format("{} is a bundle of version {}, and this fftcheck reads version {}; use a newer "
                  "fftcheck",
                  in_quotes(bundle.string()), in_quotes(dump_json(version)), bundle_version));
}

}  // namespace

bool is_zip(const fs::path& path) { return lower(path.extension().string()) == ".zip"; }

void require_free(const fs::path& out) {
  std::error_code ignored;
  if (!fs::exists(fs::symlink_status(out, ignored))) return;
  if (is_zip(out) || !fs::is_directory(out, ignored) || !fs::is_empty(out, ignored))
    throw_taken(out);
}

void write_files(const fs::path& out, const std::vector<File>& files) {
  require_free(out);
  std::vector<fs::path> made;
  const auto make = [&](const fs::path& file) {
    claim(file);
    made.push_back(file);
    return file;
  };
  try {
    if (is_zip(out)) return write_zip(make(out), files);
    for (const auto& [name, bytes] : files) {
      os::throw_if_interrupted();
      os::write_file(make(out / name), bytes);
    }
  } catch (...) {
    std::error_code ignored;
    for (const auto& file : made) fs::remove(file, ignored);
    // Only an empty folder goes.
    for (const auto& file : files)
      if (fs::path(file.name).has_parent_path())
        fs::remove((out / file.name).parent_path(), ignored);
    throw;
  }
}

std::optional<std::string> read_from_zip(const fs::path& zip, const std::string& name,
                                         std::size_t max_bytes) {
  const auto check = [&](bool good) {
    if (good) return;
    throw UsageError(fmt::format("{} is damaged or is not a zip archive; get the bundle again",
                                 in_quotes(zip.string())));
  };
  const std::unique_ptr<void, decltype(&unzClose)> archive(unzOpen64(zip.string().c_str()),
                                                           unzClose);
  check(archive != nullptr);
  if (unzLocateFile(archive.get(), name.c_str(), 1) != UNZ_OK) return std::nullopt;
  unz_file_info64 info{};
  check(unzGetCurrentFileInfo64(archive.get(), &info, nullptr, 0, nullptr, 0, nullptr, 0) ==
        UNZ_OK);
  if (info.uncompressed_size > max_bytes) {
    throw UsageError(fmt::format("{} in {} is larger than {}, which no bundle's is", name,
                                 in_quotes(zip.string()),
                                 format_bytes(static_cast<double>(max_bytes))));
  }
  std::string bytes(info.uncompressed_size, '\0');
  check(unzOpenCurrentFile(archive.get()) == UNZ_OK);
  check(unzReadCurrentFile(archive.get(), bytes.data(), static_cast<unsigned>(bytes.size())) ==
        std::ssize(bytes));
  check(unzCloseCurrentFile(archive.get()) == UNZ_OK);  // compares the checksum
  return bytes;
}

std::vector<File> bundle_files(const Reproduction& reproduction, const Program& program,
                               const Evidence& evidence) {
  std::vector<File> files;
  if (!program.source.empty()) files.push_back({program.file, program.source});
  if (!program.build.empty()) files.push_back({"build.sh", script(program.build)});
  add_arrays(reproduction, files);
  files.push_back({report_name, report_text(reproduction)});
  if (!reproduction.result.log.empty())
    files.push_back({"log.txt", reproduction.result.log + "\n"});
  for (auto& [name, bytes] : sketch_pictures(reproduction.result))
    files.push_back({std::move(name), std::move(bytes)});
  add_kernels(reproduction.kernels, files);
  const KernelProgram replay = evidence.kernel_program.value_or(KernelProgram{});
  files.insert(files.end(), replay.files.begin(), replay.files.end());
  files.push_back({"ISSUE.md", write_issue(reproduction, program, evidence, names_of(files))});

  nlohmann::json manifest = {{"format", bundle_format},
                             {"version", bundle_version},
                             {"case", reproduction.result.name},
                             {"outcome", name_of(reproduction.result.outcome)},
                             {"files", names_of(files)}};
  if (!program.source.empty()) {
    manifest["build"] = trim(program.build);
    manifest["run"] = trim(program.run);
  }
  if (evidence.has_kernel_program()) {
    manifest["build_kernels"] = trim(replay.build);
    manifest["run_kernels"] = trim(replay.run);
  }
  if (!reproduction.result.known_bug.empty()) manifest["known_bug"] = reproduction.result.known_bug;
  files.push_back({manifest_name, dump_json(manifest, 2) + "\n"});
  return files;
}

ReportSource::ReportSource(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code ignored;
  if (!is_zip(path_) || !std::filesystem::is_regular_file(path_, ignored)) {
    const auto manifest = path_ / manifest_name;
    // Another program's file of this name is none of our business.
    if (std::filesystem::file_size(manifest, ignored) <= max_manifest_bytes)
      check_manifest(os::read_file(manifest, max_manifest_bytes), path_);
    return;
  }
  const auto manifest = read_from_zip(path_, manifest_name, max_manifest_bytes);
  const auto report = manifest && check_manifest(*manifest, path_)
                          ? read_from_zip(path_, report_name, max_report_bytes)
                          : std::nullopt;
  if (!report) {
    throw UsageError(
        fmt::format("{} is not a bundle from 'fftcheck repro'; unpack it, and name the folder",
                    in_quotes(path_.string())));
  }
  path_ = unpacked_.emplace().path() / report_name;
  os::write_file(path_, *report);
}

}  // namespace fftcheck::repro
