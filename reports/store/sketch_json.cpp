#include "reports/store/result_json.hpp"

#include <fmt/core.h>

#include "cases/layout.hpp"
#include "reports/json/value.hpp"

namespace fftcheck {
namespace {

constexpr std::int64_t max_cells = 1024;
constexpr std::size_t max_listed = 64;

struct OptionalView {
  std::string_view name;
  std::optional<SketchView> Sketch::*member;
  bool difference_only;
};
constexpr std::array<OptionalView, 4> optional_views = {{
    {"slice", &Sketch::slice, false},
    {"error_map", &Sketch::error_map, true},
    {"radial", &Sketch::radial, false},
    {"spectrum_map", &Sketch::spectrum_map, true},
}};

void write(JsonWriter& out, std::int64_t number) { out.count(number); }

// With every digit, since expected and actual may differ only in the last.
void write(JsonWriter& out, double number) {
  out.raw(std::isfinite(number) ? fmt::format("{}", number) : "null");
}

void write(JsonWriter& out, const Stretch& stretch) {
  out.open('{').key("axis").count(stretch.axis).key("first").count(stretch.first);
  out.key("length").count(stretch.length).key("cells").count(stretch.cells).close('}');
}

void write(JsonWriter& out, const Levels& levels) {
  out.open('{').key("peak").measure(levels.peak);
  if (levels.floor > 0) out.key("floor").measure(levels.floor);
  out.key("codes").text(to_base64(levels.codes)).close('}');
}

void write(JsonWriter& out, const SketchView& view) {
  write(out.open('{').key("rows"), view.rows);
  write(out.key("columns"), view.columns);
  if (!view.expected.codes.empty()) write(out.key("expected"), view.expected);
  if (!view.actual.codes.empty()) write(out.key("actual"), view.actual);
  write(out.key("difference"), view.difference);
  out.close('}');
}

void write(JsonWriter& out, const AxisProfile& profile) {
  write(out.open('{').key("frequencies"), profile.frequencies);
  write(out.key("shares"), profile.shares);
  out.key("peak_frequency").count(profile.peak_frequency);
  out.key("peak_share").measure(profile.peak_share);
  out.key("peak_is_nyquist").flag(profile.peak_is_nyquist).close('}');
}

void write(JsonWriter& out, const SketchElement& element);

template <class T>
void write(JsonWriter& out, const std::vector<T>& list) {
  out.open('[');
  for (const T& each : list) write(out, each);
  out.close(']');
}

void write(JsonWriter& out, const SketchElement& element) {
  write(out.open('{').key("position"), element.position);
  write(out.key("expected"), element.expected);
  write(out.key("actual"), element.actual);
  out.close('}');
}

std::int64_t read_number(const JsonValue& json, std::int64_t least = 0,
                         std::int64_t most = max_elements) {
  const auto number = static_cast<std::int64_t>(json.count());
  if (number < least || number > most) json.fail(fmt::format("from {} to {}", least, most));
  return number;
}

template <class Read>
auto read_list(const JsonValue& json, std::size_t least, std::size_t most, const Read& read) {
  if (json.size() < least || json.size() > most)
    json.fail(fmt::format("a list of {} to {}", least, most));
  std::vector<decltype(read(json))> list;
  for (std::size_t i = 0; i < json.size(); ++i) list.push_back(read(json[i]));
  return list;
}

Stretch read_stretch(const JsonValue& json, const Shape& extents) {
  return {read_number(json.at("axis"), 0, std::ssize(extents) - 1), read_number(json.at("first")),
          read_number(json.at("length"), 1), read_number(json.at("cells"), 1, max_cells)};
}

Levels read_levels(const JsonValue& json, std::int64_t count) {
  auto codes = from_base64(json.at("codes").text());
  if (!codes || std::ssize(*codes) != count)
    json.at("codes").fail(fmt::format("{} bytes in base64", count));
  const auto floor = json.find("floor");
  return {json.at("peak").measure(), floor ? floor->measure() : 0, std::move(*codes)};
}

SketchView read_view(const JsonValue& json, const Shape& extents, std::int64_t codes_per_cell,
                     bool difference_only) {
  SketchView view{read_stretch(json.at("rows"), extents),
                  read_stretch(json.at("columns"), extents)};
  const std::int64_t count = view.rows.cells * view.columns.cells * codes_per_cell;
  view.difference = read_levels(json.at("difference"), count);
  if (difference_only) return view;
  view.expected = read_levels(json.at("expected"), count);
  view.actual = read_levels(json.at("actual"), count);
  return view;
}

SketchElement read_element(const JsonValue& json, std::size_t rank) {
  const auto measure = [](const JsonValue& each) { return each.measure(); };
  SketchElement element{
      read_list(json.at("position"), rank, rank, [](const auto& i) { return read_number(i); }),
      read_list(json.at("expected"), 1, 2, measure)};
  const std::size_t parts = element.expected.size();
  element.actual = read_list(json.at("actual"), parts, parts, measure);
  return element;
}

AxisProfile read_profile(const JsonValue& json, const Shape& extents) {
  const Stretch frequencies = read_stretch(json.at("frequencies"), extents);
  return {frequencies, read_levels(json.at("shares"), frequencies.cells),
          read_number(json.at("peak_frequency")), json.at("peak_share").measure(),
          json.at("peak_is_nyquist").flag()};
}

}  // namespace

void write_sketch(JsonWriter& out, const Sketch& sketch) {
  write(out.open('{').key("item").count(sketch.item).key("extents"), sketch.extents);
  out.key("imaginary").flag(sketch.imaginary).key("spectral").flag(sketch.spectral);
  out.key("tolerance").measure(sketch.tolerance).key("wrong_elements").count(sketch.wrong_elements);
  write(out.key("worst"), sketch.worst);
  write(out.key("line"), sketch.line);
  for (const OptionalView& each : optional_views)
    if (const auto& view = sketch.*each.member) write(out.key(each.name), *view);
  write(out.key("profiles"), sketch.profiles);
  out.close('}');
}

Sketch read_sketch(const JsonValue& json) {
  const Shape extents =
      read_list(json.at("extents"), 1, max_rank, [](const auto& n) { return read_number(n, 1); });
  Sketch sketch{read_number(json.at("item")),   extents,
                json.at("imaginary").flag(),    json.at("spectral").flag(),
                json.at("tolerance").measure(), read_number(json.at("wrong_elements"))};
  sketch.worst = read_list(json.at("worst"), 1, max_listed,
                           [&](const auto& each) { return read_element(each, extents.size()); });
  sketch.line = read_view(json.at("line"), extents, 2, false);
  for (const OptionalView& each : optional_views) {
    if (const auto view = json.find(each.name))
      sketch.*each.member = read_view(*view, extents, 1, each.difference_only);
  }
  sketch.profiles = read_list(json.at("profiles"), 0, max_rank,
                              [&](const auto& each) { return read_profile(each, extents); });
  return sketch;
}

}  // namespace fftcheck
