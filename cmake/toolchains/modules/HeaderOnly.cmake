# Defines TARGET for a library that is only headers.
function(fftcheck_header_only target header)
  if(NOT TARGET ${target})
    find_path(folder ${header} NO_CACHE REQUIRED)
    add_library(${target} INTERFACE IMPORTED)
    target_include_directories(${target} INTERFACE ${folder})
    target_compile_definitions(${target} INTERFACE ${ARGN})
  endif()
endfunction()
