find_package(Git QUIET)
set(version_source ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
add_custom_target(fftcheck_version BYPRODUCTS ${version_source}
  COMMAND ${CMAKE_COMMAND} -DGIT=${GIT_EXECUTABLE} -DROOT=${PROJECT_SOURCE_DIR}
          -DVERSION=${PROJECT_VERSION} -DOUT=${version_source}
          "-DCOMPILER=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
          -P ${PROJECT_SOURCE_DIR}/cmake/WriteVersion.cmake
  COMMENT "Reading the commit")

fftcheck_library(harness
  GLOBS workers/*.cpp trial/*.cpp check/*.cpp run/*.cpp explain/*.cpp hunt/*.cpp bisect/*.cpp conformance/*.cpp
  LINK fftcheck_reference fftcheck_reports fftcheck_driver fftcheck_suites fftcheck_npy)
target_sources(fftcheck_harness PRIVATE ${version_source})
set_source_files_properties(${version_source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(fftcheck_harness fftcheck_version)
if(NOT MSVC)
  # These loop over whole arrays, which makes a debug build too slow to use.
  set_source_files_properties(check/sampling.cpp check/screening.cpp check/shifts.cpp
                              PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Debug>:-O1>)
endif()

add_subdirectory(repro)
fftcheck_library(triage GLOBS triage/*.cpp LINK fftcheck_repro)
fftcheck_library(recording GLOBS record/*.cpp LINK fftcheck_harness fftcheck_calls)

fftcheck_program(fftcheck DIR ${FFTCHECK_BIN_DIR} GLOBS cli/*.cpp cli/commands/*.cpp
                 LINK fftcheck_harness fftcheck_repro fftcheck_triage fftcheck_recording CLI11::CLI11)
