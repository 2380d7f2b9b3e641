// Suites: as plain values, as files, and drawn at random.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "cases/case.hpp"
#include "cases/suite/group.hpp"

namespace fftcheck {

// Expands in the order of its members. Exclusions apply to all of it.
struct Suite {
  std::vector<Suite> includes;
  std::vector<Case> cases;
  std::vector<Group> groups;
  GlobSet exclusions;
  std::string builtin_name;                      // empty for a user's file
  std::map<std::string, Provenance> provenance;  // of `cases` and those of `includes`, by name
};

// A text that is equal for suites that list the same things, without expanding them.
std::string describe(const Suite& suite);

// Repeats are left in. The suite must outlive the cursor.
class SuiteCursor {
 public:
  explicit SuiteCursor(const Suite& suite) : suite_(&suite) {}

  std::optional<NamedCase> next(const SearchStep& step = [] {});

 private:
  std::optional<NamedCase> next_listed(const SearchStep& step);

  const Suite* suite_;
  std::size_t include_ = 0, case_ = 0, group_ = 0;
  std::unique_ptr<SuiteCursor> in_include_;
  std::optional<GroupCursor> in_group_;
};

// Finds and reads suite files. docs/suites.md describes the format.
//
// The files in share/fftcheck/suites, and `random`; sorted.
std::vector<std::string> builtin_suite_names();
bool is_random_suite(std::string_view name);

// The built-in suites grow. Journals and baselines of the first release do not say what they held
// then, so that edition is kept as it was.
enum class Edition { current, first_release };

// A built-in suite's name, or else a path. Not for `random`, which has no file.
Suite load_suite(std::string_view name, Edition edition = Edition::current);

// Whether that edition has a file for the suite with exactly this name.
bool is_builtin_suite(std::string_view name, Edition edition);

// For text that is not in a file, and so may include built-in suites only.
Suite parse_suite(std::string_view text, std::string_view origin);

// The text of a suite file with this list under "cases".
std::string suite_text(std::string_view description, const nlohmann::json& cases);
// The same for a recording, which also lists the calls that no case can express.
std::string suite_text(std::string_view description, const nlohmann::json& cases,
                       const nlohmann::json& unexpressed);

// The random suite: an endless stream of cases that a seed decides, the same on every platform.
//
// Raise it with any change to what a seed yields, so that no run is resumed across the change.
inline constexpr int random_suite_version = 1;

class RandomSuite {
 public:
  explicit RandomSuite(std::int64_t seed) : engine_(static_cast<std::uint64_t>(seed)) {}

  Case next();

 private:
  std::mt19937_64 engine_;  // the standard fixes its output, unlike that of the distributions
};

}  // namespace fftcheck
