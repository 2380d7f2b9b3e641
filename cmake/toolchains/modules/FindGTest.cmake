# GoogleTest is compiled with the tests, from the source in Debian's googletest package.
if(NOT TARGET gtest)
  set(INSTALL_GTEST OFF CACHE BOOL "")
  add_subdirectory(/usr/src/googletest ${PROJECT_BINARY_DIR}/googletest EXCLUDE_FROM_ALL)
endif()
