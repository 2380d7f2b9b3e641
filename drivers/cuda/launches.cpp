#include "drivers/cuda/launches.hpp"

#if __has_include(<cupti.h>)

#include <cupti.h>
#include <fmt/core.h>

#include <cstdlib>
#include <memory>
#include <mutex>

#if __has_include(<cxxabi.h>)
#include <cxxabi.h>
#endif

#include "drivers/gpu/runtime_library.hpp"

namespace fftcheck::cuda {
namespace {

std::string readable(const char* symbol) {
#if __has_include(<cxxabi.h>)
  const std::unique_ptr<char, void (*)(void*)> plain(
      abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr), std::free);
  if (plain) return plain.get();
#endif
  return symbol;
}

class Subscription {
 public:
  Subscription() {
    try {
      const RuntimeLibrary cupti(
          library_names("FFTCHECK_CUPTI_LIBRARY",
                        {"libcupti.so.13", "libcupti.so.12", "libcupti.so"}),
          "CUPTI cannot be loaded",
          "install it from the CUDA toolkit, or name its file in FFTCHECK_CUPTI_LIBRARY");
      enable_ = FFTCHECK_FUNCTION(cupti, cuptiEnableCallback);
      const CUptiResult status = FFTCHECK_FUNCTION(cupti, cuptiSubscribe)(&handle_, note, this);
      if (status != CUPTI_SUCCESS) {
        problem = fmt::format(
            "cuptiSubscribe returned {}; CUPTI must fit the driver, and no profiler may be using "
            "it",
            static_cast<int>(status));
      }
    } catch (const Unavailable& error) {
      problem = error.what();
    }
  }

  void send_to(std::set<std::string>* names) {
    if (problem) return;
    for (const auto call :
         {CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel_ptsz,
          CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx, CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz,
          CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel,
          CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel_ptsz})
      enable_(names != nullptr ? 1 : 0, handle_, CUPTI_CB_DOMAIN_DRIVER_API, call);
    const std::lock_guard lock(mutex_);
    names_ = names;
  }

  std::optional<std::string> problem;

 private:
  static void CUPTIAPI note(void* subscription, CUpti_CallbackDomain domain,
                            CUpti_CallbackId /*call*/, const void* data) {
    if (domain != CUPTI_CB_DOMAIN_DRIVER_API) return;
    const auto& launch = *static_cast<const CUpti_CallbackData*>(data);
    if (launch.callbackSite != CUPTI_API_ENTER || launch.symbolName == nullptr) return;
    auto& self = *static_cast<Subscription*>(subscription);
    const std::lock_guard lock(self.mutex_);
    if (self.names_ != nullptr) self.names_->insert(readable(launch.symbolName));
  }

  decltype(&cuptiEnableCallback) enable_ = nullptr;
  CUpti_SubscriberHandle handle_ = nullptr;
  std::mutex mutex_;
  std::set<std::string>* names_ = nullptr;
};

Subscription& subscription() {
  static Subscription only;
  return only;
}

}  // namespace

const std::optional<std::string>& why_launches_are_unseen() { return subscription().problem; }
LaunchWatch::LaunchWatch(std::set<std::string>& names) { subscription().send_to(&names); }
LaunchWatch::~LaunchWatch() { subscription().send_to(nullptr); }

}  // namespace fftcheck::cuda

#else

namespace fftcheck::cuda {

const std::optional<std::string>& why_launches_are_unseen() {
  static const std::optional<std::string> why =
      "the worker was built without cupti.h; install CUPTI from the CUDA toolkit, and build again";
  return why;
}
LaunchWatch::LaunchWatch(std::set<std::string>& /*names*/) {}
LaunchWatch::~LaunchWatch() = default;

}  // namespace fftcheck::cuda

#endif
