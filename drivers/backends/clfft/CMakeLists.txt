fftcheck_backend(clfft API opencl
  TO_BUILD "libclfft-dev and ocl-icd-opencl-dev"
  TO_RUN "libclfft2, ocl-icd-libopencl1 and an OpenCL driver"
  VARIABLES CLFFT_REQUEST_LIB_NOMEMALLOC CACHE_VARIABLE CLFFT_CACHE_PATH RECOMMENDS libclfft2)

find_path(CLFFT_INCLUDE_DIR clFFT.h)
find_library(CLFFT_LIBRARY clFFT)
if(TARGET fftcheck_opencl AND CLFFT_INCLUDE_DIR AND CLFFT_LIBRARY)
  fftcheck_worker(clfft GLOBS main.cpp sources.cpp LINK fftcheck_opencl ${CLFFT_LIBRARY})
  target_include_directories(fftcheck-worker-clfft SYSTEM PRIVATE ${CLFFT_INCLUDE_DIR})
endif()
