// A sketch as a member of a result. docs/html.md describes the fields.
#pragma once

#include "core/sketch.hpp"
#include "reports/json/value.hpp"
#include "reports/json/writer.hpp"

namespace fftcheck {

void write_sketch(JsonWriter& out, const Sketch& sketch);

// Throws MalformedError unless the parts fit each other, so that whoever draws it need not check.
Sketch read_sketch(const JsonValue& json);

}  // namespace fftcheck
