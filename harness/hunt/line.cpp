#include "harness/hunt/line.hpp"

#include <algorithm>

namespace fftcheck::hunt {
namespace {

constexpr std::size_t answers_to_give_up = 24;
// How far back from an end to look for the classes that a path leaves out.
constexpr int samples_behind = 48;
// A path may skip some members of its own class, as Rader's algorithm skips primes.
constexpr int members_ahead = 3;
// Ends that wait for an answer are passed over, but not for ever in one call.
constexpr std::size_t ends_in_view = 64;

std::size_t bit_of(LengthClass sort) { return static_cast<std::size_t>(sort); }

bool is_inside(std::int64_t value, std::int64_t a, std::int64_t b) {
  return value > std::min(a, b) && value < std::max(a, b);
}

}  // namespace

// The ladder has a power of two for each doubling, and then a few numbers of other classes.
Line::Line(std::int64_t low, std::int64_t high, std::set<std::int64_t>& known_ends, Dice& dice)
    : low_(low), high_(high), known_ends_(known_ends) {
  using enum LengthClass;
  for (const auto sorts : {std::array{power_of_two, power_of_two, power_of_two},
                           std::array{rough_even, rough_odd, rough_even},
                           std::array{even_5, even_7, odd_7}, std::array{prime, prime, odd_13}}) {
    for (std::int64_t bits = 0; std::int64_t{1} << bits < 2 * high; ++bits) {
      const LengthClass sort = dice.among(sorts);
      const auto value = member_of(sort, dice.of_bits(bits), 1).value_or(high);
      if (value >= low && value <= high) ladder_.push_back(value);
    }
  }
}

void Line::suggest(std::int64_t value) {
  if (value >= low_ && value <= high_ && !samples_.contains(value)) ladder_.push_back(value);
}

std::int64_t Line::ask(std::int64_t value) {
  samples_.emplace(value, Sample{class_of(value)});
  return value;
}

void Line::learn(std::int64_t value, const Paths* paths) {
  samples_[value] = {class_of(value), true, paths};
  ++answers_;
  if (paths == nullptr) return;
  for (const PathId path : *paths) {
    Reach& reach = reaches_.try_emplace(path, Reach{value, value}).first->second;
    reach.first = std::min(reach.first, value);
    reach.last = std::max(reach.last, value);
    ++reach.samples;
    for (const bool up : {false, true}) {
      if (value == (up ? reach.last : reach.first) &&
          !std::exchange(reach.queued.at(up ? 1 : 0), true))
        queues_[0].push_back({path, up ? 1 : -1});
    }
  }
}

// A class that lacks the path inside its reach says nothing about where the path ends.
Line::Classes Line::classes_without(const End& end, std::int64_t from) const {
  const Reach& reach = reaches_.at(end.path);
  Classes without;
  auto sample = samples_.find(from);
  for (int i = 0;
       i < samples_behind && sample->first != (end.direction > 0 ? reach.first : reach.last); ++i) {
    std::advance(sample, -end.direction);
    const auto& [sort, answered, paths] = sample->second;
    if (answered &&
        (paths == nullptr || !std::binary_search(paths->begin(), paths->end(), end.path)))
      without.set(bit_of(sort));
  }
  return without;
}

// A value that has not been tried, near the middle.
std::optional<std::int64_t> Line::between(std::int64_t from, std::int64_t bound,
                                          const Classes& without) const {
  const std::int64_t middle = (from + bound) / 2;
  std::optional<std::int64_t> best;
  const auto consider = [&](std::optional<std::int64_t> value) {
    if (!value || !is_inside(*value, from, bound) || without[bit_of(class_of(*value))] ||
        samples_.contains(*value))
      return;
    if (!best || std::abs(*value - middle) < std::abs(*best - middle)) best = value;
  };
  const auto above = known_ends_.lower_bound(middle);
  if (above != known_ends_.end()) consider(*above);
  if (above != known_ends_.begin()) consider(*std::prev(above));
  for (std::size_t bit = 0; !best && bit < length_classes; ++bit) {
    if (without[bit]) continue;
    for (const int direction : {1, -1})
      consider(member_of(static_cast<LengthClass>(bit), middle, direction));
  }
  return best;
}

// An end is pinned down when the next number of each class beyond it has been tried.
Line::Probe Line::probe_for(const End& end) const {
  const Reach& reach = reaches_.at(end.path);
  const int direction = end.direction;
  const std::int64_t from = direction > 0 ? reach.last : reach.first;
  const LengthClass own = samples_.at(from).sort;
  Classes without = classes_without(end, from);
  const bool patchy = without[bit_of(own)];
  without.reset(bit_of(own));

  std::int64_t bound = direction > 0 ? high_ + 1 : low_ - 1;
  const auto outermost = direction > 0 ? std::prev(samples_.end()) : samples_.begin();
  for (auto sample = samples_.find(from); sample != outermost;) {
    std::advance(sample, direction);
    if (without[bit_of(sample->second.sort)]) continue;
    if (!sample->second.answered) return {.waits = true};
    bound = sample->first;
    break;
  }
  if (const auto value = between(from, bound, without))
    return {.value = value, .bisects = true, .patchy = patchy};

  for (std::size_t turn = 0; turn < length_classes; ++turn) {
    const std::size_t bit = (bit_of(own) + turn) % length_classes;
    std::optional<std::int64_t> value = from;
    for (int ahead = turn == 0 ? members_ahead : 1; ahead > 0 && !without[bit]; --ahead) {
      value = member_of(static_cast<LengthClass>(bit), *value + direction, direction);
      if (!value || *value < low_ || *value > high_) break;
      const auto sample = samples_.find(*value);
      if (sample == samples_.end()) return {.value = value, .bound = bound};
      if (!sample->second.answered) return {.waits = true};
    }
  }
  return {.bound = bound};
}

// Smooth lengths often have paths of their own, which change at the same sizes as those of the
// others. Such a path may have so few lengths that nothing else would meet it.
void Line::offer_smooth_ends(std::int64_t from, int direction) {
  std::optional<std::int64_t> nearest;
  for (auto bit = bit_of(LengthClass::power_of_two); bit >= bit_of(LengthClass::even_13); --bit) {
    const auto sort = static_cast<LengthClass>(bit);
    const auto value = member_of(sort, from, direction);
    if (value && (!nearest || std::abs(*value - from) < std::abs(*nearest - from))) nearest = value;
    const bool is_largest_radix = sort == LengthClass::even_7 || sort == LengthClass::even_13;
    if (is_largest_radix && nearest && *nearest >= low_ && *nearest <= high_)
      ends_.push_back({*nearest, false});
  }
}

std::optional<std::int64_t> Line::next_from(std::size_t queue) {
  auto& ends = queues_.at(queue);
  for (std::size_t waiting = 0; waiting < std::min(ends.size(), ends_in_view);) {
    const End end = ends.front();
    ends.pop_front();
    Reach& reach = reaches_.at(end.path);
    const Probe probe = probe_for(end);
    const std::size_t urgency = !probe.bisects ? 2 : reach.samples > 1 && !probe.patchy ? 0 : 1;
    if (probe.waits) {
      ends.push_back(end);
      ++waiting;
      continue;
    }
    const std::int64_t at = end.direction > 0 ? reach.last : reach.first;
    if (!probe.bisects && std::exchange(reach.told.at(end.direction > 0 ? 1 : 0), at) != at) {
      const bool is_wide = reach.samples > 2 && at > low_ && at < high_;
      ends_.push_back({at, is_wide});
      if (is_wide && probe.bound >= low_ && probe.bound <= high_) {
        ends_.push_back({probe.bound, false});
        known_ends_.insert({at, probe.bound});
        offer_smooth_ends(at, -end.direction);
        offer_smooth_ends(probe.bound, end.direction);
      }
    }
    if (!probe.value) {
      reach.queued.at(end.direction > 0 ? 1 : 0) = false;
    } else if (urgency > queue) {
      queues_.at(urgency).push_back(end);
    } else {
      // It stays in front, so that a short hunt pins some ends down, and not none of many.
      queues_.at(urgency).push_front(end);
      return ask(*probe.value);
    }
  }
  return std::nullopt;
}

std::optional<std::int64_t> Line::next() {
  while (!ladder_.empty()) {
    const std::int64_t value = ladder_.front();
    ladder_.pop_front();
    if (!samples_.contains(value)) return ask(value);
  }
  for (std::size_t queue = 0; queue < queues_.size(); ++queue) {
    if (const auto value = next_from(queue)) return value;
  }
  return std::nullopt;
}

bool Line::is_done() const {
  return ladder_.empty() && answers_ >= samples_.size() &&
         std::all_of(queues_.begin(), queues_.end(), [](const auto& ends) { return ends.empty(); });
}

bool Line::is_barren() const { return reaches_.empty() && answers_ >= answers_to_give_up; }

}  // namespace fftcheck::hunt
