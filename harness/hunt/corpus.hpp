// The folder in which hunts leave cases for each other. Each file is an ordinary suite.
//
// A hunt writes its files for each back end under names of its own, and then removes the files that
// those take the place of. It never changes another's file, so any number of hunts may share a
// folder.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "cases/case.hpp"

namespace fftcheck::hunt {

class Corpus {
 public:
  // Reads the back end's files, and every suite that someone has put there under another sort of
  // name. Throws UsageError if one is damaged, or the folder cannot be written.
  Corpus(const std::filesystem::path& folder, const std::string& backend,
         const std::string& run_id);

  // Those that showed a fault, and all others.
  const std::vector<Case>& faults() const { return faults_; }
  const std::vector<Case>& cases() const { return cases_; }

  void save(const std::set<std::string>& faults, const std::set<std::string>& cases);

 private:
  bool read_folder(const std::string& backend);

  std::filesystem::path file_;  // "BACKEND.ID", from which the names of its two files are made
  std::vector<std::filesystem::path> replaced_;
  std::vector<Case> faults_, cases_;
};

}  // namespace fftcheck::hunt
