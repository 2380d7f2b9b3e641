// Which cases the runs behind a baseline file had. The file names no passes, and this is what tells
// a case that stopped being judged from one that a built-in suite has gained since.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "reports/report.hpp"

namespace fftcheck {

struct SeenCases {
  // Each stands for all that it held in the first release, which keeps most files short.
  std::set<std::string> suites;
  std::vector<std::uint64_t> others;  // sorted digests of names

  void add(const SavedReport& report);
  bool is_new_to_its_suite(const Result& result) const;
};

std::string digests_as_text(const std::vector<std::uint64_t>& digests);
// Throws UsageError.
std::vector<std::uint64_t> digests_from_text(std::string_view text);

}  // namespace fftcheck
