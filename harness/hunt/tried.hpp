// What has become of each case that a search has handed out.
#pragma once

#include <unordered_map>

#include "cases/options/name.hpp"
#include "core/hash.hpp"
#include "harness/hunt/path_book.hpp"

namespace fftcheck::hunt {

// Of its name, so that millions of cases take little memory.
inline std::uint64_t key_of(const Case& c) { return hash_text(case_name(c)); }

struct Attempt {
  bool answered = false;
  const Paths* paths = nullptr;
};
using Tried = std::unordered_map<std::uint64_t, Attempt>;

}  // namespace fftcheck::hunt
