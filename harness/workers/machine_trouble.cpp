#include "harness/workers/machine_trouble.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/os/system.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "drivers/gpu/kernel_caches.hpp"

namespace fftcheck {
namespace {

namespace fs = std::filesystem;

// A compiler removes its files when it fails, so a disk that was full has a little room again.
constexpr std::uint64_t least_free_bytes = std::uint64_t{16} << 20;

std::vector<fs::path> folders_written_by(const os::ProcessSpec& worker) {
  const auto value_of = [&](const std::string& name) {
    return (worker.environment.contains(name) ? worker.environment.at(name)
                                              : os::get_variable(name))
        .value_or("");
  };
  std::error_code ignored;
  std::vector<fs::path> folders = {fs::temp_directory_path(ignored)};
  for (const auto& name : cache_variables()) folders.emplace_back(value_of(name));
  if (folders.back().empty() && !value_of("HOME").empty())
    folders.push_back(fs::path(value_of("HOME")) / ".cache");
  std::erase(folders, fs::path());
  // On a full disk the driver could not even make its folder.
  for (fs::path& folder : folders) {
    for (folder = fs::absolute(folder, ignored);
         folder.has_relative_path() && !fs::exists(folder, ignored);)
      folder = folder.parent_path();
  }
  return folders;
}

bool tells_of_full_disk(const Result& result) {
  const std::string words = lower(result.message + '\n' + result.log);
  const auto phrases = {"no space left on device", "disk quota exceeded",
                        "not enough space on the disk", "file too large"};
  return result.signal == "SIGXFSZ" ||
         std::any_of(phrases.begin(), phrases.end(),
                     [&](const char* phrase) { return words.find(phrase) != words.npos; });
}

}  // namespace

bool is_outside_signal(const std::string& name) {
  static const std::set<std::string> signals = {"SIGKILL", "SIGTERM", "SIGINT",  "SIGHUP",
                                                "SIGQUIT", "SIGUSR1", "SIGUSR2", "SIGXCPU"};
  return signals.contains(name);
}

bool killed_from_outside(const Result& result) {
  return result.outcome == Outcome::crash && is_outside_signal(result.signal);
}

std::optional<std::string> signs_of_full_disk(const os::ProcessSpec& worker, const Result& result) {
  if (result.outcome != Outcome::error && result.outcome != Outcome::crash) return std::nullopt;
  for (const fs::path& folder : folders_written_by(worker)) {
    const auto free = os::free_disk_bytes(folder);
    if (!free || *free >= least_free_bytes) continue;
    // What was found before the failure has nothing to do with the disk.
    if (!result.findings.empty())
      return fmt::format("the disk of {} is full", in_quotes(folder.string()));
    throw InternalError(fmt::format(
        "the disk of {}, where drivers write their kernels, has only {} free, so the failure of {} "
        "says nothing about the library; make room, and then go on",
        in_quotes(folder.string()), format_bytes(static_cast<double>(*free)), result.name));
  }
  if (!tells_of_full_disk(result)) return std::nullopt;
  return "the worker ran out of disk space or over a quota";
}

}  // namespace fftcheck
