// Results and headers as JSON, for journals and reports. schema/report.schema.json describes them.
#pragma once

#include <string>

#include "core/sketch.hpp"
#include "reports/json/value.hpp"
#include "reports/json/writer.hpp"
#include "reports/store/report.hpp"
#include "reports/store/result.hpp"

namespace fftcheck {

void write_result(JsonWriter& out, const Result& result);

// Ignores members that it does not know. Throws MalformedError.
Result read_result(const JsonValue& json);

// A sketch as a member of a result. docs/html.md describes the fields.
void write_sketch(JsonWriter& out, const Sketch& sketch);

// Throws MalformedError unless the parts fit each other, so that whoever draws it need not check.
Sketch read_sketch(const JsonValue& json);

// The members of a report that come before its results, as JSON.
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
