// A circular convolution, by an engine's forward complex FFT.
#pragma once

#include "reference/transform/fitting.hpp"
#include "reference/transform/transform.hpp"

namespace fftcheck {

template <class Fft>
class Convolution {
 public:
  using Real = typename Fft::Real;

  Convolution(const Step& step, const Fft& fft, int threads)
      : fft_(fft), real_(step.kind == Kind::rconv) {
    const Array<double> values = make_filter(step, threads);
    Array<Real> filter(values.begin(), values.end());
    if (real_) filter = fitted<Real>(step, filter);
    fft_.transform(filter, spectrum_);
  }

  // `from` is complex, and is destroyed.
  void transform(Array<Real>& from, Array<Real>& to) const {
    Array<Real> product;
    fft_.transform(from, product);
    // A backward transform is the forward one between two conjugations.
    for (std::size_t i = 0; i < product.size(); i += 2) {
      const Real re = product[i], im = product[i + 1];
      product[i] = re * spectrum_[i] - im * spectrum_[i + 1];
      product[i + 1] = -(re * spectrum_[i + 1] + im * spectrum_[i]);
    }
    fft_.transform(product, to);
    const std::size_t count = to.size() / 2;
    const auto n = static_cast<double>(count);
    for (std::size_t i = 0; i < count; ++i) {
      to[real_ ? i : 2 * i] = to[2 * i] / n;
      if (!real_) to[2 * i + 1] = -to[2 * i + 1] / n;
    }
    if (real_) to.resize(count);
  }

 private:
  const Fft& fft_;
  bool real_;
  Array<Real> spectrum_;  // of the filter
};

}  // namespace fftcheck
