# What only a build with sanitizers needs; see scripts/sanitize.
fftcheck_program(canary DIR ${PROJECT_BINARY_DIR}/tests GLOBS canary.cpp LINK Threads::Threads)

# Links NAME.cpp into those of the named workers that this machine builds.
function(fftcheck_add_to_workers name)
  add_library(${name} OBJECT ${name}.cpp)
  foreach(backend IN LISTS ARGN)
    if(TARGET fftcheck-worker-${backend})
      target_link_libraries(fftcheck-worker-${backend} PRIVATE ${name})
    endif()
  endforeach()
endfunction()

if(FFTCHECK_SANITIZE MATCHES address)
  fftcheck_add_to_workers(clfft_options clfft)
  fftcheck_add_to_workers(keep_loaded vkfft-vulkan probe-vulkan)
endif()
