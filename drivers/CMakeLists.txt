fftcheck_library(driver GLOBS *.cpp LINK fftcheck_cases)

# fftcheck_worker(BACKEND GLOBS pattern... [LINK target...]) makes fftcheck-worker-BACKEND.
function(fftcheck_worker backend)
  fftcheck_program(fftcheck-worker-${backend} DIR ${FFTCHECK_LIBEXEC_DIR} ${ARGN})
  target_link_libraries(fftcheck-worker-${backend} PRIVATE fftcheck_driver)
  message(STATUS "Back end ${backend}: yes")
endfunction()

function(fftcheck_skip_worker backend packages)
  message(STATUS "Back end ${backend}: left out; to get it, install ${packages}")
  # A worker left over from an earlier configuration would be run as if it were current.
  file(REMOVE ${FFTCHECK_LIBEXEC_DIR}/fftcheck-worker-${backend}${CMAKE_EXECUTABLE_SUFFIX})
endfunction()

add_subdirectory(fftw)
