fftcheck_library(reference GLOBS *.cpp probe/*.cpp engines/double_double*.cpp engines/rotation.cpp
                 LINK fftcheck_inputs OPTIMISED)
if(FFTCHECK_WIDE_LONG_DOUBLE)
  target_sources(fftcheck_reference PRIVATE engines/long_double.cpp)
  target_link_libraries(fftcheck_reference PRIVATE fftw::fftw3l_threads fftw::fftw3l)
else()
  target_sources(fftcheck_reference PRIVATE engines/no_long_double.cpp)
endif()
