// The distinct calls of one program, and the suite that is made of them.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "drivers/record/call.hpp"

namespace fftcheck {

// As record::Library describes it.
struct UsedLibrary {
  std::string title, backend, variable, file;
};

struct RecordedCall {
  std::string name;    // of its case, or if it has none, the call in words
  std::string reason;  // why it has none
  std::vector<std::string> titles, backends;
  std::uint64_t count = 0, failures = 0;
  int status = 0;  // of the last failure
};

class Recording {
 public:
  // Calls that differ in nothing that their names show are counted as one.
  RecordedCall& add(const record::Call& call, const UsedLibrary& library, std::uint64_t count);

  // In the order of their first executions.
  const std::vector<RecordedCall>& calls() const { return calls_; }
  std::uint64_t total() const;

  std::string description;
  std::vector<UsedLibrary> unseen;  // loaded, but their calls cannot be recorded
  std::uint64_t processes = 0, lost = 0;

 private:
  std::vector<RecordedCall> calls_;
  std::map<std::string, std::size_t> places_;
};

// The name of its case, or the call in words, with the reason.
RecordedCall name_call(const record::Call& call);

void save_suite(const Recording& recording, const std::filesystem::path& file);

Recording import_log(const std::filesystem::path& file);

// A UsageError's message without its advice, which is about names that the user did not write.
std::string cause_only(const UsageError& error);

}  // namespace fftcheck
