#include "harness/hunt/search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/text.hpp"
#include "harness/hunt/drawing.hpp"

namespace fftcheck::hunt {
namespace {

// In the order of the tactics. Shrinking and replaying each get as much as all that follow.
constexpr std::array<double, 13> base_shares = {100, 100, 15, 5, 7, 9, 9, 6, 5, 10, 6, 11, 4};
constexpr double share_for_basics = 160, seconds_for_basics = 120;
constexpr double least_share_factor = 0.5, most_share_factor = 4;
// What is left of a tactic's record after each of its cases.
constexpr double memory_per_case = 0.99;

constexpr double seconds_per_work = 1e-7, seconds_for_messages = 0.001;
// No case should take more than this part of the budget, in units of work_of().
constexpr double work_per_budget_second = 0.04 / seconds_per_work, least_work_limit = 1e6;
constexpr std::int64_t most_elements = std::int64_t{1} << 26;
// Lines of lengths up to here have a share of their own, since their cases are quick.
constexpr std::int64_t near_limit = 1 << 17;

// A framework's own faults lie in how it turns a call on an array into a plan.
constexpr int percent_on_arrays = 70;
constexpr int percent_convolved = 3;

constexpr double quick_plan_seconds = 0.1;
// The slower a case, the more care its choice is worth.
constexpr int rivals_if_quick = 12, rivals_if_slow = 40, draws_per_rival = 10, draws_per_case = 60;
// A filter may let very few through.
constexpr int rounds_to_give_up = 150;
// What has been declined or has failed is still tried now and then, in case the rule is too wide.
constexpr int most_percent_avoided = 98;
// A hang teaches nothing until its timeout has passed, and more like it would take every worker.
constexpr double seconds_to_seem_stuck = 12;

std::int64_t far_limit(double most_work) {
  return std::clamp(static_cast<std::int64_t>(most_work / 4), near_limit, most_elements);
}

// The case that a filter spells out before its first wildcard, which chance would seldom hit.
std::optional<Case> case_in_filter(std::string_view filter) {
  try {
    return parse_case(filter.substr(0, filter.find_first_of("*?")));
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

}  // namespace

Search::Search(SearchSettings settings, std::function<void(const FaultBook::Failure&)> on_fault)
    : settings_(std::move(settings)),
      engine_(settings_.seed),
      filters_(settings_.filters),
      most_work_(std::max(least_work_limit, work_per_budget_second * settings_.budget)),
      faults_(
          tried_, [this](const Case& c) { return matches(c); }, std::move(on_fault)),
      near_(1, near_limit, settings_.has_company, dice_),
      far_(near_limit, far_limit(most_work_), settings_.has_company, dice_) {
  for (const Case& c : settings_.accepted) {
    accepted_.insert(key_of(c));
    faults_.keep_apart(c);
  }
  auto& first = settings_.first;
  for (const auto& filter : settings_.filters) {
    if (const auto c = case_in_filter(filter)) first.push_back(*c);
  }
  for (const auto* cases : {&first, &settings_.parents}) {
    for (const Case& c : *cases) book_.add_parent(c);
  }
  first.insert(first.begin(), settings_.accepted.begin(), settings_.accepted.end());
  std::reverse(first.begin(), first.end());
  std::shuffle(settings_.corpus.begin(), settings_.corpus.end(), engine_);
}

bool Search::matches(const Case& c) const {
  return settings_.filters.empty() || filters_.matches(case_name(c));
}

bool Search::has_time_for(const Case& c) const {
  return work_of(c) <= most_work_ &&
         (settings_.checker == nullptr || settings_.checker->has_time_for(c));
}

bool Search::is_stuck_like(const Traits& traits) const {
  return std::any_of(under_way_.begin(), under_way_.end(), [&](const auto& entry) {
    const Traits& other = entry.second.traits;
    return entry.second.watch.seconds() > seconds_to_seem_stuck &&
           3 * (traits & other).count() >= 2 * other.count();
  });
}

double Search::share_of(Tactic tactic) {
  const double base = base_shares.at(static_cast<std::size_t>(tactic));
  // Where a plan is quick, the commonest ends are all found in a short while.
  if (tactic == Tactic::near_ends && plan_seconds_ < quick_plan_seconds &&
      account(tactic).total < seconds_for_basics && near_.is_bisecting_basics())
    return share_for_basics;
  if (tactic <= Tactic::near_ends || tactic == Tactic::layout) return base;
  const auto rate_of = [](const Account& each) { return each.gains / each.seconds; };
  double usual = 0;
  for (auto i = static_cast<std::size_t>(Tactic::small); i < tactics; ++i)
    usual += rate_of(accounts_.at(i));
  usual /= tactics - static_cast<std::size_t>(Tactic::small);
  return usual == 0 ? base
                    : base * std::clamp(std::pow(rate_of(account(tactic)) / usual, 2),
                                        least_share_factor, most_share_factor);
}

std::optional<Case> Search::take_untried(std::vector<Case>& cases) {
  while (!cases.empty()) {
    Case c = std::move(cases.back());
    cases.pop_back();
    if (matches(c) && !tried_.contains(key_of(c))) return c;
  }
  return std::nullopt;
}

// Where planning takes most of a case's time, the verdict comes nearly for free.
bool Search::is_worth_scouting(const Case& c) const {
  return work_of(c) * seconds_per_work > plan_seconds_ + seconds_for_messages;
}

std::optional<Search::Wanted> Search::at_boundary(Boundaries& boundaries) {
  for (int draw = 0; draw < draws_per_case; ++draw) {
    if (auto c = take_untried(boundaries.to_judge)) return {{std::move(*c)}};
    const auto question = boundaries.next(dice_, book_);
    if (!question) break;
    Line& line = question->survey->line;
    auto c = question->survey->at(question->value);
    if (!c || !matches(*c) || !has_time_for(*c) ||
        faults_.chance_of_repeat(*c, traits_of(*c)) > 0.9) {
      line.learn(question->value, nullptr);
      continue;
    }
    const auto key = key_of(*c);
    const Tried& asked = tried_.contains(key) ? tried_ : scouted_;
    const auto attempt = asked.find(key);
    if (attempt != asked.end() && attempt->second.answered) {
      line.learn(question->value, attempt->second.paths);
      continue;
    }
    questions_.emplace(key, *question);
    if (attempt == asked.end()) return {{*c, is_worth_scouting(*c)}};
  }
  return std::nullopt;
}

Form Search::variation(Tactic tactic) {
  const int most_bits = std::min(std::ilogb(most_work_), std::ilogb(most_elements));
  if (tactic == Tactic::small) return draw_form(dice_, 1, 15);
  if (tactic == Tactic::medium) return draw_form(dice_, 13, 18);
  if (tactic == Tactic::large) return draw_form(dice_, 18, most_bits);
  // With no paths there is no corpus, and what would be a parent is drawn too.
  Form form = book_.has_parents() && (book_.size() > 0 || dice_.percent(50))
                  ? Form(book_.pick_parent(dice_))
                  : draw_form(dice_, 1, 16);
  if (tactic == Tactic::factors) change_factors(dice_, form);
  if (tactic == Tactic::size) change_size(dice_, form);
  if (tactic == Tactic::axes)
    change_axes(dice_, form, book_.has_parents() ? book_.pick_parent(dice_) : Case(form.c));
  // A layout costs a case nothing, so some of those that go for new paths get one too.
  if (tactic == Tactic::layout || dice_.percent(15)) change_layout(dice_, form);
  if (tactic == Tactic::option) change_option(dice_, form);
  if (tactic == Tactic::transform || dice_.percent(20)) change_transform(dice_, form);
  return form;
}

Form Search::for_target(Form form) {
  if (std::ranges::count(settings_.features, "array") > 0 && dice_.percent(percent_on_arrays))
    change_call(dice_, form);
  if (std::ranges::count(settings_.features, "conv") > 0 && dice_.percent(percent_convolved))
    form.set_kind(is_halved(form.c.kind) ? Kind::rconv : Kind::conv);
  keep_to_features(form, settings_.features);
  return form;
}

double Search::promise_of(const Case& c, const Traits& traits, Tactic tactic) const {
  const double of_layout = novelty_.of_layout(c, traits);
  // These two look for the faults of known code, which no new path would show.
  if (tactic == Tactic::layout || tactic == Tactic::option) return of_layout;
  const double promise = novelty_.of_lengths(c) + 0.1 * of_layout;
  const double planning =
      plan_seconds_ * static_cast<double>(c.shape.size()) + seconds_for_messages;
  const bool for_size = tactic == Tactic::large || tactic == Tactic::size;
  return promise / (planning + (for_size ? 0.1 : 1) * work_of(c) * seconds_per_work);
}

std::optional<Case> Search::most_novel(Tactic tactic) {
  std::optional<Case> best;
  double best_novelty = 0;
  const int rivals = plan_seconds_ < quick_plan_seconds ? rivals_if_quick : rivals_if_slow;
  for (int draw = 0, found = 0; draw < draws_per_rival * rivals && found < rivals; ++draw) {
    auto c = for_target(variation(tactic)).build();
    if (!c || elements(*c) > most_elements || !has_time_for(*c) || !matches(*c) ||
        tried_.contains(key_of(*c)))
      continue;
    const Traits traits = traits_of(*c);
    const double in_vain = std::max(declines_.chance(traits), faults_.chance_of_repeat(*c, traits));
    if (dice_.percent(std::min(most_percent_avoided, static_cast<int>(100 * in_vain)))) continue;
    ++found;
    // What is seldom tried looks novel, so it must lose by the same measure that it is avoided.
    const double novelty =
        promise_of(*c, traits, tactic) * (1 - in_vain) * (is_stuck_like(traits) ? 0.01 : 1);
    if (best && novelty <= best_novelty) continue;
    best = std::move(c);
    best_novelty = novelty;
  }
  return best;
}

std::optional<Search::Wanted> Search::propose(Tactic tactic) {
  if (tactic == Tactic::near_ends || tactic == Tactic::far_ends)
    return book_.size() > 0 ? at_boundary(tactic == Tactic::near_ends ? near_ : far_)
                            : std::nullopt;
  auto c = tactic == Tactic::shrink   ? faults_.next()
           : tactic == Tactic::replay ? take_untried(settings_.corpus)
                                      : most_novel(tactic);
  return c ? std::optional(Wanted{std::move(*c)}) : std::nullopt;
}

Search::Wanted Search::hand_out(Wanted wanted, Tactic tactic) {
  const Case& c = wanted.c;
  Account& own = account(tactic);
  // Other threads ask before this case's time is known.
  const double guess =
      std::max(own.seconds / own.cases, wanted.scout ? 0 : work_of(c) * seconds_per_work) /
      share_of(tactic);
  own.clock += guess;
  (wanted.scout ? scouted_ : tried_)[key_of(c)] = {};
  under_way_.emplace(key_of(c), UnderWay{tactic, guess, traits_of(c)});
  if (!wanted.scout) novelty_.tried(c, traits_of(c));
  return wanted;
}

void Search::expect(const Case& c) { hand_out({c}, Tactic::replay); }

std::optional<Search::Wanted> Search::next(bool only_shrink) {
  if (only_shrink) {
    const auto wanted = propose(Tactic::shrink);
    return wanted ? std::optional(hand_out(*wanted, Tactic::shrink)) : std::nullopt;
  }
  if (auto c = take_starting_case()) return hand_out({std::move(*c)}, Tactic::replay);
  if (is_starved_) return std::nullopt;
  std::array<std::size_t, tactics> order{};
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](auto a, auto b) { return accounts_.at(a).clock < accounts_.at(b).clock; });
  for (int round = 0; round < (awaits_results() ? 1 : rounds_to_give_up); ++round) {
    for (const auto number : order) {
      auto wanted = propose(static_cast<Tactic>(number));
      if (!wanted) continue;
      // A tactic that has nothing to do does not save its time up.
      for (Account& other : accounts_)
        other.clock = std::max(other.clock, accounts_.at(number).clock);
      return hand_out(std::move(*wanted), static_cast<Tactic>(number));
    }
  }
  is_starved_ = true;
  return std::nullopt;
}

void Search::answer(std::uint64_t key, const Paths* paths) {
  for (auto [question, end] = questions_.equal_range(key); question != end; ++question)
    question->second.survey->line.learn(question->second.value, paths);
  questions_.erase(key);
}

void Search::pay(std::uint64_t key, double seconds, int news) {
  is_starved_ = false;
  const auto entry = under_way_.extract(key);
  if (!entry) return;
  const Tactic tactic = entry.mapped().tactic;
  Account& own = account(tactic);
  own.clock += seconds / share_of(tactic) - entry.mapped().charged;
  own.total += seconds;
  own.cases = memory_per_case * own.cases + 1;
  own.seconds = memory_per_case * own.seconds + seconds;
  own.gains = memory_per_case * own.gains + news;
}

void Search::learn_of_scout(const Case& c, const Result* result, double seconds) {
  const auto key = key_of(c);
  const auto [paths, news] = result != nullptr ? book_.note(c, *result) : PathBook::Noted{};
  scouted_[key] = {true, paths};
  answer(key, paths);
  pay(key, seconds, news);
  if (result == nullptr || news > 0)
    (elements(c) > near_limit ? far_ : near_).to_judge.push_back(c);
}

void Search::learn(const Case& c, const Result* result, double seconds) {
  const auto key = key_of(c);
  if (!tried_.contains(key)) novelty_.tried(c, traits_of(c));
  const auto [paths, news] = result != nullptr ? book_.note(c, *result) : PathBook::Noted{};
  tried_[key] = {true, paths};
  answer(key, paths);
  // A hang would cost its tactic its turns for many minutes.
  pay(key, result != nullptr && result->outcome == Outcome::timeout ? 0 : seconds, news);
  if (result == nullptr) return;

  const Traits traits = traits_of(c);
  if (result->outcome != Outcome::not_run) declines_.note(traits, !is_judged(result->outcome));
  if (result->outcome == Outcome::pass) faults_.note_pass(traits, paths);
  if (is_failure(result->outcome, settings_.strict))
    faults_.note_failure(c, *result, traits, paths, accepted_.contains(key));
  if (result->plan_seconds) plan_seconds_ += 0.05 * (*result->plan_seconds - plan_seconds_);
  novelty_.gained(c, news);
  if (news > 0) near_.suggest(c);
}

double Search::seconds_to_shrink() const { return 3 + 80 * plan_seconds_; }

bool Search::knows_paths_of(const Case& c) const {
  const auto attempt = tried_.find(key_of(c));
  return attempt != tried_.end() && attempt->second.paths != nullptr &&
         !attempt->second.paths->empty();
}

}  // namespace fftcheck::hunt
