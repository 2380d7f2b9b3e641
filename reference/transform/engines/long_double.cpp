// The reference from FFTW's long double library.
#include <fftw3.h>

#include <algorithm>
#include <cfloat>
#include <mutex>

#include "cases/lengths.hpp"
#include "reference/transform/stages.hpp"

namespace fftcheck {
namespace {

static_assert(LDBL_MANT_DIG >= DBL_MANT_DIG + 11, "long double is too narrow to judge f64");

// Only execution is thread-safe in FFTW.
std::mutex planner_mutex;

fftwl_r2r_kind r2r_kind(Kind kind) {
  constexpr std::array kinds = {FFTW_REDFT00, FFTW_REDFT10, FFTW_REDFT01, FFTW_REDFT11,
                                FFTW_RODFT00, FFTW_RODFT10, FFTW_RODFT01, FFTW_RODFT11};
  return kinds.at(static_cast<std::size_t>(kind) - static_cast<std::size_t>(Kind::dct1));
}

fftwl_complex* as_complex(Array<long double>& values) {
  return reinterpret_cast<fftwl_complex*>(values.data());
}

class LongDoubleFft {
 public:
  using Real = long double;
  static int exponent_of(std::span<const double> /*item*/) { return 0; }

  LongDoubleFft(const Step& c, int threads) : kind_(c.kind), out_scalars_(c.target.item_scalars()) {
    // Estimating touches no array, so these take no memory.
    Array<Real> from(c.source.item_scalars()), to(out_scalars_);
    const Shape &in = c.source.extents, &out = c.target.extents;
    std::vector<fftwl_iodim64> axes(c.shape.size());
    std::ptrdiff_t in_step = 1, out_step = 1;
    for (std::size_t axis = axes.size(); axis-- > 0; in_step *= in[axis], out_step *= out[axis]) {
      axes[axis] = {c.shape[axis], in_step, out_step};
    }
    const int rank = static_cast<int>(axes.size());
    // Measuring would choose by timing, and the rounding would then differ between runs.
    constexpr unsigned flags = FFTW_ESTIMATE | FFTW_UNALIGNED | FFTW_DESTROY_INPUT;

    const std::lock_guard lock(planner_mutex);
    static const bool has_threads = fftwl_init_threads() != 0;
    if (has_threads) fftwl_plan_with_nthreads(threads);
    if (c.kind == Kind::c2c) {
      plan_ = fftwl_plan_guru64_dft(rank, axes.data(), 0, nullptr, as_complex(from), as_complex(to),
                                    c.inverse ? FFTW_BACKWARD : FFTW_FORWARD, flags);
    } else if (c.kind == Kind::r2c) {
      plan_ = fftwl_plan_guru64_dft_r2c(rank, axes.data(), 0, nullptr, from.data(), as_complex(to),
                                        flags);
    } else if (c.kind == Kind::c2r) {
      plan_ = fftwl_plan_guru64_dft_c2r(rank, axes.data(), 0, nullptr, as_complex(from), to.data(),
                                        flags);
    } else {
      const std::vector<fftwl_r2r_kind> kinds(axes.size(), r2r_kind(c.kind));
      plan_ = fftwl_plan_guru64_r2r(rank, axes.data(), 0, nullptr, from.data(), to.data(),
                                    kinds.data(), flags);
    }
    if (plan_ == nullptr) throw InternalError("FFTW could not plan the reference transform");
  }
  LongDoubleFft(const LongDoubleFft&) = delete;
  LongDoubleFft& operator=(const LongDoubleFft&) = delete;
  ~LongDoubleFft() {
    const std::lock_guard lock(planner_mutex);
    fftwl_destroy_plan(plan_);
  }

  void transform(Array<Real>& from, Array<Real>& to) const {
    to.resize(out_scalars_);
    if (kind_ == Kind::c2c) {
      fftwl_execute_dft(plan_, as_complex(from), as_complex(to));
    } else if (kind_ == Kind::r2c) {
      fftwl_execute_dft_r2c(plan_, from.data(), as_complex(to));
    } else if (kind_ == Kind::c2r) {
      fftwl_execute_dft_c2r(plan_, as_complex(from), to.data());
    } else {
      fftwl_execute_r2r(plan_, from.data(), to.data());
    }
  }

 private:
  Kind kind_;
  std::int64_t out_scalars_;
  fftwl_plan plan_ = nullptr;
};

// Twiddles and buffers along the longest axis. Rader's and Bluestein's algorithms hold several
// padded copies.
double fftw_planner_bytes(const Case& c) {
  const auto longest = static_cast<double>(*std::max_element(c.shape.begin(), c.shape.end()));
  return longest * (is_smooth(c) ? 48 : 320);
}

}  // namespace

const Engine* long_double_engine() {
  static const Engine engine = {{"fftw-long-double", fftwl_version, LDBL_MANT_DIG},
                                StagedPlan<LongDoubleFft>::make,
                                fftw_planner_bytes};
  return &engine;
}

}  // namespace fftcheck
