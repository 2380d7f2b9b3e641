// The worker for VkFFT on OpenCL.
#define VKFFT_BACKEND 3

#include "drivers/opencl/opencl.hpp"
#include "drivers/vkfft/vkfft_driver.hpp"
#include "drivers/worker.hpp"

namespace fftcheck::vkfft {

struct OnOpencl {
  using Context = opencl::Context;
  static constexpr Api api = Api::opencl;
  static constexpr const char* extension = ".cl";

  static void attach(VkFFTConfiguration& configuration, Context& context) {
    configuration.platform = &context.device().platform;
    configuration.device = &context.device().id;
    configuration.context = context.handle();
  }

  static void attach(VkFFTLaunchParams& launch, Context& context) {
    launch.commandQueue = context.queue();
  }
};

}  // namespace fftcheck::vkfft

int main() { return fftcheck::serve<fftcheck::vkfft::VkfftDriver<fftcheck::vkfft::OnOpencl>>(); }
