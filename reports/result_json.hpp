// A result as JSON, the same in journals and reports. schema/report.schema.json describes it.
#pragma once

#include "reports/json/value.hpp"
#include "reports/json/writer.hpp"
#include "reports/result.hpp"

namespace fftcheck {

void write_result(JsonWriter& out, const Result& result);

// Ignores members that it does not know. Throws MalformedError.
Result read_result(const JsonValue& json);

}  // namespace fftcheck
