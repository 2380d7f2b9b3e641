// The reference from FFTW's long double library.
#include <fftw3.h>

#include <algorithm>
#include <cfloat>
#include <mutex>

#include "cases/layout.hpp"
#include "cases/lengths.hpp"
#include "core/parallel.hpp"
#include "reference/engine.hpp"
#include "reference/hermitian.hpp"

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

struct Workspace {
  Array<long double> in, out;

  explicit Workspace(const Case& c)
      : in(input_layout(c).item_scalars()), out(output_layout(c).item_scalars()) {}
};

// One packed item, out of place.
class FftwPlan {
 public:
  FftwPlan(const Case& c, int threads) : kind_(c.kind) {
    Workspace space(c);  // estimating touches no array, so this takes no memory
    const Shape in = input_layout(c).extents;
    const Shape out = output_layout(c).extents;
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
      plan_ = fftwl_plan_guru64_dft(rank, axes.data(), 0, nullptr, as_complex(space.in),
                                    as_complex(space.out), c.inverse ? FFTW_BACKWARD : FFTW_FORWARD,
                                    flags);
    } else if (c.kind == Kind::r2c) {
      plan_ = fftwl_plan_guru64_dft_r2c(rank, axes.data(), 0, nullptr, space.in.data(),
                                        as_complex(space.out), flags);
    } else if (c.kind == Kind::c2r) {
      plan_ = fftwl_plan_guru64_dft_c2r(rank, axes.data(), 0, nullptr, as_complex(space.in),
                                        space.out.data(), flags);
    } else {
      const std::vector<fftwl_r2r_kind> kinds(axes.size(), r2r_kind(c.kind));
      plan_ = fftwl_plan_guru64_r2r(rank, axes.data(), 0, nullptr, space.in.data(),
                                    space.out.data(), kinds.data(), flags);
    }
    if (plan_ == nullptr) throw InternalError("FFTW could not plan the reference transform");
  }
  FftwPlan(const FftwPlan&) = delete;
  FftwPlan& operator=(const FftwPlan&) = delete;
  ~FftwPlan() {
    const std::lock_guard lock(planner_mutex);
    fftwl_destroy_plan(plan_);
  }

  void execute(Workspace& space) const {
    if (kind_ == Kind::c2c) {
      fftwl_execute_dft(plan_, as_complex(space.in), as_complex(space.out));
    } else if (kind_ == Kind::r2c) {
      fftwl_execute_dft_r2c(plan_, space.in.data(), as_complex(space.out));
    } else if (kind_ == Kind::c2r) {
      fftwl_execute_dft_c2r(plan_, as_complex(space.in), space.out.data());
    } else {
      fftwl_execute_r2r(plan_, space.in.data(), space.out.data());
    }
  }

 private:
  Kind kind_;
  fftwl_plan plan_ = nullptr;
};

class LongDoublePlan : public ReferencePlan {
 public:
  LongDoublePlan(const Case& step, int threads)
      : step_(step), threads_(threads), plan_(step, threads) {}

  void execute(std::span<const double> items, double* high, double* low) const override {
    Workspace space(step_);
    for (std::size_t item = 0; item < items.size() / space.in.size(); ++item) {
      const std::size_t at = item * space.out.size();
      transform_item(space, &items[item * space.in.size()], high + at,
                     low == nullptr ? nullptr : low + at);
    }
  }

 private:
  void transform_item(Workspace& space, const double* input, double* high, double* low) const {
    parallel_for(std::ssize(space.in), array_grain, threads_, [&](auto begin, auto end) {
      std::copy(input + begin, input + end, space.in.data() + begin);
    });
    if (step_.kind == Kind::c2r) keep_hermitian_part(step_.shape, std::span(space.in));
    plan_.execute(space);
    const long double divisor = roundtrip_scale(step_);
    parallel_for(std::ssize(space.out), array_grain, threads_, [&](auto begin, auto end) {
      for (auto i = begin; i < end; ++i) {
        const long double value = step_.normalize ? space.out[i] / divisor : space.out[i];
        high[i] = static_cast<double>(value);
        if (low != nullptr) low[i] = static_cast<double>(value - high[i]);
      }
    });
  }

  Case step_;
  int threads_;
  FftwPlan plan_;
};

// Twiddles and buffers along the longest axis. Rader's and Bluestein's algorithms hold several
// padded copies.
double fftw_planner_bytes(const Case& c) {
  const auto longest = static_cast<double>(*std::max_element(c.shape.begin(), c.shape.end()));
  return longest * (is_smooth(c) ? 48 : 320);
}

}  // namespace

const Engine* long_double_engine() {
  static const Engine engine = {
      {"fftw-long-double", fftwl_version, LDBL_MANT_DIG},
      [](const Case& step, int threads) -> std::unique_ptr<ReferencePlan> {
        return std::make_unique<LongDoublePlan>(step, threads);
      },
      fftw_planner_bytes};
  return &engine;
}

}  // namespace fftcheck
