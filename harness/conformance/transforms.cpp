// Checks of buffers and conventions: one small case for each rule that is easy to get wrong.
#include <fmt/core.h>

#include <algorithm>

#include "cases/options/name.hpp"
#include "cases/options/table.hpp"
#include "harness/conformance/conformance.hpp"
#include "harness/trial/trial.hpp"

namespace fftcheck {
namespace {

using Convention = Option::Convention;

// The options' own conventions come after those that they build on.
std::vector<Convention> all_conventions() {
  std::vector<Convention> all = {
      {"forward", "c2c/f32/16",
       "the forward sign is -1, nothing is scaled, and the data starts after guard_bytes"},
      {"double", "c2c/f64/16", "f64 is stored and computed in 64 bits"},
      {"axis-order", "c2c/f32/4x8", "shapes are row-major: the last axis is the fastest"}};
  for (const Option& option : case_options()) {
    if (!option.conform.name.empty()) all.push_back(option.conform);
  }
  all.insert(
      all.end(),
      {{"r2c", "r2c/f32/4x6", "the last axis of the spectrum holds n/2 + 1 complex values"},
       {"c2r", "c2r/f32/4x5",
        "'shape' gives the real lengths, nothing is scaled, and a library that overwrites its "
        "input "
        "must not promise 'input_preserved'"},
       {"padded-rows", "r2c/f32/4x6/inplace", "in place, each real row has room for its spectrum"},
       {"dct", "dct2/f32/8", "a DCT is not normalized, and has a factor of 2 before its sum"},
       {"hfft", "hfft/f32/6", "hfft is c2r with the sign -1"},
       {"ihfft", "ihfft/f32/6", "ihfft is r2c with the sign +1, and it is not scaled"},
       {"conv", "conv/f32/16x16/inplace",
        "the last buffer holds the filter, and the result is the plain circular sum"},
       {"rconv", "rconv/f32/16x16/inplace",
        "the rows of both buffers are padded as for r2c in place"}});
  return all;
}

class TransformChecks {
 public:
  TransformChecks(const ConformanceSubject& subject, int device)
      : subject_(subject), device_(device), settings_(settings_within(std::nullopt)) {
    settings_.timeout = subject.timeout;
  }

  void run() {
    std::optional<Case> sample;
    const bool found = subject_.check("supports", [&] {
      sample = first_supported();
      return sample ? "" : "it declines every small case, so nothing more can be checked";
    });
    if (!found || !sample) return;
    // The transforms would all fail for the same reason, and be told another.
    if (!subject_.check("transfers", [&] { return transfer_problem(*sample); })) return;
    subject_.check("unknown-option", [&] { return option_problem(*sample); });
    for (const auto& convention : conventions_) {
      if (!try_convention(convention, parse_case(convention.example))) return;
    }
    if (judged_) return;
    // A library of half precision only declines all of those, and must not pass unjudged.
    try_convention({"transform", "", conventions_.front().rule}, *sample);
    subject_.check("judged", [&] { return judged_ ? "" : "it declines to plan what it supports"; });
  }

 private:
  WorkerClient& worker() {
    if (!worker_) {
      auto fresh = std::make_unique<WorkerClient>(subject_.spec, subject_.timeout);
      fresh->open(device_);
      fresh->set_timeout(subject_.timeout);
      worker_ = std::move(fresh);
    }
    return *worker_;
  }

  bool supports(const Case& c) {
    try {
      worker().check_support(c);
      return true;
    } catch (const WorkerFailure& failure) {
      if (failure.status == ReplyStatus::unsupported) return false;
      worker_.reset();
      throw;
    }
  }

  std::optional<Case> first_supported() {
    for (const Precision precision : all_values<Precision>()) {
      for (const auto& convention : conventions_) {
        Case c = parse_case(convention.example);
        c.precision = precision;
        if (supports(c)) return c;
      }
    }
    return std::nullopt;
  }

  // Written in two parts and read in two others, so that an ignored offset shows.
  std::string transfer_problem(const Case& c) {
    worker().begin_plan(c, {});
    worker().finish_plan(c);
    std::vector<std::vector<std::byte>> sent;
    for (int buffer = 0; buffer < buffer_count(c); ++buffer) {
      auto& bytes = sent.emplace_back(data_bytes(c, buffer) + 2 * guard_bytes);
      for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = std::byte((i + buffer) % 251);
      worker().upload(buffer, guard_bytes, std::span(bytes).subspan(guard_bytes));
      worker().upload(buffer, 0, std::span(bytes).first(guard_bytes));
    }
    for (int buffer = 0; buffer < buffer_count(c); ++buffer) {
      std::vector<std::byte> back(sent[buffer].size());
      worker().download(buffer, 0, std::span(back).first(guard_bytes / 2));
      worker().download(buffer, guard_bytes / 2, std::span(back).subspan(guard_bytes / 2));
      const auto differs = std::mismatch(back.begin(), back.end(), sent[buffer].begin()).first;
      if (differs == back.end()) continue;
      return fmt::format(
          "byte {} of buffer {} came back changed; copy 'bytes' bytes between the start of the "
          "window and 'offset' in that buffer, which counts from the start of its first guard",
          differs - back.begin(), buffer);
    }
    worker().release();
    return "";
  }

  std::string option_problem(Case c) {
    c.options["x_unknown_to_all"] = 1;
    if (!supports(c)) return "";
    return "it accepts " + case_name(c) +
           "; decline what you do not apply, or a report will call it tested";
  }

  // False if there is no point in going on.
  bool try_convention(const Convention& convention, const Case& c) {
    const std::string name(convention.name);
    Trial trial;
    try {
      trial = run_trial(worker(), c, CaseSplit(c, settings_.host_bytes), settings_, 1);
    } catch (const WorkerFailure& failure) {
      subject_.rule_out_signal(failure.exit);
      return subject_.check(name, [&] { return std::string(failure.what()); });
    }
    const Result result = trial.result();
    if (result.outcome == Outcome::unsupported) {
      subject_.report({name, ConformanceCheck::State::declined, result.message});
      return true;
    }
    judged_ = true;
    const bool held = subject_.check(name, [&]() -> std::string {
      if (trial.evidence.failure) throw WorkerFailure(*trial.evidence.failure);
      if (result.outcome == Outcome::pass) return "";
      return fmt::format("in {}, {}{}. The rule: {}", result.name, result.message,
                         result.pattern ? "; " + result.pattern->description : "", convention.rule);
    });
    if (!held) worker_.reset();
    return result.outcome != Outcome::timeout;
  }

  const ConformanceSubject& subject_;
  const std::vector<Convention> conventions_ = all_conventions();
  int device_;
  TrialSettings settings_;
  std::unique_ptr<WorkerClient> worker_;
  bool judged_ = false;
};

}  // namespace

void check_transforms(const ConformanceSubject& subject, int device) {
  TransformChecks(subject, device).run();
}

}  // namespace fftcheck
