#include "drivers/record/audit/plans.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <new>

namespace fftcheck::record {
namespace {

// A plan that runs this often is worth one of the few cells.
constexpr std::uint64_t busy_executions = 256;
constexpr std::uint64_t first_few = 4;

bool lanes_are_safe = false;

std::uint32_t hash_of(const Call& call) {
  std::uint64_t hash = 0;
  for (const auto word : std::bit_cast<std::array<std::uint64_t, sizeof(Call) / 8>>(call))
    hash = (std::rotl(hash, 5) ^ word) * 0x9e3779b97f4a7c15;
  return static_cast<std::uint32_t>(hash >> 32);
}

// An entry is filled before it is put in the index. One that loses a race stays unused.
Entry* entry_for(const Call& call) {
  std::uint32_t mine = 0;
  for (std::uint32_t slot = hash_of(call);; ++slot) {
    auto& place = table->index[slot % table->index.size()];
    std::uint32_t found = place;
    if (found == 0) {
      if (mine == 0) {
        if (table->entry_count >= Table::max_entries) return nullptr;
        mine = ++table->entry_count;
        if (mine > Table::max_entries) return nullptr;
        table->entries[mine - 1].call = call;
      }
      if (place.compare_exchange_strong(found, mine)) found = mine;
    }
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a Call has no padding
    if (std::memcmp(&table->entries[found - 1].call, &call, sizeof call) == 0)
      return &table->entries[found - 1];
  }
}

void open_lane(Plan::Use& use, Entry& entry) {
  if (entry.cell == 0 && table->cell_count + 1 < lane_cells) {
    std::uint32_t none = 0;
    if (const auto cell = ++table->cell_count; cell < lane_cells)
      entry.cell.compare_exchange_strong(none, cell);
  }
  if (entry.cell == 0) return;
  if (use.cell == 0) use.cell = entry.cell.load();
  std::uint64_t forked = 0;
  if (*process_number == 0) process_number->compare_exchange_strong(forked, ++table->processes);
  if (thread_lane.process == *process_number || table->lane_count >= table->lanes.size()) return;
  if (const auto lane = table->lane_count++; lane < table->lanes.size())
    thread_lane = {*process_number, &table->lanes[lane]};
}

// The first few, and then two in a row at each power of two. It takes two to see that an input was
// used again after the library had destroyed it.
bool is_in_thinning_sample(std::uint64_t number) {
  return number <= first_few || std::has_single_bit(number) || std::has_single_bit(number - 1);
}

}  // namespace

void* map_private(std::size_t bytes) {
  void* start = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return start == MAP_FAILED ? nullptr : start;
}

void attach_to_table() {
  const char* named = std::getenv(folder_variable);
  process_number = static_cast<Shared<std::uint64_t>*>(map_private(sizeof *process_number));
  if (named == nullptr || process_number == nullptr) return;
  folder = named;
  folder += "/";
  Path file = folder;
  const int fd = ::open((file += table_file).letters.data(), O_RDWR | O_CLOEXEC);
  if (fd < 0) return;
  struct stat facts {};
  if (::fstat(fd, &facts) == 0 && facts.st_size == sizeof(Table)) {
    // The mapping keeps this lock, which tells fftcheck that a process is still at work.
    ::flock(fd, LOCK_SH | LOCK_NB);
    void* start = ::mmap(nullptr, sizeof(Table), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (start != MAP_FAILED) table = static_cast<Table*>(start);
  }
  ::close(fd);
  if (table == nullptr) return;
  *process_number = ++table->processes;
  lanes_are_safe = ::madvise(process_number, sizeof *process_number, MADV_WIPEONFORK) == 0;
}

void Plan::Use::note_status(int status) const {
  if (Entry* counted = entry; status != 0 && counted != nullptr) {
    counted->status = status;
    ++counted->failures;
  }
}

void Plan::forget_uses() {
  for (Use& use : uses) {
    use.cell = 0;
    use.entry = nullptr;
    use.executions = 0;
  }
}

Plan* plan_for(Word key) {
  Plan* known = find_plan(key);
  return known != nullptr ? known : new_plan(key);
}

Plan* new_plan(Word key) {
  Plan* plan = find_plan(key);
  Shared<Plan*>& list = list_for(key);
  for (Plan* other = list; plan == nullptr && other != nullptr; other = other->next) {
    if (Word free = 0; other->key.compare_exchange_strong(free, key)) plan = other;
  }
  if (plan == nullptr) {
    void* memory = map_private(sizeof(Plan));
    if (memory == nullptr) return nullptr;
    plan = new (memory) Plan{key, list};
    while (!list.compare_exchange_weak(plan->next, plan)) {
    }
  }
  plan->facts = {};
  plan->made_us_wait = false;
  plan->forget_uses();
  return plan;
}

void forget_plan(Word key) {
  if (Plan* plan = find_plan(key)) {
    plan->forget_uses();
    plan->key = 0;
  }
}

Entry* Execution::find_entry() const {
  Call made;
  if (plan != nullptr && plan->facts.described) {
    made = describe();
    if (made.axes.is_cut() || made.batch.is_cut()) made.limit = "it has more than 8 axes";
    if (plan->facts.callbacks != 0) made.limit = "it has a callback of the program's own";
  } else {
    made.kind = call.binding.name;
    made.limit = "its plan comes from a function that is not recorded, such as one for MPI";
  }
  made.library = call.binding.copy->library;
  return entry_for(made);
}

Word Execution::count_and_run(Plan::Use& use) {
  if (use.entry == nullptr) {
    Entry* found = find_entry();
    if (found == nullptr) {
      ++table->lost;
      return call.forward();
    }
    use.ordinal = ++found->plans;
    use.entry = found;
  }
  Entry& entry = *use.entry;
  const std::uint64_t number = ++entry.executions, of_plan = ++use.executions;
  if (of_plan >= busy_executions && lanes_are_safe && !table->check) open_lane(use, entry);

  // A program may plan anew for each execution, so the plans of one call are thinned too.
  const bool due = table->every != 0
                       ? (number - 1) % table->every == 0
                       : is_in_thinning_sample(number) ||
                             (of_plan <= first_few && is_in_thinning_sample(use.ordinal));
  return table->check && due && entry.call.limit.empty() && entry.call.points() > 0
             ? run_sampled(*this, entry, number)
             : call.forward();
}

Word Execution::run() {
  Plan::Use unplanned{};
  Plan::Use& use = plan != nullptr ? plan->use_for(backward, inplace) : unplanned;
  const Word result = count_in_lane(use) ? call.forward() : count_and_run(use);
  use.note_status(status(result));
  return result;
}

}  // namespace fftcheck::record
