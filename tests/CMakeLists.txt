find_package(GTest REQUIRED)
include(GoogleTest)

# One GoogleTest program for each folder, linked to that folder's code.
function(fftcheck_unit_tests folder)
  fftcheck_program(${folder}_test DIR ${PROJECT_BINARY_DIR}/tests GLOBS ${folder}/*_test.cpp
                   LINK GTest::gtest_main GTest::gmock ${ARGN})
  target_compile_definitions(${folder}_test PRIVATE FFTCHECK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  gtest_discover_tests(${folder}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

fftcheck_unit_tests(core fftcheck_core)
fftcheck_unit_tests(cases fftcheck_inputs fftcheck_npy fftcheck_suites)
fftcheck_unit_tests(reference fftcheck_reference)
fftcheck_unit_tests(drivers fftcheck_gpu fftcheck_suites)
fftcheck_unit_tests(reports fftcheck_reports)
fftcheck_unit_tests(harness fftcheck_harness)

add_test(NAME reference_in_double_double COMMAND reference_test --gtest_filter=-DoubleDoubleEngine.*)
set_tests_properties(reference_in_double_double PROPERTIES ENVIRONMENT FFTCHECK_REFERENCE=double-double)

fftcheck_program(test_child DIR ${PROJECT_BINARY_DIR}/tests GLOBS core/test_child.cpp LINK fftcheck_core)
add_dependencies(core_test test_child)

fftcheck_program(npy_copy DIR ${PROJECT_BINARY_DIR}/tests GLOBS cases/npy_copy.cpp LINK fftcheck_npy)
fftcheck_program(repro_offline DIR ${PROJECT_BINARY_DIR}/tests GLOBS harness/repro_offline.cpp
                 LINK fftcheck_repro)
fftcheck_program(kernel_bundle DIR ${PROJECT_BINARY_DIR}/tests GLOBS harness/kernel_bundle.cpp
                 LINK fftcheck_repro)

if(TARGET fftcheck_cufftdx)
  fftcheck_program(cufftdx_compile DIR ${PROJECT_BINARY_DIR}/tests GLOBS drivers/cufftdx_compile.cpp
                   LINK fftcheck_cufftdx)
endif()

fftcheck_library(faults GLOBS fault/fault.cpp fault/own_fft.cpp fault/*_faults.cpp
                 LINK fftcheck_driver fftcheck_inputs)
fftcheck_program(fftcheck-worker-fault DIR ${FFTCHECK_LIBEXEC_DIR} GLOBS fault/main.cpp
                 LINK fftcheck_fftw_driver fftcheck_faults)
fftcheck_program(fftcheck-worker-probe-fault DIR ${FFTCHECK_LIBEXEC_DIR} GLOBS fault/probe/*.cpp
                 LINK fftcheck_faults)
if(NOT MSVC)
  # These loop over whole arrays, which makes a debug build too slow to use.
  set_source_files_properties(fault/own_fft.cpp fault/main.cpp
                              PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Debug>:-O1>)
endif()

if(FFTCHECK_SANITIZE)
  add_subdirectory(sanitizers)
endif()

# Tests that use the program as its users do: one ctest entry for each pytest file.
set(FFTCHECK_PYTHON python3 CACHE STRING "A Python with the packages of tests/requirements.txt")
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(script IN LISTS scripts)
  add_test(NAME ${script} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
           COMMAND ${FFTCHECK_PYTHON} -m pytest -q -rs -p no:cacheprovider ${script})
  set_tests_properties(${script} PROPERTIES TIMEOUT 1200 SKIP_RETURN_CODE 77
                       ENVIRONMENT FFTCHECK_BUILD=${PROJECT_BINARY_DIR})
endforeach()
# Under `scripts/test --all` it plays 10,000 histories.
set_tests_properties(harness/test_histories.py PROPERTIES TIMEOUT 10800)
# Under a sanitizer, each of its hunts has a budget of 40 seconds.
set_tests_properties(harness/test_hunt.py PROPERTIES TIMEOUT 2400)
