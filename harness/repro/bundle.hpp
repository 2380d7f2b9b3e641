// The files of a bundle, and the way back from a bundle to its report.
#pragma once

#include "core/os/files.hpp"
#include "harness/repro/archive.hpp"
#include "harness/repro/program.hpp"

namespace fftcheck::repro {

inline constexpr int bundle_version = 1;

// The manifest comes last, so a folder that has it is complete.
std::vector<File> bundle_files(const Subject& subject, const Program& program);

// Gives open_reports() a path for a bundle, zipped or not. Any other path passes through.
class ReportSource {
 public:
  // Throws UsageError for a damaged or newer bundle.
  explicit ReportSource(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  std::optional<os::TemporaryFolder> unpacked_;
};

}  // namespace fftcheck::repro
