#include "cases/suite/group.hpp"

#include <fmt/core.h>

#include "cases/layout.hpp"
#include "cases/options/name.hpp"
#include "cases/suite/arrangement.hpp"
#include "core/text.hpp"

namespace fftcheck {

NamedCase::NamedCase(Case canonical_case) : c(std::move(canonical_case)), name(case_name(c)) {}

Shape fill_shape(std::string_view pattern, std::string_view length) {
  auto axes = split(pattern, 'x');
  for (auto& axis : axes) {
    if (trim(axis) == "n") axis = length;
  }
  return parse_shape(join(axes, "x"));
}

bool GroupCursor::Wheel::turn() {
  bool onward = true;
  for (;;) {
    if (const auto number = range_ ? range_->next() : std::nullopt) {
      value_ = std::to_string(*number);
      return onward;
    }
    range_.reset();
    if (next_item_ == dimension_->items.size()) {
      next_item_ = 0;
      onward = false;
    }
    const auto& item = dimension_->items[next_item_++];
    if (const auto* word = std::get_if<std::string>(&item)) {
      value_ = *word;
      return onward;
    }
    range_.emplace(std::get<NumberRange>(item));
  }
}

GroupCursor::GroupCursor(const Group& group) : group_(&group) {
  for (const auto& dimension : group.dimensions) wheels_.emplace_back(dimension);
}

std::optional<NamedCase> GroupCursor::next(const SearchStep& step) {
  for (std::int64_t tried = 0; !crossed_all_ && (yielded_ || tried < patience); ++tried) {
    step();
    auto named = try_combination();
    auto wheel = wheels_.rbegin();
    while (wheel != wheels_.rend() && !wheel->turn()) ++wheel;
    crossed_all_ = wheel == wheels_.rend();
    if (named) {
      yielded_ = true;
      named->provenance = group_->provenance;
      return named;
    }
  }
  if (!yielded_) {
    throw UsageError(
        fmt::format("{}: the group yields no case{}; {}", group_->place,
                    crossed_all_ ? "" : fmt::format(" in its first {} combinations", patience),
                    first_refusal_));
  }
  if (next_control_ == group_->controls.size()) return std::nullopt;
  NamedCase control(group_->controls[next_control_++]);
  control.provenance = group_->provenance.for_control();
  return control;
}

Provenance Provenance::for_control() const {
  if (empty()) return {};
  return {source, note.empty() ? "a control" : "a control for cases with the note: " + note};
}

std::optional<NamedCase> GroupCursor::try_combination() {
  try {
    NamedCase named(combine());
    if (!group_->exclusions.matches(named.name)) return named;
    if (first_refusal_.empty()) first_refusal_ = fmt::format("'exclude' removes {}", named.name);
  } catch (const InapplicableError& error) {
    if (first_refusal_.empty()) {
      first_refusal_ = fmt::format("with {}: {}", combination_text(), error.what());
    }
  } catch (const UsageError& error) {
    throw UsageError(
        fmt::format("{}: with {}: {}", group_->place, combination_text(), error.what()));
  }
  return std::nullopt;
}

Case GroupCursor::combine() const {
  Case c;
  std::string_view length;
  std::string options;
  auto layout = NamedLayout::packed;
  for (const auto& wheel : wheels_) {
    const std::string_view key = wheel.key();
    const std::string& value = wheel.value();
    if (key == "length") {
      length = value;
    } else if (key == "shape") {
      c.shape = fill_shape(value, length);
    } else if (key == "kind") {
      c.kind = parse_kind(value);
    } else if (key == "precision") {
      c.precision = parse_precision(value);
    } else if (key == "layout") {
      layout = from_name<NamedLayout>(value).value_or(layout);
    } else if (key == "array") {
      options += "/array=" + shape_name(fill_shape(value, length));
    } else {
      options += key == "options" ? "/" + value : fmt::format("/{}={}", key, value);
    }
  }
  if (!options.empty()) apply_options(c, options);
  c = canonical(std::move(c));
  if (layout == NamedLayout::packed) return c;
  apply_layout(c, layout);
  return canonical(std::move(c));
}

std::string GroupCursor::combination_text() const {
  std::vector<std::string> parts;
  for (const auto& wheel : wheels_) {
    if (wheel.key() == "shape" && wheel.value() == "n") continue;
    parts.push_back(fmt::format("{} {}", wheel.key(), in_quotes(wheel.value())));
  }
  return join(parts, ", ");
}

}  // namespace fftcheck
