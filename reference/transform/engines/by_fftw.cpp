// The reference from FFTW's long double library, and the quicker screen from its double one.
#include <fftw3.h>

#include <algorithm>
#include <cfloat>
#include <mutex>

#include "cases/lengths.hpp"
#include "reference/transform/stages.hpp"

namespace fftcheck {
namespace {

static_assert(LDBL_MANT_DIG >= DBL_MANT_DIG + 11, "long double is too narrow to judge f64");

// One precision of FFTW. Only execution is thread-safe in it, so each has a lock for its planner.
#define FFTCHECK_FFTW_API(prefix)                               \
  using Complex = prefix##complex;                              \
  using Plan = prefix##plan;                                    \
  static constexpr auto plan_c2c = prefix##plan_guru64_dft;     \
  static constexpr auto plan_r2c = prefix##plan_guru64_dft_r2c; \
  static constexpr auto plan_c2r = prefix##plan_guru64_dft_c2r; \
  static constexpr auto plan_r2r = prefix##plan_guru64_r2r;     \
  static constexpr auto run_c2c = prefix##execute_dft;          \
  static constexpr auto run_r2c = prefix##execute_dft_r2c;      \
  static constexpr auto run_c2r = prefix##execute_dft_c2r;      \
  static constexpr auto run_r2r = prefix##execute_r2r;          \
  static constexpr auto destroy = prefix##destroy_plan;         \
  static inline std::mutex planner_mutex;

struct InLongDouble {
  using Real = long double;
  FFTCHECK_FFTW_API(fftwl_)
  static constexpr unsigned alignment = FFTW_UNALIGNED;
  static void use_threads(int threads) {
    static const bool has_threads = fftwl_init_threads() != 0;
    if (has_threads) fftwl_plan_with_nthreads(threads);
  }
};

// It serves hunts, which keep every core busy with a case of its own.
struct InDouble {
  using Real = double;
  FFTCHECK_FFTW_API(fftw_)
  // A plan's vector instructions need each array to be aligned like those that it was made with.
  static constexpr unsigned alignment = __STDCPP_DEFAULT_NEW_ALIGNMENT__ >= 16 ? 0 : FFTW_UNALIGNED;
  static void use_threads(int /*threads*/) {}
};

fftw_r2r_kind r2r_kind(Kind kind) {
  constexpr std::array kinds = {FFTW_REDFT00, FFTW_REDFT10, FFTW_REDFT01, FFTW_REDFT11,
                                FFTW_RODFT00, FFTW_RODFT10, FFTW_RODFT01, FFTW_RODFT11};
  return kinds.at(static_cast<std::size_t>(kind) - static_cast<std::size_t>(Kind::dct1));
}

template <class Api>
class FftwFft {
 public:
  using Real = typename Api::Real;
  static int exponent_of(std::span<const double> /*item*/) { return 0; }

  FftwFft(const Step& c, int threads) : kind_(c.kind), out_scalars_(c.target.item_scalars()) {
    // Estimating touches no array, so these take no memory.
    Array<Real> from(c.source.item_scalars()), to(out_scalars_);
    const Shape &in = c.source.extents, &out = c.target.extents;
    std::vector<fftw_iodim64> axes(c.shape.size());
    std::ptrdiff_t in_step = 1, out_step = 1;
    for (std::size_t axis = axes.size(); axis-- > 0; in_step *= in[axis], out_step *= out[axis]) {
      axes[axis] = {c.shape[axis], in_step, out_step};
    }
    const int rank = static_cast<int>(axes.size());
    // Measuring would choose by timing, and the rounding would then differ between runs.
    constexpr unsigned flags = FFTW_ESTIMATE | Api::alignment | FFTW_DESTROY_INPUT;

    const std::lock_guard lock(Api::planner_mutex);
    Api::use_threads(threads);
    if (c.kind == Kind::c2c) {
      plan_ = Api::plan_c2c(rank, axes.data(), 0, nullptr, as_complex(from), as_complex(to),
                            c.inverse ? FFTW_BACKWARD : FFTW_FORWARD, flags);
    } else if (c.kind == Kind::r2c) {
      plan_ = Api::plan_r2c(rank, axes.data(), 0, nullptr, from.data(), as_complex(to), flags);
    } else if (c.kind == Kind::c2r) {
      plan_ = Api::plan_c2r(rank, axes.data(), 0, nullptr, as_complex(from), to.data(), flags);
    } else {
      const std::vector<fftw_r2r_kind> kinds(axes.size(), r2r_kind(c.kind));
      plan_ =
          Api::plan_r2r(rank, axes.data(), 0, nullptr, from.data(), to.data(), kinds.data(), flags);
    }
    if (plan_ == nullptr) throw InternalError("FFTW could not plan the reference transform");
  }
  FftwFft(const FftwFft&) = delete;
  FftwFft& operator=(const FftwFft&) = delete;
  ~FftwFft() {
    const std::lock_guard lock(Api::planner_mutex);
    Api::destroy(plan_);
  }

  void transform(Array<Real>& from, Array<Real>& to) const {
    to.resize(out_scalars_);
    if (kind_ == Kind::c2c) {
      Api::run_c2c(plan_, as_complex(from), as_complex(to));
    } else if (kind_ == Kind::r2c) {
      Api::run_r2c(plan_, from.data(), as_complex(to));
    } else if (kind_ == Kind::c2r) {
      Api::run_c2r(plan_, as_complex(from), to.data());
    } else {
      Api::run_r2r(plan_, from.data(), to.data());
    }
  }

 private:
  static auto* as_complex(Array<Real>& values) {
    return reinterpret_cast<typename Api::Complex*>(values.data());
  }

  Kind kind_;
  std::int64_t out_scalars_;
  typename Api::Plan plan_ = nullptr;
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
                                StagedPlan<FftwFft<InLongDouble>>::make,
                                fftw_planner_bytes};
  return &engine;
}

const Engine* screening_engine() {
  static const Engine engine = {{"fftw-double", fftw_version, DBL_MANT_DIG},
                                StagedPlan<FftwFft<InDouble>>::make,
                                fftw_planner_bytes};
  return &engine;
}

}  // namespace fftcheck
