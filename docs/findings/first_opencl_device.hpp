// The first device of the first OpenCL platform, for the standalone programs.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "experiment.hpp"

struct Gpu {
  using Memory = cl_mem;

  Gpu() {
    CHECK(clGetPlatformIDs(1, &platform, nullptr));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue = clCreateCommandQueue(context, device, 0, nullptr);
  }
  Memory upload(std::vector<char>& bytes) const {
    return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data(), nullptr);
  }
  void download(Memory from, std::vector<char>& to) const {
    CHECK(clEnqueueReadBuffer(queue, from, CL_TRUE, 0, to.size(), to.data(), 0, nullptr, nullptr));
  }

  cl_platform_id platform;
  cl_device_id device;
  cl_context context;
  cl_command_queue queue;
};
