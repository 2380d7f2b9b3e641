// The clFFT worker.
#include "drivers/opencl/opencl.hpp"
// After our header, which chooses the version of OpenCL.
#include <clFFT.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/os/files.hpp"
#include "drivers/clfft/parameters.hpp"
#include "drivers/gpu/gpu_driver.hpp"
#include "drivers/gpu/mapping.hpp"
#include "drivers/worker.hpp"

#define FFTCHECK_CLFFT(name, ...) check(name(__VA_ARGS__), #name)

namespace fftcheck::clfft {
namespace {

void check(clfftStatus status, std::string_view call) {
  const auto failure = [&](std::string_view name) {
    return fmt::format("{} returned {} ({})", call, name, static_cast<int>(status));
  };
  const bool planning = call != "clfftEnqueueTransform";
  if (status == CLFFT_NOTIMPLEMENTED && planning)
    throw Unsupported(failure("CLFFT_NOTIMPLEMENTED"));
  if (status == CLFFT_NOTIMPLEMENTED) throw LibraryError(failure("CLFFT_NOTIMPLEMENTED"));
  if (status == CLFFT_TRANSPOSED_NOTIMPLEMENTED) {
    throw Unsupported(failure("CLFFT_TRANSPOSED_NOTIMPLEMENTED"));
  }
  if (status == CLFFT_DEVICE_NO_DOUBLE) throw Unsupported(failure("CLFFT_DEVICE_NO_DOUBLE"));
  if (status == CLFFT_BUGCHECK) throw LibraryError(failure("CLFFT_BUGCHECK"));
  opencl::check(status, call);
}

clfftLayout layout_of(const Side& side) {
  switch (side.elements) {
    case Elements::real: return CLFFT_REAL;
    case Elements::hermitian: return CLFFT_HERMITIAN_INTERLEAVED;
    default: return CLFFT_COMPLEX_INTERLEAVED;
  }
}

// clFFT keeps every kernel until its teardown, and shares them between plans. Setting it up for
// each case keeps one case's kernels out of the next.
class Setup {
 public:
  explicit Setup(bool dump_kernels) {
    clfftSetupData data{};
    FFTCHECK_CLFFT(clfftInitSetupData, &data);
    data.debugFlags = dump_kernels ? CLFFT_DUMP_PROGRAMS : 0;
    FFTCHECK_CLFFT(clfftSetup, &data);
  }
  Setup(const Setup&) = delete;
  Setup& operator=(const Setup&) = delete;
  ~Setup() { clfftTeardown(); }
};

// clFFT dumps its kernels into the working folder, so that is a temporary one for a while.
class KernelDump {
 public:
  KernelDump() { std::filesystem::current_path(folder_.path()); }
  ~KernelDump() {
    std::error_code gone;
    std::filesystem::current_path(previous_, gone);
  }

  std::vector<Kernel> kernels() const {
    std::vector<Kernel> found;
    for (const auto& file : std::filesystem::directory_iterator(folder_.path())) {
      if (file.path().extension() != ".cl") continue;
      found.push_back({file.path().filename().string(), os::read_file(file.path(), 64 << 20), ""});
    }
    std::sort(found.begin(), found.end(),
              [](const Kernel& a, const Kernel& b) { return a.name < b.name; });
    return found;
  }

 private:
  std::filesystem::path previous_ = std::filesystem::current_path();
  os::TemporaryFolder folder_;
};

class ClfftPlan : public GpuPlan<opencl::Context> {
 public:
  ClfftPlan(opencl::Context& api, const Case& c, const PlanOptions& options)
      : GpuPlan(api, c), steps_(steps(c)), setup_(options.keep_kernels) {
    std::optional<KernelDump> dump;
    if (options.keep_kernels) dump.emplace();
    const Parameters first = parameters_for(steps_.front(), api.device().arithmetic);
    const Parameters last = parameters_for(steps_.back(), api.device().arithmetic);
    add_handle(first, c.normalize);
    if (last != first) add_handle(last, c.normalize);
    if (dump) kernels_ = dump->kernels();
  }

  double execute(int step) override {
    const Case& c = steps_.at(step);
    const clfftPlanHandle handle = (step == 0 ? handles_.front() : handles_.back()).get();
    return context().timed([&] {
      FFTCHECK_CLFFT(clfftEnqueueTransform, handle, is_backward(c) ? CLFFT_BACKWARD : CLFFT_FORWARD,
                     1, context().queue(), 0, nullptr, nullptr, source(step).data(),
                     c.inplace ? nullptr : target(step).data(), nullptr);
    });
  }

  Promises promises(int step) const override {
    Promises promised = promises_of(context().device().arithmetic, steps_.at(step).precision);
    promised.paired_items = rows_pair_across_items(steps_.at(step));
    return promised;
  }
  Facts settings() const override { return {{"scratch_bytes", std::to_string(scratch_bytes_)}}; }
  std::vector<Kernel> kernels() const override { return kernels_; }

 private:
  void add_handle(Parameters p, bool normalize) {
    const auto rank = static_cast<clfftDim>(p.lengths.size());
    clfftPlanHandle plan = 0;
    FFTCHECK_CLFFT(clfftCreateDefaultPlan, &plan, *context().handle(), rank, p.lengths.data());
    handles_.emplace_back(plan, [](clfftPlanHandle handle) { clfftDestroyPlan(&handle); });
    FFTCHECK_CLFFT(clfftSetPlanPrecision, plan, p.double_precision ? CLFFT_DOUBLE : CLFFT_SINGLE);
    FFTCHECK_CLFFT(clfftSetLayout, plan, layout_of(p.in), layout_of(p.out));
    FFTCHECK_CLFFT(clfftSetResultLocation, plan, p.inplace ? CLFFT_INPLACE : CLFFT_OUTOFPLACE);
    FFTCHECK_CLFFT(clfftSetPlanInStride, plan, rank, p.in.strides.data());
    FFTCHECK_CLFFT(clfftSetPlanOutStride, plan, rank, p.out.strides.data());
    FFTCHECK_CLFFT(clfftSetPlanBatchSize, plan, p.batch);
    FFTCHECK_CLFFT(clfftSetPlanDistance, plan, p.in.distance, p.out.distance);
    if (!normalize) FFTCHECK_CLFFT(clfftSetPlanScale, plan, CLFFT_BACKWARD, 1.0F);
    FFTCHECK_CLFFT(clfftBakePlan, plan, 1, context().queue(), nullptr, nullptr);
    std::size_t bytes = 0;
    FFTCHECK_CLFFT(clfftGetTmpBufSize, plan, &bytes);
    scratch_bytes_ += bytes;
  }

  std::vector<Case> steps_;
  Setup setup_;
  std::vector<Owned<clfftPlanHandle>> handles_;
  std::size_t scratch_bytes_ = 0;
  std::vector<Kernel> kernels_;
};

class ClfftDriver : public GpuDriver<opencl::Context> {
 public:
  std::optional<std::string> declines(const Case& c) const override {
    return reason_against([&] { parameters_for(c, device().arithmetic); });
  }

  std::unique_ptr<Plan> plan(const Case& c, const PlanOptions& options) override {
    return std::make_unique<ClfftPlan>(context(), c, options);
  }

 private:
  void name_library(DeviceInfo& info) const override {
    cl_uint major = 0, minor = 0, patch = 0;
    FFTCHECK_CLFFT(clfftGetVersion, &major, &minor, &patch);
    info.key.backend = "clfft";
    info.key.library = fmt::format("clFFT {}.{}.{}", major, minor, patch);
  }
};

}  // namespace
}  // namespace fftcheck::clfft

int main() { return fftcheck::serve<fftcheck::clfft::ClfftDriver>(); }
