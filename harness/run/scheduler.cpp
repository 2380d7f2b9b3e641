#include "harness/run/scheduler.hpp"

#include <algorithm>
#include <future>
#include <utility>

#include "core/os/system.hpp"
#include "harness/run/run_order.hpp"

namespace fftcheck {
namespace {

// How far one target may run ahead of another. Staying close lets them share references, and gives
// each the same cases when a budget runs out.
constexpr std::size_t max_lead = 128;
// A target that has neither started nor finished a case for this long may be hanging. The others
// then go on without it, as far as memory for its queue allows.
constexpr double seconds_to_stall = 2;
constexpr std::size_t max_lead_over_stalled = 100'000;

// Past this many, the oldest case that was put off takes its turn after all.
constexpr std::size_t max_put_off = 10'000;

// Listing millions of cases that never ran would only delay the report.
constexpr std::uint64_t max_listed_as_not_run = 100'000;

// A worker's context takes up to about 500 MiB, and together they may have a quarter of a GPU.
constexpr std::uint64_t device_bytes_per_worker = std::uint64_t{2} << 30;

struct Task {
  std::uint64_t order;
  std::shared_ptr<const Job> job;
};

// One target's queue and workers.
struct Lane {
  std::unique_ptr<Supervisor> supervisor;
  std::string hardware;
  int max_stations = 1;
  int busy = 0;
  double seconds_used = 0;
  Stopwatch since_progress;
  std::vector<std::unique_ptr<CaseRunner>> idle;
  std::deque<Task> queue;
  std::deque<Task> put_off;  // until every target has run all else
  std::uint64_t left_over = 0;
  bool loss_noted = false;
};

// Twice an even share of the jobs, so that slow back ends can use what quick ones leave, without
// every job keeping a process for every target.
int max_stations(const Target& target, const std::vector<Target>& all, int jobs) {
  const auto count = static_cast<int>(all.size());
  int most = std::min(jobs, (2 * jobs + count - 1) / count);
  if (target.device.gpu && target.device.memory_bytes > 0) {
    const auto sharing = std::count_if(all.begin(), all.end(), [&](const Target& t) {
      return hardware_of(t.device) == hardware_of(target.device);
    });
    most = std::min(
        most, static_cast<int>(std::min<std::uint64_t>(
                                   target.device.memory_bytes / device_bytes_per_worker, 1024) /
                               sharing));
  }
  return std::max(1, most);
}

class Scheduler {
 public:
  Scheduler(RunContext& run, std::vector<Target>& targets, Workload& workload,
            std::optional<Deadline> deadline, Progress& progress)
      : run_(run),
        workload_(workload),
        // Under a budget the selection has already put first what matters most.
        order_(workload, deadline ? 1 : run.jobs),
        deadline_(deadline),
        progress_(progress),
        lanes_(targets.size()) {
    for (std::size_t i = 0; i < targets.size(); ++i) {
      lanes_[i].supervisor = std::make_unique<Supervisor>(run, targets[i]);
      lanes_[i].hardware = hardware_of(targets[i].device);
      // A timed case has its device to itself, so a second worker would only wait.
      lanes_[i].max_stations = run.settings.time ? 1 : max_stations(targets[i], targets, run.jobs);
    }
  }

  std::vector<Ending> run(bool list_rest) {
    std::vector<std::future<void>> threads;
    threads.reserve(run_.jobs);
    for (int i = 0; i < run_.jobs; ++i)
      threads.push_back(std::async(std::launch::async, [this, i] { work(i); }));
    for (auto& thread : threads) thread.wait();
    for (auto& thread : threads) thread.get();
    for (Lane& lane : lanes_) lane.supervisor->time_waiting();

    stopping_ = true;
    for (Lane& lane : lanes_) leave_queue(lane);
    for (std::uint64_t listed = 0;
         list_rest && listed < max_listed_as_not_run && pull(0, lanes_[0]);)
      ++listed;
    std::vector<Ending> endings;
    for (const Lane& lane : lanes_) {
      const bool whole = exhausted_ && !workload_.cut_short() && lane.left_over == 0 &&
                         !lane.supervisor->has_waiting();
      endings.push_back(whole && !lane.supervisor->lost() ? Ending::complete : ending_of(lane));
    }
    return endings;
  }

 private:
  std::size_t place_of(const Lane& lane) const { return &lane - lanes_.data(); }

  static Ending ending_of(const Lane& lane) {
    if (!lane.supervisor->lost()) return os::interrupted() ? Ending::interrupted : Ending::budget;
    return lane.supervisor->build_change().empty() ? Ending::device_lost : Ending::build_changed;
  }

  static const char* reason_for(Ending ending) {
    switch (ending) {
      case Ending::device_lost: return "the device did not come back";
      case Ending::build_changed: return "the library or the driver was replaced";
      case Ending::budget: return past_budget_message;
      default: return "the run was interrupted";
    }
  }

  void leave(Lane& lane, const Job& job) {
    if (job.scout) return;
    progress_.skipped(job.cost);
    // A case that was to be tried again keeps the result that it has.
    if (run_.journal.is_finished(lane.supervisor->id(), job.index)) return;
    if (++lane.left_over > max_listed_as_not_run) return;
    run_.journal.not_run(lane.supervisor->id(), job.index, job.name, reason_for(ending_of(lane)));
  }

  void leave_queue(Lane& lane) {
    for (const Task& task : std::exchange(lane.queue, {})) leave(lane, *task.job);
    for (const Task& task : std::exchange(lane.put_off, {})) leave(lane, *task.job);
  }

  // A budget goes first to what could be news. A known hang would take a whole timeout to tell
  // nothing, and a case that an earlier attempt found unsupported most likely still is. A workload
  // that learns has no end to put a hang off to.
  void enqueue(Lane& lane, const Task& task, std::optional<Outcome> earlier) {
    const TargetKey& key = lane.supervisor->target().device.key;
    if (deadline_ && earlier == Outcome::unsupported) {
      lane.put_off.push_front(task);
    } else if (deadline_ && !workload_.awaits_results() && run_.baseline != nullptr &&
               run_.baseline->expects_hang(key, task.job->name)) {
      lane.put_off.push_back(task);
    } else {
      lane.queue.push_back(task);
    }
    if (lane.put_off.size() <= max_put_off) return;
    lane.queue.push_back(std::move(lane.put_off.front()));
    lane.put_off.pop_front();
  }

  // Hands the next case to every lane that still needs it. False if there is none, for now or for
  // good.
  bool pull(int thread, const Lane& asking) {
    auto next = exhausted_ ? std::nullopt : order_.next(thread, place_of(asking));
    if (!next) {
      exhausted_ = !workload_.awaits_results();
      return false;
    }
    const Task task{pulled_++, std::make_shared<const Job>(std::move(*next))};
    for (Lane& lane : lanes_) {
      if (task.job->target.value_or(place_of(lane)) != place_of(lane)) continue;
      if (!workload_.applies(*task.job, lane.supervisor->target().device)) continue;
      const auto earlier = run_.journal.outcome(lane.supervisor->id(), task.job->index);
      if (earlier && is_judged(*earlier)) {
        progress_.skipped(task.job->cost);
      } else if (stopping_ || lane.supervisor->lost()) {
        leave(lane, *task.job);
      } else {
        enqueue(lane, task, earlier);
      }
    }
    return true;
  }

  bool must_stop() const {
    return stopping_ || os::interrupted() || (deadline_ && Clock::now() > *deadline_) ||
           std::all_of(lanes_.begin(), lanes_.end(),
                       [](const Lane& lane) { return lane.supervisor->lost(); });
  }

  // A thread that waits for one device, or hangs on it, is lost to the others.
  bool can_start(const Lane& lane) const {
    int on_device = 0;
    bool others_wait = false;
    for (const Lane& other : lanes_) {
      if (other.hardware == lane.hardware) {
        if (other.supervisor->needs_device_alone()) return false;
        on_device += other.busy;
      } else {
        others_wait |= !other.supervisor->lost() && (!exhausted_ || !other.queue.empty());
      }
    }
    const bool takes_last_thread = on_device > 0 && on_device + 1 == run_.jobs;
    return !lane.supervisor->lost() && lane.busy < lane.max_stations &&
           !(takes_last_thread && others_wait);
  }

  static bool is_too_far_behind(const Lane& lane) {
    const bool stalled = lane.since_progress.seconds() > seconds_to_stall;
    return !lane.supervisor->lost() &&
           lane.queue.size() >= (stalled ? max_lead_over_stalled : max_lead);
  }

  bool all_is_handed_out() const {
    return exhausted_ && std::all_of(lanes_.begin(), lanes_.end(), [](const Lane& lane) {
             return lane.queue.empty() || lane.supervisor->lost();
           });
  }

  // The lane with the oldest waiting case that has a worker to spare, or else one with failures to
  // rerun; null when the run is over.
  Lane* next_lane(int thread, std::unique_lock<std::mutex>& lock) {
    while (!must_stop()) {
      if (all_is_handed_out()) {
        for (Lane& lane : lanes_) {
          if (lane.queue.empty()) lane.queue.swap(lane.put_off);
        }
        if (all_is_handed_out()) break;
      }
      Lane* best = nullptr;
      std::vector<Lane*> starving;
      for (Lane& lane : lanes_) {
        if (!can_start(lane)) continue;
        if (lane.queue.empty()) starving.push_back(&lane);
        if (!lane.queue.empty() &&
            (best == nullptr || lane.queue.front().order < best->queue.front().order))
          best = &lane;
      }
      if (best != nullptr) return best;
      // A hunt has a case for whichever lane asks, so with few threads the lanes must take turns.
      std::stable_sort(starving.begin(), starving.end(), [](const Lane* a, const Lane* b) {
        return std::pair(a->busy, a->seconds_used) < std::pair(b->busy, b->seconds_used);
      });
      if (!exhausted_ && std::none_of(lanes_.begin(), lanes_.end(), is_too_far_behind) &&
          std::any_of(starving.begin(), starving.end(),
                      [&](const Lane* lane) { return pull(thread, *lane) || exhausted_; }))
        continue;
      for (Lane* lane : starving) {
        if (lane->supervisor->has_waiting()) return lane;
      }
      // Nobody tells when a lane stalls.
      changed_.wait_for(lock, std::chrono::milliseconds(250));
    }
    for (Lane& lane : lanes_) {
      if (lane.supervisor->has_waiting() && !stopping_ && !os::interrupted()) return &lane;
    }
    return nullptr;
  }

  void run_next(Lane& lane, std::unique_lock<std::mutex>& lock) {
    std::shared_ptr<const Job> job;
    if (!lane.queue.empty() && !must_stop()) {
      job = std::move(lane.queue.front().job);
      lane.queue.pop_front();
    }
    if (lane.idle.empty())
      lane.idle.push_back(std::make_unique<CaseRunner>(lane.supervisor->target(), run_.settings));
    auto runner = std::move(lane.idle.back());
    lane.idle.pop_back();
    ++lane.busy;
    lane.since_progress = {};
    lock.unlock();
    const TargetKey& key = lane.supervisor->target().device.key;
    const Stopwatch watch;
    std::vector<Settled> settled;
    try {
      settled =
          job ? lane.supervisor->settle(*runner, *job) : lane.supervisor->settle_waiting(*runner);
    } catch (const Interrupted&) {
      runner->restart();
      if (job) settled = {{*job}};
    }
    for (const Settled& each : settled) {
      if (each.result && !each.job.scout) progress_.finished(key, *each.result, each.job.cost);
    }
    if (lane.supervisor->timing_is_due()) lane.supervisor->time_waiting();
    lock.lock();
    --lane.busy;
    lane.seconds_used += watch.seconds();
    lane.since_progress = {};
    lane.idle.push_back(std::move(runner));
    for (const Settled& each : settled) {
      if (!each.result) leave(lane, each.job);
      workload_.finished(place_of(lane), each);
    }
    if (lane.supervisor->lost()) {
      const std::string change = lane.supervisor->build_change();
      if (!std::exchange(lane.loss_noted, true))
        progress_.note(change.empty()
                           ? label(key) +
                                 " no longer runs a known-good case; its other cases are not run"
                           : change);
      leave_queue(lane);
    }
  }

  // Workers take a while to exit, so each thread sees some off.
  void retire_stations(std::unique_lock<std::mutex>& lock) {
    for (Lane& lane : lanes_) {
      while (!lane.idle.empty() && (lane.queue.empty() || must_stop())) {
        auto runner = std::move(lane.idle.back());
        lane.idle.pop_back();
        lock.unlock();
        runner.reset();
        lock.lock();
      }
    }
  }

  void work(int thread) {
    std::unique_lock lock(mutex_);
    try {
      while (Lane* lane = next_lane(thread, lock)) {
        run_next(*lane, lock);
        changed_.notify_all();
      }
    } catch (...) {
      if (!lock) lock.lock();
      stopping_ = true;
      changed_.notify_all();
      throw;
    }
    changed_.notify_all();
    retire_stations(lock);
  }

  RunContext& run_;
  Workload& workload_;
  RunOrder order_;
  std::optional<Deadline> deadline_;
  Progress& progress_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Lane> lanes_;
  std::uint64_t pulled_ = 0;
  bool exhausted_ = false, stopping_ = false;
};

}  // namespace

std::vector<Ending> schedule(RunContext& run, std::vector<Target>& targets, Workload& workload,
                             std::optional<Deadline> deadline, bool list_rest, Progress& progress) {
  return Scheduler(run, targets, workload, deadline, progress).run(list_rest);
}

}  // namespace fftcheck
