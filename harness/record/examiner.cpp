#include "harness/record/examiner.hpp"

#include <fmt/core.h>

#include <cmath>

#include "cases/call.hpp"
#include "cases/input/packing.hpp"
#include "cases/npy/npy.hpp"
#include "cases/options/name.hpp"
#include "core/hash.hpp"
#include "core/os/files.hpp"
#include "drivers/record/call_cases.hpp"
#include "harness/check/judging.hpp"
#include "harness/record/mistakes.hpp"
#include "reference/patterns/pattern.hpp"
#include "reference/transform/hermitian.hpp"

namespace fftcheck {
namespace {

using Type = Incident::Type;

constexpr std::size_t max_ruins = 100'000;
// A spectrum from a forward transform is symmetric only to within rounding, and a correct program
// may amplify that a great deal, as a derivative does. So less than this is not called a mistake.
constexpr double notable_asymmetry = 0.01;

bool is_all_zeros(std::span<const double> values) {
  return std::all_of(values.begin(), values.end(), [](double value) { return value == 0; });
}

bool input_changed(const Sample& sample) {
  return !sample.input_after.empty() &&
         hash_values(sample.input_after) != hash_values(sample.input);
}

Incident mistake(Type type, std::string sentences) {
  return {.type = type, .culprit = Culprit::program, .sentences = {std::move(sentences)}};
}

// The case as the reference must take it, which depends on its data.
Case given_symmetry(Case c, std::span<const double> input) {
  if (has_halved_input(c.kind))
    c.hermitian = !(non_hermitian_share(c, input) > asymmetry_from_rounding(c));
  return c;
}

std::string describe_wrong(const Case& c, const Result& result) {
  std::string text = fmt::format("The result is wrong: {}.", result.message);
  if (result.metrics && result.metrics->l2 > result.bound->l2) {
    text += fmt::format(" The L2 error is {:.3g}, where {} allows {:.3g}.", result.metrics->l2,
                        name_of(c.precision), result.bound->l2);
  }
  if (result.pattern && result.pattern->name != no_pattern().name)
    text += fmt::format(" As for its pattern, {}.", result.pattern->description);
  return text;
}

}  // namespace

std::optional<std::string> Examiner::find_reuse(const Sample& sample) {
  std::optional<std::string> found;
  if (const auto ruin = ruins_.find(hash_values(sample.input)); ruin != ruins_.end()) {
    found = fmt::format(
        "The input is what {} left in the input of {}. The library is allowed to destroy the input "
        "of such a transform, even out of place, and it did. Fill the input again before each "
        "execution, or transform a copy of it.",
        sample.library.title, ruin->second);
  }
  // A program may well pass zeros of its own later.
  if (!sample.call.keeps_input && !sample.overlaps && input_changed(sample) &&
      !is_all_zeros(sample.input_after)) {
    if (ruins_.size() == max_ruins) ruins_.clear();
    ruins_[hash_values(sample.input_after)] =
        fmt::format("execution {} of {}", sample.header.execution, name_call(sample.call).name);
  }
  return found;
}

std::optional<Incident> Examiner::judge_output(Case c, const Sample& sample) {
  c = given_symmetry(c, sample.input);
  const Promises promises{
      .denormals_kept = !sample.call.may_flush,
      .paired_items = sample.call.pairs_rows && points(c) / c.shape.back() % 2 == 1};
  CaseEvidence evidence;
  try {
    evidence = examine_arrays(c, promises, std::nullopt, sample.input, sample.output,
                              sample.call.keeps_input && !sample.overlaps && input_changed(sample));
  } catch (const UsageError& error) {
    return mistake(Type::out_of_range,
                   fmt::format("No library can get this right: {}.", error.what()));
  }
  const Result result = decide(evidence);
  if (!is_judged(result.outcome)) {
    leave_unjudged("the input was all zeros, which checks nothing", 1);
    return std::nullopt;
  }
  const double share = c.hermitian ? 0 : non_hermitian_share(c, sample.input);
  if (result.outcome == Outcome::out_of_contract && share < notable_asymmetry) {
    leave_unjudged(
        "the error comes from a slight asymmetry of the spectrum, which may be rounding that the "
        "program amplified",
        1);
    return std::nullopt;
  }
  ++judged;
  const bool wrong = is_failure(result.outcome);
  Incident incident{.type = Type::wrong, .sentences = {describe_wrong(c, result)}};
  if (wrong && sample.overlaps) {
    incident = mistake(Type::misuse,
                       "The result is wrong, and the input and the output overlap without being "
                       "the same array. Use one array for both, or two that lie apart.");
  } else if (wrong && evidence.within_promises && is_only_inaccurate(result)) {
    incident = mistake(Type::out_of_range,
                       fmt::format("The values are so small that they underflow in {}, and the "
                                   "result has lost its accuracy; scale the input up.",
                                   name_of(c.precision)));
  } else if (share >= notable_asymmetry) {
    // If the asymmetry does not account for the error, a replay may still show a fault.
    const std::string effect =
        result.outcome == Outcome::pass
            ? fmt::format(
                  "{} ignored that part here, but may not at another size or in another "
                  "version, and nor may another library.",
                  sample.library.title)
            : fmt::format(
                  "{} promises nothing for such input. Its output differs by {:.1f}% from "
                  "that of a library that ignores this part, as NumPy does.",
                  sample.library.title, 100 * result.metrics->l2);
    incident = {.type = Type::asymmetry,
                .culprit = wrong ? Culprit::open : Culprit::program,
                .sentences = {describe_asymmetry(c, sample.input, share), effect,
                              how_to_mend_asymmetry(c)}};
  } else if (!wrong) {
    ++passed;
    return std::nullopt;
  }
  incident.result = result;
  return incident;
}

std::optional<Incident> Examiner::find_incident(const Case& c, const Sample& sample) {
  const std::optional<std::string> reuse = find_reuse(sample);
  if (!sample.header.misuse.empty()) {
    return mistake(Type::misuse, fmt::format("The call breaks a rule of {}: {}.",
                                             sample.library.title, sample.header.misuse.view()));
  }
  if (!sample.finished)
    return Incident{.type = Type::ended, .sentences = {"The program ended inside this call."}};
  if (sample.header.status != 0) {
    return Incident{
        .type = Type::failed,
        .sentences = {fmt::format("The call failed with status {}.", sample.header.status)}};
  }
  if (reuse) return mistake(Type::reuse, *reuse);
  if (const auto words = describe_non_finite(c, sample.input))
    return mistake(Type::not_finite, *words);
  return judge_output(c, sample);
}

void Examiner::save(Incident& incident, const Case& c, const Sample& sample) const {
  const bool usable = !is_all_zeros(sample.input) && !describe_non_finite(c, sample.input);
  Case held = c;
  try {
    held = record::exact_case(sample.call);
    incident.replay = held;
  } catch (const UsageError&) {
    // Its arrays can still be checked as those of a packed batch.
  }
  if (usable) {
    held.hermitian = given_symmetry(c, sample.input).hermitian;
    incident.checked = held;
    incident.replay_takes_input = incident.replay.has_value();
    if (incident.replay) {
      incident.replay = held;
      incident.replay->input.kind = InputKind::file;
    }
  }
  // The name comes from the data, so that no recording replaces the arrays of another.
  const std::filesystem::path folder =
      folder_ /
      to_hex(hash_text(incident.name, hash_values(sample.input) + hash_values(sample.output)));
  os::make_folder(folder);
  const auto write = [&](Role role, const char* name, std::span<const double> values) {
    const ArrayView array = role == Role::input ? input_array(held) : output_array(held);
    os::write_file(folder / name, encode_npy(array.shape, sample.call.is_complex(role), c.precision,
                                             array_of_items(held, role, values)));
    return folder / name;
  };
  incident.input_file = write(Role::input, "input.npy", sample.input);
  if (!sample.output.empty())
    incident.output_file = write(Role::output, "output.npy", sample.output);
}

void Examiner::examine(const std::filesystem::path& file, Sample sample) {
  Case c;
  try {
    c = record::packed_case(sample.call);
  } catch (const UsageError& error) {
    return leave_unjudged(cause_only(error), 1);
  }
  read_sample_arrays(file, c, sample);
  const std::string name = name_call(sample.call).name;
  const std::uint64_t passed_before = passed;
  std::optional<Incident> incident = find_incident(c, sample);
  if (!incident && passed == passed_before) return;
  ++examined;
  examined_calls.insert(name);
  if (!incident) return;
  const auto [place, is_new] =
      places_.try_emplace({name, incident->type, incident->result.outcome}, incidents.size());
  if (!is_new) {
    ++incidents[place->second].count;
    return;
  }
  incident->name = name;
  incident->place = fmt::format("execution {}, by {} in {}", sample.header.execution,
                                sample.header.function.view(), sample.header.program.view());
  incident->library = sample.library;
  incident->device = sample.header.device.view();
  // The program's mistakes must not use up the room of the library's faults.
  const auto is_saved_alike = [&](const Incident& other) {
    return !other.input_file.empty() &&
           (other.culprit == Culprit::program) == (incident->culprit == Culprit::program);
  };
  try {
    if (std::count_if(incidents.begin(), incidents.end(), is_saved_alike) <
        std::ptrdiff_t{max_saved})
      save(*incident, c, sample);
  } catch (const std::runtime_error& error) {
    incident->input_file.clear();
    incident->sentences.push_back(fmt::format("Its arrays were not saved: {}.", error.what()));
  }
  incidents.push_back(std::move(*incident));
}

}  // namespace fftcheck
