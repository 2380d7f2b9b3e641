#include "reports/catalogue/properties.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cases/call.hpp"
#include "cases/lengths.hpp"
#include "cases/options/name.hpp"
#include "cases/options/table.hpp"
#include "core/text.hpp"

namespace fftcheck {
namespace {

class PropertyList {
 public:
  void text(std::string_view name, std::string_view value) {
    if (!value.empty()) all[std::string(name)].emplace_back(value);
  }
  void number(std::string_view name, std::int64_t value) { text(name, std::to_string(value)); }
  void flag(std::string_view name, bool value) { text(name, value ? "yes" : "no"); }
  void error(std::string_view name, double value) {
    text(name, std::isfinite(value) ? fmt::format("{:.3g}", value) : "inf");
  }

  Properties all;
};

// An array has a batch without that option, and "hermitian" is given only to say no.
bool is_listed_as_given(const Option& option) {
  return option.has_key() && option.name != "batch" && option.name != "hermitian";
}

void list_options(PropertyList& list, const Case& c) {
  list.flag("hermitian", c.hermitian);
  for (const Option& option : case_options()) {
    if (!is_listed_as_given(option)) continue;
    const bool set = option.field.is_set(c);
    list.flag(option.name, set);
    if (set) list.text(option.name, option.field.value(c));
  }
  for (const auto& [name, value] : c.options) {
    list.flag("opt." + lower(name), true);
    list.number("opt." + lower(name), value);
  }
}

void list_real_side(PropertyList& list, const Layout& real) {
  list.number("real_offset", real.offset);
  const std::int64_t row = real.extents.back() * real.strides.back();
  std::vector<std::int64_t> pitches;
  if (real.batch > 1) pitches.push_back(real.distance);
  for (std::size_t axis = 0; axis + 1 < real.extents.size(); ++axis)
    if (real.extents[axis] > 1) pitches.push_back(real.strides[axis]);
  for (const std::int64_t pitch : pitches) list.number("real_pitch", pitch);
  if (!pitches.empty()) list.number("real_padding", pitches.back() - row);
}

void list_layout(PropertyList& list, const Case& c) {
  const Layout in = input_layout(c), out = output_layout(c);
  list.number("batch", batch_count(c));
  list.flag("strided", in.strides.back() != 1 || out.strides.back() != 1);
  list.flag("packed", in.contiguous() && out.contiguous());
  list.flag("offset", in.offset != 0 || out.offset != 0);
  list.flag("resized", is_resized(c));
  const auto axes = transformed_axes(c);
  list.flag("axes_in_order", std::is_sorted(axes.begin(), axes.end()));
  if (!in.complex) list_real_side(list, in);
  if (!out.complex) list_real_side(list, out);
}

void list_zeros(PropertyList& list, const Case& c) {
  const std::int64_t last = std::ssize(c.shape) - 1;
  for (const Zeros* zeros : {&c.zeros, &c.freqzeros}) {
    for (const ZeroRange& range : *zeros) {
      list.text("zeros_axis", range.axis == last ? "last" : "outer");
      if (range.axis != last - 1) continue;
      list.number("zeros_row", range.from);
      if (range.to + 1 < range.extent) list.number("zeros_row", range.to + 1);
    }
  }
}

Properties properties_of_transform(const Case& c) {
  PropertyList list;
  list.text("name", case_name(c));
  list.text("kind", name_of(c.kind));
  list.text("precision", name_of(c.precision));
  list.number("rank", std::ssize(c.shape));
  list.number("points", points(c));
  list.number("last_length", c.shape.back());
  for (std::size_t axis = 0; axis < c.shape.size(); ++axis) {
    list.number("length", c.shape[axis]);
    if (axis + 1 < c.shape.size()) list.number("outer_length", c.shape[axis]);
  }
  list.number("first_length", c.shape.front());
  list.number("first_prime", largest_prime_factor(underlying_length(c.kind, c.shape.front())));
  list.number("largest_prime", largest_prime_factor(c));
  list_options(list, c);
  list_layout(list, c);
  list_zeros(list, c);
  return std::move(list.all);
}

}  // namespace

const std::vector<PropertyKind>& target_property_kinds() {
  using enum PropertyType;
  static const std::vector<PropertyKind> kinds = {{"library", text},           {"version", version},
                                                  {"backend", text},           {"driver", text},
                                                  {"driver_version", version}, {"device", text}};
  return kinds;
}

const std::vector<PropertyKind>& case_property_kinds() {
  static const std::vector<PropertyKind> kinds = [] {
    using enum PropertyType;
    const std::vector<std::string_view> flag = {"yes", "no"};
    std::vector<PropertyKind> all = {{"name", text},
                                     {"kind", text, all_names<Kind>()},
                                     {"precision", text, all_names<Precision>()},
                                     {"zeros_axis", text, {"last", "outer"}},
                                     {"opt.NAME", option}};
    for (const char* name : {"rank", "points", "length", "first_length", "outer_length",
                             "last_length", "largest_prime", "first_prime", "batch", "real_offset",
                             "real_pitch", "real_padding", "zeros_row"})
      all.push_back({name, number});
    for (const char* name :
         {"strided", "packed", "offset", "resized", "axes_in_order", "hermitian"})
      all.push_back({name, text, flag});
    for (const Option& each : case_options()) {
      if (!is_listed_as_given(each)) continue;
      all.push_back({each.name, option});
      if (each.field.type == ValueType::flag) all.back().words = flag;
    }
    return all;
  }();
  return kinds;
}

const std::vector<PropertyKind>& failure_property_kinds() {
  using enum PropertyType;
  static const std::vector<PropertyKind> kinds = {
      {"outcome", text, {"wrong", "error", "crash", "timeout"}},
      {"findings", text, all_names<Finding>()},
      {"stage", text, all_names<Stage>()},
      {"flaky", text, {"yes", "no"}},
      {"signal", text},
      {"message", text},
      {"log", text},
      {"pattern", text},
      {"path", text},
      {"l2", number},
      {"linf", number}};
  return kinds;
}

std::vector<Properties> properties_of(const TargetKey& target) {
  PropertyList shared;
  shared.text("backend", target.backend);
  shared.text("driver", target.driver_family);
  shared.text("driver_version", target.driver);
  shared.text("device", target.device);
  std::vector<Properties> all;
  for (auto library : split(target.library, ',')) {
    library = trim(library);
    PropertyList list = shared;
    const auto space = library.rfind(' ');
    list.text("library", library.substr(0, space));
    if (space != library.npos) list.text("version", library.substr(space + 1));
    all.push_back(std::move(list.all));
  }
  if (all.empty()) all.push_back(std::move(shared.all));
  return all;
}

std::vector<Properties> properties_of(const Case& c) {
  std::vector<Properties> all;
  for (const Case& member : members(c)) {
    all.push_back(properties_of_transform(member));
    if (member.roundtrip) all.push_back(properties_of_transform(steps(member).back()));
  }
  return all;
}

Properties properties_of(const Result& failure) {
  PropertyList list;
  list.text("outcome", name_of(failure.outcome));
  for (const Finding finding : failure.findings) list.text("findings", name_of(finding));
  if (failure.stage) list.text("stage", name_of(*failure.stage));
  list.flag("flaky", failure.flaky);
  list.text("signal", failure.signal);
  list.text("message", failure.message);
  list.text("log", failure.log);
  if (failure.pattern) list.text("pattern", failure.pattern->name);
  for (const std::string& path : failure.paths) list.text("path", path);
  if (failure.metrics) {
    list.error("l2", failure.metrics->l2);
    list.error("linf", failure.metrics->linf);
  }
  return std::move(list.all);
}

}  // namespace fftcheck
