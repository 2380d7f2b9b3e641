#include "harness/run/run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "core/units.hpp"
#include "reports/store/report.hpp"

namespace fftcheck {
namespace {

namespace fs = std::filesystem;

fs::path new_dated_folder() {
  const fs::path parent = "fftcheck-results";
  os::make_folder(parent);
  std::string stamp = utc_now();
  std::erase(stamp, ':');
  for (int attempt = 1;; ++attempt) {
    auto folder = parent / (attempt == 1 ? stamp : fmt::format("{}-{}", stamp, attempt));
    std::error_code error;
    if (fs::create_directory(folder, error)) return folder;
    if (error) os::throw_cannot_create(folder, error);
  }
}

fs::path existing_folder(const std::string& out) {
  if (out.empty()) return new_dated_folder();
  os::make_folder(out);
  return out;
}

// Reports lie two folders down. Someone may have kept them and deleted the journal.
bool holds_reports(const fs::path& folder) {
  std::error_code ignored;
  for (fs::recursive_directory_iterator
           entry(folder, fs::directory_options::skip_permission_denied, ignored),
       end;
       entry != end; entry.increment(ignored)) {
    if (entry.depth() < 2) continue;
    entry.disable_recursion_pending();
    if (entry->path().extension() == ".json") return true;
  }
  return false;
}

}  // namespace

RunFolder::RunFolder(const std::string& out, bool resume)
    : path_(existing_folder(out)), lock_(path_) {
  if (Journal::exists(path_) ? !resume : holds_reports(path_)) {
    throw UsageError(fmt::format("{} already holds a run; choose another --out{}",
                                 in_quotes(path_.string()),
                                 Journal::exists(path_) ? ", or finish it with --resume" : ""));
  }
}

void check_same_drivers(const Journal& journal, const std::vector<Target>& targets) {
  for (const auto& earlier : journal.targets()) {
    const TargetKey& key = earlier.first;
    const auto with = [&](auto test) { return std::find_if(targets.begin(), targets.end(), test); };
    auto now = with([&](const Target& t) { return t.device.key == key; });
    if (now == targets.end())
      now = with([&](const Target& t) {
        return same_lineage(t.device.key, key) && t.device.key.instance == key.instance;
      });
    if (now == targets.end()) continue;
    // An upgrade of fftcheck brings new workers, which are neither the library nor the driver.
    const auto own = earlier.second.find("fftcheck");
    const bool upgraded =
        own != earlier.second.end() && own->second != now->environment.at("fftcheck");
    const std::string change =
        now->device.key == key
            ? build_difference(earlier.second, now->environment,
                               upgraded ? Machines::several : Machines::one)
            : fmt::format("it had {} and now has {}", versions(key), versions(now->device.key));
    if (change.empty()) continue;
    throw UsageError(
        fmt::format("cannot resume, since {} has changed: {}. Its results so far are kept; start a "
                    "run in a new --out",
                    label(key), change));
  }
}

}  // namespace fftcheck
