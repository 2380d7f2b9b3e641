// Chooses the engine, and spreads a batch over threads.
#include "reference/transform/transform.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/os/system.hpp"
#include "core/text.hpp"

namespace fftcheck {
namespace {

// Below this a transform is too short for threads inside it to pay.
constexpr std::int64_t threaded_points = 1 << 17;

const Engine& engine_named(std::string_view wanted) {
  std::vector<std::string_view> names;
  for (const Engine* engine : {long_double_engine(), &double_double_engine()}) {
    if (engine == nullptr) continue;
    if (wanted.empty() || lower(wanted) == engine->info.name) return *engine;
    names.push_back(engine->info.name);
  }
  throw UsageError(fmt::format("FFTCHECK_REFERENCE is {}, which this build does not have; {}",
                               in_quotes(wanted), suggest(wanted, names)));
}

}  // namespace

const Engine& reference_engine() {
  static const Engine& engine =
      engine_named(trim(os::get_variable("FFTCHECK_REFERENCE").value_or("")));
  return engine;
}

ReferenceInfo reference_info() { return reference_engine().info; }

Exact exact_transform(const Engine& engine, const Step& step, std::span<const double> input,
                      int threads) {
  const std::int64_t in_size = step.source.item_scalars();
  const std::int64_t out_size = step.target.item_scalars();
  const std::int64_t items = std::ssize(input) / in_size;
  Exact exact;
  if (items == 0) return exact;
  exact.high.resize(items * out_size);
  if (step.precision == Precision::f64) exact.low.resize(exact.high.size());

  const int inner = points(step) >= threaded_points ? threads : 1;
  const auto plan = engine.plan(step, inner);
  const std::int64_t grain = inner > 1 ? items : std::max<std::int64_t>(1, array_grain / in_size);
  parallel_for(items, grain, threads, [&](auto begin, auto end) {
    plan->execute(input.subspan(begin * in_size, (end - begin) * in_size),
                  &exact.high[begin * out_size],
                  exact.low.empty() ? nullptr : &exact.low[begin * out_size]);
  });
  return exact;
}

Exact exact_transform(const Step& step, std::span<const double> input, int threads) {
  return exact_transform(reference_engine(), step, input, threads);
}

}  // namespace fftcheck
