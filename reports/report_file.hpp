// One report as a file: its place in a run's folder, and how it is written and opened.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/os/files.hpp"
#include "reports/report.hpp"

namespace fftcheck {

// Relative to the run's folder, and valid on every file system. Two keys may share one, so the
// caller passes a rising `attempt` until it is free.
std::filesystem::path report_path(const TargetKey& key, int attempt = 0);

// The report appears whole on commit(), or not at all.
class ReportWriter {
 public:
  ReportWriter(const std::filesystem::path& file, const ReportHeader& header);

  void add(const Result& result);
  void add_text(std::string_view result_json);
  void commit();

 private:
  os::AtomicFile out_;
  std::string line_;
  bool first_ = true;
};

// Nothing if the file is something else. Throws UsageError for a cut-off, damaged or newer report.
std::optional<SavedReport> open_report_file(const std::filesystem::path& file);

}  // namespace fftcheck
