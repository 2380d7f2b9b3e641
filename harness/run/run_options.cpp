#include "harness/run/run_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/json_text.hpp"

namespace fftcheck {
namespace {

// Calls visit(name, member) for everything that the journal keeps.
template <class Visit>
void for_each_setting(RunRecord& record, Visit visit) {
  RunOptions& options = record.options;
  visit("fingerprint", record.fingerprint);
  visit("started", record.started);
  visit("id", record.id);
  visit("cases", options.selection.cases);
  visit("suites", options.selection.suites);
  visit("filters", options.selection.filters);
  visit("seed", options.selection.seed);
  visit("count", options.selection.count);
  visit("shard", options.selection.shard);
  visit("shards", options.selection.shards);
  visit("backends", options.targets.backends);
  visit("workers", options.targets.workers);
  visit("devices", options.targets.devices);
  visit("timeout", options.targets.timeout);
  visit("purpose", options.targets.purpose);
  visit("sanitize", options.targets.sanitize);
  visit("all_sizes", options.all_sizes);
  visit("input", options.input);
  visit("baseline", options.baseline);
  visit("max_ulp", options.max_ulp);
  visit("strict", options.strict);
  visit("time", options.time);
  visit("budget", options.budget);
  visit("hunt", options.hunt);
  visit("corpus", options.corpus);
}

template <class T>
constexpr bool is_optional = requires(T value) {
  value.has_value();
};

void make_absolute(std::string& path) {
  if (!path.empty()) path = std::filesystem::absolute(path).string();
}

}  // namespace

std::string encode_run(RunRecord record) {
  make_absolute(record.options.input);
  make_absolute(record.options.baseline);
  make_absolute(record.options.corpus);
  const auto builtin = builtin_suites();
  for (auto& suite : record.options.selection.suites) {
    const bool is_builtin = std::find(builtin.begin(), builtin.end(), suite) != builtin.end();
    if (!is_builtin && std::filesystem::exists(suite)) make_absolute(suite);
  }
  nlohmann::json json;
  for_each_setting(record, [&]<class T>(const char* name, const T& value) {
    if constexpr (is_optional<T>) {
      if (value) json[name] = *value;
    } else {
      json[name] = value;
    }
  });
  return dump_json(json);
}

RunRecord decode_run(const std::string& settings) {
  RunRecord record;
  try {
    const auto json = nlohmann::json::parse(settings);
    for_each_setting(record, [&]<class T>(const char* name, T& value) {
      if (!json.contains(name)) return;
      if constexpr (is_optional<T>) {
        value = json[name].get<typename T::value_type>();
      } else {
        json[name].get_to(value);
      }
    });
  } catch (const nlohmann::json::exception&) {
    record.fingerprint.clear();
  }
  if (record.fingerprint.empty()) {
    throw UsageError(
        "this folder was not written by 'fftcheck run', so it cannot be resumed; choose another "
        "--out");
  }
  return record;
}

RunOptions complete_for_resume(RunOptions given, const RunOptions& earlier) {
  if (given.targets.purpose != earlier.targets.purpose || given.hunt != earlier.hunt) {
    throw UsageError(
        fmt::format("this folder holds another kind of run; finish it with 'fftcheck {} --resume', "
                    "or choose a new --out",
                    earlier.targets.purpose == Purpose::probes ? "probe"
                    : earlier.hunt                             ? "hunt"
                                                               : "run"));
  }
  const SelectionSpec& cases = given.selection;
  if (cases.cases.empty() && cases.suites.empty() && cases.filters.empty() && cases.seed == 0 &&
      !cases.count && cases.shards == 1) {
    given.selection = earlier.selection;
  }
  TargetChoice& targets = given.targets;
  if (targets.backends.empty() && targets.workers.empty()) {
    targets.backends = earlier.targets.backends;
    targets.workers = earlier.targets.workers;
  }
  if (targets.devices.empty()) targets.devices = earlier.targets.devices;
  if (targets.timeout == default_timeout) targets.timeout = earlier.targets.timeout;
  if (given.input.empty()) given.input = earlier.input;
  if (given.baseline.empty()) given.baseline = earlier.baseline;
  if (given.corpus.empty()) given.corpus = earlier.corpus;
  if (!given.max_ulp) given.max_ulp = earlier.max_ulp;
  if (!given.budget) given.budget = earlier.budget;
  targets.sanitize |= earlier.targets.sanitize;
  given.strict |= earlier.strict;
  given.time |= earlier.time;
  given.all_sizes |= earlier.all_sizes;
  return given;
}

void check_same_run(const RunRecord& now, const RunRecord& earlier) {
  const auto require = [](bool same, const char* what) {
    if (same) return;
    throw UsageError(
        fmt::format("cannot resume: {} from the run in this folder; give only --resume and --out, "
                    "or choose a new --out",
                    what));
  };
  require(now.fingerprint == earlier.fingerprint, "the selected cases or their input differ");
  require(now.options.selection.shard == earlier.options.selection.shard &&
              now.options.selection.shards == earlier.options.selection.shards,
          "--shard differs");
  require(now.options.max_ulp == earlier.options.max_ulp, "--max-ulp differs");
  require(now.options.targets.sanitize == earlier.options.targets.sanitize, "--sanitize differs");
}

}  // namespace fftcheck
