// Groups a target's results by how they failed and by what their cases share, judged against the
// cases that passed, so that a thousand failures read as a few problems.
#pragma once

#include <bitset>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reports/store/result.hpp"

namespace fftcheck {

// The properties of a case by which failures are told from passes, and their wording.
//
// Of two traits that separate failures equally well, the one with the lower bit is the likelier
// cause.
using Traits = std::bitset<192>;

// None for a name that is not a case's.
Traits traits_of(std::string_view name);
Traits traits_of(const Case& c);

// Those that tell one layout from another.
const Traits& layout_traits();

// "in f64 and with a prime factor above 13"
std::string describe(const Traits& traits);

// What a result means to the reader, most urgent first. The first two fail the run.
enum class Topic {
  failure,
  lost_coverage,
  fixed,
  known,
  out_of_contract,
  not_run,
  declined,
  noted
};
constexpr std::array<std::string_view, 8> enum_names(Topic /*tag*/) {
  return {"failure",         "lost-coverage", "fixed",    "known",
          "out-of-contract", "not-run",       "declined", "noted"};
}

// Nothing for a plain pass.
std::optional<Topic> topic_of(const Result& result, bool strict);

// "wrong (inaccurate, unwritten)" or "crash in execute (SIGSEGV)"
std::string symptom_of(const Result& result);

struct ResultGroup {
  static constexpr std::size_t max_examples = 20;
  static constexpr std::size_t max_names = 200;

  Topic topic = Topic::failure;
  std::string symptom;
  std::string reason, link;  // the baseline's, for known and fixed failures
  Traits traits;             // that every member has, and that set them apart; may be none
  std::uint64_t count = 0;
  std::uint64_t flaky = 0;
  std::uint64_t passed_alike = 0;  // cases with these traits that passed

  // The first members, in the order of the selection.
  std::vector<Result> examples;
  std::vector<std::string> names;

  // If it is not empty, the members are the failures that have this fault_of(), whatever their
  // traits.
  std::string fault;
};

// Its members all match this entry of the catalogue, or else none matches any.
inline std::string known_bug_of(const ResultGroup& group) {
  return group.examples.empty() ? "" : group.examples.front().known_bug;
}

// "134 cases, all with a prime factor above 13"
std::string describe(const ResultGroup& group);

std::uint64_t count_in(const std::vector<ResultGroup>& groups, Topic topic);

// The position of the group that holds this result, among its own target's groups.
std::optional<std::size_t> find_group(const std::vector<ResultGroup>& groups, const Result& result,
                                      Topic topic);

// Sees the results twice, so that its memory does not grow with their number.
class Grouper {
 public:
  Grouper();
  ~Grouper();

  // First, every result.
  void count(const Result& result, std::optional<Topic> topic);
  // Returns whether there are any groups.
  bool settle();
  // Then, every result that has a topic.
  void collect(const Result& result, Topic topic);

  // In the order of their topics, and larger problems first.
  std::vector<ResultGroup> groups() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fftcheck
