#include "harness/check/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "cases/call.hpp"
#include "cases/options/name.hpp"
#include "core/text.hpp"
#include "harness/check/conventions.hpp"
#include "harness/check/judging.hpp"
#include "harness/check/screening.hpp"
#include "harness/check/shifts.hpp"
#include "harness/trial/user_input.hpp"
#include "reference/accuracy/tolerance.hpp"
#include "reference/transform/transform.hpp"

namespace fftcheck {
namespace {

// On noise only the right convention gets past the screen. These limits are for data such as a
// constant or an impulse, on which hundreds agree.
constexpr std::size_t max_fits = 8;
std::size_t max_judged(const Reading& reading) {
  const std::size_t values = reading.input.values.size() + reading.output.values.size();
  return std::clamp<std::size_t>((std::size_t{1} << 25) / values, 8, 512);
}

bool holds_only_values_of(Precision precision, std::span<const double> values) {
  return std::ranges::all_of(
      values, [&](double v) { return std::isnan(v) || round_to(precision, v) == v; });
}

// An output that was never transformed is also a transform along an axis of length 1.
bool only_copies(const Case& c, const Reading& reading) {
  const bool is_saved_as_one_element =
      reading.notes.empty() && batch_count(c) == 1 && reading.input.shape == reading.output.shape;
  return points(c) == 1 && !is_saved_as_one_element;
}

bool has_pattern(const Result& result, std::string_view name) {
  return result.pattern && result.pattern->name == name;
}

bool is_unrelated(const Result& result) {
  return result.metrics && result.metrics->l2 > 0.5 && has_pattern(result, "none");
}

// A reading with its conventions, and what the screen made of them.
struct Proposals {
  Reading reading;
  std::vector<Case> conventions;
  std::vector<Screened> screened;

  // The indices of the conventions, from the lowest figure up. The more usual wins a tie.
  std::vector<std::size_t> by(double Screened::*figure) const {
    std::vector<std::size_t> order(conventions.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](auto i) { return screened[i].*figure; });
    return order;
  }
};

class ConventionSearch {
 public:
  explicit ConventionSearch(const SearchRequest& request)
      : request_(request),
        input_(read_npy(request.input, Integers::convert)),
        output_(read_npy(request.output)),
        precision_(request.precision.value_or(output_.header.precision)) {}

  SearchResult run() && {
    settle_precision();
    std::vector<Proposals> tried;
    for (Reading& reading : readings_of(input_, output_, precision_)) {
      std::vector<Case> conventions = conventions_for(reading);
      std::vector<Screened> screened = screen(conventions, reading);
      tried.push_back({std::move(reading), std::move(conventions), std::move(screened)});
      judge_survivors(tried.back());
      if (!found_.fits.empty()) return std::move(found_);
    }
    if (request_.failed) {
      found_.notes.clear();
      if (!tried.empty()) look_for_shift_of(*request_.failed, tried.front());
    } else if (!tried.empty()) {
      explain_miss(tried);
    }
    return std::move(found_);
  }

 private:
  void settle_precision() {
    if (input_.values.empty() || output_.values.empty()) {
      throw UsageError(fmt::format(
          "{} holds no values, so no convention can be told from another; name the case",
          in_quotes((input_.values.empty() ? request_.input : request_.output).string())));
    }
    const auto name = name_of(precision_);
    // Otherwise the flag would be a way to excuse an inaccurate output.
    if (request_.precision && !holds_only_values_of(precision_, output_.values)) {
      throw UsageError(fmt::format(
          "{} holds values that {} does not have, so it is no result in {}; drop --precision",
          in_quotes(request_.output.string()), name, name));
    }
    const NpyHeader& header = input_.header;
    if (!holds_only_values_of(precision_, input_.values)) {
      round_all(precision_, input_.values);
      found_.notes.push_back(fmt::format(
          "The input is {}, but the output only {}, so the input is rounded to {} and only that "
          "accuracy is checked. To check it with a case, save the rounded input.",
          header.dtype, name, name));
    } else if (header.integer_bytes > 0 ||
               (header.precision != precision_ && header.precision != output_.header.precision)) {
      found_.notes.push_back(fmt::format(
          "The input is {}, and is read as {}, like the output. To check it with a case, convert "
          "it with astype().",
          header.dtype, name));
    }
    check_usable_input({.precision = precision_}, input_.values, request_.input);
  }

  JudgedCase judge(const Case& convention, const Reading& reading) const {
    Case c = case_for(convention);
    const std::span<const double> held = reading.input.values;
    std::vector<double> input(held.begin(), held.end());
    if (has_halved_input(c.kind) && !reading.input.complex) {
      input.assign(2 * held.size(), 0);
      for (std::size_t i = 0; i < held.size(); ++i) input[2 * i] = held[i];
    }
    input = items_of_array(c, Role::input, std::move(input));
    try {
      if (has_halved_input(c.kind)) check_usable_input(c, input, request_.input);
    } catch (const UsageError&) {
      c.hermitian = false;  // the input's other flaws were ruled out before the search
    }
    const std::span<const double> output = reading.output.values;
    return {
        c, decide(examine_arrays(c, request_.promises, request_.max_ulp, input,
                                 items_of_array(c, Role::output, {output.begin(), output.end()})))};
  }

  // Nothing if the convention's true result overflows, which says nothing about the others.
  std::optional<JudgedCase> try_to_judge(const Case& convention, const Reading& reading) const {
    try {
      return judge(convention, reading);
    } catch (const UsageError&) {
      return std::nullopt;
    }
  }

  void judge_survivors(const Proposals& proposals) {
    const Reading& reading = proposals.reading;
    std::map<std::size_t, JudgedCase> fits;
    std::size_t judged = 0;
    for (const std::size_t i : proposals.by(&Screened::error)) {
      const Case& convention = proposals.conventions[i];
      if (!proposals.screened[i].may_fit) continue;
      if (request_.failed && reading.notes.empty() && failed_already(convention)) continue;
      if (judged++ == max_judged(reading) || fits.size() == max_fits) {
        found_.complete = false;
        break;
      }
      std::optional<JudgedCase> each = try_to_judge(convention, reading);
      if (!each) continue;
      if (each->result.outcome == Outcome::pass && !only_copies(each->c, reading)) {
        fits.emplace(i, std::move(*each));
      } else if (!request_.failed) {
        keep_if_nearer(std::move(*each), reading);
      }
    }
    if (fits.empty()) return;
    for (auto& fit : fits) found_.fits.push_back(std::move(fit.second));
    found_.nearest.reset();
    found_.checks_nothing = false;
    note_reading(found_.fits.front().c, reading);
  }

  // If the types are not the case's own, it was refused before its values were judged.
  bool failed_already(const Case& convention) const {
    return case_for(convention) == request_.failed && found_.notes.empty() &&
           input_.header.complex == input_layout(convention).complex;
  }

  void keep_if_nearer(JudgedCase judged, const Reading& reading) {
    // Those within their bounds are equally near, so that the plainest of them stays.
    const auto distance = [](const Result& result) {
      const bool is_off = result.outcome != Outcome::pass && result.metrics;
      return std::pair(result.outcome == Outcome::wrong, is_off ? result.metrics->l2 : 0);
    };
    if (found_.nearest && !(distance(judged.result) < distance(found_.nearest->result))) return;
    found_.checks_nothing =
        judged.result.outcome == Outcome::pass || judged.result.outcome == Outcome::not_run;
    found_.nearest = std::move(judged);
    nearest_reading_ = reading;
  }

  void explain_miss(const std::vector<Proposals>& tried) {
    const std::optional<std::string> shift = found_.nearest ? std::nullopt : judge_likest(tried);
    if (!shift && is_unrelated(found_.nearest.value().result)) {
      // How the arrays were read for a convention that has nothing to do with them would mislead.
      found_.notes = {
          "Even the nearest is far off. Save the arrays just before and after the transform, with "
          "no window, abs(), slice or transpose between, and copy an input that it overwrites."};
      return;
    }
    note_reading(found_.nearest.value().c, nearest_reading_);
    if (shift) {
      found_.notes.push_back(*shift);
    } else {
      note_likely_cause(found_.nearest.value());
    }
  }

  // For when the screen has ruled out every convention. Returns the note on a shift, if any.
  std::optional<std::string> judge_likest(const std::vector<Proposals>& tried) {
    const Proposals& best = *std::ranges::min_element(tried, {}, [](const Proposals& each) {
      return std::ranges::min(each.screened, {}, &Screened::unlikeness).unlikeness;
    });
    const std::vector<std::size_t> order = best.by(&Screened::unlikeness);
    nearest_reading_ = best.reading;
    found_.nearest = judge(best.conventions[order.front()], best.reading);
    if (has_pattern(found_.nearest->result, "constant-factor")) return std::nullopt;
    // By their sizes alone, the spectra of a real input look alike in both directions.
    for (std::size_t rank = 0; rank < 2; ++rank) {
      const Case& convention = best.conventions[order[rank]];
      if (auto shift = shift_note(convention, best.reading)) {
        if (rank > 0) found_.nearest = judge(convention, best.reading);
        return shift;
      }
    }
    return std::nullopt;
  }

  void look_for_shift_of(const Case& failed, const Proposals& proposals) {
    const std::size_t i = proposals.by(&Screened::unlikeness).front();
    if (proposals.screened[i].may_fit || proposals.conventions[i].shape != failed.shape) return;
    if (const auto note = shift_note(proposals.conventions[i], proposals.reading))
      found_.notes.push_back(*note);
  }

  std::optional<std::string> shift_note(const Case& convention, const Reading& reading) const {
    std::string name;
    const auto remedy = shift_to_undo(convention, reading, [&](const Reading& undone) {
      if (!screen({&convention, 1}, undone).front().may_fit) return false;
      const auto judged = try_to_judge(convention, undone);
      if (!judged || judged->result.outcome != Outcome::pass) return false;
      name = judged->result.name;
      return true;
    });
    if (!remedy) return std::nullopt;
    return fmt::format(
        "The arrays would fit {} but for an fftshift, which no case includes. If your program "
        "shifts on purpose, give {}.",
        name, *remedy);
  }

  void note_reading(const Case& c, const Reading& reading) {
    found_.notes.insert(found_.notes.end(), reading.notes.begin(), reading.notes.end());
    if (has_halved_input(c.kind) && !reading.input.complex) {
      found_.notes.emplace_back(
          "The input is real, and is read as a spectrum. To check it with a case, save it as "
          "complex.");
    }
    if (!c.hermitian) {
      found_.notes.emplace_back(
          "The input is not Hermitian, so other libraries may give another result for it.");
    }
  }

  void note_likely_cause(const JudgedCase& nearest) {
    const Result& result = nearest.result;
    if (result.outcome != Outcome::wrong || !result.metrics) return;
    const double error = result.metrics->l2;
    for (const Precision lower : {Precision::f32, Precision::f16, Precision::bf16}) {
      const double u = format_of(lower).unit_roundoff;
      Case rougher = nearest.c;
      rougher.precision = lower;
      if (u <= format_of(precision_).unit_roundoff || error < u / 16 ||
          !(error <= Tolerance(rougher, {}).bound(1, {1, 1}).l2))
        continue;
      if (holds_only_values_of(lower, output_.values)) {
        found_.notes.push_back(
            fmt::format("The output has the values and the accuracy of {0}. If it was meant to be "
                        "computed in {0}, and was only saved wider, add --precision {0}.",
                        name_of(lower)));
        return;
      }
      if (lower != Precision::f32) continue;
      found_.notes.emplace_back(
          "The error is of the size of rounding in f32. Perhaps a step ran in f32, or the values "
          "went through text with too few digits.");
      return;
    }
    if (has_pattern(result, "constant-factor")) {
      found_.notes.emplace_back(
          "No factor is assumed but 1, 1/N and 1/sqrt(N). If your program scales on purpose, name "
          "the case without its 'norm' or 'normalize', and add /scale=X with the whole factor.");
    }
  }

  const SearchRequest& request_;
  NpyArray input_, output_;
  Precision precision_;
  SearchResult found_;
  Reading nearest_reading_;
};

}  // namespace

SearchResult search_conventions(const SearchRequest& request) {
  reference_engine();  // refuses a bad FFTCHECK_REFERENCE here, where try_to_judge() cannot hide it
  return ConventionSearch(request).run();
}

}  // namespace fftcheck
