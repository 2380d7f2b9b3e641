// The vocabulary of verdicts. docs/verdicts.md defines each word.
#pragma once

#include <array>
#include <string_view>

#include "core/enum_names.hpp"

namespace fftcheck {

enum class Outcome {
  pass,
  wrong,
  error,
  crash,
  timeout,
  out_of_contract,
  unsupported,
  too_large,
  not_run,
};
constexpr std::array<std::string_view, 9> enum_names(Outcome /*tag*/) {
  return {"pass",        "wrong",     "error",  "crash", "timeout", "out-of-contract",
          "unsupported", "too-large", "not-run"};
}

enum class Finding {
  inaccurate,
  imprecise,
  non_finite,
  unwritten,
  out_of_bounds,
  input_modified,
  unrepeatable,
  wrong_shape,
  leak,
  invalid_access,
  race,
  api_misuse,
};
constexpr std::array<std::string_view, 12> enum_names(Finding /*tag*/) {
  return {"inaccurate",    "imprecise",      "non-finite",   "unwritten",
          "out-of-bounds", "input-modified", "unrepeatable", "wrong-shape",
          "leak",          "invalid-access", "race",         "api-misuse"};
}

// Where a worker was when it failed.
enum class Stage { start, plan, upload, execute, download, release };
constexpr std::array<std::string_view, 6> enum_names(Stage /*tag*/) {
  return {"start", "plan", "upload", "execute", "download", "release"};
}

constexpr bool is_failure(Outcome outcome, bool strict = false) {
  return outcome == Outcome::wrong || outcome == Outcome::error || outcome == Outcome::crash ||
         outcome == Outcome::timeout || (strict && outcome == Outcome::out_of_contract);
}

// Whether the library was really put to the test.
constexpr bool is_judged(Outcome outcome) {
  return outcome == Outcome::pass || is_failure(outcome, true);
}

}  // namespace fftcheck
