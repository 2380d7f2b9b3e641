#include "harness/hunt/corpus.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "cases/suite/suite.hpp"
#include "core/hash.hpp"
#include "core/os/files.hpp"
#include "core/text.hpp"

namespace fftcheck::hunt {
namespace {

namespace fs = std::filesystem;

// Far more than any library has needed, and far below the limit on a suite file's size.
constexpr std::size_t most_cases = 50'000;
constexpr int tries_to_read = 5;

// "BACKEND.paths.ID.json" or "BACKEND.faults.ID.json"
fs::path sibling(const fs::path& stem, std::string_view sort) {
  return stem.parent_path() /
         (stem.stem().string() + "." + std::string(sort) + stem.extension().string() + ".json");
}

void write_suite(const fs::path& file, std::vector<std::string> names, const char* description) {
  if (names.empty()) {
    std::error_code ignored;
    fs::remove(file, ignored);
    return;
  }
  if (names.size() > most_cases) {
    std::sort(names.begin(), names.end(),
              [](const auto& a, const auto& b) { return hash_text(a) < hash_text(b); });
    names.resize(most_cases);
  }
  os::write_file(file, suite_text(description, nlohmann::json(names)));
}

}  // namespace

Corpus::Corpus(const fs::path& folder, const std::string& backend, const std::string& run_id)
    : file_(folder / (slug(backend) + "." + run_id)) {
  os::make_folder(folder);
  // The folder should refuse now, and not after a night's work.
  os::AtomicFile(sibling(file_, "paths")).write("");
  for (int tries = 1; !read_folder(slug(backend)); ++tries) {
    if (tries == tries_to_read)
      throw UsageError("the files in the corpus " + in_quotes(folder.string()) +
                       " keep changing; try again");
  }
}

// False if another hunt replaced a file meanwhile.
bool Corpus::read_folder(const std::string& backend) {
  replaced_.clear();
  faults_.clear();
  cases_.clear();
  std::set<fs::path> files;
  for (const auto& entry : fs::directory_iterator(file_.parent_path())) files.insert(entry.path());
  std::set<std::string> seen;
  for (const fs::path& file : files) {
    const std::string name = file.filename().string();
    const bool of_faults = glob_match("*.faults.????????????????.json", name);
    const bool ours = of_faults || glob_match("*.paths.????????????????.json", name);
    if (!glob_match("*.json", name) || name.starts_with('.') ||
        (ours && file.stem().stem().stem() != backend))
      continue;
    try {
      const Suite suite = load_suite(fs::absolute(file).string());
      for (SuiteCursor cursor(suite); cases_.size() < 4 * most_cases;) {
        auto named = cursor.next();
        if (!named) break;
        if (named->c.input.kind != InputKind::file && seen.insert(named->name).second)
          (of_faults ? faults_ : cases_).push_back(std::move(named->c));
      }
    } catch (const UsageError& error) {
      if (!fs::exists(fs::symlink_status(file))) return false;
      throw UsageError(std::string(error.what()) + "; or take that file out of the corpus");
    }
    if (ours) replaced_.push_back(file);
  }
  return true;
}

void Corpus::save(const std::set<std::string>& faults, const std::set<std::string>& cases) {
  const fs::path of_faults = sibling(file_, "faults"), of_paths = sibling(file_, "paths");
  write_suite(of_faults, {faults.begin(), faults.end()}, "Cases that have shown a fault in a hunt");
  write_suite(of_paths, {cases.begin(), cases.end()},
              "Cases that reach the paths which hunts have seen");
  for (const fs::path& file : std::exchange(replaced_, {})) {
    std::error_code ignored;
    if (file != of_faults && file != of_paths) fs::remove(file, ignored);
  }
}

}  // namespace fftcheck::hunt
