// Facts about this machine and this process.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>

namespace fftcheck::os {

std::filesystem::path executable_path();

// Workers and data files are found relative to the program, unless `prefix` or FFTCHECK_PREFIX
// names the folder that holds libexec/ and share/.
std::filesystem::path libexec_folder(const std::optional<std::string>& prefix = std::nullopt);
std::filesystem::path share_folder();

std::optional<std::string> get_variable(const std::string& name);

// Changes each time the machine starts.
std::string boot_id();

std::string system_name();
std::string cpu_name();

// These two respect a container's or a batch job's limits.
int usable_cores();
std::uint64_t available_memory_bytes();

// What this process has allocated and not freed. Nothing where the allocator does not tell.
std::optional<std::uint64_t> heap_bytes();

// The soft and hard limits of the stack; nothing where there is none.
std::optional<std::uint64_t> stack_limit_bytes();
std::optional<std::uint64_t> hard_stack_limit_bytes();

// The user's name, the host's name and the home folder, which published files must not hold.
struct PersonalNames {
  std::string user, host, home;
};
PersonalNames personal_names();

// The width of the terminal behind `stream`; nothing if it is a file or a pipe.
std::optional<int> terminal_columns(std::FILE* stream);

// Some daemons start a job with standard streams closed. The next file to be opened would take the
// place of one, and receive what is printed. So call this first.
void occupy_closed_streams();

// The room left for this user on the disk that holds `folder`. It is 0 if no more files can be
// created, and nothing if the folder is missing or the disk cannot be written at all.
std::optional<std::uint64_t> free_disk_bytes(const std::filesystem::path& folder);

// Just after a failed write to a stream: whether it failed because its reader has gone.
bool reader_has_gone();

// After this, Ctrl-C and SIGTERM set a flag instead of ending the process (a second Ctrl-C ends
// it), and a write past the file size limit fails like one to a full disk.
void catch_interrupts();
bool interrupted();
void throw_if_interrupted();

// Faulting in and freeing a large array by small pages takes a quarter of a large case's time, and
// the freeing is on one thread. Does nothing for small arrays, or where there is no such advice.
void prefer_large_pages(void* start, std::size_t bytes);

}  // namespace fftcheck::os
