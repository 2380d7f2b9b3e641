#include "reports/journal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <mutex>

#include "core/text.hpp"
#include "reports/baseline.hpp"
#include "reports/header_json.hpp"
#include "reports/journal_file.hpp"
#include "reports/journal_index.hpp"
#include "reports/report_file.hpp"
#include "reports/result_json.hpp"

namespace fftcheck {
namespace {

namespace fs = std::filesystem;

enum class Event { session, target, start, abandon, first_failure, finish, report };
constexpr std::array<std::string_view, 7> enum_names(Event /*tag*/) {
  return {"session", "target", "start", "abandon", "first-failure", "finish", "report"};
}

}  // namespace

struct JournaledTarget {
  TargetKey key;
  Environment environment;
  fs::path report;
  bool reported = false;  // nothing has happened since its report was written
  JournalIndex index;
};

struct Journal::State {
  fs::path folder, file;
  std::string settings;
  std::deque<JournaledTarget> targets;
  std::string boot_id;
  std::uint64_t replayed_bytes = 0;  // what earlier processes wrote
  // Held back until there is something to record, so that a mere look leaves a run finished.
  std::string session_line;

  std::mutex mutex, sync_mutex;
  std::unique_ptr<os::AppendFile> out;
  std::uint64_t size = 0, synced = 0;
  std::string failure;

  void begin_session(std::string_view boot) {
    for (auto& target : targets) {
      for (auto& entry : target.index.attempts) {
        if (entry.second.open && boot != boot_id) ++entry.second.reboots;
        entry.second.open = false;
      }
    }
    boot_id = boot;
  }

  void add_target(const TargetKey& key, const Environment& environment) {
    fs::path path;
    const auto taken = [&](const JournaledTarget& other) { return other.report == path; };
    for (int attempt = 0; attempt == 0 || std::any_of(targets.begin(), targets.end(), taken);) {
      path = report_path(key, attempt++);
    }
    targets.push_back({key, environment, path});
  }

  void apply(Event event, std::size_t number, std::uint64_t index, JournalIndex::Place place) {
    auto& target = targets.at(number);
    target.reported = event == Event::report;
    if (event == Event::finish) {
      target.index.finish(index, place);
    } else if (event != Event::report) {
      auto& attempt = target.index.attempts[index];
      attempt.open = event == Event::start;
      if (event == Event::first_failure) attempt.first_failure = place;
    }
  }

  void replay_line(const JsonValue& line, std::uint64_t offset) {
    if (offset == 0) {
      if (line.at("format").text() != "fftcheck-journal")
        line.at("format").fail("fftcheck-journal");
      check_version(file, line.at("version").count(), journal_version);
      settings = line.at("settings").text();
      return;
    }
    const auto event = line.at("event").word<Event>();
    if (event == Event::session) return begin_session(line.at("boot").text());
    const auto number = line.at("target").count();
    if (event == Event::target ? number != targets.size() : number >= targets.size()) {
      line.at("target").fail("a target of this journal");
    }
    if (event == Event::target) {
      add_target(read_key(line.at("key").json()), read_environment(line.at("environment").json()));
    } else if (event == Event::finish || event == Event::first_failure) {
      const Result result = read_result(line.at("result"));
      apply(event, number, result.index, {offset, static_cast<std::uint8_t>(result.outcome)});
    } else {
      apply(event, number, event == Event::report ? 0 : line.at("index").count(), {});
    }
  }

  // Leaves `size` at the end of the last good line. Bad lines are a torn tail, unless a good one
  // follows them.
  void replay() {
    JournalLines lines(file);
    JsonParser parser;
    std::string line, damage;
    std::uint64_t offset = 0;
    for (std::uint64_t number = 1; const auto next = lines.read(offset, line); ++number) {
      try {
        if (offset == 0 || !trim(line).empty()) replay_line(parser.parse(line), offset);
        if (!damage.empty()) break;
        size = *next;
      } catch (const MalformedError& error) {
        if (damage.empty()) damage = fmt::format("line {}: {}", number, error.what());
        if (offset == 0) break;
      }
      offset = *next;
    }
    if (damage.empty() || !lines.read(offset, line)) return;
    throw UsageError(fmt::format(
        "the journal {} is damaged at {}; cut it off before that line to resume from there, or "
        "start anew with another --out",
        in_quotes(file.string()), damage));
  }

  template <class Write>
  void guarded(Write write) {
    if (!failure.empty()) throw InternalError(failure);
    try {
      write();
    } catch (const InternalError& error) {
      failure = error.what();
      throw;
    }
  }

  // The caller holds `mutex`. Returns the line's offset.
  std::uint64_t append(const std::string& line) {
    guarded([&] { out->append(session_line.empty() ? line : session_line + line); });
    size += session_line.size() + line.size();
    session_line.clear();
    return size - line.size();
  }

  template <class AddMembers>
  static std::string event_line(Event event, std::size_t target, AddMembers add_members) {
    std::string line;
    JsonWriter json(line);
    json.open('{').key("event").text(name_of(event)).key("target").count(target);
    add_members(json);
    json.close('}');
    line += '\n';
    return line;
  }

  // Returns the size of the journal after the line.
  std::uint64_t record_entry(Event event, int target, std::uint64_t index, std::string_view name) {
    const auto line = event_line(event, target, [&](JsonWriter& json) {
      json.key("index").count(index).optional_text("case", name);
    });
    const std::lock_guard lock(mutex);
    append(line);
    apply(event, target, index, {});
    return size;
  }

  void record_result(Event event, int target, const Result& result) {
    const auto line = event_line(
        event, target, [&](JsonWriter& json) { write_result(json.key("result"), result); });
    const std::lock_guard lock(mutex);
    apply(event, target, result.index, {append(line), static_cast<std::uint8_t>(result.outcome)});
  }

  void sync_up_to(std::uint64_t wanted) {
    const std::lock_guard turn(sync_mutex);
    if (synced >= wanted) return;
    std::unique_lock lock(mutex);
    const auto covered = size;
    lock.unlock();
    try {
      out->sync();
    } catch (const InternalError& error) {
      lock.lock();
      failure = error.what();
      throw;
    }
    synced = covered;
  }
};

namespace {

class JournaledResults {
 public:
  explicit JournaledResults(const fs::path& file) : file_(file), lines_(file) {}

  Result at(JournalIndex::Place place) {
    try {
      lines_.read(place.offset, line_);
      return read_result(parser_.parse(line_).at("result"));
    } catch (const MalformedError& error) {
      throw InternalError(
          fmt::format("{} changed during the run: {}", in_quotes(file_.string()), error.what()));
    }
  }

  // The result's JSON as it stands. Only for a line that this process wrote, whose form is known.
  std::string_view text_at(JournalIndex::Place place) {
    constexpr std::string_view key = R"("result":)";
    const auto start = lines_.read(place.offset, line_) ? line_.find(key) : line_.npos;
    if (start == line_.npos)
      throw InternalError(in_quotes(file_.string()) + " changed during the run");
    return std::string_view(line_).substr(start + key.size(),
                                          line_.rfind('}') - start - key.size());
  }

 private:
  fs::path file_;
  JournalLines lines_;
  JsonParser parser_;
  std::string line_;
};

}  // namespace

bool Journal::exists(const fs::path& folder) {
  std::error_code ignored;
  std::string line;
  return fs::is_regular_file(folder / journal_name, ignored) &&
         JournalLines(folder / journal_name).read(0, line);
}

Journal::Journal(const fs::path& folder, const std::string& settings, const std::string& boot_id)
    : state_(std::make_unique<State>()) {
  State& s = *state_;
  s.folder = folder;
  s.file = folder / journal_name;
  if (exists(folder)) s.replay();
  s.replayed_bytes = s.size;
  s.out = std::make_unique<os::AppendFile>(s.file, s.size);
  if (s.size == 0) {
    s.settings = settings;
    s.append(fmt::format("{{\"format\":\"fftcheck-journal\",\"version\":{},\"settings\":{}}}\n",
                         journal_version, exact_string_json(settings)));
    s.sync_up_to(s.size);
  }
  s.begin_session(boot_id);
  s.session_line =
      fmt::format("{{\"event\":\"session\",\"boot\":{}}}\n", exact_string_json(boot_id));
}

Journal::~Journal() = default;

const std::string& Journal::settings() const { return state_->settings; }

int Journal::target(const TargetKey& key, const Environment& environment) {
  // As a replay would give it back, in case a driver's name is not valid UTF-8.
  const TargetKey stored = read_key(key_json(key));
  const std::lock_guard lock(state_->mutex);
  const auto& known = state_->targets;
  const auto found = std::find_if(known.begin(), known.end(),
                                  [&](const auto& other) { return other.key == stored; });
  const auto number = static_cast<int>(found - known.begin());
  if (found == known.end()) {
    state_->append(State::event_line(Event::target, number, [&](JsonWriter& json) {
      json.key("key").raw(key_json(stored)).key("environment").raw(environment_json(environment));
    }));
    state_->add_target(stored, environment);
  }
  return number;
}

std::vector<std::pair<TargetKey, Environment>> Journal::targets() const {
  const std::lock_guard lock(state_->mutex);
  std::vector<std::pair<TargetKey, Environment>> all;
  for (const auto& target : state_->targets) all.emplace_back(target.key, target.environment);
  return all;
}

void Journal::started(int target, std::uint64_t index, const std::string& name, bool durable) {
  const auto end = state_->record_entry(Event::start, target, index, name);
  if (durable) state_->sync_up_to(end);
}

void Journal::abandoned(int target, std::uint64_t index) {
  state_->record_entry(Event::abandon, target, index, "");
}

void Journal::first_failure(int target, const Result& result) {
  state_->record_result(Event::first_failure, target, result);
}

void Journal::finished(int target, const Result& result) {
  state_->record_result(Event::finish, target, result);
}

bool Journal::is_finished(int target, std::uint64_t index) const {
  const std::lock_guard lock(state_->mutex);
  return state_->targets.at(target).index.is_finished(index);
}

std::uint64_t Journal::finished_count(int target) const {
  const std::lock_guard lock(state_->mutex);
  return state_->targets.at(target).index.finished_count();
}

Unfinished Journal::unfinished(int target, std::uint64_t index) const {
  const std::lock_guard lock(state_->mutex);
  const auto& attempts = state_->targets.at(target).index.attempts;
  const auto attempt = attempts.find(index);
  if (attempt == attempts.end()) return {};
  const auto failure = attempt->second.first_failure;
  if (failure.offset == 0) return {attempt->second.reboots, std::nullopt};
  return {attempt->second.reboots, JournaledResults(state_->file).at(failure)};
}

void Journal::not_run(int target, std::uint64_t index, const std::string& name,
                      const std::string& why) {
  const std::lock_guard lock(state_->mutex);
  state_->targets.at(target).index.not_run(index, name, why);
}

SavedReport Journal::write_report(int target, const RunInfo& run, const Baseline* baseline) {
  State& s = *state_;
  std::unique_lock lock(s.mutex);
  auto& entry = s.targets.at(target);
  SavedReport report{s.folder / entry.report, {entry.key, entry.environment, run}};
  auto& summary = report.header.summary;
  entry.index.for_each([&](auto place) { ++summary[static_cast<Outcome>(place.outcome)]; },
                       [&](Result&& /*skipped*/) { ++summary[Outcome::not_run]; });

  os::make_folder(report.file.parent_path());
  ReportWriter writer(report.file, report.header);
  JournaledResults results(s.file);
  const auto add = [&](Result&& result) {
    if (baseline) result.baseline = baseline->assess(entry.key, result, run.strict);
    if (!baseline && !run.with_baseline) result.baseline = {};
    writer.add(result);
  };
  // Parsing each result only to write it again would take half of a large merge's time.
  const auto add_journaled = [&](JournalIndex::Place place) {
    if (!baseline && place.offset >= s.replayed_bytes) {
      const auto text = results.text_at(place);
      if (run.with_baseline || text.find(R"("baseline":)") == text.npos)
        return writer.add_text(text);
    }
    add(results.at(place));
  };
  entry.index.for_each(add_journaled, add);
  writer.commit();

  s.apply(Event::report, target, 0, {});
  s.append(State::event_line(Event::report, target, [&](JsonWriter& json) {
    const auto reported = [](const JournaledTarget& other) { return other.reported; };
    if (!std::all_of(s.targets.begin(), s.targets.end(), reported)) return;
    json.key("all_reports").count(s.targets.size());
  }));
  const auto end = s.size;
  lock.unlock();
  s.sync_up_to(end);
  return report;
}

}  // namespace fftcheck
