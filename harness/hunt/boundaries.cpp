#include "harness/hunt/boundaries.hpp"

#include <algorithm>
#include <bit>

#include "cases/options/name.hpp"

namespace fftcheck::hunt {
namespace {

// The first few lines get the same number of cases, and the later ones a half, a third and so on of
// that, less these. So a new line starts only when it can expect to get through its ladder.
constexpr double cases_to_start = 60;
constexpr std::size_t basic_lines = 6;
constexpr double most_cases_off_plain = 250, most_cases_on_plain = 20'000;
// A plain line whose ends are all known goes on with values at random, which may meet a path that
// lies inside another. That is less promising, so each counts as this many cases.
constexpr double cost_of_chance = 5, cost_of_polish = 2;
constexpr std::size_t most_open_lines = 48;

}  // namespace

std::optional<Case> Boundaries::Survey::at(std::int64_t value) const {
  Form changed = form;
  if (number == Number::length) changed.c.shape[axis] = value;
  if (number == Number::batch) changed.c.batch = value;
  for (Arrangement* side : {&changed.in, &changed.out}) {
    if (number == Number::step) side->step = value;
    if (number == Number::padding) side->more_padding.back() = value;
  }
  return changed.build();
}

Boundaries::Boundaries(std::int64_t least, std::int64_t most, bool shuffled, Dice& dice)
    : least_(least), most_(most) {
  const auto add = [&](const std::string& name, Number number = Number::length) {
    plain_.push_back({parse_case(name), number});
  };
  for (const char* name :
       {"c2c/f32/2", "r2c/f32/2", "c2c/f64/2", "c2r/f32/2", "r2c/f64/2", "c2r/f64/2"})
    add(name);
  add("c2c/f32/16", Number::batch);
  add("c2c/f32/2x2");
  add("c2c/f32/16/batch=2", Number::step);
  add("r2c/f32/16/batch=2", Number::padding);
  for (const char* name :
       {"c2c/f32/2/inverse/inplace/batch=2", "r2c/f32/2/inplace/batch=2", "c2c/f16/2"})
    add(name);
  for (const char* precision : {"/f32/2", "/f64/2"}) {
    for (const Kind kind : all_values<Kind>()) {
      if (is_r2r(kind)) add(std::string(name_of(kind)) + precision);
    }
  }
  for (auto i = std::ssize(plain_) - 1; shuffled && i > 0; --i)
    std::swap(plain_[i], plain_[dice.between(0, i)]);
}

// Past the first dozen, every other line goes through a case of the corpus.
bool Boundaries::open_line(Dice& dice, PathBook& book) {
  const std::size_t rank = surveys_.size();
  const bool plain = !plain_.empty() && (rank < 12 || rank % 2 == 0 || !book.has_parents());
  if (!plain && !book.has_parents()) return false;
  Start start;
  if (plain) {
    start = std::move(plain_.front());
    plain_.pop_front();
  } else {
    start = {book.pick_parent(dice), dice.weighted<Number>({60, 20, 10, 10})};
    start.axis = static_cast<std::size_t>(dice.between(0, std::ssize(start.c.shape) - 1));
  }
  const Case& c = start.c;
  if (!c.array.empty()) start.number = Number::length;
  std::int64_t fixed = elements(c);
  if (start.number == Number::length) fixed /= c.shape[start.axis];
  if (start.number == Number::batch) fixed /= c.batch;
  if (start.number == Number::padding) fixed /= c.shape.back();
  const std::int64_t low = std::max<std::int64_t>(1, least_ / fixed);
  // A batch should pass 65,535, where grids of work-groups end.
  const std::int64_t high =
      std::max(low, most_ * (start.number == Number::batch && plain ? 16 : 1) / fixed);
  surveys_.push_back(
      {Form(c), start.number, start.axis, Line(low, high, known_ends_[start.number], dice), plain});
  open_.push_back(&surveys_.back());
  return true;
}

std::optional<std::int64_t> Boundaries::next_on(Survey& survey, Dice& dice, PathBook& book) {
  if (survey.plain && survey.line.is_done()) {
    const auto bits = static_cast<std::int64_t>(std::bit_width(static_cast<std::uint64_t>(most_)));
    survey.line.suggest(dice.percent(50) ? dice.between(least_, most_)
                                         : dice.of_bits(dice.between(1, bits)));
    survey.spent += cost_of_chance;
  }
  const auto value = survey.line.next();
  for (const auto& [end, is_wide] : survey.line.take_ends()) {
    const auto c = survey.at(end);
    if (c) to_judge.push_back(*c);
    if (c && is_wide) book.add_edge(*c);
  }
  if (value) survey.spent += survey.line.is_bisecting() ? 1 : cost_of_polish;
  return value;
}

bool Boundaries::is_bisecting_basics() const {
  const auto basics =
      open_.begin() + static_cast<std::ptrdiff_t>(std::min(basic_lines, open_.size()));
  return std::any_of(open_.begin(), basics,
                     [](const Survey* s) { return s->plain && s->line.is_bisecting(); });
}

std::optional<Boundaries::Question> Boundaries::next(Dice& dice, PathBook& book) {
  std::erase_if(open_, [](const Survey* s) {
    return s->line.is_barren() ||
           s->spent > (s->plain ? most_cases_on_plain : most_cases_off_plain) ||
           (!s->plain && s->line.is_done());
  });
  const auto turn_of = [](double spent, std::size_t place) {
    return (spent + cases_to_start) *
           static_cast<double>(std::max(place + 2, basic_lines + 1) - basic_lines);
  };
  std::vector<std::pair<double, Survey*>> order;
  order.reserve(open_.size());
  for (Survey* survey : open_) order.emplace_back(turn_of(survey->spent, order.size()), survey);
  std::stable_sort(order.begin(), order.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  const bool has_room = open_.size() < most_open_lines;
  for (const auto& [turn, survey] : order) {
    if (has_room && turn > turn_of(0, open_.size())) break;
    if (const auto value = next_on(*survey, dice, book)) return Question{survey, *value};
  }
  if (!has_room || !open_line(dice, book)) return std::nullopt;
  const auto value = next_on(*open_.back(), dice, book);
  return value ? std::optional(Question{open_.back(), *value}) : std::nullopt;
}

void Boundaries::suggest(const Case& c) {
  for (Survey* survey : open_) {
    const Case& on = survey->form.c;
    if (survey->plain && survey->number == Number::length && on.kind == c.kind &&
        on.precision == c.precision && c.shape.size() == 1 && on.shape.size() == 1)
      survey->line.suggest(c.shape[0]);
  }
}

}  // namespace fftcheck::hunt
