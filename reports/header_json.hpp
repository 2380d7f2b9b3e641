// The members of a report that come before its results, as JSON.
#pragma once

#include <string>
#include <string_view>

#include "reports/json/value.hpp"
#include "reports/report.hpp"

namespace fftcheck {

std::string key_json(const TargetKey& key);
std::string environment_json(const Environment& environment);
std::string run_json(const RunInfo& run);
// Keeps every character of valid UTF-8, unlike JsonWriter::text().
std::string exact_string_json(const std::string& text);

// These throw MalformedError.
TargetKey read_key(const std::string& text);
Environment read_environment(const std::string& text);
RunInfo read_run(const std::string& text);

// Throws UsageError for a newer version than `known`.
void check_version(const std::filesystem::path& file, std::uint64_t version, int known);

}  // namespace fftcheck
