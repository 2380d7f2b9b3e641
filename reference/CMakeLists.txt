fftcheck_library(reference GLOBS transform/*.cpp accuracy/*.cpp patterns/*.cpp sketch/*.cpp
                 probe/*.cpp transform/engines/double_double*.cpp transform/engines/rotation.cpp
                 LINK fftcheck_inputs OPTIMISED)
if(FFTCHECK_WIDE_LONG_DOUBLE)
  target_sources(fftcheck_reference PRIVATE transform/engines/by_fftw.cpp)
  target_link_libraries(fftcheck_reference PRIVATE fftw::fftw3l_threads fftw::fftw3l fftw::fftw3)
else()
  target_sources(fftcheck_reference PRIVATE transform/engines/without_fftw.cpp)
endif()
