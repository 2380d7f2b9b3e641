fftcheck_require_header(MUSTACHE_INCLUDE_DIR kainjow/mustache.hpp libkainjow-mustache-dev)
fftcheck_require_header(MINIZIP_INCLUDE_DIR minizip/zip.h libminizip-dev)
# Archives come first, so that a machine needs neither library to run the program.
find_library(MINIZIP_LIBRARY NAMES libminizip.a minizip REQUIRED)
find_library(MINIZIP_ZLIB_LIBRARY NAMES libz.a z zlib REQUIRED)

# The templates are compiled in, so they always match the code that fills them.
file(GLOB templates CONFIGURE_DEPENDS templates/*.mustache)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${templates})
set(entries "")
foreach(template IN LISTS templates)
  get_filename_component(name ${template} NAME_WE)
  file(READ ${template} text)
  string(APPEND entries "{\"${name}\", R\"template(${text})template\"},\n")
endforeach()
file(CONFIGURE OUTPUT repro_templates.inc CONTENT "@entries@" @ONLY)

fftcheck_library(repro GLOBS *.cpp
  LINK fftcheck_harness fftcheck_gpu ${MINIZIP_LIBRARY} ${MINIZIP_ZLIB_LIBRARY})
target_include_directories(fftcheck_repro SYSTEM PRIVATE ${MUSTACHE_INCLUDE_DIR}
                           ${MINIZIP_INCLUDE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
