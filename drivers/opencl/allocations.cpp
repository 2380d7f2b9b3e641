// Enters every OpenCL buffer of this process in the ledger.
#include "drivers/gpu/ledger.hpp"
#include "drivers/gpu/next_in_line.hpp"
#include "drivers/opencl/capture.hpp"

#ifdef __ELF__
// The loader binds a library's call to this one.
extern "C" cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size,
                                 void* host_ptr, cl_int* errcode_ret) {
  using fftcheck::Ledger;
  cl_mem buffer = FFTCHECK_NEXT(clCreateBuffer)(context, flags, size, host_ptr, errcode_ret);
  fftcheck::opencl::capture_buffer(buffer, flags, size, host_ptr);
  const auto strike = [](cl_mem freed, void* /*unused*/) {
    Ledger::only().strike(reinterpret_cast<std::uintptr_t>(freed));
  };
  if (buffer != nullptr && Ledger::only().is_open() &&
      clSetMemObjectDestructorCallback(buffer, strike, nullptr) == CL_SUCCESS)
    Ledger::only().enter(reinterpret_cast<std::uintptr_t>(buffer), size);
  return buffer;
}

std::optional<std::uint64_t> fftcheck::opencl::Context::allocated_bytes() {
  return Ledger::only().count();
}
#else
std::optional<std::uint64_t> fftcheck::opencl::Context::allocated_bytes() { return std::nullopt; }
#endif
