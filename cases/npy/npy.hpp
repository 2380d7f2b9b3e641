// NumPy's .npy files, holding real or complex floating-point arrays. Integers are read on request.
// Anything else, and any file that is not as long as its header says, is refused with a UsageError
// that names it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <istream>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cases/case.hpp"

namespace fftcheck {

// read_npy() holds the whole array as doubles, so it takes no more components than this: 32 GiB.
inline constexpr std::uint64_t max_npy_values = std::uint64_t{1} << 32;

// A framework turns integers and booleans into floats before it transforms them.
enum class Integers { refuse, convert };

struct NpyHeader {
  Shape shape;  // empty for a scalar
  bool complex = false;
  Precision precision = Precision::f32;
  std::string dtype;  // as NumPy names it, such as "complex64"
  bool fortran_order = false;
  bool big_endian = false;
  std::uint64_t data_offset = 0;  // in bytes
  std::uint64_t value_count = 0;  // a complex element counts twice
  std::size_t integer_bytes = 0;  // 0 for floats; integers are read as f64
  bool is_signed = false;

  std::size_t value_bytes() const {
    return integer_bytes > 0 ? integer_bytes : format_of(precision).bytes;
  }
};

struct NpyArray {
  NpyHeader header;
  std::vector<double> values;  // row-major whatever the file's order, components interleaved
};

// Checked against the file's size; allocates nothing large.
NpyHeader read_npy_header(const std::filesystem::path& file);
NpyArray read_npy(const std::filesystem::path& file, Integers integers = Integers::refuse);
// The same from memory. `origin` stands for the file in messages.
NpyArray parse_npy(std::string_view bytes, std::string_view origin);

// A version 1 file, little-endian, in C order. NumPy has no complex f16 and no bf16, so those are
// widened to f32. Values should already be rounded to `precision`.
std::string encode_npy(const Shape& shape, bool complex, Precision precision,
                       std::span<const double> values);

// The start of a .npy file: a magic string, a version, and a Python dictionary.
inline constexpr std::string_view npy_magic = "\x93NUMPY";

// Leaves `in` at the data. A UsageError does not name the file.
NpyHeader read_header_from(std::istream& in, std::uint64_t file_bytes, Integers integers);

}  // namespace fftcheck
