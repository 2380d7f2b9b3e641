# What speed.py compares fftcheck with. Build them with: cmake --build build --target benchmarks
set(folder ${PROJECT_BINARY_DIR}/bench)
add_custom_target(benchmarks DEPENDS programs)

fftcheck_program(reference-time DIR ${folder} GLOBS reference_time.cpp LINK fftcheck_reference)
add_dependencies(benchmarks reference-time)

if(NOT CMAKE_CROSSCOMPILING)
  find_package(CUDAToolkit QUIET)
endif()
if(TARGET CUDA::cufft AND TARGET CUDA::cudart_static)
  fftcheck_program(serial-loop DIR ${folder} GLOBS serial_loop.cpp
                   LINK CUDA::cufft CUDA::cudart_static fftw::fftw3l)
  add_dependencies(benchmarks serial-loop)
endif()
