# Writes the source file behind harness/workers/build_info.hpp. It runs at every build, so that
# the commit is never stale, and leaves the file alone when nothing changed.
cmake_minimum_required(VERSION 3.22)

set(COMMIT unknown)
if(GIT AND EXISTS ${ROOT}/.git)
  execute_process(COMMAND ${GIT} -C ${ROOT} describe --always --dirty --abbrev=12 --exclude=*
                  OUTPUT_VARIABLE described OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(described)
    set(COMMIT ${described})
  endif()
endif()
file(CONFIGURE OUTPUT ${OUT} @ONLY CONTENT [[
#include "harness/workers/build_info.hpp"

const fftcheck::BuildInfo fftcheck::build_info = {"@VERSION@", "@COMMIT@", "@COMPILER@"};
]])
