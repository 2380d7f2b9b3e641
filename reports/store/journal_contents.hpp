// What the events of a journal add up to, whether they are replayed or have just been written.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "reports/json/value.hpp"
#include "reports/store/report.hpp"

namespace fftcheck {

// What a journal knows of one target: places in its file and not results, so a million are small.
class JournalIndex {
 public:
  // A result's line. No result is at offset 0.
  struct Place {
    std::uint64_t offset : 56;
    std::uint64_t outcome : 8;
  };

  // A case that was entered and has no final result.
  struct Attempt {
    bool open = false;
    int reboots = 0;
    Place first_failure{};
    std::string name;  // only if it was replayed
  };

  std::map<std::uint64_t, Attempt> attempts;

  void finish(std::uint64_t index, Place place);
  // A case that is tried again has no final result once it has failed.
  void reopen(std::uint64_t index);
  std::optional<Place> final_place(std::uint64_t index) const;
  bool is_finished(std::uint64_t index) const { return final_place(index).has_value(); }
  std::uint64_t finished_count() const { return finished_; }

  void not_run(std::uint64_t index, const std::string& name, const std::string& why);

  void for_each_final(const std::function<void(Place)>& visit) const;
  // Each case once, in the order of the selection: its final result, or else its first failure,
  // or else that it was not run.
  void for_each(const std::function<void(Place)>& journaled,
                const std::function<void(Result&&)>& skipped);

 private:
  static constexpr std::uint64_t page_size = 32;

  struct Skipped {
    std::uint64_t index;
    std::size_t name_start;
    std::uint32_t name_size;
    std::uint32_t why;
  };

  std::map<std::uint64_t, std::array<Place, page_size>> pages_;
  std::uint64_t finished_ = 0;
  std::deque<Skipped> skipped_;
  std::deque<char> skipped_names_;
  std::vector<std::string> reasons_;
};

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
