#include "reports/store/report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "reports/store/journal_file.hpp"
#include "reports/store/result_json.hpp"

namespace fftcheck {
namespace {

namespace fs = std::filesystem;

struct FolderContents {
  std::vector<fs::path> json_files;
  std::vector<fs::path> runs;  // the folders that hold a journal
};

FolderContents list_folder(const fs::path& folder) {
  FolderContents contents;
  std::error_code error, ignored;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const fs::path& path = entry->path();
    // macOS leaves a "._NAME" beside each file in an archive.
    if (!entry->is_regular_file(ignored) || path.filename().string().starts_with("._")) continue;
    if (path.filename() == journal_name) contents.runs.push_back(path.parent_path());
    if (lower(path.extension().string()) == ".json") contents.json_files.push_back(path);
  }
  if (error) {
    throw UsageError(
        fmt::format("cannot read {}: {}", in_quotes(folder.string()), error.message()));
  }
  std::sort(contents.json_files.begin(), contents.json_files.end());
  std::sort(contents.runs.begin(), contents.runs.end());
  return contents;
}

[[noreturn]] void throw_several_runs(const fs::path& folder, const fs::path& a, const fs::path& b) {
  throw UsageError(fmt::format("{} holds more than one run, such as {} and {}; name one of them",
                               in_quotes(folder.string()), in_quotes(a.string()),
                               in_quotes(b.string())));
}

void check_against_journal(const fs::path& run, std::size_t reports_found) {
  const auto written = reports_in_journal(run);
  const auto resume = "`fftcheck run --resume --out " + shell_quote(one_line(run.string())) + "`";
  if (!written) {
    throw UnfinishedRun(
        fmt::format("the run in {} is still going, or was killed before it wrote its reports; "
                    "finish it with {}",
                    in_quotes(run.string()), resume));
  }
  if (*written > reports_found) {
    throw UsageError(fmt::format("the run in {} wrote {}, but {} are there; restore them with {}",
                                 in_quotes(run.string()), count_of(*written, "report"),
                                 reports_found, resume));
  }
}

std::vector<SavedReport> open_folder(const fs::path& folder) {
  const auto contents = list_folder(folder);
  if (contents.runs.size() > 1) throw_several_runs(folder, contents.runs[0], contents.runs[1]);
  std::vector<SavedReport> reports;
  for (const auto& file : contents.json_files) {
    auto report = open_report_file(file);
    if (!report) continue;
    for (const auto& other : reports) {
      if (other.header.key == report->header.key) throw_several_runs(folder, other.file, file);
    }
    reports.push_back(std::move(*report));
  }
  if (!contents.runs.empty()) check_against_journal(contents.runs.front(), reports.size());
  if (reports.empty()) {
    throw UsageError(fmt::format("{} holds no fftcheck report; name the --out folder of a run",
                                 in_quotes(folder.string())));
  }
  return reports;
}

// Naming and writing a report's file.
bool is_reserved_on_windows(std::string_view name) {
  name = name.substr(0, name.find('.'));
  const bool numbered = name.size() == 4 && name[3] >= '0' && name[3] <= '9';
  if (numbered) return name.starts_with("com") || name.starts_with("lpt");
  return name == "con" || name == "prn" || name == "aux" || name == "nul";
}

// Short enough that a whole path stays within the 260 characters of Windows.
std::string path_part(std::string_view text, std::size_t longest) {
  const std::string part = slug(slug(text).substr(0, longest));
  if (part.empty()) return "unknown";
  return is_reserved_on_windows(part) ? "x-" + part : part;
}

}  // namespace

std::vector<SavedReport> open_reports(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) return open_folder(path);
  // A report is read more than once, which a pipe does not allow.
  if (fs::exists(path, ignored) && !fs::is_regular_file(path, ignored)) {
    throw UsageError(fmt::format("{} is not a plain file; save the report to one first",
                                 in_quotes(path.string())));
  }
  if (auto report = open_report_file(path)) return {std::move(*report)};
  throw UsageError(fmt::format(
      "{} is not an fftcheck report; name the --out folder of a run, or a report inside it",
      in_quotes(path.string())));
}

void refuse_to_overwrite(const fs::path& out, const std::vector<SavedReport>& reports) {
  for (const auto& report : reports) {
    std::error_code ignored;
    if (!fs::equivalent(out, report.file, ignored)) continue;
    throw UsageError(fmt::format("{} is a report of the run itself; choose another --out",
                                 in_quotes(out.string())));
  }
}

std::filesystem::path report_path(const TargetKey& key, int attempt) {
  return std::filesystem::path(path_part(key.backend, 32)) /
         fmt::format("{}-{}", path_part(key.model, 56), key.instance) /
         fmt::format("{}_{}_{}{}.json", path_part(key.driver, 32), path_part(key.toolkit, 32),
                     path_part(key.library, 32),
                     attempt == 0 ? "" : fmt::format("_{}", attempt + 1));
}

ReportWriter::ReportWriter(const std::filesystem::path& file, const ReportHeader& header)
    : out_(file) {
  std::string summary;
  JsonWriter counts(summary);
  counts.open('{');
  for (const auto& [outcome, count] : header.summary) {
    if (count > 0) counts.key(name_of(outcome)).count(count);
  }
  counts.close('}');
  out_.write(fmt::format(
      "{{\"format\":\"fftcheck-report\",\"version\":{},\n\"key\":{},\n\"environment\":{},\n"
      "\"run\":{},\n\"summary\":{},\n\"results\":[",
      report_version, key_json(header.key), environment_json(header.environment),
      run_json(header.run), summary));
}

void ReportWriter::add(const Result& result) {
  line_.clear();
  JsonWriter json(line_);
  write_result(json, result);
  add_text(line_);
}

void ReportWriter::add_text(std::string_view result_json) {
  out_.write(first_ ? "\n" : ",\n");
  first_ = false;
  out_.write(result_json);
}

void ReportWriter::commit() {
  out_.write("\n]}\n");
  out_.commit();
}

}  // namespace fftcheck
