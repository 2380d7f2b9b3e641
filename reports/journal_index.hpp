// What a journal knows of one target: places in its file and not results, so a million are small.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "reports/report.hpp"

namespace fftcheck {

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
  };

  std::map<std::uint64_t, Attempt> attempts;

  void finish(std::uint64_t index, Place place);
  // A case that is tried again has no final result once it has failed.
  void reopen(std::uint64_t index);
  std::optional<Place> final_place(std::uint64_t index) const;
  bool is_finished(std::uint64_t index) const { return final_place(index).has_value(); }
  std::uint64_t finished_count() const { return finished_; }

  void not_run(std::uint64_t index, const std::string& name, const std::string& why);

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

}  // namespace fftcheck
