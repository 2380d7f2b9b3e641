// Captures a library's OpenCL calls as statements for opencl_replay.mustache.
#include "drivers/opencl/capture.hpp"

#ifdef __ELF__
#include <algorithm>
#include <cstring>

#include "drivers/api/capture.hpp"
#include "drivers/gpu/next_in_line.hpp"
#include "drivers/gpu/reproducer.hpp"

namespace fftcheck::opencl {
namespace {

[[maybe_unused]] const bool opencl_is_watched = Capture::make_possible();

// What each kernel will get at its next launch, by position.
std::map<cl_kernel, std::map<cl_uint, std::string>>& kernel_arguments() {
  static std::map<cl_kernel, std::map<cl_uint, std::string>> all;
  return all;
}

std::string source_of(cl_program program) {
  std::size_t size = 0;
  if (clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, nullptr, &size) != CL_SUCCESS) return "";
  std::vector<char> text(size + 1);
  clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, text.data(), nullptr);
  return text.data();
}

std::string argument_literal(Capture& capture, std::size_t size, const void* value) {
  if (value == nullptr) return fmt::format("local_memory({})", size);
  const void* handle = nullptr;
  if (size == sizeof handle) std::memcpy(&handle, value, size);
  return capture.knows(handle) ? capture.name_of(handle)
                               : "value(" + bytes_literal(value, size) + ")";
}

std::string sizes_literal(const std::size_t* sizes, cl_uint rank) {
  return repro::literal(std::span(sizes, sizes != nullptr ? rank : 0));
}

void capture_launch(Capture& capture, cl_kernel kernel, cl_uint rank, const size_t* offset,
                    const size_t* global, const size_t* local) {
  if (offset != nullptr && std::any_of(offset, offset + rank, [](size_t at) { return at != 0; }))
    capture.refuse("the library launches a kernel with a global offset");
  std::vector<std::string> arguments;
  for (const auto& [index, argument] : kernel_arguments()[kernel]) {
    if (index != arguments.size()) capture.refuse("the library leaves out a kernel's argument");
    arguments.push_back(argument);
  }
  capture.launch(fmt::format("launch({}, /*global*/ {}, /*local*/ {}, {});",
                             capture.name_of(kernel), sizes_literal(global, rank),
                             sizes_literal(local, rank), repro::literal(arguments)));
}

}  // namespace

void capture_buffer(cl_mem buffer, cl_mem_flags flags, std::size_t bytes, const void* contents) {
  Capture* capture = Capture::active();
  if (capture == nullptr || buffer == nullptr) return;
  if ((flags & CL_MEM_USE_HOST_PTR) != 0)
    capture->refuse("the library shares memory of its own with the device");
  const std::string name = capture->declare("cl_mem", "buffer");
  capture->name(buffer, name);
  const char* access = (flags & CL_MEM_READ_ONLY) != 0    ? "CL_MEM_READ_ONLY"
                       : (flags & CL_MEM_WRITE_ONLY) != 0 ? "CL_MEM_WRITE_ONLY"
                                                          : "CL_MEM_READ_WRITE";
  const std::string file =
      contents == nullptr
          ? ""
          : ", " + capture->save("table", "bin", {static_cast<const char*>(contents), bytes});
  capture->call(fmt::format("{} = new_buffer({}, {}{});", name, access, bytes, file));
}

}  // namespace fftcheck::opencl

using fftcheck::Capture;

// The loader binds a library's calls to these.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): they vary with the SDK
extern "C" {

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                      const char* options, void(CL_CALLBACK* notify)(cl_program, void*),
                      void* user) {
  Capture* capture = Capture::active();
  if (capture != nullptr) {
    const std::string source = fftcheck::opencl::source_of(program);
    if (source.empty()) capture->refuse("the library loads a kernel that has no source");
    const std::string name = capture->declare("cl_program", "program");
    capture->name(program, name);
    capture->compile(
        fmt::format("{} = build({}, {});", name, capture->save("source", "cl", source),
                    fftcheck::repro::string_literal(options != nullptr ? options : "")));
  }
  const Capture::Unwatched inside;
  const cl_int status =
      FFTCHECK_NEXT(clBuildProgram)(program, count, devices, options, notify, user);
  if (capture != nullptr && status == CL_SUCCESS) capture->compiled();
  return status;
}

cl_kernel clCreateKernel(cl_program program, const char* entry, cl_int* status) {
  cl_kernel kernel = FFTCHECK_NEXT(clCreateKernel)(program, entry, status);
  if (Capture* capture = Capture::active(); capture != nullptr && kernel != nullptr) {
    const std::string name = capture->declare("cl_kernel", "kernel");
    capture->name(kernel, name);
    fftcheck::opencl::kernel_arguments().erase(kernel);
    capture->call(fmt::format("{} = kernel_of({}, {});", name, capture->name_of(program),
                              fftcheck::repro::string_literal(entry)));
  }
  return kernel;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  const cl_int status = FFTCHECK_NEXT(clSetKernelArg)(kernel, index, size, value);
  if (Capture* capture = Capture::active(); capture != nullptr && status == CL_SUCCESS) {
    fftcheck::opencl::kernel_arguments()[kernel][index] =
        fftcheck::opencl::argument_literal(*capture, size, value);
  }
  return status;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint waits, const cl_event* wait_list, cl_event* event) {
  Capture* capture = Capture::active();
  if (capture == nullptr) {
    return FFTCHECK_NEXT(clEnqueueNDRangeKernel)(queue, kernel, rank, offset, global, local, waits,
                                                 wait_list, event);
  }
  fftcheck::opencl::capture_launch(*capture, kernel, rank, offset, global, local);
  // The library may wait for the event.
  return clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void* bytes, cl_uint waits,
                            const cl_event* wait_list, cl_event* event) {
  if (Capture* capture = Capture::active()) {
    capture->call(
        fmt::format("write_buffer({}, {}, {}, {});", capture->name_of(buffer), offset, size,
                    capture->save("table", "bin", {static_cast<const char*>(bytes), size})));
  }
  return FFTCHECK_NEXT(clEnqueueWriteBuffer)(queue, buffer, blocking, offset, size, bytes, waits,
                                             wait_list, event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void* bytes, cl_uint waits, const cl_event* wait_list,
                           cl_event* event) {
  Capture* capture = Capture::active();
  const cl_int status =
      FFTCHECK_NEXT(clEnqueueReadBuffer)(queue, buffer, capture != nullptr ? CL_TRUE : blocking,
                                         offset, size, bytes, waits, wait_list, event);
  if (capture != nullptr && status == CL_SUCCESS) {
    capture->read_back(fmt::format("{}, {}", capture->name_of(buffer), offset),
                       {static_cast<char*>(bytes), size});
  }
  return status;
}

cl_int clFinish(cl_command_queue queue) {
  if (Capture* capture = Capture::active()) capture->call("finish();");
  return FFTCHECK_NEXT(clFinish)(queue);
}

// The name stays, so that a library's use of a released buffer is replayed as that.
cl_int clReleaseMemObject(cl_mem buffer) {
  if (Capture* capture = Capture::active(); capture != nullptr && capture->knows(buffer))
    capture->call(fmt::format("CHECK(clReleaseMemObject({}));", capture->name_of(buffer)));
  return FFTCHECK_NEXT(clReleaseMemObject)(buffer);
}

// No library of ours makes these calls today. If a later version does, a replay without them would
// fail on every driver.
// NOLINTBEGIN(bugprone-macro-parentheses): the last two arguments are lists with their own
#define FFTCHECK_NOT_REPLAYED(Result, name, parameters, arguments)           \
  Result name parameters {                                                   \
    if (Capture* capture = Capture::active())                                \
      capture->refuse("the library calls " #name ", which is not replayed"); \
    return FFTCHECK_NEXT(name) arguments;                                    \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define FFTCHECK_EVENTS cl_uint waits, const cl_event *list, cl_event *event

FFTCHECK_NOT_REPLAYED(cl_int, clRetainMemObject, (cl_mem buffer), (buffer))
FFTCHECK_NOT_REPLAYED(cl_mem, clCreateSubBuffer,
                      (cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                       const void* region, cl_int* status),
                      (buffer, flags, type, region, status))
FFTCHECK_NOT_REPLAYED(cl_int, clEnqueueCopyBuffer,
                      (cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                       size_t to_offset, size_t size, FFTCHECK_EVENTS),
                      (queue, from, to, from_offset, to_offset, size, waits, list, event))
FFTCHECK_NOT_REPLAYED(cl_int, clEnqueueFillBuffer,
                      (cl_command_queue queue, cl_mem buffer, const void* pattern, size_t period,
                       size_t offset, size_t size, FFTCHECK_EVENTS),
                      (queue, buffer, pattern, period, offset, size, waits, list, event))
FFTCHECK_NOT_REPLAYED(void*, clEnqueueMapBuffer,
                      (cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                       size_t offset, size_t size, FFTCHECK_EVENTS, cl_int* status),
                      (queue, buffer, blocking, flags, offset, size, waits, list, event, status))
#undef FFTCHECK_EVENTS
#undef FFTCHECK_NOT_REPLAYED
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
#endif
