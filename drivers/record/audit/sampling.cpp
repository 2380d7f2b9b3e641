// Copies the data of one execution into a file, for fftcheck to judge in its own process.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstdio>

#include "drivers/record/audit/plans.hpp"

namespace fftcheck::record {
namespace {

constexpr std::int64_t staging_bytes = 4 << 20;
// The program waits while this much is still to be judged. Small files count as larger, so that
// their number is bounded too.
constexpr std::uint64_t max_waiting_bytes = 256 << 20, least_charge = 64 << 10;
// A stream may be held by something that the program does only after this call, so waiting for it
// must end. It is likely to be held the next time as well.
constexpr double first_patience = 5, later_patience = 0.05, patience_for_transform = 60;

std::uint64_t side_bytes(const Call& call, Role role) {
  return static_cast<std::uint64_t>(reach_of(call, role).bytes * call.planes(role));
}

// A full disk would fail the program's own writes, and a file past the limit would kill it.
bool has_room_for(std::uint64_t bytes) {
  struct statvfs disk {};
  rlimit limit{};
  return ::getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes <= limit.rlim_cur &&
         ::statvfs(folder.letters.data(), &disk) == 0 && bytes < disk.f_bavail * disk.f_frsize / 2;
}

// Buffers that have only handles are given addresses that lie far apart.
Buffers addresses_of(const Execution& execution) {
  if (execution.has_addresses) return execution.buffers;
  const auto& [in, out] = execution.buffers;
  const std::array all = {in[0], in[1], out[0], out[1]};
  const auto address = [&](Word handle) {
    return Word(std::find(all.begin(), all.end(), handle) - all.begin()) << 56;
  };
  return {{address(in[0]), address(in[1])}, {address(out[0]), address(out[1])}};
}

class Sample {
 public:
  Sample(Execution& execution, Entry& entry, std::uint64_t number)
      : execution_(execution), call_(entry.call) {
    header_.entry = static_cast<std::uint32_t>(&entry - table->entries.data());
    header_.execution = number;
    header_.function = execution.call.binding.name;
    header_.program = program_invocation_short_name;
    header_.addresses = addresses_of(execution);
  }
  Sample(const Sample&) = delete;
  Sample& operator=(const Sample&) = delete;
  ~Sample() {
    if (staging_ != nullptr) ::munmap(staging_, staging_bytes);
    if (fd_ < 0) return;
    ::close(fd_);
    if (suffix_ == finished_suffix) return;
    ::unlink(path(suffix_).letters.data());
    table->waiting_bytes -= header_.charged_bytes;
  }

  std::optional<Skip> begin() {
    const std::uint64_t bytes = sizeof header_ + side_bytes(call_, Role::output) +
                                side_bytes(call_, Role::input) * (call_.inplace ? 1 : 2);
    // The second limit is for a few elements that lie far apart.
    if (call_.points() > table->max_points || static_cast<double>(bytes) > 64 * table->max_points)
      return Skip::too_large;
    const double patience = execution_.plan->made_us_wait ? later_patience : first_patience;
    if (const auto skip = execution_.settle(true, patience)) {
      if (skip == Skip::busy) execution_.plan->made_us_wait = true;
      return skip;
    }
    const auto judge_keeps_up = [] { return table->waiting_bytes < max_waiting_bytes; };
    wait_until(600, [&] { return judge_keeps_up() || ::kill(table->judge_pid, 0) != 0; });
    if (!judge_keeps_up() || !has_room_for(bytes)) return Skip::no_room;

    number_ = table->samples++;
    staging_ = map_private(staging_bytes);
    if (staging_ == nullptr) return Skip::no_room;
    fd_ = ::open(path(suffix_).letters.data(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd_ < 0) return Skip::no_room;
    table->waiting_bytes += header_.charged_bytes = std::max(bytes, least_charge);
    execution_.annotate(header_);
    if (const auto skip = write(&header_, sizeof header_)) return skip;
    if (const auto skip = copy(Role::input)) return skip;
    return rename_to(running_suffix);
  }

  std::optional<Skip> finish(int status) {
    header_.status = status;
    if (status == 0) {
      if (const auto skip = execution_.settle(false, patience_for_transform)) return skip;
      if (const auto skip = copy(Role::output)) return skip;
      if (const auto skip = call_.inplace ? std::nullopt : copy(Role::input)) return skip;
    } else if (::pwrite(fd_, &header_, sizeof header_, 0) != sizeof header_) {
      return Skip::no_room;
    }
    return rename_to(finished_suffix);
  }

 private:
  Path path(std::string_view suffix) const {
    std::array<char, 20> digits{};
    Path file = folder;
    file += {digits.data(), std::to_chars(digits.begin(), digits.end(), number_).ptr};
    return file += suffix;
  }

  std::optional<Skip> rename_to(std::string_view suffix) {
    if (std::rename(path(suffix_).letters.data(), path(suffix).letters.data()) != 0)
      return Skip::no_room;
    suffix_ = suffix;
    return std::nullopt;
  }

  // The kernel reads the program's memory, so a bad pointer gives an error and no crash of ours.
  std::optional<Skip> write(const void* start, std::int64_t bytes) const {
    for (std::int64_t done = 0; done < bytes;) {
      const auto written = ::write(fd_, static_cast<const char*>(start) + done, bytes - done);
      if (written < 0 && errno != EINTR) return errno == EFAULT ? Skip::unreadable : Skip::no_room;
      done += std::max<std::int64_t>(written, 0);
    }
    return std::nullopt;
  }

  std::optional<Skip> copy(Role role) {
    const Reach reach = reach_of(call_, role);
    const auto& planes = role == Role::input ? execution_.buffers.in : execution_.buffers.out;
    for (const Word plane : std::span(planes).first(call_.planes(role))) {
      for (std::int64_t done = 0; done < reach.bytes; done += staging_bytes) {
        const std::int64_t bytes = std::min(staging_bytes, reach.bytes - done);
        const void* start = execution_.fetch(plane, reach.first + done, bytes, staging_);
        if (start == nullptr) return Skip::unreadable;
        if (const auto skip = write(start, bytes)) return skip;
      }
    }
    return std::nullopt;
  }

  Execution& execution_;
  const Call& call_;
  SampleHeader header_;
  std::uint64_t number_ = 0;
  std::string_view suffix_ = copying_suffix;
  void* staging_ = nullptr;
  int fd_ = -1;
};

}  // namespace

Word run_sampled(Execution& execution, Entry& entry, std::uint64_t number) {
  Sample sample(execution, entry, number);
  std::optional<Skip> skip = sample.begin();
  const Word result = execution.call.forward();
  if (!skip) skip = sample.finish(execution.status(result));
  if (skip) ++entry.skipped[static_cast<std::size_t>(*skip)];
  return result;
}

}  // namespace fftcheck::record
