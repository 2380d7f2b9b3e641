// The .npy reader and writer, on files spelled out byte by byte.
#include "cases/npy/npy.hpp"

#include "core/os/files.hpp"
#include "tests/refusal.hpp"

namespace fftcheck {
namespace {

using namespace std::string_literals;

std::string npy_file(const std::string& header, const std::string& data, char version = 1) {
  const std::string length = {static_cast<char>(header.size() & 0xff),
                              static_cast<char>(header.size() >> 8), 0, 0};
  return "\x93NUMPY"s + version + '\0' + length.substr(0, version == 1 ? 2 : 4) + header + data;
}

std::string npy_dictionary(const std::string& descr, const std::string& shape,
                           const std::string& fortran = "False") {
  return "{'descr': '" + descr + "', 'fortran_order': " + fortran + ", 'shape': " + shape + ", }\n";
}

std::vector<double> values_in(const std::string& file) { return parse_npy(file, "x.npy").values; }

TEST(Npy, ReadsEachTypeByteOrderAndVersion) {
  const std::vector<double> expected = {1, -2.5};
  EXPECT_EQ(values_in(npy_file(npy_dictionary("<f2", "(2,)"), "\x00\x3c\x00\xc1"s)), expected);
  EXPECT_EQ(values_in(npy_file(npy_dictionary(">f2", "(2,)"), "\x3c\x00\xc1\x00"s, 2)), expected);
  EXPECT_EQ(values_in(npy_file(npy_dictionary("<f4", "(1, 2)"), "\0\0\x80\x3f\0\0\x20\xc0"s, 3)),
            expected);
  EXPECT_EQ(values_in(npy_file(npy_dictionary(">c8", "()"), "\x3f\x80\0\0\xc0\x20\0\0"s)),
            expected);
  const auto array = parse_npy(npy_file(R"({"shape":(1L,),"fortran_order":False,"descr":">c16"})",
                                        "\x3f\xf0\0\0\0\0\0\0\xc0\x04\0\0\0\0\0\0"s),
                               "x.npy");
  EXPECT_EQ(array.values, expected);
  EXPECT_EQ(array.header.shape, Shape{1});
  EXPECT_EQ(array.header.dtype, "complex128");
  EXPECT_EQ(array.header.precision, Precision::f64);
  EXPECT_TRUE(array.header.complex);
}

TEST(Npy, FortranOrderBecomesRowMajor) {
  const auto as_fortran = [](const Shape& shape, bool complex, const std::vector<double>& stored) {
    std::string file = encode_npy(shape, complex, Precision::f32, stored);
    return values_in(file.replace(file.find("False"), 5, "True "));
  };
  EXPECT_THAT(as_fortran({2, 3}, false, {0, 10, 1, 11, 2, 12}),
              testing::ElementsAre(0, 1, 2, 10, 11, 12));
  EXPECT_THAT(as_fortran({2, 1, 2}, true, {0, -1, 10, -11, 1, -2, 11, -12}),
              testing::ElementsAre(0, -1, 1, -2, 10, -11, 11, -12));

  // Longer than the reader's chunk.
  std::vector<double> stored, expected;
  for (int i = 0; i < 7 * 50 * 90; ++i) {
    const int row_major = i % 7 * 4500 + i / 7 % 50 * 90 + i / 350;
    stored.push_back(row_major);
    expected.push_back(i);
  }
  EXPECT_EQ(as_fortran({7, 50, 90}, false, stored), expected);
}

TEST(Npy, WritesWhatNumPyWould) {
  const std::vector<double> values = {1, -2.5};
  EXPECT_EQ(encode_npy({2}, false, Precision::f16, values),
            "\x93NUMPY\x01\x00\x76\x00{'descr': '<f2', 'fortran_order': False, 'shape': (2,), }"s +
                std::string(60, ' ') + "\n\x00\x3c\x00\xc1"s);
  EXPECT_EQ(parse_npy(encode_npy({1}, true, Precision::f16, values), "").header.dtype, "complex64");
  EXPECT_EQ(parse_npy(encode_npy({2}, false, Precision::bf16, values), "").header.dtype, "float32");
  EXPECT_EQ(values_in(encode_npy({1, 1}, true, Precision::f64, values)), values);
  EXPECT_THROW(encode_npy({3}, false, Precision::f32, values), InternalError);
}

TEST(Npy, RefusesEverythingElseWithAReason) {
  const std::string four(4, '\0');
  for (const auto& [file, words] : std::vector<std::pair<std::string, std::string>>{
           {"", "cannot use 'x.npy': it is empty"},
           {"PK\x03\x04....", ".npz"},
           {"\x80\x04\x95....", "pickle"},
           {"1.0,2.0\n", "not a .npy file"},
           {npy_file("{}", "", 4), "version is 4.0"},
           {"\x93NUMPY\x02\x00\xff\xff\xff\xff"s, "claims 4294967295 bytes"},
           {npy_file(npy_dictionary("<i4", "(1,)"), four), "integers (dtype '<i4')"},
           {npy_file(npy_dictionary("|O", "(1,)"), four), "pickled Python objects"},
           {npy_file(npy_dictionary("<f16", "(1,)"), four), "floats of another width"},
           {npy_file("{'descr': [('a', '<f4')]}", four), "named fields"},
           {npy_file("{'descr': '<f4', 'shape': (1,)}", four), "lacks 'fortran_order'"},
           {npy_file("{'shape': (1,), 'shape': (1,)}", four), "repeated key 'shape'"},
           {npy_file(npy_dictionary("<f4", "(1,)", "0"), four), "expected True or False"},
           {npy_file(npy_dictionary("<f4", "(-1,)"), four), "expected a length"},
           {npy_file(npy_dictionary("<f4", "(1,)") + "x", four), "expected its end"},
           {npy_file(npy_dictionary("<f4", "(0, 4)"), four), "data follows the array"},
           {npy_file(npy_dictionary("<f4", "(4294967296, 4294967296)"), four), "overflows"},
           {npy_file(npy_dictionary("<f4", "(1000000000000,)"), four), "cut off"},
           {npy_file(npy_dictionary("<f4", "(1,)"), four + "x"), "data follows the array"},
       }) {
    const std::string& bytes = file;
    EXPECT_REFUSED(values_in(bytes), words);
  }
  const std::string whole = npy_file(npy_dictionary("<f4", "(1,)"), four, 2);
  for (std::size_t size = 6; size < whole.size(); ++size) {
    EXPECT_REFUSED(values_in(whole.substr(0, size)), "cut off") << size;
  }
}

TEST(Npy, ReadsFiles) {
  const os::TemporaryFolder folder;
  const auto file = folder.path() / "a.npy";
  EXPECT_REFUSED(read_npy(file), "cannot read");
  EXPECT_REFUSED(read_npy(folder.path()), "is a folder");
  const std::vector<double> values = {1, 2, 3, 0.1};
  os::write_file(file, encode_npy({2, 1}, true, Precision::f64, values));
  EXPECT_EQ(read_npy(file).values, values);
  EXPECT_EQ(read_npy_header(file).shape, (Shape{2, 1}));
  std::filesystem::resize_file(file, 159);
  EXPECT_REFUSED(read_npy_header(file), "it has 159 bytes, but its header describes 160");
}

}  // namespace
}  // namespace fftcheck
