#include "cases/npy/npy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <set>

#include "cases/layout.hpp"
#include "cases/npy/other_formats.hpp"
#include "core/text.hpp"

namespace fftcheck {
namespace {

// The header of a plain array takes about a hundred bytes.
constexpr std::uint64_t max_header_bytes = 1 << 20;
constexpr std::size_t max_npy_axes = 64;

constexpr std::string_view convert_hint =
    "save it as float16, float32, float64, complex64 or complex128, with astype()";

// Reads the few Python literals that a header holds.
class LiteralScanner {
 public:
  explicit LiteralScanner(std::string_view text) : rest_(trim(text)) {}

  bool take(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    skip(token.size());
    return true;
  }
  void expect(std::string_view token) {
    if (!take(token)) fail(fmt::format("'{}'", token));
  }
  void expect_end() const {
    if (!rest_.empty()) fail("its end");
  }

  // Calls `read_item` for each item of a list that ends with `closer`.
  template <class ReadItem>
  void items_until(std::string_view closer, const ReadItem& read_item) {
    while (!take(closer)) {
      read_item();
      if (!take(",")) return expect(closer);
    }
  }

  std::string_view string() {
    const bool quoted = rest_.starts_with('\'') || rest_.starts_with('"');
    const auto end = quoted ? rest_.find(rest_[0], 1) : rest_.npos;
    if (end == rest_.npos) fail("a string");
    const auto text = rest_.substr(1, end - 1);
    skip(end + 1);
    return text;
  }

  bool boolean() {
    if (take("True")) return true;
    if (!take("False")) fail("True or False");
    return false;
  }

  std::int64_t length() {
    const auto digits = std::min(rest_.find_first_not_of("0123456789"), rest_.size());
    const auto value = parse_integer(rest_.substr(0, digits));
    if (!value) fail("a length below 2^63");
    skip(digits);
    take("L");  // as Python 2 wrote them
    return *value;
  }

 private:
  void skip(std::size_t count) { rest_ = trim(rest_.substr(count)); }
  [[noreturn]] void fail(std::string_view expected) const {
    throw UsageError(fmt::format("its header is damaged: expected {} at {}; save it again",
                                 expected, in_quotes(rest_.substr(0, 24))));
  }

  std::string_view rest_;
};

[[noreturn]] void refuse_dtype(std::string_view descr, std::string_view code) {
  const char type = code.empty() ? '?' : code[0];
  const std::string_view holds = type == 'O'                  ? "pickled Python objects"
                                 : type == 'i' || type == 'u' ? "integers"
                                 : type == 'b'                ? "booleans"
                                 : type == 'f' || type == 'c' ? "floats of another width"
                                 : type == 'V'                ? "raw bytes, as bfloat16 is saved"
                                                              : "no numbers";
  throw UsageError(
      fmt::format("it holds {} (dtype {}); {}", holds, in_quotes(descr), convert_hint));
}

bool read_integer_type(std::string_view code, NpyHeader& header) {
  const bool is_integer =
      code.size() == 2 && code.find_first_of("iu") == 0 && code.find_first_of("1248") == 1;
  if (!is_integer && code != "b1") return false;
  header.precision = Precision::f64;
  header.integer_bytes = static_cast<std::size_t>(code[1] - '0');
  header.is_signed = code[0] == 'i';
  header.dtype = is_integer
                     ? fmt::format("{}int{}", header.is_signed ? "" : "u", 8 * header.integer_bytes)
                     : "bool";
  return true;
}

void read_dtype(LiteralScanner& scanner, Integers integers, NpyHeader& header) {
  if (scanner.take("[")) {
    // As h5py reads the complex arrays of MATLAB and Julia.
    throw UsageError(
        "it holds records with named fields; save one field, or join the parts of complex numbers, "
        "as in a['real'] + 1j * a['imag']");
  }
  const auto descr = scanner.string();
  const bool has_order = descr.find_first_of("<>=|") == 0;
  const auto code = descr.substr(has_order ? 1 : 0);
  header.big_endian = descr.starts_with('>') ||
                      (!descr.starts_with('<') && std::endian::native == std::endian::big);
  header.complex = code.starts_with('c');
  if (integers == Integers::convert && read_integer_type(code, header)) return;
  if (code == "f2") {
    header.precision = Precision::f16;
  } else if (code == "f4" || code == "c8") {
    header.precision = Precision::f32;
  } else if (code == "f8" || code == "c16") {
    header.precision = Precision::f64;
  } else {
    refuse_dtype(descr, code);
  }
  header.dtype = fmt::format("{}{}", header.complex ? "complex" : "float",
                             format_of(header.precision).bytes * (header.complex ? 16 : 8));
}

void read_npy_shape(LiteralScanner& scanner, Shape& shape) {
  scanner.expect("(");
  scanner.items_until(")", [&] {
    if (shape.size() == max_npy_axes) {
      throw UsageError(fmt::format("it has more than the limit of {} axes", max_npy_axes));
    }
    shape.push_back(scanner.length());
  });
}

NpyHeader parse_dictionary(std::string_view text, Integers integers) {
  NpyHeader header;
  std::set<std::string_view> missing = {"descr", "fortran_order", "shape"};
  LiteralScanner scanner(text);
  scanner.expect("{");
  scanner.items_until("}", [&] {
    const auto key = scanner.string();
    if (missing.erase(key) == 0) {
      throw UsageError(fmt::format("its header has an unknown or repeated key {}; save it again",
                                   in_quotes(key)));
    }
    scanner.expect(":");
    if (key == "descr") read_dtype(scanner, integers, header);
    if (key == "fortran_order") header.fortran_order = scanner.boolean();
    if (key == "shape") read_npy_shape(scanner, header.shape);
  });
  scanner.expect_end();
  if (!missing.empty()) {
    throw UsageError(fmt::format("its header lacks '{}'; save it again", *missing.begin()));
  }
  return header;
}

std::string read_up_to(std::istream& in, std::uint64_t count) {
  std::string bytes(count, '\0');
  bytes.resize(static_cast<std::size_t>(
      in.read(bytes.data(), static_cast<std::streamsize>(count)).gcount()));
  return bytes;
}

std::string read_header_part(std::istream& in, std::uint64_t count) {
  std::string bytes = read_up_to(in, count);
  if (bytes.size() < count) throw UsageError("it is cut off inside its header; copy it again");
  return bytes;
}

void check_magic(std::istream& in) {
  const std::string start = read_up_to(in, npy_magic.size());
  if (start == npy_magic) return;
  throw UsageError(std::string(how_to_convert(start + read_up_to(in, format_probe_bytes))));
}

void check_size(NpyHeader& header, std::uint64_t file_bytes) {
  std::int64_t elements = 1;
  for (const auto length : header.shape) elements = checked_product(elements, length);
  header.value_count = static_cast<std::uint64_t>(elements) * (header.complex ? 2 : 1);
  const auto wanted = header.data_offset + header.value_count * header.value_bytes();
  if (file_bytes == wanted) return;
  throw UsageError(
      fmt::format("it has {} bytes, but its header describes {}: {}", file_bytes, wanted,
                  file_bytes < wanted ? "it is cut off; write or copy it again"
                                      : "data follows the array; save one array to a new file"));
}

}  // namespace

NpyHeader read_header_from(std::istream& in, std::uint64_t file_bytes, Integers integers) {
  check_magic(in);
  const std::string version = read_header_part(in, 2);
  const int major = static_cast<unsigned char>(version[0]);
  const int minor = static_cast<unsigned char>(version[1]);
  if (major < 1 || major > 3 || minor != 0) {
    throw UsageError(fmt::format(
        "its format version is {}.{}, and fftcheck reads 1.0, 2.0 and 3.0; save it as one of those",
        major, minor));
  }
  const std::string length_bytes = read_header_part(in, major == 1 ? 2 : 4);
  std::uint64_t length = 0;
  for (std::size_t i = 0; i < length_bytes.size(); ++i) {
    length |= std::uint64_t{static_cast<unsigned char>(length_bytes[i])} << (8 * i);
  }
  if (length > max_header_bytes) {
    throw UsageError(fmt::format("its header claims {} bytes, above the limit of {}; save it again",
                                 length, max_header_bytes));
  }
  NpyHeader header = parse_dictionary(read_header_part(in, length), integers);
  header.data_offset = npy_magic.size() + version.size() + length_bytes.size() + length;
  check_size(header, file_bytes);
  return header;
}

}  // namespace fftcheck
