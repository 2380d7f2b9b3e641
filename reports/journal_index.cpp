#include "reports/journal_index.hpp"

#include <algorithm>
#include <limits>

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

}  // namespace fftcheck
