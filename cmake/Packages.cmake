# The archive and the Debian package that `cpack` makes, and the notices that must go with them.

# The notices are those of the very packages that were compiled in, so none is kept in this tree.
set(notices share/doc/fftcheck/licenses)
get_property(of_backends GLOBAL PROPERTY fftcheck_notices)
list(REMOVE_DUPLICATES of_backends)
foreach(package libfftw3-dev libfmt-dev nlohmann-json3-dev rapidjson-dev libcli11-dev libxxhash-dev
        librandom123-dev libstb-dev libminizip-dev zlib1g-dev libkainjow-mustache-dev
        libmbedtls-dev libjs-chart.js glslang-dev spirv-tools ${of_backends})
  if(EXISTS /usr/share/doc/${package}/copyright)
    file(REAL_PATH /usr/share/doc/${package}/copyright notice)
    install(FILES ${notice} DESTINATION ${notices} RENAME ${package}.txt)
  elseif(FFTCHECK_PORTABLE)
    message(STATUS "No notice of ${package} here: if it is linked, add it before distributing")
  endif()
endforeach()
install(FILES /usr/share/common-licenses/GPL-2 /usr/share/common-licenses/GPL-3
              /usr/share/common-licenses/Apache-2.0 DESTINATION ${notices} OPTIONAL)

string(TOLOWER fftcheck-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}
       CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_CONTACT "The fftcheck authors")
set(CPACK_PACKAGE_VENDOR "The fftcheck authors")
set(CPACK_PACKAGE_DESCRIPTION
    "Runs transforms on the FFT libraries of GPUs, or on any other, and\njudges them against a long double reference.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_GENERATOR TGZ)
if(WIN32)
  set(CPACK_GENERATOR ZIP)
endif()

find_program(DPKG_PROGRAM dpkg)
if(DPKG_PROGRAM AND NOT CMAKE_CROSSCOMPILING)
  list(APPEND CPACK_GENERATOR DEB)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  # Not from dpkg-shlibdeps, which would make every GPU API a dependency: a worker whose library
  # is missing costs only its own back end.
  execute_process(COMMAND getconf GNU_LIBC_VERSION OUTPUT_VARIABLE libc)
  string(REGEX MATCH "[0-9.]+" libc "${libc}")
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= ${libc})")
  if(NOT FFTCHECK_PORTABLE)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libstdc++6, libfmt${fmt_VERSION_MAJOR}, "
           "libfftw3-single3, libfftw3-double3, libfftw3-long3, zlib1g")
  endif()
  get_property(wanted GLOBAL PROPERTY fftcheck_recommends)
  string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS "ocl-icd-libopencl1 | libopencl1" libvulkan1 ${wanted})
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "pocl-opencl-icd, mesa-vulkan-drivers")
endif()
include(CPack)
