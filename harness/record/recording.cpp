#include "harness/record/recording.hpp"

#include <nlohmann/json.hpp>

#include "cases/options/name.hpp"
#include "cases/suite/suite.hpp"
#include "core/os/files.hpp"
#include "drivers/record/call_cases.hpp"

namespace fftcheck {

std::string cause_only(const UsageError& error) { return std::string(split(error.what(), ';')[0]); }

RecordedCall name_call(const record::Call& call) {
  try {
    return {case_name(record::exact_case(call))};
  } catch (const UsageError& error) {
    return {record::call_in_words(call), cause_only(error)};
  }
}

RecordedCall& Recording::add(const record::Call& call, const UsedLibrary& library,
                             std::uint64_t count) {
  RecordedCall named = name_call(call);
  const auto [place, is_new] = places_.try_emplace(named.name + named.reason, calls_.size());
  if (is_new) calls_.push_back(std::move(named));
  RecordedCall& known = calls_[place->second];
  known.count += count;
  if (std::count(known.titles.begin(), known.titles.end(), library.title) == 0) {
    known.titles.push_back(library.title);
    known.backends.push_back(library.backend);
  }
  return known;
}

std::uint64_t Recording::total() const {
  std::uint64_t sum = lost;
  for (const RecordedCall& call : calls_) sum += call.count;
  return sum;
}

void save_suite(const Recording& recording, const std::filesystem::path& file) {
  auto cases = nlohmann::json::array(), unexpressed = nlohmann::json::array();
  for (const RecordedCall& call : recording.calls()) {
    const bool has_case = call.reason.empty();
    nlohmann::json item = {{has_case ? "case" : "call", call.name},
                           {"count", call.count},
                           {"source", join(call.titles, ", ")}};
    if (!has_case) item["reason"] = call.reason;
    if (call.failures > 0) {
      item["note"] = count_of(call.failures, "execution") + " failed, the last with status " +
                     std::to_string(call.status);
    }
    (has_case ? cases : unexpressed).push_back(std::move(item));
  }
  if (recording.lost > 0) {
    unexpressed.push_back({{"call", "further calls"},
                           {"count", recording.lost},
                           {"reason", "the recording was full"}});
  }
  os::write_file(file, suite_text(recording.description, cases, unexpressed));
}

Recording import_log(const std::filesystem::path& file) {
  Recording recording;
  recording.description =
      "The plans in " + file.filename().string() + ". Each count is of plans, not of executions.";
  for (const record::Call& call : record::read_rocfft_log(file))
    recording.add(call, {record::rocfft_title, record::rocfft_backend}, 1);
  return recording;
}

}  // namespace fftcheck
