// The worker for VkFFT on Vulkan.
#define VKFFT_BACKEND 0

#include "drivers/vkfft/vkfft_driver.hpp"
#include "drivers/vulkan/vulkan.hpp"
#include "drivers/worker.hpp"

namespace fftcheck::vkfft {

struct OnVulkan {
  using Context = vulkan::Context;
  static constexpr Api api = Api::vulkan;
  static constexpr const char* extension = ".comp";

  static void attach(VkFFTConfiguration& configuration, Context& context) {
    // Once for the process: left to itself, VkFFT rebuilds glslang's tables for every plan.
    static const int compiler_ready = glslang_initialize_process();
    configuration.isCompilerInitialized = compiler_ready;
    configuration.physicalDevice = &context.device().physical;
    configuration.device = context.handle();
    configuration.queue = context.queue();
    configuration.commandPool = context.command_pool();
    configuration.fence = context.fence();
  }

  static void attach(VkFFTLaunchParams& launch, Context& context) {
    launch.commandBuffer = context.commands();
  }
};

}  // namespace fftcheck::vkfft

int main() { return fftcheck::serve<fftcheck::vkfft::VkfftDriver<fftcheck::vkfft::OnVulkan>>(); }
