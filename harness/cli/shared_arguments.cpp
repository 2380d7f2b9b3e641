#include "harness/cli/shared_arguments.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "core/units.hpp"

namespace fftcheck {

std::vector<Argument> SelectionArguments::arguments() {
  return {
      {"CASE", "", "Cases, such as c2c/f32/1024/inplace", &spec_.cases},
      {"--suite", "NAME|FILE", "A built-in suite or a suite file; smoke if nothing is named",
       &spec_.suites},
      {"--filter", "GLOB", "Keep only the cases whose name matches", &spec_.filters},
      {"--seed", "N", "Draw other random cases, or other data for a suite's cases", &spec_.seed},
      {"--count", "N", "Stop after N cases", &spec_.count},
      {"--shard", "I/N", "Take part I of N, counted from 1, split by estimated cost", &shard_}};
}

SelectionSpec SelectionArguments::parse() const {
  constexpr std::int64_t max_shards = 10'000;
  SelectionSpec spec = spec_;
  if (spec.seed < 0) throw UsageError("--seed must be at least 0");
  if (spec.count && *spec.count < 1) throw UsageError("--count must be at least 1");
  if (shard_.empty()) return spec;
  const auto parts = split(shard_, '/');
  const auto shard = parse_integer(parts.front()).value_or(0);
  const auto shards = parse_integer(parts.back()).value_or(0);
  if (parts.size() != 2 || shard < 1 || shard > shards || shards > max_shards) {
    throw UsageError(fmt::format("--shard needs I/N with 1 <= I <= N <= {}, such as 1/4, not {}",
                                 max_shards, in_quotes(shard_)));
  }
  spec.shard = static_cast<int>(shard);
  spec.shards = static_cast<int>(shards);
  return spec;
}

std::vector<Argument> TargetArguments::arguments() {
  return {
      {"--backend", "NAME",
       "A back end from 'fftcheck devices'; by default all but the CPU control", &choice_.backends},
      {"--worker", "COMMAND", "Any program that speaks the worker protocol, as a shell command",
       &choice_.workers},
      {"--device", "DEVICE",
       "An index, part of a name, gpu, cpu or all; by default every GPU, or else the CPU",
       &choice_.devices},
      {"--timeout", "SECONDS",
       "For each stage of a small case (default 120); it grows with the case", &timeout_}};
}

TargetChoice TargetArguments::parse() const {
  TargetChoice choice = choice_;
  if (!timeout_.empty()) choice.timeout = parse_duration(timeout_, "--timeout");
  return choice;
}

Argument input_argument(std::string& file) {
  return {"--input", "FILE.npy", "The data for a case with input=file", &file};
}

Argument max_ulp_argument(std::optional<double>& limit) {
  return {"--max-ulp", "N", "Also fail a case with an element more than N ULP off", &limit};
}

}  // namespace fftcheck
