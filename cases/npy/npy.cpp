#include "cases/npy/npy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <new>
#include <sstream>

#include "cases/input/packing.hpp"
#include "core/os/files.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace fftcheck {
namespace {

namespace fs = std::filesystem;

// Values are converted this many at a time, so that the file's bytes are never all in memory.
constexpr std::size_t chunk_values = std::size_t{1} << 14;
constexpr bool host_is_big_endian = std::endian::native == std::endian::big;

void swap_each(std::span<char> bytes, std::size_t width) {
  for (std::size_t i = 0; i < bytes.size(); i += width) {
    std::reverse(bytes.data() + i, bytes.data() + i + width);
  }
}

// The row-major position of each element in turn of a Fortran-ordered array.
class FortranWalk {
 public:
  explicit FortranWalk(const Shape& shape) : axes_(shape.size()) {
    std::size_t stride = 1;
    for (std::size_t axis = shape.size(); axis-- > 0;) {
      axes_[axis] = {static_cast<std::size_t>(shape[axis]), stride};
      stride *= axes_[axis].length;
    }
  }

  std::size_t next() {
    const std::size_t current = position_;
    for (auto& axis : axes_) {
      position_ += axis.stride;
      if (++axis.index < axis.length) break;
      position_ -= axis.length * axis.stride;
      axis.index = 0;
    }
    return current;
  }

 private:
  struct Axis {
    std::size_t length, stride, index = 0;
  };
  std::vector<Axis> axes_;
  std::size_t position_ = 0;
};

std::vector<double> allocate_values(std::uint64_t count) {
  const auto size = format_bytes(static_cast<double>(count * sizeof(double)));
  if (count > max_npy_values) {
    throw UsageError(fmt::format("it would take {} as doubles, above the limit of {}; split it",
                                 size, format_bytes(max_npy_values * sizeof(double))));
  }
  try {
    return std::vector<double>(count);
  } catch (const std::bad_alloc&) {
    throw UsageError(fmt::format("it would take {} as doubles, more than is free; split it", size));
  }
}

template <class Signed>
void decode_integers(bool is_signed, std::span<const char> bytes, double* values) {
  for (std::size_t i = 0; i < bytes.size(); i += sizeof(Signed)) {
    Signed value = 0;
    std::memcpy(&value, &bytes[i], sizeof value);
    *values++ = is_signed ? static_cast<double>(value)
                          : static_cast<double>(static_cast<std::make_unsigned_t<Signed>>(value));
  }
}

void decode_stored(const NpyHeader& header, std::span<const char> bytes, double* values) {
  switch (header.integer_bytes) {
    case 1: return decode_integers<std::int8_t>(header.is_signed, bytes, values);
    case 2: return decode_integers<std::int16_t>(header.is_signed, bytes, values);
    case 4: return decode_integers<std::int32_t>(header.is_signed, bytes, values);
    case 8: return decode_integers<std::int64_t>(header.is_signed, bytes, values);
    default:
      decode(header.precision, std::as_bytes(bytes).data(), bytes.size() / header.value_bytes(),
             values);
  }
}

NpyArray read_array(std::istream& in, std::uint64_t file_bytes, Integers integers) {
  NpyArray array{read_header_from(in, file_bytes, integers)};
  const NpyHeader& header = array.header;
  array.values = allocate_values(header.value_count);
  const std::size_t width = header.value_bytes();
  const std::size_t components = header.complex ? 2 : 1;
  std::vector<char> bytes;
  std::vector<double> chunk;
  FortranWalk walk(header.shape);
  for (std::size_t done = 0; done < array.values.size(); done += chunk.size()) {
    chunk.resize(std::min(chunk_values, array.values.size() - done));
    bytes.resize(chunk.size() * width);
    if (!in.read(bytes.data(), static_cast<std::streamsize>(bytes.size()))) {
      throw UsageError("it ended early or could not be read; is it still being written?");
    }
    if (header.big_endian != host_is_big_endian) swap_each(bytes, width);
    decode_stored(header, bytes, header.fortran_order ? chunk.data() : &array.values[done]);
    for (std::size_t i = 0; header.fortran_order && i < chunk.size(); i += components) {
      std::copy_n(&chunk[i], components, &array.values[walk.next() * components]);
    }
  }
  return array;
}

template <class Read>
auto read_naming(std::string_view origin, std::istream& in, std::uint64_t size, Integers integers,
                 const Read& read) {
  try {
    return read(in, size, integers);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("cannot use {}: {}", in_quotes(origin), error.what()));
  }
}

template <class Read>
auto read_from_file(const fs::path& file, Integers integers, const Read& read) {
  std::error_code error;
  // Asked before opening, since opening a pipe would wait for its writer.
  if (fs::is_other(file, error)) {
    throw UsageError(fmt::format("{} is a pipe or a device; save the array to an ordinary file",
                                 in_quotes(file.string())));
  }
  auto in = os::open_to_read(file);
  const auto size = fs::file_size(file, error);
  if (error) {
    throw UsageError(fmt::format("cannot read {}: {}", in_quotes(file.string()), error.message()));
  }
  return read_naming(file.string(), in, size, integers, read);
}

std::string header_for(const Shape& shape, bool complex, std::size_t width) {
  std::vector<std::string> lengths;
  for (const auto length : shape) lengths.push_back(std::to_string(length));
  std::string text = fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                 complex ? 'c' : 'f', complex ? 2 * width : width,
                                 join(lengths, ", "), shape.size() == 1 ? "," : "");
  // The data starts at a multiple of 64 bytes, after the version, the length and a newline.
  text.append(63 - (npy_magic.size() + 4 + text.size()) % 64, ' ');
  text += '\n';
  const std::string fields = {1, 0, static_cast<char>(text.size() & 0xff),
                              static_cast<char>(text.size() >> 8)};
  return std::string(npy_magic) + fields + text;
}

}  // namespace

NpyHeader read_npy_header(const fs::path& file) {
  return read_from_file(file, Integers::refuse, read_header_from);
}

NpyArray read_npy(const fs::path& file, Integers integers) {
  return read_from_file(file, integers, read_array);
}

NpyArray parse_npy(std::string_view bytes, std::string_view origin) {
  std::istringstream in{std::string(bytes)};
  return read_naming(origin, in, bytes.size(), Integers::refuse, read_array);
}

std::string encode_npy(const Shape& shape, bool complex, Precision precision,
                       std::span<const double> values) {
  std::size_t count = complex ? 2 : 1;
  for (const auto length : shape) count *= static_cast<std::size_t>(length);
  if (count != values.size()) {
    throw InternalError(fmt::format("{} values for an array of {}", values.size(), count));
  }
  if (precision == Precision::bf16 || (precision == Precision::f16 && complex)) {
    precision = Precision::f32;
  }
  const std::size_t width = format_of(precision).bytes;
  std::string file = header_for(shape, complex, width);
  const std::size_t start = file.size();
  file.resize(start + count * width);
  const auto data = std::span(file).subspan(start);
  encode(precision, values.data(), count, std::as_writable_bytes(data).data());
  if (host_is_big_endian) swap_each(data, width);
  return file;
}

}  // namespace fftcheck
