# One probe worker for each API that is installed, with its kernels embedded as text.

# probe_worker(API KERNELS TO_BUILD TO_RUN [target...])
function(probe_worker api kernels to_build to_run)
  fftcheck_backend(probe-${api} API ${api} TO_BUILD ${to_build} TO_RUN ${to_run})
  foreach(needed fftcheck_${api} ${ARGN})
    if(NOT TARGET ${needed})
      return()
    endif()
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernels})
  file(READ ${kernels} source)
  configure_file(kernel_source.cpp.in ${api}_source.cpp @ONLY)
  fftcheck_worker(probe-${api} GLOBS on_${api}.cpp LINK fftcheck_${api} ${ARGN})
  target_sources(fftcheck-worker-probe-${api} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${api}_source.cpp)
endfunction()

probe_worker(opencl kernels.cl ocl-icd-opencl-dev "ocl-icd-libopencl1 and an OpenCL driver")
probe_worker(vulkan kernels.comp "libvulkan-dev, glslang-dev and spirv-tools"
             "libvulkan1 and a Vulkan driver" fftcheck_glslang)
probe_worker(cuda kernels.cu "the CUDA toolkit, with NVRTC" "the NVIDIA driver and NVRTC"
             CUDA::nvrtc)
