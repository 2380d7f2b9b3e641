fftcheck_library(driver GLOBS *.cpp LINK fftcheck_cases)

# fftcheck_worker(BACKEND GLOBS pattern... [LINK target...]) makes fftcheck-worker-BACKEND.
function(fftcheck_worker backend)
  fftcheck_program(fftcheck-worker-${backend} DIR ${FFTCHECK_LIBEXEC_DIR} ${ARGN})
  target_link_libraries(fftcheck-worker-${backend} PRIVATE fftcheck_driver)
  message(STATUS "Back end ${backend}: yes")
endfunction()

function(fftcheck_skip_worker backend packages)
  message(STATUS "Back end ${backend}: left out; to get it, install ${packages}")
  # A worker left over from an earlier configuration would be run as if it were current.
  file(REMOVE ${FFTCHECK_LIBEXEC_DIR}/fftcheck-worker-${backend}${CMAKE_EXECUTABLE_SUFFIX})
endfunction()

add_subdirectory(fftw)

# What needs no SDK: device names, and each library's parameters and statuses.
fftcheck_library(gpu GLOBS gpu/*.cpp */parameters.cpp */status.cpp LINK fftcheck_cases)
include(gpu/Apis.cmake)

add_subdirectory(vkfft)
add_subdirectory(probe)

find_path(CUFFT_INCLUDE_DIR cufftXt.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
if(TARGET fftcheck_cuda AND CUFFT_INCLUDE_DIR)
  fftcheck_worker(cufft GLOBS cufft/main.cpp LINK fftcheck_cuda)
  target_include_directories(fftcheck-worker-cufft SYSTEM PRIVATE ${CUFFT_INCLUDE_DIR})
else()
  fftcheck_skip_worker(cufft "the CUDA toolkit")
endif()

find_path(CLFFT_INCLUDE_DIR clFFT.h)
find_library(CLFFT_LIBRARY clFFT)
if(TARGET fftcheck_opencl AND CLFFT_INCLUDE_DIR AND CLFFT_LIBRARY)
  fftcheck_worker(clfft GLOBS clfft/main.cpp LINK fftcheck_opencl ${CLFFT_LIBRARY})
  target_include_directories(fftcheck-worker-clfft SYSTEM PRIVATE ${CLFFT_INCLUDE_DIR})
else()
  fftcheck_skip_worker(clfft "libclfft-dev and ocl-icd-opencl-dev")
endif()

# Only the headers are needed, since the worker loads the libraries at run time.
set(FFTCHECK_HIPFFT_DIR "" CACHE PATH "ROCm, or unpacked libhipfft-dev and libamdhip64-dev")
find_path(hipfft_folder hipfft/hipfftXt.h HINTS ${FFTCHECK_HIPFFT_DIR} PATHS /opt/rocm
          PATH_SUFFIXES include usr/include NO_CACHE)
if(hipfft_folder AND EXISTS ${hipfft_folder}/hip/hip_runtime_api.h)
  fftcheck_worker(hipfft GLOBS hipfft/*.cpp LINK fftcheck_gpu)
  target_include_directories(fftcheck-worker-hipfft SYSTEM PRIVATE ${hipfft_folder})
  target_compile_definitions(fftcheck-worker-hipfft PRIVATE __HIP_PLATFORM_AMD__)
else()
  fftcheck_skip_worker(hipfft "libhipfft-dev and libamdhip64-dev (Debian 13), or ROCm")
endif()
