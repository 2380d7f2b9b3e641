#include "harness/repro/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cases/call.hpp"
#include "cases/options/name.hpp"
#include "core/text.hpp"
#include "reports/store/failure_signature.hpp"

namespace fftcheck::repro {
namespace {

template <class Numbers>
std::string python_tuple(const Numbers& numbers) {
  return fmt::format("({}{})", comma_list(numbers), numbers.size() == 1 ? "," : "");
}

// As fftcheck.framework spells it: the type, the shape, the strides and the offset.
std::string place_literal(const Side& side, const ArrayView& array) {
  const char* prefix = side.precision == Precision::bf16 ? "b" : "";
  return fmt::format("(\"{}{}{}\", {}, {}, {})", prefix, side.complex ? "complex" : "float",
                     8 * side.element_bytes(), python_tuple(array.shape),
                     python_tuple(array.strides),
                     array.offset + static_cast<std::int64_t>(guard_bytes / side.element_bytes()));
}

void describe_script_step(const SavedStep& step, Values& entry) {
  entry.set("index", step.index);
  entry.set("input", step.file("input"));
  entry.set("expected", step.file("expected"));
  entry.set("source", place_literal(step.source, input_array(step)));
  entry.set("target", place_literal(step.target, output_array(step)));
  entry.set("source_bytes", step.source.buffer_bytes + 2 * guard_bytes);
  entry.set("target_bytes", step.inplace ? 0 : step.target.buffer_bytes + 2 * guard_bytes);
  entry.set("axes", python_tuple(transformed_axes(step)));
  entry.set("keeps_input", step.promises.input_preserved && !step.inplace ? "True" : "False");
  const double bound = step.l2_bounds.empty() ? 0 : std::ranges::max(step.l2_bounds);
  entry.set("bound", step.has_uneven_bounds() ? fmt::format("np.load(\"{}\")", step.file("bounds"))
                                              : fmt::format("{:.6g}", bound));
}

}  // namespace

Program generate_script(const Reproduction& reproduction) {
  if (reproduction.found(Finding::out_of_bounds) ||
      fails_only_ulp_limit(reproduction.result, reproduction.header.run.max_ulp))
    return {.why_none = "the script for a framework checks neither gaps nor errors in ULP"};
  Values values;
  values.set("case", case_name(reproduction.c));
  values.set("calls", std::string(trim(reproduction.script)));
  values.set("repeat", reproduction.c.repeat);
  values.set("timeout", static_cast<int>(std::clamp(std::ceil(reproduction.timeout), 1.0, 1e6)));
  values.flag("check_repeats", reproduction.found(Finding::unrepeatable));
  for (const SavedStep& step : reproduction.steps) describe_script_step(step, values.add("steps"));
  return {.source = render("script", values),
          .needs = "Python with NumPy and the framework.",
          .run = "python3 repro.py\n",
          .file = "repro.py",
          .language = "python"};
}

}  // namespace fftcheck::repro
