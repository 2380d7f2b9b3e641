// Takes the place of by_fftw.cpp where long double is not wide enough.
#include "reference/transform/transform.hpp"

namespace fftcheck {

const Engine* long_double_engine() { return nullptr; }
const Engine* screening_engine() { return nullptr; }

}  // namespace fftcheck
