// A user's own arrays, checked against a case.
#pragma once

#include <filesystem>

#include "cases/case.hpp"
#include "cases/input/packing.hpp"
#include "cases/npy/npy.hpp"

namespace fftcheck {

// What the file has and what the case needs, if they differ. The file must hold the logical array
// of one side. Its dtype must be the case's own; for the types that NumPy lacks, a wider one that
// holds the same values.
std::optional<std::string> misfit_of(const std::filesystem::path& file, const Case& c, Role role);

// Reads that array, item by item. Throws UsageError if it does not fit.
std::vector<double> read_side(const std::filesystem::path& file, const Case& c, Role role);

// Throws UsageError for input that no library could be blamed for: not finite, all zeros, or for
// c2r, not Hermitian without the case saying so.
void check_usable_input(const Case& c, std::span<const double> values,
                        const std::filesystem::path& file);

// The data behind input=file.
class UserInput {
 public:
  explicit UserInput(std::filesystem::path file);

  // Rounded to the precision of the case. Throws UsageError if the shape does not fit.
  std::vector<double> values_for(const Case& c) const;

  // The case with its hash filled in. Throws UsageError if the data is not usable, or not the same.
  Case bind(Case c) const;

 private:
  std::vector<double> rounded_for(const Case& c) const;

  std::filesystem::path file_;
  NpyArray array_;
};

// Throws UsageError if the case needs a file and `input` is null. Other cases pass through.
Case bind_input(const Case& c, const UserInput* input);

}  // namespace fftcheck
