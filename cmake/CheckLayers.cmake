# Fails the build when a folder includes one that it may not use. The linker alone would miss
# header-only uses. Run with -DROOT=<source folder>.
cmake_minimum_required(VERSION 3.22)

set(may_use_core core)
set(may_use_cases core cases)
set(may_use_reference core cases reference)
set(may_use_drivers core cases drivers)
set(may_use_reports core cases reports)

foreach(folder core cases reference drivers reports)
  file(GLOB_RECURSE files ${ROOT}/${folder}/*.cpp ${ROOT}/${folder}/*.hpp)
  foreach(file IN LISTS files)
    file(STRINGS ${file} includes REGEX "^#include \"(core|cases|reference|drivers|reports|harness)/")
    foreach(include IN LISTS includes)
      string(REGEX REPLACE "^#include \"([a-z]+)/.*" "\\1" used "${include}")
      if(NOT used IN_LIST may_use_${folder})
        message(SEND_ERROR "${file}: ${folder}/ may not use ${used}/")
      endif()
    endforeach()
  endforeach()
endforeach()
