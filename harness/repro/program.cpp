#include "harness/repro/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "cases/input/packing.hpp"
#include "cases/name.hpp"
#include "core/text.hpp"
#include "harness/repro/libraries.hpp"
#include "reference/tolerance.hpp"

namespace fftcheck::repro {
namespace {

// Sines that --verify may take, which is about a second's worth, and the fewest outputs that are
// worth checking.
constexpr std::int64_t verify_budget = 1 << 22;
constexpr std::int64_t fewest_samples = 8;

std::string poison_literal(Precision precision, int buffer) {
  std::array<std::byte, sizeof(std::uint64_t)> bytes{};
  poison(precision, buffer, bytes);
  std::uint64_t word = 0;
  std::memcpy(&word, bytes.data(), bytes.size());
  return fmt::format("{:#x}", word >> 8 * (bytes.size() - format_of(precision).bytes));
}

void describe_format(Precision precision, Values& values) {
  const FloatFormat format = format_of(precision);
  values.set("precision_name", std::string(name_of(precision)));
  values.flag("half", is_half(precision));
  values.flag("f64", precision == Precision::f64);
  values.set("real", precision == Precision::f64 ? "double" : "float");
  values.set("bits", 8 * format.bytes);
  values.set("fraction_bits", format.digits - 1);
  values.set("min_exponent", format.min_exponent);
}

void describe_buffers(const Subject& subject, Values& values) {
  const Case& c = subject.c;
  std::vector<std::string> sizes, poisons;
  for (int buffer = 0; buffer < buffer_count(c); ++buffer) {
    sizes.push_back(std::to_string(data_bytes(c, buffer)));
    poisons.push_back(poison_literal(c.precision, buffer));
  }
  values.set("buffer_count", buffer_count(c));
  values.set("buffer_bytes", join(sizes, ", "));
  values.set("poison", join(poisons, ", "));
  // A NaN in the output may have been read from a guard.
  const bool guards = subject.found(Finding::out_of_bounds) || subject.found(Finding::non_finite);
  values.flag("guards", guards);
  values.set("guard_bytes", guard_bytes);
  values.set("whole", guards ? "guarded" : "buffers");
  values.set("whole_pointer", guards ? "(char*)buffers[b] - guard_bytes" : "buffers[b]");
}

std::string layout_literal(const Layout& side, int buffer) {
  return fmt::format(
      "{{/*buffer*/ {}, /*components*/ {}, /*offset*/ {}, /*shape*/ {{{}, {}}}, /*strides*/ {{{}, "
      "{}}}}}",
      buffer, side.components(), side.offset, side.batch, comma_list(side.extents), side.distance,
      comma_list(side.strides));
}

void describe_steps(const Subject& subject, Values& values) {
  for (const Step& step : subject.steps) {
    Values& entry = values.add("steps");
    entry.set("input", step.file("input"));
    entry.set("expected", step.file("expected"));
    entry.set("item_bounds", step.file("bounds"));
    entry.set("sign", step.back || is_backward(step.c) ? 1 : -1);
    entry.set("l2_bound", fmt::format("{:.6g}", *std::max_element(step.l2_bounds.begin(),
                                                                  step.l2_bounds.end())));
    entry.set("in", layout_literal(input_layout(step.c), source_buffer(subject, step)));
    entry.set("out", layout_literal(output_layout(step.c), target_buffer(subject, step)));
    entry.set("keeps_input", step.promises.input_preserved ? "true" : "false");
    values.flag("uneven_bounds", step.has_uneven_bounds());
    values.flag("paired_items", partner_of(step.c, step.promises, 0).has_value());
    values.flag("gaps_are_scratch", !step.promises.gaps_preserved);
  }
  const Case& c = subject.c;
  values.set("points", points(c));
  values.flag("roundtrip", c.roundtrip);
  values.flag("normalize", c.normalize);
  values.flag("not_hermitian", !c.hermitian);
  if (c.repeat > 1) values.set("repeat", c.repeat);
}

// The values are always checked; the rest only where it was the finding.
void describe_checks(const Subject& subject, Values& values) {
  const Outcome outcome = subject.result.outcome;
  const bool watched = outcome == Outcome::crash || outcome == Outcome::timeout;
  values.flag("watched", watched);
  values.set("timeout", static_cast<int>(std::clamp(std::ceil(subject.timeout), 1.0, 1e6)));
  // Where the fault was in the values, a call that fails on another machine is not that fault.
  values.set("failed_call_status", watched || outcome == Outcome::error ? 1 : 2);
  values.flag("check_guards", subject.found(Finding::out_of_bounds));
  values.flag("check_input", subject.found(Finding::input_modified));
  values.flag("tells_of_input",
              subject.found(Finding::input_modified) || subject.found(Finding::out_of_bounds));
  values.flag("check_repeats", subject.found(Finding::unrepeatable));
  if (const auto limit = subject.header.run.max_ulp)
    values.set("max_ulp", fmt::format("{}", *limit));
}

bool describe_verification(const Subject& subject, Values& values) {
  const Case& c = subject.c;
  const std::int64_t terms = points(c) * std::ssize(c.shape);  // for each output
  if (terms * fewest_samples > verify_budget) return false;
  // An odd step does not keep to one column of a power-of-two array.
  const std::int64_t sample_step = points(c) * c.batch / (verify_budget / terms) | 1;
  values.flag("verify");
  values.set("sample_step", sample_step);
  values.flag("sampled", sample_step > 1);
  values.set("lengths", comma_list(c.shape));
  values.flag("halved", c.kind == Kind::c2r || (c.kind == Kind::r2c && c.roundtrip));
  values.set("scale", fmt::format("{:.0f}", roundtrip_scale(c)));
  if (!is_r2r(c.kind)) return true;
  for (const Step& step : subject.steps) {
    Values& weight = values.add("r2r");
    weight.flag(std::string(name_of(step.c.kind)));
    if (c.roundtrip && !step.back) weight.set("unless_last", "if (sign < 0) ");
  }
  return true;
}

// The size of the stack decides some crashes.
std::string run_line(const Subject& subject) {
  const std::string limit = subject.fact("limits", "stack");
  const std::string kibibytes = limit.substr(0, limit.find(' '));
  if (subject.result.outcome != Outcome::crash ||
      (!parse_integer(kibibytes) && kibibytes != "unlimited"))
    return "./repro\n";
  return fmt::format("(ulimit -S -s {}; ./repro)\n", kibibytes);
}

}  // namespace

Program generate_program(const Subject& subject) {
  if (subject.steps.empty()) return {.why_none = "it would have no data to read"};
  Program program;
  Values values;
  try {
    program.needs = describe_library(subject, values);
  } catch (const Unsupported& reason) {
    return {.why_none = reason.what()};
  }
  for (const char* part : {"headers", "choice", "data", "verify", "checks", "main"})
    values.parts[part] = part;
  values.set("case", case_name(subject.c));
  describe_format(subject.c.precision, values);
  describe_buffers(subject, values);
  describe_steps(subject, values);
  describe_checks(subject, values);
  program.verifies = describe_verification(subject, values);
  program.run = run_line(subject);
  program.build = render("build", values);
  for (const auto line : split(trim(program.build), '\n'))
    values.add("build_lines").set("line", std::string(line));
  program.source = render("program", values);
  return program;
}

}  // namespace fftcheck::repro
