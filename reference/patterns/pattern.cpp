#include "reference/patterns/pattern.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cases/call.hpp"

namespace fftcheck {
namespace {

std::string describe_items(const WrongOutput& evidence) {
  const auto& items = evidence.bad_items;
  const std::int64_t batch = batch_count(evidence.step);
  if (evidence.bad_item_count == 1)
    return fmt::format("only batch item {} of {} is wrong", items[0], batch);
  const std::int64_t step = items[1] - items[0];
  const bool regular = std::adjacent_find(items.begin(), items.end(), [&](auto a, auto b) {
                         return b - a != step;
                       }) == items.end();
  const auto counted =
      fmt::format("only {} of {} batch items are wrong", evidence.bad_item_count, batch);
  if (regular && step == 1 && std::ssize(items) == evidence.bad_item_count) {
    return fmt::format("{}: {} to {}", counted, items.front(), items.back());
  }
  return fmt::format("{}: {}, {}{}", counted, items[0], items[1],
                     items.size() == 2
                         ? ""
                         : fmt::format(", {}{}", items[2], items.size() > 3 ? " and more" : ""));
}

}  // namespace

Pattern no_pattern() { return {"none", "no pattern"}; }

Pattern find_pattern(const WrongOutput& evidence) {
  if (!is_complex(evidence.step.kind) && evidence.overshadowed_count > 0 &&
      evidence.overshadowed_count == evidence.bad_item_count) {
    return {"neighbour-rounding",
            describe_items(evidence) +
                "; each is off by no more than the rounding error of a larger item beside it, as "
                "when two real rows share one complex transform"};
  }
  std::optional<Pattern> within;
  if (!evidence.expected.empty() && evidence.tolerance > 0) {
    const ErrorView view(evidence);
    within = pattern_of_values(view);
    if (!within) within = pattern_of_places(view);
  }
  // With precision lost everywhere, some items cross the bound and others happen not to.
  const bool by_chance = within && within->name == "precision-loss" && evidence.bad_item_count > 1;
  if (evidence.bad_item_count == batch_count(evidence.step) || by_chance)
    return within.value_or(no_pattern());
  return {"batch-items",
          describe_items(evidence) +
              (within ? fmt::format("; in item {}, {}", evidence.item, within->description) : "")};
}

}  // namespace fftcheck
