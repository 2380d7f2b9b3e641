#include "reports/store/journal_contents.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "core/text.hpp"
#include "reports/store/journal_file.hpp"
#include "reports/store/result_json.hpp"

namespace fftcheck {

void JournalIndex::finish(std::uint64_t index, Place place) {
  Place& slot = pages_[index / page_size][index % page_size];
  if (slot.offset == 0) ++finished_;
  slot = place;
  attempts.erase(index);
}

void JournalIndex::reopen(std::uint64_t index) {
  if (!is_finished(index)) return;
  pages_[index / page_size][index % page_size] = {};
  --finished_;
}

std::optional<JournalIndex::Place> JournalIndex::final_place(std::uint64_t index) const {
  const auto page = pages_.find(index / page_size);
  if (page == pages_.end() || page->second[index % page_size].offset == 0) return std::nullopt;
  return page->second[index % page_size];
}

void JournalIndex::not_run(std::uint64_t index, const std::string& name, const std::string& why) {
  if (reasons_.empty() || reasons_.back() != why) reasons_.push_back(why);
  skipped_.push_back({index, skipped_names_.size(), static_cast<std::uint32_t>(name.size()),
                      static_cast<std::uint32_t>(reasons_.size() - 1)});
  skipped_names_.insert(skipped_names_.end(), name.begin(), name.end());
}

void JournalIndex::for_each_final(const std::function<void(Place)>& visit) const {
  for (const auto& page : pages_) {
    for (const Place place : page.second) {
      if (place.offset != 0) visit(place);
    }
  }
}

void JournalIndex::for_each(const std::function<void(Place)>& journaled,
                            const std::function<void(Result&&)>& skipped) {
  std::stable_sort(skipped_.begin(), skipped_.end(),
                   [](const Skipped& a, const Skipped& b) { return a.index < b.index; });
  auto skip = skipped_.begin();
  const auto pass_skip = [&](std::uint64_t index) {
    while (skip != skipped_.end() && skip->index == index) ++skip;
  };
  const auto skips_before = [&](std::uint64_t end) {
    while (skip != skipped_.end() && skip->index < end) {
      const auto name = skipped_names_.begin() + static_cast<std::ptrdiff_t>(skip->name_start);
      skipped({std::string(name, name + skip->name_size),
               skip->index,
               Outcome::not_run,
               {},
               reasons_[skip->why]});
      pass_skip(skip->index);
    }
    pass_skip(end);
  };
  auto attempt = attempts.begin();
  const auto unfinished_before = [&](std::uint64_t end) {
    for (; attempt != attempts.end() && attempt->first < end; ++attempt) {
      if (attempt->second.first_failure.offset == 0 || is_finished(attempt->first)) continue;
      skips_before(attempt->first);
      journaled(attempt->second.first_failure);
    }
    skips_before(end);
  };
  for (const auto& [page, places] : pages_) {
    for (std::uint64_t i = 0; i < page_size; ++i) {
      if (places[i].offset == 0) continue;
      unfinished_before(page * page_size + i);
      journaled(places[i]);
    }
  }
  unfinished_before(std::numeric_limits<std::uint64_t>::max());
}

void JournalContents::begin_session(std::string_view boot) {
  for (auto& target : targets) {
    for (auto& entry : target.index.attempts) {
      if (entry.second.open && boot != boot_id_) ++entry.second.reboots;
      entry.second.open = false;
    }
  }
  boot_id_ = boot;
}

void JournalContents::add_target(const TargetKey& key, const Environment& environment) {
  std::filesystem::path path;
  const auto taken = [&](const JournaledTarget& other) { return other.report == path; };
  for (int attempt = 0; attempt == 0 || std::any_of(targets.begin(), targets.end(), taken);) {
    path = report_path(key, attempt++);
  }
  targets.push_back({key, environment, path});
}

void JournalContents::apply(JournalEvent event, std::size_t number, std::uint64_t index,
                            JournalIndex::Place place) {
  auto& target = targets.at(number);
  target.reported = event == JournalEvent::report;
  if (event == JournalEvent::finish) {
    target.index.finish(index, place);
  } else if (event != JournalEvent::report) {
    auto& attempt = target.index.attempts[index];
    attempt.open = event == JournalEvent::start;
    if (event != JournalEvent::first_failure) return;
    attempt.first_failure = place;
    target.index.reopen(index);
  }
}

void JournalContents::replay_first_line(const JsonValue& line, const std::filesystem::path& file) {
  if (line.at("format").text() != "fftcheck-journal") line.at("format").fail("fftcheck-journal");
  check_version(file, line.at("version").count(), journal_version);
  settings = line.at("settings").text();
}

void JournalContents::replay_event(const JsonValue& line, std::uint64_t offset) {
  const auto event = line.at("event").word<JournalEvent>();
  if (event == JournalEvent::session) return begin_session(line.at("boot").text());
  const auto number = line.at("target").count();
  if (event == JournalEvent::target ? number != targets.size() : number >= targets.size()) {
    line.at("target").fail("a target of this journal");
  }
  if (event == JournalEvent::target) {
    add_target(read_key(line.at("key").json()), read_environment(line.at("environment").json()));
  } else if (event == JournalEvent::finish || event == JournalEvent::first_failure) {
    const Result result = read_result(line.at("result"));
    apply(event, number, result.index, {offset, static_cast<std::uint8_t>(result.outcome)});
  } else {
    apply(event, number, event == JournalEvent::report ? 0 : line.at("index").count(), {});
    if (const auto name = line.find("case"); name && event == JournalEvent::start)
      targets[number].index.attempts[line.at("index").count()].name = name->text();
  }
}

std::uint64_t JournalContents::replay(const std::filesystem::path& file) {
  JournalLines lines(file);
  JsonParser parser;
  std::string line, damage;
  std::uint64_t offset = 0, size = 0;
  for (std::uint64_t number = 1; const auto next = lines.read(offset, line); ++number) {
    try {
      if (offset == 0) {
        replay_first_line(parser.parse(line), file);
      } else if (!trim(line).empty()) {
        replay_event(parser.parse(line), offset);
      }
      if (!damage.empty()) break;
      size = *next;
    } catch (const MalformedError& error) {
      if (damage.empty()) damage = fmt::format("line {}: {}", number, error.what());
      if (offset == 0) break;
    }
    offset = *next;
  }
  if (damage.empty() || !lines.read(offset, line)) return size;
  throw UsageError(fmt::format(
      "the journal {} is damaged at {}; cut it off before that line to resume from there, or "
      "start anew with another --out",
      in_quotes(file.string()), damage));
}

}  // namespace fftcheck
