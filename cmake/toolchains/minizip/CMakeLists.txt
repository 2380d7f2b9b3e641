# Minizip from zlib's source package, which has no CMake build for it.
cmake_minimum_required(VERSION 3.22)
project(minizip LANGUAGES C)

set(source ${ZLIB_SOURCE}/contrib/minizip)
add_library(minizip STATIC ${source}/ioapi.c ${source}/unzip.c ${source}/zip.c)
install(TARGETS minizip)
install(DIRECTORY ${source}/ DESTINATION include/minizip FILES_MATCHING PATTERN *.h)
