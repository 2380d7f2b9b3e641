#include "harness/repro/bundle.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/json_text.hpp"
#include "core/text.hpp"
#include "harness/repro/issue.hpp"
#include "reports/pictures.hpp"
#include "reports/report_file.hpp"

namespace fftcheck::repro {
namespace {

constexpr const char* bundle_format = "fftcheck-bundle";
constexpr const char* manifest_name = "manifest.json";
constexpr const char* report_name = "report.json";
constexpr std::size_t max_manifest_bytes = 1 << 20, max_report_bytes = 16 << 20;

// Half precisions are widened, which is exact, so that the program has one kind of file to read.
std::string array_file(const Layout& side, Precision precision, std::span<const double> values) {
  Shape shape = side.extents;
  if (side.batch > 1) shape.insert(shape.begin(), side.batch);
  return encode_npy(shape, side.complex, is_half(precision) ? Precision::f32 : precision, values);
}

void add_arrays(const Subject& subject, std::vector<File>& files) {
  const bool uneven = std::any_of(subject.steps.begin(), subject.steps.end(),
                                  [](const Step& step) { return step.has_uneven_bounds(); });
  for (const Step& step : subject.steps) {
    const Layout in = input_layout(step.c), out = output_layout(step.c);
    const auto& [input, expected, actual] = step.arrays;
    files.push_back({step.file("input"), array_file(in, in.precision, input)});
    files.push_back({step.file("expected"), array_file(out, Precision::f64, expected)});
    if (!actual.empty())
      files.push_back({step.file("actual"), array_file(out, out.precision, actual)});
    if (uneven) {
      files.push_back(
          {step.file("bounds"), encode_npy({step.c.batch}, false, Precision::f64, step.l2_bounds)});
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

std::string report_text(const Subject& subject) {
  const os::TemporaryFolder folder;
  ReportWriter writer(folder.path() / report_name, subject.header);
  writer.add(subject.result);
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

std::vector<File> bundle_files(const Subject& subject, const Program& program) {
  std::vector<File> files;
  if (!program.source.empty()) {
    files.push_back({"repro.cpp", program.source});
    files.push_back({"build.sh", script(program.build)});
  }
  add_arrays(subject, files);
  files.push_back({report_name, report_text(subject)});
  if (!subject.result.log.empty()) files.push_back({"log.txt", subject.result.log + "\n"});
  for (auto& [name, bytes] : sketch_pictures(subject.result))
    files.push_back({std::move(name), std::move(bytes)});
  add_kernels(subject.kernels, files);
  files.push_back({"ISSUE.md", write_issue(subject, program, names_of(files))});

  nlohmann::json manifest = {{"format", bundle_format},
                             {"version", bundle_version},
                             {"case", subject.result.name},
                             {"outcome", name_of(subject.result.outcome)},
                             {"files", names_of(files)}};
  if (!program.source.empty()) {
    manifest["build"] = trim(program.build);
    manifest["run"] = trim(program.run);
  }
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
