#include "reference/transform.hpp"

#include <fftw3.h>

#include <algorithm>
#include <cfloat>
#include <mutex>

#include "cases/layout.hpp"
#include "core/parallel.hpp"
#include "reference/hermitian.hpp"

namespace fftcheck {
namespace {

// Below this a transform is too short for threads inside it to pay.
constexpr std::int64_t threaded_points = 1 << 17;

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
};

// One packed item, out of place.
class LongDoublePlan {
 public:
  LongDoublePlan(const Case& c, Workspace& space, int threads) : kind_(c.kind) {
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
  LongDoublePlan(const LongDoublePlan&) = delete;
  LongDoublePlan& operator=(const LongDoublePlan&) = delete;
  ~LongDoublePlan() {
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

void transform_item(const Case& c, const LongDoublePlan& plan, Workspace& space,
                    const double* input, double* high, double* low, int threads) {
  parallel_for(std::ssize(space.in), array_grain, threads, [&](auto begin, auto end) {
    std::copy(input + begin, input + end, space.in.data() + begin);
  });
  if (c.kind == Kind::c2r) keep_hermitian_part(c.shape, std::span(space.in));
  plan.execute(space);
  const long double divisor = roundtrip_scale(c);
  parallel_for(std::ssize(space.out), array_grain, threads, [&](auto begin, auto end) {
    for (auto i = begin; i < end; ++i) {
      const long double value = c.normalize ? space.out[i] / divisor : space.out[i];
      high[i] = static_cast<double>(value);
      if (low != nullptr) low[i] = static_cast<double>(value - high[i]);
    }
  });
}

}  // namespace

Exact exact_transform(const Case& step, std::span<const double> input, int threads) {
  if (LDBL_MANT_DIG < format_of(step.precision).digits + 11) {
    throw InternalError("long double is too narrow on this platform to judge this precision");
  }
  const std::int64_t in_size = input_layout(step).item_scalars();
  const std::int64_t out_size = output_layout(step).item_scalars();
  const std::int64_t items = std::ssize(input) / in_size;
  Exact exact;
  exact.high.resize(items * out_size);
  if (step.precision == Precision::f64) exact.low.resize(exact.high.size());

  const int inner = points(step) >= threaded_points ? threads : 1;
  const auto workspace = [&] {
    return Workspace{Array<long double>(in_size), Array<long double>(out_size)};
  };
  // Estimating touches no array, so this takes no memory.
  Workspace for_planning = workspace();
  const LongDoublePlan plan(step, for_planning, inner);
  const std::int64_t grain = inner > 1 ? items : std::max<std::int64_t>(1, array_grain / in_size);
  parallel_for(items, grain, threads, [&](auto begin, auto end) {
    Workspace space = workspace();
    for (auto item = begin; item < end; ++item) {
      transform_item(step, plan, space, &input[item * in_size], &exact.high[item * out_size],
                     exact.low.empty() ? nullptr : &exact.low[item * out_size], inner);
    }
  });
  return exact;
}

ReferenceInfo reference_info() { return {"fftw-long-double", fftwl_version, LDBL_MANT_DIG}; }

}  // namespace fftcheck
