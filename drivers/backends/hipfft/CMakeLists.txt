fftcheck_backend(hipfft API hip
  TO_BUILD "libhipfft-dev and libamdhip64-dev (Debian 13), or ROCm"
  TO_RUN "libhipfft0 and the amdgpu driver"
  VARIABLES FFTCHECK_HIPFFT_LIBRARY CACHE_VARIABLE ROCFFT_RTC_CACHE_PATH)

# Only the headers are needed, since the worker loads the libraries at run time.
set(FFTCHECK_HIPFFT_DIR "" CACHE PATH "ROCm, or unpacked libhipfft-dev and libamdhip64-dev")
find_path(hipfft_folder hipfft/hipfftXt.h HINTS ${FFTCHECK_HIPFFT_DIR} PATHS /opt/rocm
          PATH_SUFFIXES include usr/include NO_CACHE)
if(hipfft_folder AND EXISTS ${hipfft_folder}/hip/hip_runtime_api.h)
  fftcheck_worker(hipfft GLOBS main.cpp hip.cpp LINK fftcheck_gpu)
  target_include_directories(fftcheck-worker-hipfft SYSTEM PRIVATE ${hipfft_folder})
  target_compile_definitions(fftcheck-worker-hipfft PRIVATE __HIP_PLATFORM_AMD__)
endif()
