#include "harness/repro/kernel_program.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "harness/workers/captured_calls.hpp"
#include "harness/workers/privacy.hpp"

namespace fftcheck::repro {
namespace {

constexpr const char* replay_folder = "replay-data";
// Nobody would read more, and compilers are slow on such functions.
constexpr std::size_t most_statements = 5000;

// Returns the back end's API. Throws Unsupported if a replay would not test what failed.
std::string require_replayable(const Reproduction& reproduction) {
  const auto refuse_if = [](bool so, const std::string& reason) {
    if (so) throw Unsupported(reason);
  };
  const Case& c = reproduction.c;
  const Backend* backend = builtin_backend(reproduction.header.key.backend);
  refuse_if(backend == nullptr || !reproduction.fact("worker", "command").empty(),
            "the case ran in a worker that is not part of fftcheck, whose calls are not known");
  refuse_if(is_framework(backend->name), "a framework's calls to the GPU cannot be watched");
  refuse_if(backend->api == "host", "the library runs on the host and has no kernels");
  refuse_if(reproduction.steps.empty(), "the case is too large to keep its data");
  refuse_if(reproduction.other.has_value(), "the calls of two plans at once are not replayed");
  for (const auto& [used, option] : {std::pair{c.stream, "stream"},
                                     {c.graph, "graph"},
                                     {c.threads > 1, "threads"},
                                     {c.replan > 0, "replan"},
                                     {c.workarea, "workarea"},
                                     {c.locale != Locale::c, "locale"}}) {
    refuse_if(used, fmt::format("the option '{}' tests the library's code on the host, which a "
                                "replay of its calls leaves out",
                                option));
  }
  refuse_if(reproduction.result.stage == Stage::release,
            "the case fails when the plan is released, which is not replayed");
  return std::string(backend->api);
}

// A path cannot be taken out of a kernel without breaking it.
void require_anonymous(const CapturedCalls& calls) {
  const auto check = [](const std::string& text) {
    if (without_personal_paths(text) != text)
      throw Unsupported("a kernel or its options hold a path that names the user or the host");
  };
  for (const auto& [name, bytes] : calls.files)
    if (!name.ends_with(".bin") && !name.ends_with(".spv")) check(bytes);
  for (const auto& stage : calls.stages) check(join(stage, "\n"));
}

// Executions that make the same calls share a function. A library often does more in the first.
void describe_stages(const CapturedCalls& calls, std::size_t steps, Values& values) {
  std::map<std::vector<std::string>, std::string> functions;
  std::vector<std::string> order;
  std::size_t statements = 0;
  for (const auto& stage : calls.stages) {
    const bool planning = &stage == &calls.stages.front();
    const bool cut_short = calls.ends_in_compiler && &stage == &calls.stages.back();
    std::string function = "make_plan";
    if (!planning) {
      const auto [entry, is_new] =
          functions.emplace(stage, fmt::format("execution{}", functions.size() + 1));
      order.push_back(function = entry->second);
      if (!is_new) continue;
    }
    Values& entry = values.add("replay_stages");
    entry.set("replay_function", function);
    entry.flag("ends_in_compiler", cut_short);
    for (const auto& statement : stage) entry.add("statements").set("line", statement);
    if ((statements += stage.size()) > most_statements)
      throw Unsupported(fmt::format("the library makes more than {} calls", most_statements));
  }
  const auto period = static_cast<std::ptrdiff_t>(steps);
  while (order.size() >= 2 * steps &&
         std::equal(order.end() - period, order.end(), order.end() - 2 * period))
    order.resize(order.size() - steps);
  if (!order.empty()) values.set("replay_order", join(order, ", "));
  values.flag("replay_once", order.size() == 1);
  values.set("replay_period", steps);
}

KernelProgram replay_of(const Reproduction& reproduction, const Target& target, double timeout) {
  const std::string api = require_replayable(reproduction);
  const Case& c = reproduction.c;
  CapturedCalls calls = capture_calls(target, c, c.queued && !c.rebind ? 1 : c.repeat, timeout);
  const Outcome outcome = reproduction.result.outcome;
  if (calls.ends_in_compiler && outcome != Outcome::error && outcome != Outcome::crash &&
      outcome != Outcome::timeout)
    throw Unsupported("a kernel that had compiled before did not compile for the capture");
  require_anonymous(calls);

  Values values;
  values.set("replay_folder", replay_folder);
  values.flag("replay_reads", calls.reads_back);
  values.set("replay_library", string_literal(reproduction.header.key.library));
  for (const auto& line : calls.declarations) values.add("replay_variables").set("line", line);
  describe_stages(calls, reproduction.steps.size(), values);
  Program program = generate_program(reproduction, api + "_replay", std::move(values));
  if (program.source.empty()) throw Unsupported(program.why_none);

  KernelProgram replay{.files = {{"replay.cpp", std::move(program.source)}},
                       .needs = program.needs,
                       .build = program.build,
                       .run = program.run,
                       .only_compiles = calls.ends_in_compiler};
  const std::string_view usual = "./repro";
  replay.run.replace(replay.run.find(usual), usual.size(), "./replay");
  for (auto& [name, bytes] : calls.files)
    replay.files.push_back({fmt::format("{}/{}", replay_folder, name), std::move(bytes)});
  return replay;
}

}  // namespace

KernelProgram generate_kernel_program(const Reproduction& reproduction, const Target& target,
                                      const TrialSettings& settings) {
  try {
    return replay_of(reproduction, target, std::max(reproduction.timeout, settings.timeout));
  } catch (const Unsupported& reason) {
    return {.why_none = one_line(without_personal_paths(reason.what()))};
  }
}

}  // namespace fftcheck::repro
