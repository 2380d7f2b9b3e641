# 64-bit Windows with mingw-w64, run under Wine. scripts/cross sets it all up.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_CXX_FLAGS_INIT -Wa,-mbig-obj)
# GNU ld takes ten times as long over an unoptimised Windows program.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static -fno-use-linker-plugin -B${CMAKE_CURRENT_LIST_DIR}/lld")
# GNU ar takes many minutes over one unoptimised library.
find_program(CMAKE_AR llvm-ar REQUIRED)
find_program(CMAKE_RANLIB llvm-ranlib REQUIRED)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
set(CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32)
include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)
