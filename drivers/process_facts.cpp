#include "drivers/process_facts.hpp"

#include "core/os/system.hpp"

namespace fftcheck {

std::vector<std::string> steering_variable_names() {
  return {"LD_LIBRARY_PATH",
          "LD_PRELOAD",
          "DYLD_LIBRARY_PATH",
          "CUDA_VISIBLE_DEVICES",
          "CUDA_DEVICE_ORDER",
          "CUDA_PATH",
          "CUDA_CACHE_DISABLE",
          "CUDA_FORCE_PTX_JIT",
          "CUDA_LAUNCH_BLOCKING",
          "CUDA_MODULE_LOADING",
          "OCL_ICD_VENDORS",
          "OPENCL_VENDOR_PATH",
          "OCL_ICD_FILENAMES",
          "POCL_DEVICES",
          "POCL_KERNEL_CACHE",
          "POCL_EXTRA_BUILD_FLAGS",
          "POCL_WORK_GROUP_METHOD",
          "POCL_MAX_WORK_GROUP_SIZE",
          "POCL_LLVM_CPU_NAME",
          "POCL_MAX_PTHREAD_COUNT",
          "POCL_CPU_MAX_CU_COUNT",
          "RUSTICL_ENABLE",
          "RUSTICL_FEATURES",
          "VK_DRIVER_FILES",
          "VK_ADD_DRIVER_FILES",
          "VK_LOADER_DRIVERS_SELECT",
          "VK_LOADER_DRIVERS_DISABLE",
          "VK_ICD_FILENAMES",
          "VK_INSTANCE_LAYERS",
          "MESA_SHADER_CACHE_DISABLE",
          "MESA_VK_DEVICE_SELECT",
          "LP_NUM_THREADS",
          "LP_NATIVE_VECTOR_WIDTH",
          "GALLIVM_PERF",
          "RADV_DEBUG",
          "RADV_PERFTEST",
          "INTEL_DEBUG",
          "__GL_SHADER_DISK_CACHE",
          "CLFFT_CACHE_PATH",
          "CLFFT_REQUEST_LIB_NOMEMALLOC",
          "HIP_VISIBLE_DEVICES",
          "ROCR_VISIBLE_DEVICES",
          "HSA_OVERRIDE_GFX_VERSION",
          "ROCFFT_RTC_CACHE_PATH",
          "FFTCHECK_PREFIX",
          "FFTCHECK_CUFFT_LIBRARY",
          "FFTCHECK_HIPFFT_LIBRARY",
          "FFTCHECK_FAULT"};
}

Facts values_of_variables(const std::vector<std::string>& names) {
  Facts found;
  for (const auto& name : names) {
    if (const auto value = os::get_variable(name)) found[name] = *value;
  }
  return found;
}

Facts resource_limits() {
  const auto stack = os::stack_limit_bytes();
  return {{"stack", stack ? std::to_string(*stack / 1024) + " KiB" : "unlimited"}};
}

}  // namespace fftcheck
