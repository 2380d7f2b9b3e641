// Arguments that several commands take.
#pragma once

#include "cases/suite/selection.hpp"
#include "harness/cli/command.hpp"
#include "harness/workers/targets.hpp"

namespace fftcheck {

struct SelectionArguments {
  std::vector<Argument> arguments();
  SelectionSpec parse() const;

  SelectionSpec spec;
  std::string shard;
};

class TargetArguments {
 public:
  std::vector<Argument> arguments(Purpose purpose = Purpose::transforms);
  TargetChoice parse() const;

 private:
  TargetChoice choice_;
  std::string timeout_;
};

inline std::vector<Argument> operator+(std::vector<Argument> first,
                                       const std::vector<Argument>& more) {
  first.insert(first.end(), more.begin(), more.end());
  return first;
}

Argument input_argument(std::string& file);
Argument max_ulp_argument(std::optional<double>& limit);

}  // namespace fftcheck
