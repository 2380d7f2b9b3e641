// Chooses the lines on which to look for boundaries between paths, and shares the cases among them.
#pragma once

#include <deque>

#include "harness/hunt/form.hpp"
#include "harness/hunt/line.hpp"

namespace fftcheck::hunt {

class Boundaries {
 public:
  enum class Number { length, batch, step, padding };

  struct Survey {
    Form form;
    Number number;
    std::size_t axis;
    Line line;
    bool plain;
    double spent = 0;  // in cases

    // Nothing where there is no such case.
    std::optional<Case> at(std::int64_t value) const;
  };
  struct Question {
    Survey* survey;  // it lives as long as this object
    std::int64_t value;
  };

  // The lines have from `least` to `most` elements a case. The plain ones, which have no options,
  // come first, in the order of how common they are unless `shuffled`.
  Boundaries(std::int64_t least, std::int64_t most, bool shuffled, Dice& dice);

  std::optional<Question> next(Dice& dice, PathBook& book);
  // A case has reached a new path, so its length is worth a look on its plain line.
  void suggest(const Case& c);
  // Whether a wide path of the commonest transforms has an end that is still to be found.
  bool is_bisecting_basics() const;

  std::vector<Case> to_judge;  // those at the ends, whose paths alone may have been asked for

 private:
  struct Start {
    Case c;
    Number number = Number::length;
    std::size_t axis = 0;
  };

  bool open_line(Dice& dice, PathBook& book);
  std::optional<std::int64_t> next_on(Survey& survey, Dice& dice, PathBook& book);

  std::int64_t least_, most_;
  std::deque<Start> plain_;
  std::deque<Survey> surveys_;
  std::vector<Survey*> open_;
  std::map<Number, std::set<std::int64_t>> known_ends_;
};

}  // namespace fftcheck::hunt
