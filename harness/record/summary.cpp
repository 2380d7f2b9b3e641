#include "harness/record/summary.hpp"

#include <fmt/core.h>

#include "cases/options/name.hpp"
#include "core/text.hpp"
#include "drivers/record/call_cases.hpp"

namespace fftcheck {
namespace {

constexpr std::size_t max_listed_calls = 10;

template <class Line>
void list_calls(Document& document, std::vector<const RecordedCall*> calls, const Line& line) {
  std::stable_sort(calls.begin(), calls.end(),
                   [](auto* a, auto* b) { return a->count > b->count; });
  for (std::size_t i = 0; i < std::min(calls.size(), max_listed_calls); ++i)
    document.line(0, line(*calls[i]));
  if (calls.size() > max_listed_calls)
    document.line(
        0, fmt::format("and {} more, which the suite lists", calls.size() - max_listed_calls));
}

template <class Wanted>
std::vector<const RecordedCall*> calls_where(const Recording& recording, const Wanted& wanted) {
  std::vector<const RecordedCall*> calls;
  for (const RecordedCall& call : recording.calls()) {
    if (wanted(call)) calls.push_back(&call);
  }
  return calls;
}

void add_commands(Document& document, const Incident& incident) {
  if (incident.input_file.empty()) return;
  const std::string input = " --input " + shell_quote(incident.input_file.string());
  document.line(0, "Its arrays are in " + incident.input_file.parent_path().string());
  if (incident.checked && !incident.output_file.empty() && incident.result.metrics) {
    document.line(1, fmt::format("fftcheck check {}{} --output {}", case_name(*incident.checked),
                                 input, shell_quote(incident.output_file.string())));
  }
  if (!incident.replay || incident.culprit == Culprit::program) return;
  const auto command = [&](std::string_view verb) {
    const UsedLibrary& library = incident.library;
    return fmt::format(
        "{}fftcheck {} {}{} --backend {}{}",
        library.variable.empty() ? "" : library.variable + "=" + shell_quote(library.file) + " ",
        verb, case_name(*incident.replay), incident.replay_takes_input ? input : "",
        incident.library.backend,
        incident.device.empty() ? "" : " --device " + shell_quote(incident.device));
  };
  document.line(1, command("explain"));
  if (incident.culprit == Culprit::library) document.line(1, command("repro") + " --out bug.zip");
}

void add_incident(Document& document, const Incident& incident) {
  const std::string whose = incident.culprit == Culprit::library
                                ? incident.library.title + " is wrong"
                            : incident.culprit == Culprit::program ? "A mistake in the program"
                                                                   : "The cause is not known";
  document.heading(fmt::format("{}: {}", whose, incident.name),
                   incident.culprit == Culprit::program ? Tone::doubtful : Tone::bad);
  document.line(0, fmt::format("This is {}.{}", incident.place,
                               incident.count == 1
                                   ? ""
                                   : fmt::format(" The same was seen in {}.",
                                                 count_of(incident.count - 1, "later execution"))));
  for (const std::string& sentences : incident.sentences) document.line(0, sentences);
  add_commands(document, incident);
}

}  // namespace

void add_calls(Document& document, const Recording& recording, const std::string& suite,
               std::string_view noun) {
  const auto counted = [&](const RecordedCall& call) {
    return fmt::format("{}, {} in {}", call.name, count_of(call.count, noun),
                       join(call.titles, " and "));
  };
  const auto cases = calls_where(recording, [](auto& call) { return call.reason.empty(); });
  document.title(fmt::format("Recorded {} in {}, from {}", count_of(cases.size(), "case"), suite,
                             count_of(recording.total(), noun)),
                 Tone::plain);
  list_calls(document, cases, counted);
  std::set<std::string> backends;
  for (const RecordedCall* call : cases)
    backends.insert(call->backends.begin(), call->backends.end());
  if (!backends.empty()) {
    document.line(0, fmt::format("To test them: fftcheck run --suite {} --backend {}",
                                 shell_quote(suite), join(backends, " --backend ")));
  }
  if (const auto rest = calls_where(recording, [](auto& call) { return !call.reason.empty(); });
      !rest.empty()) {
    document.heading(fmt::format("No case can express {}", count_of(rest.size(), "call")),
                     Tone::doubtful);
    list_calls(document, rest, [&](auto& call) { return counted(call) + ": " + call.reason; });
  }
  if (const auto failed = calls_where(recording, [](auto& call) { return call.failures > 0; });
      !failed.empty()) {
    document.heading("The library returned an error to the program", Tone::doubtful);
    list_calls(document, failed, [](auto& call) {
      return fmt::format("{}: status {} in {} of {}", call.name, call.status, call.failures,
                         count_of(call.count, "execution"));
    });
  }
}

void add_what_went_unseen(Document& document, const RecordedRun& run) {
  const Recording& recording = run.recording;
  document.heading("What cannot be seen");
  if (recording.processes == 0) {
    document.line(0,
                  "The program did not load the recorder. A statically linked or setuid program "
                  "cannot, and nor can one that is built for another C library than glibc.");
  }
  if (run.exit.code == 127 && recording.total() == 0) {
    document.line(
        0,
        "If the loader complained of its static TLS block, as it does for a program with a "
        "sanitizer, set GLIBC_TUNABLES=glibc.rtld.optional_static_tls=1000000 and try again.");
  }
  for (const UsedLibrary& library : recording.unseen) {
    document.line(
        0, fmt::format("The program loaded {} from {}, and direct calls to it are not recorded.",
                       library.title, library.file));
  }
  if (recording.lost > 0) {
    document.line(0,
                  fmt::format("A recording holds {} distinct calls, and {} came too late for it. "
                              "Record a part of the program at a time.",
                              record::Table::max_entries, count_of(recording.lost, "execution")));
  }
  if (run.left_running)
    document.line(0, "The program left a process running, whose later calls are not recorded.");
  document.line(0, fmt::format("An FFT that is compiled into the program is never recorded, such "
                               "as {}. To test one, save its arrays and use 'fftcheck check'.",
                               record::never_seen));
}

void add_check(Document& document, const Examiner& examiner, const Recording& recording) {
  document.heading(fmt::format("Checked {} of {}: {} passed", examiner.examined,
                               count_of(recording.total(), "execution"), examiner.passed),
                   examiner.passed > 0 && examiner.incidents.empty() ? Tone::good : Tone::doubtful);
  for (const auto& [why, count] : examiner.unjudged)
    document.line(0,
                  fmt::format("{} could not be checked: {}.", count_of(count, "execution"), why));
  list_calls(document,
             calls_where(recording,
                         [&](auto& call) { return !examiner.examined_calls.contains(call.name); }),
             [](auto& call) { return "Never checked: " + call.name; });
  std::size_t left_out = 0;
  // The first is often the cause of the later ones, so they keep their order.
  for (std::size_t i = 0; i < examiner.incidents.size(); ++i) {
    const Incident& incident = examiner.incidents[i];
    if (i < Examiner::max_saved || !incident.input_file.empty()) {
      add_incident(document, incident);
    } else {
      ++left_out;
    }
  }
  if (left_out > 0)
    document.heading(
        fmt::format("{} went wrong too; mend those above first", count_of(left_out, "more call")));
}

}  // namespace fftcheck
