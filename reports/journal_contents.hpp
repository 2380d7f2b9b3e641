// What the events of a journal add up to, whether they are replayed or have just been written.
#pragma once

#include <deque>
#include <filesystem>
#include <string>

#include "reports/journal_index.hpp"
#include "reports/json/value.hpp"

namespace fftcheck {

enum class JournalEvent { session, target, start, abandon, first_failure, finish, report };
constexpr std::array<std::string_view, 7> enum_names(JournalEvent /*tag*/) {
  return {"session", "target", "start", "abandon", "first-failure", "finish", "report"};
}

struct JournaledTarget {
  TargetKey key;
  Environment environment;
  std::filesystem::path report;
  bool reported = false;  // nothing has happened since its report was written
  JournalIndex index;
};

class JournalContents {
 public:
  std::string settings;
  std::deque<JournaledTarget> targets;

  // Returns the end of the last good line. Bad lines are a torn tail, unless a good one follows
  // them, which is a UsageError.
  std::uint64_t replay(const std::filesystem::path& file);

  void begin_session(std::string_view boot);
  void add_target(const TargetKey& key, const Environment& environment);
  // Any other event, of the target with this number.
  void apply(JournalEvent event, std::size_t number, std::uint64_t index,
             JournalIndex::Place place);

 private:
  void replay_first_line(const JsonValue& line, const std::filesystem::path& file);
  void replay_event(const JsonValue& line, std::uint64_t offset);

  std::string boot_id_;
};

}  // namespace fftcheck
