// The plans that one process has alive, and the counting of their executions.
#pragma once

#include <ctime>

#include "drivers/record/audit/hooks.hpp"

namespace fftcheck::record {

// What is known of a plan. Each library uses the parts that it needs.
struct PlanFacts {
  Call call;
  bool described = false, basic_layout = false;
  unsigned callbacks = 0, other_owners = 0;
  int form = 0;
  Word stream = 0, context = 0;
  Buffers buffers;
  std::array<double, 2> scales = {1, 1};  // forward and backward
};

struct Plan {
  Shared<Word> key;  // 0 while it is free
  Plan* next;

  // One plan may run in both directions, in place or not.
  struct Use {
    Shared<std::uint32_t> cell;  // of its entry, once it is busy
    Shared<Entry*> entry;
    Shared<std::uint64_t> executions, ordinal;

    void note_status(int status) const;
  };
  std::array<Use, 4> uses;
  Shared<bool> made_us_wait;
  PlanFacts facts;

  Use& use_for(bool backward, bool inplace) { return uses[2 * backward + inplace]; }

  // To be called after a change to the facts.
  void forget_uses();
};

// Null unless this process is being recorded.
inline Table* table = nullptr;
using Path = Text<1024>;
inline Path folder;
void attach_to_table();

// Memory that needs no lock; null if there is none.
void* map_private(std::size_t bytes);

// Plans are never unlinked, only marked as free, so that these lists can be read without a lock.
inline std::array<Shared<Plan*>, 1024> plan_lists;

inline Shared<Plan*>& list_for(Word key) { return plan_lists[key * 0x9e3779b97f4a7c15 >> 54]; }

inline Plan* find_plan(Word key) {
  Plan* plan = list_for(key).load(std::memory_order_acquire);
  while (plan != nullptr && plan->key.load(std::memory_order_relaxed) != key) plan = plan->next;
  return plan;
}

// The plan with this key, which is blank if it is new. Null if there is no memory.
Plan* plan_for(Word key);
// The same, but always blank.
Plan* new_plan(Word key);
void forget_plan(Word key);

// A forked child finds a 0 here, and so stops using the lane of the thread that it came from.
inline Shared<std::uint64_t>* process_number = nullptr;

struct ThreadLane {
  std::uint64_t process = ~std::uint64_t{0};
  Lane* counts = nullptr;
};
inline thread_local ThreadLane thread_lane;

// False if the execution must be counted in its entry.
[[gnu::always_inline]] inline bool count_in_lane(const Plan::Use& use) {
  const std::uint32_t cell = use.cell.load(std::memory_order_relaxed);
  if (cell == 0 || thread_lane.process != process_number->load(std::memory_order_relaxed))
    return false;
  auto& count = (*thread_lane.counts)[cell];
  count.store(count.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  return true;
}

// One execution, as a library's handler sees it.
class Execution {
 public:
  Execution(const Invocation& invocation, Plan* its_plan) : call(invocation), plan(its_plan) {}

  // Counts it, and makes it. Under --check it also copies the data, if it is due.
  Word run();

  // This is asked only for the first execution of each use of a plan.
  virtual Call describe() const = 0;
  virtual int status(Word result) const { return static_cast<int>(result); }

  // The rest is asked only for a sample. This waits until the buffers are ready to be read.
  virtual std::optional<Skip> settle(bool /*before*/, double /*seconds*/) { return std::nullopt; }
  // Where the host can read these bytes, which may be `staging`. Null if it cannot.
  virtual const void* fetch(Word buffer, std::int64_t offset, std::size_t bytes, void* staging) = 0;
  virtual void annotate(SampleHeader& /*header*/) {}

  const Invocation& call;
  Plan* plan;  // null, or not described, if its making was not seen
  bool backward = false, inplace = false;
  Buffers buffers;
  bool has_addresses = true;  // rather than handles

 protected:
  ~Execution() = default;

 private:
  Entry* find_entry() const;
  Word count_and_run(Plan::Use& use);
};

// Makes the execution between copies of its data.
Word run_sampled(Execution& execution, Entry& entry, std::uint64_t number);

// Asks `ready` until it is or the time is up.
template <class Ready>
bool wait_until(double seconds, Ready ready) {
  timespec pause = {0, 20'000};
  while (!ready()) {
    if (seconds < 0) return false;
    ::nanosleep(&pause, nullptr);
    seconds -= static_cast<double>(pause.tv_nsec) * 1e-9;
    pause.tv_nsec = std::min(2 * pause.tv_nsec, 5'000'000L);
  }
  return true;
}

}  // namespace fftcheck::record
