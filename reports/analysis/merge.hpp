// Joins the shards of one run into a folder like that of an unsharded run.
#pragma once

#include <filesystem>
#include <vector>

#include "reports/store/report.hpp"

namespace fftcheck {

class Baseline;

// A repeated or foreign shard is a UsageError, and leaves no run in `out`. A missing or unfinished
// one is recorded in the reports as a gap. Without `baseline`, results keep their standing.
std::vector<SavedReport> merge_shards(const std::vector<std::filesystem::path>& inputs,
                                      const std::filesystem::path& out, const Baseline* baseline);

}  // namespace fftcheck
