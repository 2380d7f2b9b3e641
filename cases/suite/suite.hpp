// A suite as a plain value, and its expansion into cases.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cases/suite/group.hpp"

namespace fftcheck {

// Expands in the order of its members. Exclusions apply to all of it.
struct Suite {
  std::vector<Suite> includes;
  std::vector<Case> cases;
  std::vector<Group> groups;
  GlobSet exclusions;
  std::string builtin_name;  // empty for a user's file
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

}  // namespace fftcheck
