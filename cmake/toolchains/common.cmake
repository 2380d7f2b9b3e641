# Keeps a cross build away from this machine's own headers and libraries. FFTCHECK_CROSS_LIBRARIES
# is the folder that scripts/cross-libraries filled.
list(APPEND CMAKE_FIND_ROOT_PATH ${FFTCHECK_CROSS_LIBRARIES})
set(CMAKE_PREFIX_PATH /)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(CMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit ON)

# The CMake files of Debian's packages name /usr/include, so these stand in for them.
list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR}/modules)
