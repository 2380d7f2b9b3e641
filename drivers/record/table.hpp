// What the recorder and fftcheck share: a folder with one table, which every process of the program
// maps, and the samples that wait to be judged. Nothing is locked and nothing is buffered, so a
// process may die at any moment and lose nothing.
#pragma once

#include <atomic>

#include "drivers/record/call.hpp"

namespace fftcheck::record {

inline constexpr const char* folder_variable = "FFTCHECK_RECORDING";
inline constexpr const char* table_file = "table";

template <class T>
using Shared = std::atomic<T>;
static_assert(Shared<std::uint64_t>::is_always_lock_free);

// One file of an FFT library that the program loaded.
struct Library {
  Shared<bool> complete;
  Text<16> title;
  Text<16> backend;   // which tests it; empty if its calls cannot be seen
  Text<32> variable;  // which makes that back end load this file, if one does
  Text<1024> file;
};

// Why an execution that was due to be judged was not copied.
enum class Skip { captured, busy, too_large, unreadable, no_room };
inline constexpr std::size_t skip_count = 5;

// One distinct call.
struct Entry {
  Call call;
  Shared<std::uint64_t> executions;  // apart from those in the lanes
  Shared<std::uint64_t> failures, plans;
  Shared<std::int32_t> status;  // of the last failure
  Shared<std::uint32_t> cell;   // its place in each lane; 0 for none
  std::array<Shared<std::uint64_t>, skip_count> skipped;
};

// An atomic addition costs a tenth of a short transform on a CPU, and more between threads. So each
// busy thread counts the busy calls in a lane of its own.
inline constexpr std::uint32_t lane_cells = 512;
using Lane = std::array<Shared<std::uint64_t>, lane_cells>;

struct Table {
  static constexpr std::uint32_t max_entries = 1 << 15;

  // Set by fftcheck.
  bool check;
  std::uint64_t every;  // 0 for the thinning sample
  double max_points;
  std::int32_t judge_pid;

  Shared<std::uint64_t> processes, samples, waiting_bytes;
  Shared<std::uint64_t> lost;  // executions for which there was no room
  Shared<std::uint32_t> library_count, entry_count, cell_count, lane_count;
  std::array<Library, 64> libraries;
  std::array<Shared<std::uint32_t>, 2 * max_entries> index;  // by hash: an entry's place plus 1
  std::array<Entry, max_entries> entries;
  alignas(64) std::array<Lane, 512> lanes;
};

// The planes of each side.
struct Buffers {
  std::array<std::uintptr_t, 2> in{}, out{};
};

// A sample is a file that is named by its number. It has this header, and then the reach of each
// plane: of the input, of the output, and out of place, of the input as the library left it.
struct SampleHeader {
  std::uint32_t entry = 0;
  std::int32_t status = 0;  // the library's; after a failure only the input follows
  std::uint64_t execution = 0, charged_bytes = 0;
  Buffers addresses;
  Text<48> function;
  Text<32> program;
  Text<128> device;
  Text<128> misuse;  // a rule of the library that the call broke
};
inline constexpr std::string_view copying_suffix = ".copying";
inline constexpr std::string_view running_suffix = ".running";  // the input is whole
inline constexpr std::string_view finished_suffix = ".finished";

}  // namespace fftcheck::record
