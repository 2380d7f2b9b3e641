#include "drivers/fftw/fftw_driver.hpp"

#include <fftw3.h>

#include <algorithm>
#include <climits>
#include <cstring>

#include "cases/layout.hpp"
#include "core/clock.hpp"
#include "core/os/system.hpp"
#include "core/text.hpp"

namespace fftcheck {
namespace {

// FFTW's two precisions under one set of names.
#define FFTCHECK_FFTW_API(Name, RealType, prefix)                 \
  struct Name {                                                   \
    using Real = RealType;                                        \
    using Complex = prefix##complex;                              \
    using Handle = prefix##plan_s;                                \
    static constexpr auto many_c2c = prefix##plan_many_dft;       \
    static constexpr auto many_r2c = prefix##plan_many_dft_r2c;   \
    static constexpr auto many_c2r = prefix##plan_many_dft_c2r;   \
    static constexpr auto many_r2r = prefix##plan_many_r2r;       \
    static constexpr auto guru_c2c = prefix##plan_guru64_dft;     \
    static constexpr auto guru_r2c = prefix##plan_guru64_dft_r2c; \
    static constexpr auto guru_c2r = prefix##plan_guru64_dft_c2r; \
    static constexpr auto guru_r2r = prefix##plan_guru64_r2r;     \
    static constexpr auto execute = prefix##execute;              \
    static constexpr auto destroy = prefix##destroy_plan;         \
  }
FFTCHECK_FFTW_API(SingleApi, float, fftwf_);
FFTCHECK_FFTW_API(DoubleApi, double, fftw_);
#undef FFTCHECK_FFTW_API

fftw_r2r_kind fftw_kind_of(Kind kind) {
  switch (r2r_type(kind)) {
    case 1: return is_dst(kind) ? FFTW_RODFT00 : FFTW_REDFT00;
    case 2: return is_dst(kind) ? FFTW_RODFT10 : FFTW_REDFT10;
    case 3: return is_dst(kind) ? FFTW_RODFT01 : FFTW_REDFT01;
    default: return is_dst(kind) ? FFTW_RODFT11 : FFTW_REDFT11;
  }
}

// With no strides in the name, FFTW applies its own defaults. So a mistake in ours cannot cancel
// by being both in the data and in the plan.
bool uses_own_defaults(const Case& c) {
  return c.in.strides.empty() && c.out.strides.empty() &&
         std::max(data_bytes(c, 0), data_bytes(c, 1)) < INT_MAX;
}

template <class Api>
typename Api::Handle* plan_step(const Case& c, std::byte* from, std::byte* to) {
  const Layout in = input_layout(c), out = output_layout(c);
  auto* real_in = reinterpret_cast<typename Api::Real*>(from) + in.offset * in.components();
  auto* real_out = reinterpret_cast<typename Api::Real*>(to) + out.offset * out.components();
  auto* complex_in = reinterpret_cast<typename Api::Complex*>(real_in);
  auto* complex_out = reinterpret_cast<typename Api::Complex*>(real_out);
  const int rank = static_cast<int>(c.shape.size());
  const int sign = c.inverse ? FFTW_BACKWARD : FFTW_FORWARD;
  const std::vector<fftw_r2r_kind> kinds(rank, is_r2r(c.kind) ? fftw_kind_of(c.kind) : FFTW_R2HC);
  // Measuring chooses by timing, so results would not repeat from run to run.
  constexpr unsigned flags = FFTW_ESTIMATE;

  if (uses_own_defaults(c)) {
    const std::vector<int> n(c.shape.begin(), c.shape.end());
    const auto many = [&](auto function, auto* input, auto* output, auto... rest) {
      return function(rank, n.data(), static_cast<int>(c.batch), input, nullptr, 1,
                      static_cast<int>(in.distance), output, nullptr, 1,
                      static_cast<int>(out.distance), rest..., flags);
    };
    if (c.kind == Kind::c2c) return many(Api::many_c2c, complex_in, complex_out, sign);
    if (c.kind == Kind::r2c) return many(Api::many_r2c, real_in, complex_out);
    if (c.kind == Kind::c2r) return many(Api::many_c2r, complex_in, real_out);
    return many(Api::many_r2r, real_in, real_out, kinds.data());
  }
  std::vector<fftw_iodim64> axes(rank);
  for (int axis = 0; axis < rank; ++axis)
    axes[axis] = {c.shape[axis], in.strides[axis], out.strides[axis]};
  const fftw_iodim64 batch{c.batch, in.distance, out.distance};
  const auto guru = [&](auto function, auto... rest) {
    return function(rank, axes.data(), 1, &batch, rest..., flags);
  };
  if (c.kind == Kind::c2c) return guru(Api::guru_c2c, complex_in, complex_out, sign);
  if (c.kind == Kind::r2c) return guru(Api::guru_r2c, real_in, complex_out);
  if (c.kind == Kind::c2r) return guru(Api::guru_c2r, complex_in, real_out);
  return guru(Api::guru_r2r, real_in, real_out, kinds.data());
}

template <class Api>
class FftwPlan : public Plan {
 public:
  explicit FftwPlan(const Case& c) : steps_(steps(c)) {
    for (int buffer = 0; buffer < buffer_count(c); ++buffer) {
      buffers_.emplace_back(
          static_cast<std::byte*>(fftw_malloc(data_bytes(c, buffer) + 2 * guard_bytes)), fftw_free);
      if (!buffers_.back()) throw OutOfMemory("fftw_malloc returned null");
    }
    std::byte* from = buffers_.front().get() + guard_bytes;
    std::byte* to = buffers_.back().get() + guard_bytes;
    for (const Case& step : steps_) {
      plans_.emplace_back(plan_step<Api>(step, from, to), Api::destroy);
      if (!plans_.back())
        throw Unsupported("FFTW's planner returned null: it has no algorithm for this layout");
      std::swap(from, to);
    }
  }

  void upload(int buffer, std::uint64_t offset, std::span<const std::byte> bytes) override {
    std::memcpy(buffers_.at(buffer).get() + offset, bytes.data(), bytes.size());
  }

  void download(int buffer, std::uint64_t offset, std::span<std::byte> bytes) override {
    std::memcpy(bytes.data(), buffers_.at(buffer).get() + offset, bytes.size());
  }

  double execute(int step) override {
    const Stopwatch watch;
    Api::execute(plans_.at(step).get());
    return watch.seconds();
  }

  Promises promises(int step) const override {
    return {.input_preserved = steps_.at(step).kind != Kind::c2r};
  }

  Facts settings() const override {
    return {{"interface", uses_own_defaults(steps_[0]) ? "advanced" : "guru64"}};
  }

 private:
  std::vector<Case> steps_;
  std::vector<std::unique_ptr<std::byte, void (*)(void*)>> buffers_;
  std::vector<std::unique_ptr<typename Api::Handle, void (*)(typename Api::Handle*)>> plans_;
};

}  // namespace

std::optional<std::string> FftwDriver::declines(const Case& c) const {
  if (is_half(c.precision)) return "FFTW has no half precision";
  if (c.fastmath) return "FFTW has no fast-math switch";
  if (c.normalize) return "FFTW never scales";
  if (!c.options.empty()) return "FFTW has no option " + c.options.begin()->first;
  return std::nullopt;
}

std::vector<DeviceInfo> FftwDriver::devices() {
  // Such as "fftw-3.3.10-sse2-avx".
  const std::string build = fftw_version;
  DeviceInfo cpu;
  cpu.key = {"fftw", os::cpu_name(), "cpu",  0,
             "cpu",  "native",       "none", "FFTW " + build.substr(build.find('-') + 1)};
  cpu.details = {{"compiler", fftw_cc}};
  return {cpu};
}

std::unique_ptr<Plan> FftwDriver::plan(const Case& c, const PlanOptions& /*options*/) {
  if (c.precision == Precision::f32) return std::make_unique<FftwPlan<SingleApi>>(c);
  return std::make_unique<FftwPlan<DoubleApi>>(c);
}

}  // namespace fftcheck
