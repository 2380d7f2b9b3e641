// The part of OpenCL's capture that allocations.cpp calls, since it has clCreateBuffer.
#pragma once

#include "drivers/opencl/opencl.hpp"

namespace fftcheck::opencl {

void capture_buffer(cl_mem buffer, cl_mem_flags flags, std::size_t bytes, const void* contents);

}  // namespace fftcheck::opencl
