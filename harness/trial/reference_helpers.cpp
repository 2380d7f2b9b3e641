#include "harness/trial/reference_helpers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "cases/lengths.hpp"
#include "cases/options/name.hpp"
#include "core/os/system.hpp"
#include "core/text.hpp"

namespace fftcheck {
namespace {

// Below this length, planning takes less time than the messages to a helper.
constexpr std::int64_t long_axis = 4096;
// With more rows than this, it takes less than copying the data.
constexpr std::int64_t few_rows = 64;

bool is_slow_to_plan(const Step& step, std::int64_t scalars) {
  const std::int64_t longest = *std::max_element(step.shape.begin(), step.shape.end());
  return longest >= long_axis && scalars <= few_rows * step.source.components() * longest &&
         (is_r2r(step.kind) || !is_power_of_two(longest));
}

struct HelperGone : std::exception {};

// The harness's end of a helper's channel, with the calls of the helper's own end.
struct HelperChannel {
  os::Process& process;
  // A reference is never hurried, and Ctrl-C still ends the wait.
  Deadline never = after_seconds(1e8);

  bool receive(std::string& line) {
    return process.receive(line, never) == os::Process::Channel::ok;
  }
  void send(std::string_view line) { process.send(line, never); }
  std::span<std::byte> window() { return process.window(); }
};

template <class Channel>
void await_line(Channel& channel) {
  if (std::string line; !channel.receive(line)) throw HelperGone();
}

template <class Channel>
void send_array(Channel& channel, std::span<const double> values) {
  for (auto rest = std::as_bytes(values); !rest.empty();) {
    const std::size_t size = std::min(rest.size(), os::window_bytes);
    std::memcpy(channel.window().data(), rest.data(), size);
    channel.send("filled");
    await_line(channel);
    rest = rest.subspan(size);
  }
}

template <class Channel>
Array<double> receive_array(Channel& channel, std::size_t count) {
  Array<double> values(count);
  for (auto rest = std::as_writable_bytes(std::span(values)); !rest.empty();) {
    const std::size_t size = std::min(rest.size(), os::window_bytes);
    await_line(channel);
    std::memcpy(rest.data(), channel.window().data(), size);
    channel.send("emptied");
    rest = rest.subspan(size);
  }
  return values;
}

}  // namespace

int serve_references() {
  os::ParentChannel channel;
  for (std::string request; channel.receive(request);) {
    const auto words = split(request, ' ');
    const auto number = [&](std::size_t i) { return parse_integer(words.at(i)).value(); };
    const Engine& engine =
        words[0] == reference_info().name ? reference_engine() : *screening_engine();
    const Step step(parse_case(words.at(1)), static_cast<int>(number(2)));
    const Exact exact = exact_transform(engine, step, receive_array(channel, number(3)),
                                        static_cast<int>(number(4)));
    send_array(channel, exact.high);
    send_array(channel, exact.low);
  }
  return 0;
}

std::unique_ptr<os::Process> ReferenceHelpers::take() {
  std::unique_lock lock(mutex_);
  if (idle_.empty()) {
    lock.unlock();
    return std::make_unique<os::Process>(
        os::ProcessSpec{{os::executable_path().string(), std::string(reference_helper_flag)}});
  }
  auto helper = std::move(idle_.back());
  idle_.pop_back();
  return helper;
}

Exact ReferenceHelpers::transform(const Engine& engine, const Case& c, const Step& step,
                                  std::span<const double> input, int threads) {
  if (!is_slow_to_plan(step, std::ssize(input)))
    return exact_transform(engine, step, input, threads);
  try {
    auto helper = take();
    HelperChannel channel{*helper};
    channel.send(fmt::format("{} {} {} {} {}", engine.info.name, case_name(c), step.index,
                             input.size(), threads));
    send_array(channel, input);
    const std::size_t count =
        input.size() / step.source.item_scalars() * step.target.item_scalars();
    Exact exact{receive_array(channel, count)};
    if (step.precision == Precision::f64) exact.low = receive_array(channel, count);
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(helper));
    return exact;
  } catch (const HelperGone&) {
    return exact_transform(engine, step, input, threads);
  }
}

}  // namespace fftcheck
