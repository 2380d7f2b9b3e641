// Naming and writing a report's file.
#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "reports/header_json.hpp"
#include "reports/report_file.hpp"
#include "reports/result_json.hpp"

namespace fftcheck {
namespace {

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
