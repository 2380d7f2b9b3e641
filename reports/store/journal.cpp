#include "reports/store/journal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "reports/store/journal_contents.hpp"
#include "reports/store/journal_file.hpp"
#include "reports/store/result_json.hpp"

namespace fftcheck {
namespace {

namespace fs = std::filesystem;

using Event = JournalEvent;

}  // namespace

struct Journal::State : JournalContents {
  fs::path folder, file;
  std::uint64_t replayed_bytes = 0;  // what earlier processes wrote
  // Held back until there is something to record, so that a mere look leaves a run finished.
  std::string session_line;

  std::mutex mutex, sync_mutex;
  std::unique_ptr<os::AppendFile> out;
  std::uint64_t size = 0, synced = 0;
  std::string failure;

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
  if (exists(folder)) s.size = s.replay(s.file);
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

std::optional<Outcome> Journal::outcome(int target, std::uint64_t index) const {
  const std::lock_guard lock(state_->mutex);
  const auto place = state_->targets.at(target).index.final_place(index);
  return place ? std::optional(static_cast<Outcome>(place->outcome)) : std::nullopt;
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
  return {attempt->second.reboots, JournaledResults(state_->file).at(failure.offset)};
}

void Journal::for_each_finished(int target, const std::function<void(Result&&)>& visit) const {
  std::vector<std::uint64_t> offsets;
  std::unique_lock lock(state_->mutex);
  state_->targets.at(target).index.for_each_final(
      [&](auto place) { offsets.push_back(place.offset); });
  lock.unlock();
  JournaledResults results(state_->file);
  for (const auto offset : offsets) visit(results.at(offset));
}

std::optional<Result> Journal::finished_result(int target, std::uint64_t index) const {
  const std::lock_guard lock(state_->mutex);
  const auto place = state_->targets.at(target).index.final_place(index);
  return place ? std::optional(JournaledResults(state_->file).at(place->offset)) : std::nullopt;
}

std::map<std::uint64_t, std::string> Journal::unfinished_names(int target) const {
  const std::lock_guard lock(state_->mutex);
  const JournalIndex& index = state_->targets.at(target).index;
  std::map<std::uint64_t, std::string> names;
  for (const auto& [place, attempt] : index.attempts) {
    if (!attempt.name.empty() && !index.is_finished(place)) names[place] = attempt.name;
  }
  return names;
}

void Journal::not_run(int target, std::uint64_t index, const std::string& name,
                      const std::string& why) {
  const std::lock_guard lock(state_->mutex);
  state_->targets.at(target).index.not_run(index, name, why);
}

SavedReport Journal::write_report(int target, const RunInfo& run, const Assess& baseline) {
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
    if (baseline) result.baseline = baseline(entry.key, result, run.strict);
    if (!baseline && !run.with_baseline) result.baseline = {};
    writer.add(result);
  };
  // Parsing each result only to write it again would take half of a large merge's time.
  const auto add_journaled = [&](JournalIndex::Place place) {
    if (!baseline && place.offset >= s.replayed_bytes) {
      const auto text = results.text_at(place.offset);
      if (run.with_baseline || text.find(R"("baseline":)") == text.npos)
        return writer.add_text(text);
    }
    add(results.at(place.offset));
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
