// Judges a program's own executions, and tells whose fault each bad one is.
#pragma once

#include <set>
#include <unordered_map>

#include "harness/record/sample.hpp"
#include "reports/store/result.hpp"

namespace fftcheck {

enum class Culprit { library, program, open };

// The first execution of one call that went wrong in one way.
struct Incident {
  enum class Type { wrong, failed, ended, misuse, reuse, not_finite, out_of_range, asymmetry };

  Type type;
  Culprit culprit = Culprit::open;
  std::string name;   // of the call
  std::string place;  // its function, its program and the number of the execution
  UsedLibrary library;
  std::string device;
  std::vector<std::string> sentences;
  std::uint64_t count = 1;
  Result result;  // if its output was judged

  // The saved arrays, and the cases that take them.
  std::filesystem::path input_file, output_file;
  std::optional<Case> checked, replay;
  bool replay_takes_input = false;

  // Whether it makes the command exit 1.
  bool is_failure(bool strict) const {
    if (culprit != Culprit::open) return culprit == Culprit::library || strict;
    return result.outcome == Outcome::wrong || (strict && type == Type::failed);
  }
};

class Examiner {
 public:
  // Only so many incidents have their arrays saved and are run again.
  static constexpr std::size_t max_saved = 20;

  // `folder` is made when there is something to save.
  explicit Examiner(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // `sample` lacks only its arrays, which are in `file`.
  void examine(const std::filesystem::path& file, Sample sample);
  void leave_unjudged(const std::string& why, std::uint64_t count) { unjudged[why] += count; }

  std::vector<Incident> incidents;
  std::uint64_t passed = 0, examined = 0, judged = 0;  // `judged` outputs met the reference
  std::set<std::string> examined_calls;
  std::map<std::string, std::uint64_t> unjudged;  // by the reason

 private:
  std::optional<Incident> find_incident(const Case& c, const Sample& sample);
  std::optional<Incident> judge_output(Case c, const Sample& sample);
  std::optional<std::string> find_reuse(const Sample& sample);
  void save(Incident& incident, const Case& c, const Sample& sample) const;

  std::filesystem::path folder_;
  std::map<std::tuple<std::string, Incident::Type, Outcome>, std::size_t> places_;
  // What a library has left in inputs that it was allowed to destroy: by its hash, which call did.
  std::unordered_map<std::uint64_t, std::string> ruins_;
};

// Runs a call whose blame is open again, alone in a worker, and says whose fault it is if that
// shows it. The worker has none of the program's threads, streams and memory.
void replay_alone(Incident& incident);

}  // namespace fftcheck
