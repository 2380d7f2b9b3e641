// The arguments with which `repro` and `triage` take up a saved run, and look further back.
#pragma once

#include "harness/bisect/bisect.hpp"
#include "harness/cli/command.hpp"
#include "reports/store/report.hpp"

namespace fftcheck {

struct SavedRunArguments {
  std::vector<Argument> arguments() {
    return {
        {"--since", "DIR", "An earlier run, to tell what passed then and what has changed", &since},
        {"--versions", "FILE", "Find the first bad one of these versions, as bisect does",
         &versions},
        {"--trust", "", "Let the saved run choose the libraries to load and the worker to run",
         &trust},
        {"--any-build", "", "Go on if the library or the driver is not the saved run's",
         &any_build}};
  }
  std::vector<SavedReport> earlier() const {
    return since.empty() ? std::vector<SavedReport>() : open_reports(since);
  }
  std::vector<Version> listed_versions() const {
    return versions.empty() ? std::vector<Version>() : read_versions(versions);
  }

  std::string since, versions;
  bool trust = false, any_build = false;
};

}  // namespace fftcheck
