cmake_minimum_required(VERSION 3.22)
project(fftcheck VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Correctness and regression harness for GPU FFT libraries")

option(FFTCHECK_TESTS "Build the tests and the fault-injecting worker" ON)
option(FFTCHECK_FUZZ "Build the libFuzzer targets, with Clang; see scripts/fuzz" OFF)
option(FFTCHECK_WERROR "Treat compiler warnings as errors" OFF)
option(FFTCHECK_PORTABLE "Link the small libraries statically, for machines that lack them" OFF)
set(FFTCHECK_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Targets.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(core)
add_subdirectory(cases)
add_subdirectory(reference)
add_subdirectory(drivers)
add_subdirectory(reports)
add_subdirectory(harness)

include(cmake/Install.cmake)
include(cmake/Packages.cmake)

add_custom_target(check_layers ALL
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${PROJECT_SOURCE_DIR}/cmake/CheckLayers.cmake
  COMMENT "Checking what each folder includes")

if(FFTCHECK_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
if(FFTCHECK_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
