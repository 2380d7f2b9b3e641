#include "harness/check/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>

#include "core/array.hpp"

namespace fftcheck {
namespace {

using Sum = std::complex<double>;

// What a convention does along one axis.
struct AxisWork {
  std::int64_t length = 0;  // 0 for an axis of the batch
  Kind kind = Kind::c2c;    // a halved output is only the first rows of a c2c
  bool backward = false;
  bool weighs_ends = false;

  // NOLINTNEXTLINE(modernize-use-nullptr): it takes the implied comparison with 0 for a pointer.
  auto operator<=>(const AxisWork&) const = default;
};

std::vector<AxisWork> work_of(const Case& c, const std::vector<std::size_t>& order) {
  std::vector<AxisWork> by_axis(order.size()), ordered;
  for (std::size_t i = 0; i < c.shape.size(); ++i) {
    const bool halved = has_halved_input(c.kind) && i + 1 == c.shape.size();
    by_axis[c.axes.named[i]] =
        is_r2r(c.kind) ? AxisWork{c.shape[i], c.kind, false, c.norm == Norm::ortho}
                       : AxisWork{c.shape[i], halved ? Kind::c2r : Kind::c2c, is_backward(c)};
  }
  ordered.reserve(order.size());
  for (const auto axis : order) ordered.push_back(by_axis[axis]);
  return ordered;
}

// Element j is exp(2 pi i (start + j step) / period). The angle is kept in integers, and taken
// afresh often enough for the products in between to lose only a few bits.
void fill_with_turns(std::int64_t start, std::int64_t step, std::int64_t period,
                     std::vector<Sum>& row) {
  constexpr std::size_t run = 256;
  const auto turn = [&](std::int64_t part) {
    return std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(part % period) /
                               static_cast<double>(period));
  };
  std::vector<Sum> within(std::min(run, row.size()));
  for (std::int64_t j = 0; j < std::ssize(within); ++j) within[j] = turn(j * step);
  for (std::size_t first = 0; first < row.size(); first += run) {
    const Sum base = turn(start);
    for (std::size_t j = first; j < std::min(first + run, row.size()); ++j)
      row[j] = base * within[j - first];
    start = (start + static_cast<std::int64_t>(run) * step) % period;
  }
}

// Each of the eight is twice the cosine or sine of pi (j + p) (k + q) / L, with p and q in halves.
void fill_r2r_row(const AxisWork& work, std::int64_t k, std::vector<Sum>& row) {
  const int type = r2r_type(work.kind);
  const bool sine = is_dst(work.kind);
  const std::int64_t whole = sine ? 2 : 0;
  const std::int64_t twice_p = type % 2 == 0 ? 1 : whole, twice_q = type >= 3 ? 1 : whole;
  const std::int64_t span = work.length + (type == 1 ? whole - 1 : 0);
  fill_with_turns(twice_p * (2 * k + twice_q), 2 * (2 * k + twice_q), 8 * span, row);

  // The ends that the mirror image leaves single count half, and `ortho` weighs them by sqrt(2).
  const auto is_single = [&](std::int64_t index, int of_type) {
    const bool first = index == 0, last = index == work.length - 1;
    return work.kind == Kind::dct1 ? first || last : type == of_type && (sine ? last : first);
  };
  const double gain = work.weighs_ends && is_single(k, 2) ? std::numbers::sqrt2 : 2;
  for (Sum& value : row) value = gain * (sine ? value.imag() : value.real());
  const auto weigh = [&](std::int64_t j) {
    if (j < std::ssize(row) && is_single(j, 3))
      row[j] /= work.weighs_ends ? std::numbers::sqrt2 : 2;
  };
  weigh(0);
  if (work.length > 1) weigh(work.length - 1);
}

// Row k of the axis's matrix, as far as it meets the `held` elements of the input.
void fill_row(const AxisWork& work, std::int64_t k, std::int64_t held, std::vector<Sum>& row) {
  row.resize(std::min(held, work.kind == Kind::c2r ? work.length / 2 + 1 : work.length));
  if (is_r2r(work.kind)) return fill_r2r_row(work, k, row);
  fill_with_turns(0, work.backward ? k : -k, work.length, row);
  if (work.kind != Kind::c2r) return;
  // The half that is not stored adds the conjugate, and the caller keeps the real part.
  for (std::int64_t j = 0; j < std::ssize(row); ++j)
    row[j] *= in_symmetric_plane(j, work.length) ? 1 : 2;
}

// Sums `row` into one axis of an array, from index `first` on, which leaves that axis a length
// of 1.
template <class Element>
void sum_along(const Element& element, const Shape& shape, std::size_t axis, std::int64_t first,
               const std::vector<Sum>& row, std::vector<Sum>& sums) {
  std::int64_t outer = 1, inner = 1;
  for (std::size_t other = 0; other < shape.size(); ++other) {
    if (other != axis) (other < axis ? outer : inner) *= shape[other];
  }
  sums.assign(outer * inner, 0);
  for (std::int64_t block = 0; block < outer; ++block) {
    Sum* into = &sums[block * inner];
    std::int64_t from = (block * shape[axis] + first) * inner;
    for (const Sum weight : row) {
      for (std::int64_t i = 0; i < inner; ++i) into[i] += weight * element(from++);
    }
  }
}

// One element of the output. It keeps the partial sums of the last convention for the next.
class ElementSummer {
 public:
  ElementSummer(const HeldArray& input, const std::vector<std::size_t>& order,
                const Position& place)
      : input_(input), order_(order), place_(place), partial_(order.size()) {}

  Sum sum(const std::vector<AxisWork>& work) {
    const auto shared =
        static_cast<std::size_t>(std::ranges::mismatch(work, done_).in1 - work.begin());
    Shape shape = input_.shape;
    for (std::size_t level = 0; level < order_.size(); ++level) {
      if (level >= shared) sum_level(level, work[level], shape);
      shape[order_[level]] = 1;
    }
    done_ = work;
    return partial_.back().front();
  }

 private:
  void sum_level(std::size_t level, const AxisWork& work, const Shape& shape) {
    const std::size_t axis = order_[level];
    const bool is_batch = work.length == 0;
    if (is_batch) {
      row_.assign(1, 1);
    } else {
      fill_row(work, place_.along[axis], shape[axis], row_);
    }
    const auto sum_over = [&](const auto& element) {
      sum_along(element, shape, axis, is_batch ? place_.along[axis] : 0, row_, partial_[level]);
    };
    const double* values = input_.values.data();
    if (level > 0) {
      sum_over([before = partial_[level - 1].data()](std::int64_t i) { return before[i]; });
    } else if (input_.complex) {
      sum_over([values](std::int64_t i) { return Sum(values[2 * i], values[2 * i + 1]); });
    } else {
      sum_over([values](std::int64_t i) { return values[i]; });
    }
  }

  const HeldArray& input_;
  const std::vector<std::size_t>& order_;
  Position place_;
  std::vector<AxisWork> done_;
  std::vector<std::vector<Sum>> partial_;  // after each axis in turn
  std::vector<Sum> row_;
};

double gain_of(const Case& c) {
  if (c.norm == Norm::ortho) return 1 / std::sqrt(roundtrip_scale(c));
  return c.norm == (is_backward(c) ? Norm::backward : Norm::forward) ? 1 / roundtrip_scale(c) : 1;
}

}  // namespace

std::vector<std::vector<Sum>> sample_outputs(std::span<const Case> conventions,
                                             const HeldArray& input,
                                             std::span<const Position> places) {
  // The longest axis first, so that little is left by the time that the conventions branch out.
  std::vector<std::size_t> order(input.shape.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](auto axis) { return input.shape[axis]; });

  // In a map's order, those that begin alike are neighbours.
  std::map<std::vector<AxisWork>, std::vector<std::size_t>> sharing;
  for (std::size_t i = 0; i < conventions.size(); ++i)
    sharing[work_of(conventions[i], order)].push_back(i);

  std::vector samples(conventions.size(), std::vector<Sum>(places.size()));
  // Each thread holds a row, which may be as long as the input.
  const int threads = std::min(os::usable_cores(), 4);
  parallel_for(std::ssize(places), 1, threads, [&](std::int64_t place, std::int64_t /*end*/) {
    ElementSummer summer(input, order, places[place]);
    for (const auto& [work, users] : sharing) {
      const Sum sum = summer.sum(work);
      for (const auto i : users) samples[i][place] = sum;
    }
  });
  for (std::size_t i = 0; i < conventions.size(); ++i) {
    const double gain = gain_of(conventions[i]);
    for (Sum& value : samples[i])
      value = gain * (has_halved_input(conventions[i].kind) ? value.real() : value);
  }
  return samples;
}

}  // namespace fftcheck
