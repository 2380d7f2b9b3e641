// What the standalone programs here share: NAME=VALUE arguments, input, and FFTW's long double
// answer. They use nothing of fftcheck. Each exits with 1 if the library is wrong.
#pragma once

#include <fftw3.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#define CHECK(call)                                  \
  if (const int failure = (call)) {                  \
    std::printf("%s returned %d\n", #call, failure); \
    std::exit(1);                                    \
  }

struct Arguments {
  Arguments(int count, char** words) {
    for (int i = 1; i < count; ++i) {
      const std::string word = words[i];
      given[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
    }
  }
  std::string text(const std::string& name, const std::string& usual = "") const {
    return given.count(name) ? given.at(name) : usual;
  }
  long number(const std::string& name, long usual = 0) const {
    return given.count(name) ? std::stol(given.at(name)) : usual;
  }
  // Numbers joined by commas.
  template <class T>
  std::vector<T> list(const std::string& name) const {
    std::vector<T> numbers;
    std::istringstream parts(text(name));
    for (std::string part; std::getline(parts, part, ',');) numbers.push_back(std::stol(part));
    return numbers;
  }
  std::map<std::string, std::string> given;
};

// A transform in the terms of FFTW's guru interface, with the bytes of both arrays.
struct Experiment {
  std::string kind = "c2c";  // or r2c, c2r, dct1 to dct4, dst1 to dst4
  // Random, unless it is "chirp", "unsymmetric" (for c2r) or "uneven". That makes every other batch
  // item 1000 times larger, and only the rest are judged.
  std::string input;
  int sign = FFTW_FORWARD;
  int real_bytes = 4;
  bool in_place = false;
  bool input_may_change = false;
  long double scale = 1;
  std::vector<fftwl_iodim64> axes, loops;  // the halved axis last
  long in_offset = 0, out_offset = 0;      // in reals
  std::vector<char> in, out;               // in place, `out` receives what `in` became

  // In place only: the reals that the library is told are zero in its input, which then hold
  // `filler`, and those that it need not write.
  std::function<bool(long)> is_zero = [](long) { return false; }, is_unjudged = is_zero;
  long double filler = 0;

  // Both arrays are the same size, with room to spare, and hold 7 wherever there is no input.
  void prepare() {
    reals_ = 4096 + in_offset + out_offset;
    for (const auto& list : {axes, loops}) {
      for (const auto& axis : list) reals_ += 2 * axis.n * std::max(axis.is, axis.os);
    }
    in.resize(reals_ * real_bytes);
    for (long i = 0; i < reals_; ++i) store(in, i, 7);
    out = in;
    const auto values = make_input();
    for (long i = 0; i < reals_; ++i) {
      const bool loud = is_loud(i, loops.back().is * (kind[0] == 'c' ? 2 : 1));
      if (!std::isnan(values[i])) store(in, i, is_zero(i) ? 0 : values[i] * (loud ? 1000 : 1));
    }
    before_ = in;
    for (long i = 0; i < reals_; ++i) {
      if (!std::isnan(values[i]) && is_zero(i)) store(in, i, filler);
    }
  }

  int judge() const {
    Array source(reals_), expected(reals_, NAN);
    for (long i = 0; i < reals_; ++i) source[i] = load(before_, i);
    transform(kind, axes, loops, &source[in_offset], &expected[out_offset]);
    long double error = 0, norm = 0;
    long strays = 0, spoiled = 0;
    for (long i = 0; i < reals_; ++i) {
      spoiled += !in_place && !input_may_change && load(in, i) != load(before_, i);
      if (is_unjudged(i)) continue;
      if (std::isnan(expected[i])) {
        const bool padding = in_place && kind == "c2r" && load(before_, i) != 7;
        strays += !padding && load(out, i) != (in_place ? load(before_, i) : 7);
        continue;
      }
      if (is_loud(i, loops.back().os * (kind[2] == 'c' ? 2 : 1))) continue;
      error += std::pow(load(out, i) - scale * expected[i], 2);
      norm += std::pow(scale * expected[i], 2);
    }
    const double u = std::ldexp(1, real_bytes == 2 ? -11 : real_bytes == 4 ? -24 : -53);
    const auto l2 = static_cast<double>(std::sqrt(error / norm));
    std::printf("L2 error %.3g (%.3g u), %ld reals changed outside the output, %ld in the input\n",
                l2, l2 / u, strays, spoiled);
    return l2 < 50 * u && strays == 0 && spoiled == 0 ? 0 : 1;
  }

 private:
  using Array = std::vector<long double>;
  using Dims = std::vector<fftwl_iodim64>;

  bool is_loud(long i, long item_reals) const {
    return input == "uneven" && i / item_reals % 2 == 0;
  }

  // NaN wherever there is no element.
  Array make_input() const {
    std::mt19937 engine(1);
    const auto random = [&] { return engine() / 4294967296.0L - 0.5L; };
    Array noise(reals_), values(reals_, NAN);
    std::generate(noise.begin(), noise.end(), random);
    // The opposite transform marks the input's elements, and makes a valid spectrum for c2r.
    Dims back = axes, back_loops = loops;
    for (auto& axis : back) std::swap(axis.is, axis.os);
    for (auto& axis : back_loops) std::swap(axis.is, axis.os);
    transform(kind == "c2r"   ? "r2c"
              : kind == "r2c" ? "c2r"
                              : kind,
              back, back_loops, noise.data(), &values[in_offset]);
    if (kind == "c2r" && input != "unsymmetric") return values;
    for (auto& value : values) value = std::isnan(value) ? value : random();
    for (long j = 0, n = axes[0].n; input == "chirp" && j < n; ++j) {
      const long double angle = std::acos(-1.0L) * (j * j % (2 * n)) / n;
      values[2 * j] = std::cos(angle);
      values[2 * j + 1] = std::sin(angle);
    }
    return values;
  }

  void transform(const std::string& what, const Dims& d, const Dims& l, long double* from,
                 long double* to) const {
    const int rank = static_cast<int>(d.size()), count = static_cast<int>(l.size());
    auto* pairs_from = reinterpret_cast<fftwl_complex*>(from);
    auto* pairs_to = reinterpret_cast<fftwl_complex*>(to);
    const unsigned flags = FFTW_ESTIMATE;
    fftwl_plan plan = nullptr;
    if (what == "c2c") {
      plan =
          fftwl_plan_guru64_dft(rank, d.data(), count, l.data(), pairs_from, pairs_to, sign, flags);
    } else if (what == "r2c") {
      plan = fftwl_plan_guru64_dft_r2c(rank, d.data(), count, l.data(), from, pairs_to, flags);
    } else if (what == "c2r") {
      plan = fftwl_plan_guru64_dft_c2r(rank, d.data(), count, l.data(), pairs_from, to, flags);
    } else {
      const fftw_r2r_kind all[] = {FFTW_REDFT00, FFTW_REDFT10, FFTW_REDFT01, FFTW_REDFT11,
                                   FFTW_RODFT00, FFTW_RODFT10, FFTW_RODFT01, FFTW_RODFT11};
      const std::vector<fftw_r2r_kind> kinds(rank, all[(what[1] == 's') * 4 + what[3] - '1']);
      plan = fftwl_plan_guru64_r2r(rank, d.data(), count, l.data(), from, to, kinds.data(), flags);
    }
    fftwl_execute(plan);
    fftwl_destroy_plan(plan);
  }

  long double load(const std::vector<char>& bytes, long i) const {
    if (real_bytes == 2) return reinterpret_cast<const _Float16*>(bytes.data())[i];
    if (real_bytes == 4) return reinterpret_cast<const float*>(bytes.data())[i];
    return reinterpret_cast<const double*>(bytes.data())[i];
  }
  void store(std::vector<char>& bytes, long i, long double value) const {
    if (real_bytes == 2)
      reinterpret_cast<_Float16*>(bytes.data())[i] = static_cast<_Float16>(value);
    if (real_bytes == 4) reinterpret_cast<float*>(bytes.data())[i] = static_cast<float>(value);
    if (real_bytes == 8) reinterpret_cast<double*>(bytes.data())[i] = static_cast<double>(value);
  }

  long reals_ = 0;
  std::vector<char> before_;
};
