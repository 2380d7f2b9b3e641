fftcheck_library(core GLOBS *.cpp os/*.cpp os/posix/*.cpp
  LINK ${FFTCHECK_FMT} nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(fftcheck_core SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
if(NOT MSVC)
  set_source_files_properties(hash.cpp PROPERTIES COMPILE_OPTIONS -O2)
endif()

fftcheck_program(fftcheck-guard DIR ${FFTCHECK_LIBEXEC_DIR} GLOBS os/posix/guard/*.cpp)
