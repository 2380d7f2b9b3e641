// The probe worker for OpenCL.
#include <cstdio>

#include "drivers/api/worker.hpp"
#include "drivers/opencl/opencl.hpp"
#include "drivers/probes/gpu_probe.hpp"

namespace fftcheck::probe {
namespace {

using opencl::check;

struct OnOpencl {
  using Context = opencl::Context;
  static constexpr const char* api = "opencl";

  static void describe(opencl::Device& device) {
    Facts& details = device.info.details;
    // Relaxed math has bounds only from OpenCL C 2.0, and a compiler must be asked for that. An
    // OpenCL 3 device has OpenCL C 3.0, though it may name 1.2 as its version.
    if (details["device_version"].starts_with("OpenCL 3.")) {
      details["fastmath_language"] = "CL3.0";
    } else if (details["opencl_c_version"].starts_with("OpenCL C 2.")) {
      details["fastmath_language"] = "CL2.0";
    }
    // Our work-groups have one dimension, which may have a lower limit of its own.
    std::array<std::size_t, 16> sizes{};
    if (clGetDeviceInfo(device.id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sizes, sizes.data(),
                        nullptr) == CL_SUCCESS &&
        sizes[0] < std::stoull(details["max_work_group_size"]))
      details["max_work_group_size"] = std::to_string(sizes[0]);
  }

  static std::string program_key(const Launch& launch) {
    return std::string(launch.precision == Precision::f64 ? "-DPROBE_F64" : "") +
           (launch.fastmath ? " -cl-fast-relaxed-math" : "");
  }

  class Program {
   public:
    Program(Context& context, const Launch& launch) {
      const opencl::Device& device = context.device();
      std::string options = program_key(launch);
      if (launch.fastmath && device.info.details.contains("fastmath_language"))
        options += " -cl-std=" + device.info.details.at("fastmath_language");
      const char* source = kernel_source;
      cl_int status = CL_SUCCESS;
      cl_program created =
          clCreateProgramWithSource(*context.handle(), 1, &source, nullptr, &status);
      check(status, "clCreateProgramWithSource");
      program_ = {created, clReleaseProgram};
      status = clBuildProgram(created, 1, &device.id, options.c_str(), nullptr, nullptr);
      if (status != CL_SUCCESS) print_log(device.id);
      check(status, "clBuildProgram");
    }

    cl_program get() const { return program_.get(); }

   private:
    void print_log(cl_device_id device) const {
      std::size_t size = 0;
      clGetProgramBuildInfo(get(), device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
      std::string log(size, '\0');
      clGetProgramBuildInfo(get(), device, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
      std::fputs(log.c_str(), stderr);
    }

    Owned<cl_program> program_;
  };

  class Kernel {
   public:
    Kernel(Context& context, const Program& program, const Launch& launch, opencl::Buffer& input,
           opencl::Buffer& output)
        : queue_(*context.queue()), items_(launch.items()), work_group_(launch.work_group) {
      cl_int status = CL_SUCCESS;
      cl_kernel kernel = clCreateKernel(program.get(), launch.kernel.c_str(), &status);
      check(status, "clCreateKernel");
      kernel_ = {kernel, clReleaseKernel};
      check(clSetKernelArg(kernel, 0, sizeof(cl_mem), input.data()), "clSetKernelArg");
      check(clSetKernelArg(kernel, 1, sizeof(cl_mem), output.data()), "clSetKernelArg");
      if (launch.kernel == "probe_dot") {
        check(clSetKernelArg(kernel, 2, work_group_ * format_of(launch.precision).bytes, nullptr),
              "clSetKernelArg");
      }
      check(clGetKernelWorkGroupInfo(kernel, context.device().id, CL_KERNEL_WORK_GROUP_SIZE,
                                     sizeof limit_, &limit_, nullptr),
            "clGetKernelWorkGroupInfo");
    }

    // A kernel's own limit may be below the device's, and a driver may refuse what is past it. Some
    // report a cautious limit and accept more, so the launch decides.
    void enqueue() {
      const cl_int status = clEnqueueNDRangeKernel(queue_, kernel_.get(), 1, nullptr, &items_,
                                                   &work_group_, 0, nullptr, nullptr);
      if (work_group_ > limit_ &&
          (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_OUT_OF_RESOURCES))
        throw Unsupported("the driver limits this kernel's work-groups to " +
                          std::to_string(limit_));
      check(status, "clEnqueueNDRangeKernel");
    }

   private:
    cl_command_queue queue_;
    std::size_t items_, work_group_, limit_ = 0;
    Owned<cl_kernel> kernel_;
  };
};

}  // namespace
}  // namespace fftcheck::probe

int main() { return fftcheck::serve<fftcheck::probe::GpuProbeDriver<fftcheck::probe::OnOpencl>>(); }
