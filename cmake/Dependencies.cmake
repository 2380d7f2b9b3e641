# What fftcheck cannot be built without. Back ends look for their own SDKs in drivers/.

find_package(Threads REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(fmt 8 REQUIRED)
if(FFTCHECK_PORTABLE)
  set(FFTCHECK_FMT fmt::fmt-header-only)
else()
  set(FFTCHECK_FMT fmt::fmt)
endif()

function(fftcheck_require_header variable header package)
  find_path(${variable} ${header})
  if(NOT ${variable})
    message(FATAL_ERROR "${header} was not found: install ${package}, or run scripts/quickstart")
  endif()
endfunction()
fftcheck_require_header(RAPIDJSON_INCLUDE_DIR rapidjson/document.h rapidjson-dev)
fftcheck_require_header(XXHASH_INCLUDE_DIR xxhash.h libxxhash-dev)
fftcheck_require_header(RANDOM123_INCLUDE_DIR Random123/philox.h librandom123-dev)
fftcheck_require_header(FFTW_INCLUDE_DIR fftw3.h libfftw3-dev)

# Defines fftw::NAME for one of FFTW's libraries.
function(fftcheck_find_fftw name)
  if(FFTCHECK_PORTABLE)
    set(archive ${CMAKE_STATIC_LIBRARY_PREFIX}${name}${CMAKE_STATIC_LIBRARY_SUFFIX})
  endif()
  find_library(FFTW_${name}_LIBRARY NAMES ${archive} ${name})
  if(NOT FFTW_${name}_LIBRARY)
    message(FATAL_ERROR "FFTW's ${name} was not found: install libfftw3-dev")
  endif()
  add_library(fftw::${name} UNKNOWN IMPORTED)
  set_target_properties(fftw::${name} PROPERTIES IMPORTED_LOCATION ${FFTW_${name}_LIBRARY}
                        INTERFACE_INCLUDE_DIRECTORIES ${FFTW_INCLUDE_DIR})
endfunction()
fftcheck_find_fftw(fftw3)
fftcheck_find_fftw(fftw3f)

# With MSVC and on Apple silicon, long double is only double. MinGW's is wider, but Windows starts
# each thread with the x87 unit rounding to 53 bits. There the reference is double-double.
include(CheckCSourceCompiles)
check_c_source_compiles([[
#include <float.h>
#if LDBL_MANT_DIG < 64 || defined(_WIN32)
#error
#endif
int main(void) { return 0; }
]] FFTCHECK_WIDE_LONG_DOUBLE)
if(FFTCHECK_WIDE_LONG_DOUBLE)
  fftcheck_find_fftw(fftw3l)
  fftcheck_find_fftw(fftw3l_threads)
endif()
