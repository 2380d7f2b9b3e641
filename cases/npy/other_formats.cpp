#include "cases/npy/other_formats.hpp"

#include <algorithm>

namespace fftcheck {

std::string_view how_to_convert(std::string_view start) {
  const auto has = [&](std::string_view text) { return start.find(text) != start.npos; };
  if (start.empty()) return "it is empty; write it with numpy.save";
  if (start.starts_with("PK") && has("/data.pkl")) {
    return "it is from torch.save; convert it with numpy.save('x.npy', "
           "torch.load(FILE).numpy(force=True)), or give the tensors to fftcheck.check() in Python";
  }
  if (start.starts_with("PK")) {
    return "it is a .npz or another zip archive; unzip it, or convert it with numpy.save('x.npy', "
           "numpy.load(FILE)[NAME])";
  }
  if (start.starts_with('\x80')) return "it is a Python pickle; use numpy.save";
  if (start.starts_with("MATLAB 7.3")) {
    return "it is a MATLAB 7.3 file; save it again with save(FILE, NAME, '-v7'), and convert that "
           "with numpy.save('x.npy', scipy.io.loadmat(FILE)[NAME])";
  }
  if (start.starts_with("MATLAB ")) {
    return "it is a MATLAB file; convert it with numpy.save('x.npy', scipy.io.loadmat(FILE)[NAME])";
  }
  if (start.starts_with("# Created by Octave") || start.starts_with("Octave-1-")) {
    return "it is in Octave's own format; save it again with save('-v7', FILE, NAME), and convert "
           "that with numpy.save('x.npy', scipy.io.loadmat(FILE)[NAME])";
  }
  if (has("Julia data file") || has("Julia Data Format")) {
    return "it is a JLD or JLD2 file; in Julia, write it with NPZ.npzwrite(\"x.npy\", "
           "load(FILE, NAME))";
  }
  if (start.starts_with("\x89HDF")) {
    return "it is an HDF5 file; convert it with numpy.save('x.npy', h5py.File(FILE)[NAME][()])";
  }
  const auto is_control = [](unsigned char c) { return c < '\t' || (c > '\r' && c < ' '); };
  if (start.starts_with("\xff\xfe") || std::ranges::none_of(start, is_control)) {
    return "it is text, not a .npy file; convert it with numpy.save('x.npy', numpy.loadtxt(FILE, "
           "delimiter=',')), adding dtype=complex if need be. Text must have 17 digits for f64 and "
           "9 for f32, or its rounding counts as error";
  }
  return "it is not a .npy file; write it with numpy.save, or convert raw values with "
         "numpy.save('x.npy', numpy.fromfile(FILE, DTYPE).reshape(SHAPE))";
}

}  // namespace fftcheck
