// For a worker whose library is compiled in and calls CUDA itself. This gives it the functions of
// the driver, which is loaded only at run time, and captures its calls as statements for
// cuda_replay.mustache. The static runtime's functions come here through the linker's --wrap.
#include "drivers/api/capture.hpp"

#include <cuda_runtime_api.h>
#include <nvrtc.h>

#include <cstring>
#include <utility>

#include "drivers/cuda/cuda.hpp"
#include "drivers/gpu/next_in_line.hpp"
#include "drivers/gpu/reproducer.hpp"

#define FFTCHECK_REAL(name)                                                      \
  [] {                                                                           \
    static auto* const real = FFTCHECK_FUNCTION(fftcheck::cuda::driver(), name); \
    return real;                                                                 \
  }()

namespace fftcheck::cuda {
namespace {

struct Compilation {
  std::string file;      // of the source, as a literal
  std::string variable;  // that holds the code which was compiled last
};

Compilation& compilation() {
  static Compilation last;
  return last;
}

const void* as_handle(CUdeviceptr address) {
  return reinterpret_cast<const void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

void capture_write(const void* to, const void* from, std::size_t bytes) {
  Capture* capture = Capture::active();
  if (capture == nullptr) return;
  capture->call(
      fmt::format("write_buffer({}, {}, {});", capture->name_of(to), bytes,
                  capture->save("table", "bin", {static_cast<const char*>(from), bytes})));
}

// Only the driver knows how many arguments a kernel takes, and how large each is.
std::vector<std::string> argument_literals(Capture& capture, CUfunction kernel, void** values) {
  using Query = CUresult(CUfunction, std::size_t, std::size_t*, std::size_t*);
  std::vector<std::string> arguments;
  try {
    auto* query = driver().function<Query>("cuFuncGetParamInfo");
    std::size_t offset = 0, size = 0;
    while (values != nullptr && query(kernel, arguments.size(), &offset, &size) == CUDA_SUCCESS) {
      const void* value = values[arguments.size()];
      const void* handle = nullptr;
      if (size == sizeof handle) std::memcpy(&handle, value, size);
      CUdeviceptr base = 0;
      // An address that is not the start of a known buffer would mean nothing in another process.
      const bool is_address =
          capture.knows(handle) ||
          (handle != nullptr &&
           FFTCHECK_REAL(cuMemGetAddressRange)(
               &base, nullptr, reinterpret_cast<CUdeviceptr>(handle)) == CUDA_SUCCESS);
      arguments.push_back(is_address ? capture.name_of(handle)
                                     : "value(" + bytes_literal(value, size) + ")");
    }
  } catch (const Unavailable&) {
    capture.refuse("a driver older than CUDA 12.4 does not tell what arguments a kernel takes");
  }
  if (arguments.empty()) capture.refuse("the arguments of a kernel could not be read");
  return arguments;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): they vary with the SDK
extern "C" {

CUresult CUDAAPI cuDeviceGetAttribute(int* value, CUdevice_attribute which, CUdevice device) {
  return FFTCHECK_REAL(cuDeviceGetAttribute)(value, which, device);
}

CUresult CUDAAPI cuModuleUnload(CUmodule code) { return FFTCHECK_REAL(cuModuleUnload)(code); }

CUresult CUDAAPI cuModuleLoadDataEx(CUmodule* code, const void* image, unsigned count,
                                    CUjit_option* options, void** values) {
  Capture* capture = Capture::active();
  std::string name;
  if (capture != nullptr) {
    const std::string compiled = std::exchange(compilation().variable, "");
    if (compiled.empty() || count > 0)
      capture->refuse("the library loads a kernel in a way that is not replayed");
    name = capture->declare("CUmodule", "module");
    capture->compile(fmt::format("{} = load_module({});", name, compiled));
  }
  const CUresult status = FFTCHECK_REAL(cuModuleLoadDataEx)(code, image, count, options, values);
  if (capture != nullptr && status == CUDA_SUCCESS) {
    capture->compiled();
    capture->name(*code, name);
  }
  return status;
}

CUresult CUDAAPI cuModuleGetFunction(CUfunction* kernel, CUmodule code, const char* entry) {
  const CUresult status = FFTCHECK_REAL(cuModuleGetFunction)(kernel, code, entry);
  if (Capture* capture = Capture::active(); capture != nullptr && status == CUDA_SUCCESS) {
    const std::string name = capture->declare("CUfunction", "kernel");
    capture->name(*kernel, name);
    capture->call(fmt::format("CHECK(cuModuleGetFunction(&{}, {}, {}));", name,
                              capture->name_of(code), repro::string_literal(entry)));
  }
  return status;
}

CUresult CUDAAPI cuModuleGetGlobal(CUdeviceptr* address, size_t* bytes, CUmodule code,
                                   const char* symbol) {
  const CUresult status = FFTCHECK_REAL(cuModuleGetGlobal)(address, bytes, code, symbol);
  if (Capture* capture = Capture::active(); capture != nullptr && status == CUDA_SUCCESS) {
    const std::string name = capture->declare("void*", "global");
    capture->name(as_handle(*address), name);
    capture->call(fmt::format("{} = global_of({}, {});", name, capture->name_of(code),
                              repro::string_literal(symbol)));
  }
  return status;
}

CUresult CUDAAPI cuFuncSetAttribute(CUfunction kernel, CUfunction_attribute which, int value) {
  if (Capture* capture = Capture::active()) {
    const std::string attribute = which == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
                                      ? "CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES"
                                      : fmt::format("CUfunction_attribute({})", int{which});
    capture->call(fmt::format("CHECK(cuFuncSetAttribute({}, {}, {}));", capture->name_of(kernel),
                              attribute, value));
  }
  return FFTCHECK_REAL(cuFuncSetAttribute)(kernel, which, value);
}

CUresult CUDAAPI cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t bytes) {
  capture_write(as_handle(to), from, bytes);
  return FFTCHECK_REAL(cuMemcpyHtoD)(to, from, bytes);
}

CUresult CUDAAPI cuLaunchKernel(CUfunction kernel, unsigned gx, unsigned gy, unsigned gz,
                                unsigned bx, unsigned by, unsigned bz, unsigned shared,
                                CUstream stream, void** values, void** extra) {
  Capture* capture = Capture::active();
  if (capture == nullptr)
    return FFTCHECK_REAL(cuLaunchKernel)(kernel, gx, gy, gz, bx, by, bz, shared, stream, values,
                                         extra);
  capture->launch(fmt::format(
      "launch({}, /*grid*/ {{{}, {}, {}}}, /*block*/ {{{}, {}, {}}}, /*shared bytes*/ {}, {});",
      capture->name_of(kernel), gx, gy, gz, bx, by, bz, shared,
      repro::literal(argument_literals(*capture, kernel, values))));
  return CUDA_SUCCESS;
}

#ifdef __ELF__
[[maybe_unused]] static const bool cuda_is_watched = Capture::make_possible();

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char* name,
                               int count, const char* const* headers, const char* const* names) {
  if (Capture* capture = Capture::active()) {
    if (count > 0) capture->refuse("the library gives NVRTC headers, which are not replayed");
    compilation().file = capture->save("source", "cu", source);
  }
  return FFTCHECK_NEXT(nvrtcCreateProgram)(program, source, name, count, headers, names);
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char* const* options) {
  Capture* capture = Capture::active();
  if (capture != nullptr) {
    std::vector<std::string> literals;
    literals.reserve(count);
    for (const char* option : std::span(options, count))
      literals.push_back(repro::string_literal(option));
    compilation().variable = capture->declare("nvrtcProgram", "program");
    capture->compile(fmt::format("{} = build({}, {});", compilation().variable, compilation().file,
                                 repro::literal(literals)));
  }
  const nvrtcResult status = FFTCHECK_NEXT(nvrtcCompileProgram)(program, count, options);
  if (capture != nullptr && status == NVRTC_SUCCESS) capture->compiled();
  return status;
}

// Which of these the library calls decides whether NVRTC or the driver makes the machine code.
nvrtcResult nvrtcGetPTX(nvrtcProgram program, char* code) {
  if (Capture::active() != nullptr)
    compilation().variable = "ptx_of(" + compilation().variable + ")";
  return FFTCHECK_NEXT(nvrtcGetPTX)(program, code);
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* code) {
  if (Capture::active() != nullptr)
    compilation().variable = "cubin_of(" + compilation().variable + ")";
  return FFTCHECK_NEXT(nvrtcGetCUBIN)(program, code);
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names
decltype(cudaMalloc) __real_cudaMalloc;
decltype(cudaFree) __real_cudaFree;
decltype(cudaMemcpy) __real_cudaMemcpy;
decltype(cudaDeviceSynchronize) __real_cudaDeviceSynchronize;

cudaError_t __wrap_cudaMalloc(void** address, size_t bytes) {
  const cudaError_t status = __real_cudaMalloc(address, bytes);
  if (Capture* capture = Capture::active(); capture != nullptr && status == cudaSuccess) {
    const std::string name = capture->declare("void*", "buffer");
    if (*address != nullptr) capture->name(*address, name);
    capture->call(fmt::format("SET_UP(cudaMalloc(&{}, {}));", name, bytes));
  }
  return status;
}

cudaError_t __wrap_cudaFree(void* address) {
  if (Capture* capture = Capture::active(); capture != nullptr && capture->knows(address))
    capture->call(fmt::format("CHECK(cudaFree({}));", capture->name_of(address)));
  return __real_cudaFree(address);
}

cudaError_t __wrap_cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  const cudaError_t status = __real_cudaMemcpy(to, from, bytes, kind);
  Capture* capture = Capture::active();
  if (capture == nullptr || status != cudaSuccess) return status;
  if (kind == cudaMemcpyHostToDevice) {
    capture_write(to, from, bytes);
  } else if (kind == cudaMemcpyDeviceToHost) {
    capture->read_back(capture->name_of(from), {static_cast<char*>(to), bytes});
  } else {
    capture->refuse("the library copies within the device, which is not replayed");
  }
  return status;
}

cudaError_t __wrap_cudaDeviceSynchronize() {
  if (Capture* capture = Capture::active()) capture->call("finish();");
  return __real_cudaDeviceSynchronize();
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
#endif
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace fftcheck::cuda
