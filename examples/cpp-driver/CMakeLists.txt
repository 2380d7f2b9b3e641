# A back end outside fftcheck's tree, and a suite among its own GoogleTest cases.
cmake_minimum_required(VERSION 3.22)
project(naive_dft CXX)

find_package(fftcheck 0.1 REQUIRED)
add_executable(naive-worker naive_worker.cpp)
target_link_libraries(naive-worker PRIVATE fftcheck::driver)

find_package(GTest REQUIRED)
add_executable(naive-test naive_test.cpp)
target_link_libraries(naive-test PRIVATE fftcheck::gtest GTest::gtest)
target_compile_definitions(naive-test PRIVATE "WORKER=\"'$<TARGET_FILE:naive-worker>'\"")
add_dependencies(naive-test naive-worker)

enable_testing()
add_test(NAME naive-test COMMAND naive-test)
