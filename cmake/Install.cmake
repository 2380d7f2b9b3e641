# What `cmake --install` puts where. The folders are fixed, not those of GNUInstallDirs, since the
# program finds its workers and suites relative to itself.

include(CMakePackageConfigHelpers)
set(staged ${PROJECT_BINARY_DIR}/staged)

install(TARGETS fftcheck EXPORT fftcheck DESTINATION bin)
set_target_properties(fftcheck PROPERTIES EXPORT_NAME program)

# Workers for tests are not among `programs`. A back end that was not built is left out.
get_target_property(helpers programs MANUALLY_ADDED_DEPENDENCIES)
list(FILTER helpers INCLUDE REGEX "^fftcheck-")
install(TARGETS ${helpers} DESTINATION libexec/fftcheck OPTIONAL)
install(DIRECTORY ${FFTCHECK_LIBEXEC_DIR}/python DESTINATION libexec/fftcheck)
install(FILES ${FFTCHECK_LIBEXEC_DIR}/locale/de_DE/LC_NUMERIC
        DESTINATION libexec/fftcheck/locale/de_DE OPTIONAL)
install(DIRECTORY ${FFTCHECK_SHARE_DIR} DESTINATION share)
install(FILES LICENSE README.md THIRD-PARTY.md DESTINATION share/doc/fftcheck)
# The manual links to these two.
install(FILES drivers/api/driver.hpp DESTINATION share/doc/fftcheck/drivers/api)
install(FILES tests/fixtures/worker-v1.py DESTINATION share/doc/fftcheck/tests/fixtures)
install(DIRECTORY docs examples python DESTINATION share/doc/fftcheck
        REGEX "/(build|__pycache__|\\.[a-z]+_cache|[a-z]+\\.egg-info)$" EXCLUDE)

# The program writes its own man page and completions, so they cannot go stale.
function(fftcheck_install_printed file)
  get_filename_component(folder ${file} DIRECTORY)
  file(MAKE_DIRECTORY ${staged}/${folder})
  add_custom_command(OUTPUT ${staged}/${file} COMMAND fftcheck ${ARGN} --out ${staged}/${file}
                     DEPENDS fftcheck VERBATIM)
  target_sources(manual PRIVATE ${staged}/${file})
  install(FILES ${staged}/${file} DESTINATION ${folder})
endfunction()
add_custom_target(manual ALL)
if(NOT CMAKE_CROSSCOMPILING AND NOT FFTCHECK_SANITIZE)
  fftcheck_install_printed(share/man/man1/fftcheck.1 manual)
  fftcheck_install_printed(share/bash-completion/completions/fftcheck completion bash)
  fftcheck_install_printed(share/zsh/vendor-completions/_fftcheck completion zsh)
  fftcheck_install_printed(share/fish/vendor_completions.d/fftcheck.fish completion fish)
endif()

# fftcheck::driver is one archive with the worker loop and all beneath it, and no FFTW.
add_library(fftcheck-driver STATIC $<TARGET_OBJECTS:fftcheck_core> $<TARGET_OBJECTS:fftcheck_cases>
            $<TARGET_OBJECTS:fftcheck_driver>)
set_target_properties(fftcheck-driver PROPERTIES LINKER_LANGUAGE CXX EXPORT_NAME driver)
target_compile_features(fftcheck-driver INTERFACE cxx_std_20)
target_link_libraries(fftcheck-driver INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
if(NOT FFTCHECK_PORTABLE)
  target_link_libraries(fftcheck-driver INTERFACE fmt::fmt)
endif()

add_library(fftcheck-gtest INTERFACE)
set_target_properties(fftcheck-gtest PROPERTIES EXPORT_NAME gtest)
target_compile_features(fftcheck-gtest INTERFACE cxx_std_17)
target_compile_definitions(fftcheck-gtest INTERFACE
  "$<INSTALL_INTERFACE:FFTCHECK_PROGRAM=\"$<TARGET_FILE:fftcheck::program>\">")
install(TARGETS fftcheck-driver fftcheck-gtest EXPORT fftcheck DESTINATION lib
        INCLUDES DESTINATION include)

# Installed headers name each other from include/, and lose the declarations that are only for the
# worker loop's JSON, so that a driver's author needs no other package's headers.
# Their installed paths are an interface, so those leave out the folder api/.
foreach(header drivers/api/installed/driver.hpp drivers/api/installed/gtest.hpp
        drivers/api/driver.hpp drivers/api/worker.hpp cases/case.hpp cases/layout.hpp
        cases/precision.hpp core/enum_names.hpp core/errors.hpp core/identity.hpp core/metrics.hpp)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(READ ${header} text)
  string(REPLACE "#include \"" "#include \"fftcheck/detail/" text "${text}")
  string(REGEX REPLACE "[^\n]*nlohmann[^\n]*\n" "" text "${text}")
  string(REPLACE drivers/api/ drivers/ text "${text}")
  string(REPLACE drivers/api/ drivers/ place detail/${header})
  string(REPLACE detail/drivers/installed/ "" place ${place})
  file(CONFIGURE OUTPUT ${staged}/include/fftcheck/${place} CONTENT "@text@" @ONLY)
endforeach()
install(DIRECTORY ${staged}/include DESTINATION .)

configure_file(cmake/fftcheckConfig.cmake.in ${staged}/fftcheckConfig.cmake @ONLY)
write_basic_package_version_file(${staged}/fftcheckConfigVersion.cmake
                                 COMPATIBILITY SameMajorVersion)
install(EXPORT fftcheck NAMESPACE fftcheck:: FILE fftcheckTargets.cmake
        DESTINATION lib/cmake/fftcheck)
install(FILES ${staged}/fftcheckConfig.cmake ${staged}/fftcheckConfigVersion.cmake
        DESTINATION lib/cmake/fftcheck)
