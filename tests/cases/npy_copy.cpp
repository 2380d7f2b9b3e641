// npy_copy IN OUT: reads an array and writes it again, for test_npy.py to compare with NumPy.
#include <iostream>

#include "cases/npy/npy.hpp"
#include "core/os/files.hpp"

int main(int argc, char** argv) {
  using namespace fftcheck;
  try {
    if (argc != 3) throw UsageError("usage: npy_copy IN OUT");
    const auto [header, values] = read_npy(argv[1]);
    os::write_file(argv[2], encode_npy(header.shape, header.complex, header.precision, values));
    std::cout << header.dtype;
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return static_cast<int>(ExitCode::usage);
  }
}
