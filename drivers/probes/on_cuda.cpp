// The probe worker for CUDA. NVRTC compiles its kernels, as it does VkFFT's.
#include <nvrtc.h>

#include <cstdio>

#include "drivers/api/worker.hpp"
#include "drivers/cuda/cuda.hpp"
#include "drivers/probes/gpu_probe.hpp"

namespace fftcheck::probe {
namespace {

void check(nvrtcResult status, const std::string& call) {
  if (status != NVRTC_SUCCESS)
    throw LibraryError(call + " returned " + nvrtcGetErrorString(status));
}

// One of the things that NVRTC makes; empty if it did not make that one.
template <class GetSize, class Get>
std::string product_of(nvrtcProgram program, GetSize get_size, Get get) {
  std::size_t size = 0;
  check(get_size(program, &size), "asking NVRTC for a size");
  std::string bytes(size, '\0');
  if (size > 0) check(get(program, bytes.data()), "asking NVRTC for its output");
  return bytes;
}

// Machine code, which a driver older than NVRTC can load too. For a GPU that NVRTC does not know,
// PTX for the driver to compile.
std::string compile(const Launch& launch, int compute_capability) {
  nvrtcProgram program = nullptr;
  check(nvrtcCreateProgram(&program, kernel_source, "kernels.cu", 0, nullptr, nullptr),
        "nvrtcCreateProgram");
  const Owned<nvrtcProgram> owner(program, [](nvrtcProgram p) { nvrtcDestroyProgram(&p); });
  const std::string architecture = "-arch=sm_" + std::to_string(compute_capability);
  std::vector<const char*> options = {"--std=c++17"};
  if (launch.precision == Precision::f64) options.push_back("-DPROBE_F64");
  if (launch.fastmath) options.push_back("--use_fast_math");
  options.push_back(architecture.c_str());
  const auto count = static_cast<int>(options.size());
  nvrtcResult status = nvrtcCompileProgram(program, count, options.data());
  const bool known = status != NVRTC_ERROR_INVALID_OPTION;
  if (!known) status = nvrtcCompileProgram(program, count - 1, options.data());
  if (status != NVRTC_SUCCESS)
    std::fputs(product_of(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog).c_str(), stderr);
  check(status, "nvrtcCompileProgram");
  return known ? product_of(program, nvrtcGetCUBINSize, nvrtcGetCUBIN)
               : product_of(program, nvrtcGetPTXSize, nvrtcGetPTX);
}

struct OnCuda {
  using Context = cuda::Context;
  static constexpr const char* api = "cuda";

  static void describe(cuda::Device& device) {
    int major = 0, minor = 0;
    check(nvrtcVersion(&major, &minor), "nvrtcVersion");
    device.info.key.toolkit = "CUDA " + std::to_string(major) + "." + std::to_string(minor);
  }

  static std::string program_key(const Launch& launch) {
    return std::string(name_of(launch.precision)) + (launch.fastmath ? "/fastmath" : "");
  }

  struct Program {
    Program(Context& context, const Launch& launch) {
      CUmodule loaded = nullptr;
      FFTCHECK_CUDA(cuModuleLoadData, &loaded,
                    compile(launch, context.device().compute_capability).data());
      code = {loaded, FFTCHECK_FUNCTION(cuda::driver(), cuModuleUnload)};
    }

    Owned<CUmodule> code;
  };

  class Kernel {
   public:
    Kernel(Context& /*context*/, const Program& program, const Launch& launch, cuda::Buffer& input,
           cuda::Buffer& output)
        : launch_(launch), arguments_{input.data(), output.data()} {
      FFTCHECK_CUDA(cuModuleGetFunction, &function_, program.code.get(), launch.kernel.c_str());
      int limit = 0;
      FFTCHECK_CUDA(cuFuncGetAttribute, &limit, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function_);
      if (launch.work_group > static_cast<unsigned>(limit))
        throw Unsupported("the driver limits this kernel's blocks to " + std::to_string(limit));
    }

    void enqueue() {
      const auto shared_bytes =
          static_cast<unsigned>(launch_.work_group * format_of(launch_.precision).bytes);
      FFTCHECK_CUDA(cuLaunchKernel, function_, launch_.groups, 1, 1, launch_.work_group, 1, 1,
                    shared_bytes, nullptr, arguments_.data(), nullptr);
    }

   private:
    Launch launch_;
    std::array<void*, 2> arguments_;
    CUfunction function_ = nullptr;
  };
};

}  // namespace
}  // namespace fftcheck::probe

int main() { return fftcheck::serve<fftcheck::probe::GpuProbeDriver<fftcheck::probe::OnCuda>>(); }
