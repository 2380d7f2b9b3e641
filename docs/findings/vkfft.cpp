// One VkFFT transform against FFTW. The arguments are fields of VkFFTConfiguration, with lists
// joined by commas, and also inverse=1, bothPlans=1, buffersAtPlan=1 and input=chirp. Tables are on
// unless useLUT is given. For VkFFT 1.3.1, which has no DST, add -DWITHOUT_DST.
//
//   c++ -std=c++17 -DVKFFT_BACKEND=3 vkfft.cpp -o vkfft -lOpenCL -lfftw3l
//   nvcc -std=c++17 -DVKFFT_BACKEND=1 vkfft.cpp -o vkfft -lcuda -lnvrtc -lfftw3l
//   c++ -std=c++17 -DVKFFT_BACKEND=0 vkfft.cpp -o vkfft -lvulkan -lSPIRV -lglslang
//     -lMachineIndependent -lGenericCodeGen -lOGLCompiler -lOSDependent
//     -lglslang-default-resource-limits -lSPIRV-Tools-opt -lSPIRV-Tools -lfftw3l
#if VKFFT_BACKEND == 0
#include "first_vulkan_device.hpp"
#elif VKFFT_BACKEND == 3
#include "first_opencl_device.hpp"
#else
#include "first_cuda_device.hpp"
#endif
#include <vkFFT.h>

#define TAKE(field) c.field = arguments.number(#field)
#define TAKE_LIST(field) \
  std::copy_n(arguments.list<long>(#field).begin(), arguments.list<long>(#field).size(), c.field)

static VkFFTConfiguration configuration_from(const Arguments& arguments) {
  VkFFTConfiguration c = {};
  c.FFTdim = arguments.list<long>("size").size();
  TAKE_LIST(size), TAKE_LIST(omitDimension), TAKE_LIST(bufferStride), TAKE_LIST(inputBufferStride);
  TAKE(numberBatches), TAKE(doublePrecision), TAKE(halfPrecision), TAKE(performR2C);
  TAKE(performDCT), TAKE(normalize), TAKE(isInputFormatted), TAKE(inverseReturnToInputBuffer);
  TAKE(bufferOffset), TAKE(inputBufferOffset), TAKE(disableMergeSequencesR2C), TAKE(useUint64);
  TAKE(aimThreads), TAKE(coalescedMemory), TAKE(numSharedBanks), TAKE(swapTo3Stage4Step);
  TAKE(registerBoost), TAKE(registerBoostNonPow2);
  c.useLUT = arguments.number("useLUT", 1);
#ifdef VKFFT_MAX_FFT_DIMENSIONS
#ifndef WITHOUT_DST
  TAKE(performDST);
#endif
  c.useLUT_4step = c.useLUT;
#endif
  // Packed unless given, and always explicit: the defaults differ between versions.
  for (unsigned i = 0; i < c.FFTdim; ++i) {
    const auto row = c.performR2C ? c.size[0] / 2 + 1 : c.size[0];
    if (!c.bufferStride[i]) c.bufferStride[i] = i ? c.bufferStride[i - 1] * c.size[i] : row;
    if (c.isInputFormatted && !c.inputBufferStride[i]) {
      c.inputBufferStride[i] = (i ? c.inputBufferStride[i - 1] : 1) * c.size[i];
    }
  }
  return c;
}

// What VkFFT's guide says that this configuration computes.
static Experiment meaning_of(const VkFFTConfiguration& c, const Arguments& arguments) {
  const bool inverse = arguments.number("inverse");
  Experiment e;
  e.input = arguments.text("input");
  e.sign = inverse ? FFTW_BACKWARD : FFTW_FORWARD;
  if (c.performR2C) e.kind = inverse ? "c2r" : "r2c";
  if (const long type = c.performDCT + arguments.number("performDST")) {
    e.kind =
        (c.performDCT ? "dct" : "dst") + std::to_string(inverse && type / 2 == 1 ? 5 - type : type);
  }
  e.real_bytes = c.doublePrecision ? 8 : c.halfPrecision ? 2 : 4;
  e.in_place = !c.isInputFormatted;
  const bool swapped = inverse && (c.inverseReturnToInputBuffer || e.in_place);
  for (long i = c.FFTdim; i >= 0; --i) {
    const bool batch = i == static_cast<long>(c.FFTdim);
    const long n = batch ? std::max<long>(c.numberBatches, 1) : c.size[i];
    long to = i ? c.bufferStride[i - 1] : 1;
    long from = !i ? 1 : !e.in_place ? c.inputBufferStride[i - 1] : c.performR2C ? 2 * to : to;
    if (swapped) std::swap(from, to);
    const bool transformed = !batch && !c.omitDimension[i];
    (transformed ? e.axes : e.loops).push_back({n, from, to});
    const int shift = e.kind == "dct1" ? -1 : e.kind == "dst1";
    if (transformed && inverse && c.normalize) e.scale /= e.kind[0] == 'd' ? 2 * (n + shift) : n;
  }
  e.out_offset = c.bufferOffset / e.real_bytes;
  e.in_offset = e.in_place ? e.out_offset : c.inputBufferOffset / e.real_bytes;
  if (swapped) std::swap(e.in_offset, e.out_offset);
  return e;
}

int main(int count, char** words) {
  const Arguments arguments(count, words);
  const bool inverse = arguments.number("inverse");
  VkFFTConfiguration c = configuration_from(arguments);
  Experiment e = meaning_of(c, arguments);
  e.prepare();

  Gpu gpu;
  Gpu::Memory in = gpu.upload(e.in), out = e.in_place ? in : gpu.upload(e.out);
  uint64_t bytes = e.in.size();
  VkFFTLaunchParams launch = {};
  c.device = &gpu.device;
#if VKFFT_BACKEND == 0
  c.physicalDevice = &gpu.physical;
  c.queue = &gpu.queue;
  c.commandPool = &gpu.pool;
  c.fence = &gpu.fence;
  launch.commandBuffer = &gpu.commands;
#elif VKFFT_BACKEND == 3
  c.context = &gpu.context;
  launch.commandQueue = &gpu.queue;
#endif
  c.bufferSize = c.inputBufferSize = &bytes;
  if (!arguments.number("bothPlans")) (inverse ? c.makeInversePlanOnly : c.makeForwardPlanOnly) = 1;
  const bool swapped = inverse && c.inverseReturnToInputBuffer;
  launch.buffer = swapped ? &in : &out;
  if (c.isInputFormatted) launch.inputBuffer = swapped ? &out : &in;
  if (arguments.number("buffersAtPlan")) {
    std::swap(c.buffer, launch.buffer);
    std::swap(c.inputBuffer, launch.inputBuffer);
  }
  static VkFFTApplication app = {};
  CHECK(initializeVkFFT(&app, c));
  CHECK(VkFFTAppend(&app, inverse ? 1 : -1, &launch));
#if VKFFT_BACKEND == 0
  gpu.submit();
#endif
  gpu.download(in, e.in);
  gpu.download(out, e.out);
  if (swapped) e.input_may_change = true;
  return e.judge();
}
