fftcheck_library(calls GLOBS *.cpp LINK fftcheck_cases)

# The recorder, which the loader puts into the user's program. It must bring nothing along but the
# C library, and it relies on how these two processors pass arguments.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|aarch64)$")
  file(GLOB sources CONFIGURE_DEPENDS audit/*.cpp)
  add_library(fftcheck-recorder MODULE ${sources})
  fftcheck_defaults(fftcheck-recorder)
  target_compile_options(fftcheck-recorder PRIVATE -O2 -fno-exceptions -fno-rtti -fno-sanitize=all
                         -fvisibility=hidden -ftls-model=initial-exec)
  target_link_options(fftcheck-recorder PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc
                      LINKER:--as-needed,-z,defs,-z,now)
  set_target_properties(fftcheck-recorder PROPERTIES PREFIX ""
                        LIBRARY_OUTPUT_DIRECTORY $<1:${FFTCHECK_LIBEXEC_DIR}>)
  add_dependencies(programs fftcheck-recorder)
endif()
