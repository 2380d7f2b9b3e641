fftcheck_require_header(MBEDTLS_INCLUDE_DIR mbedtls/base64.h libmbedtls-dev)
# The archive comes first, so that a machine does not need the library to run the program.
find_library(MBEDTLS_LIBRARY NAMES libmbedcrypto.a mbedcrypto REQUIRED)

fftcheck_library(reports GLOBS json/*.cpp store/*.cpp catalogue/*.cpp baseline/*.cpp analysis/*.cpp
                 render/*.cpp render/html/*.cpp LINK fftcheck_suites ${MBEDTLS_LIBRARY})
target_include_directories(fftcheck_reports SYSTEM PRIVATE ${MBEDTLS_INCLUDE_DIR})
fftcheck_share(schema schema/*.json)
fftcheck_share(known-bugs catalogue/known-bugs/*.json)

fftcheck_require_header(STB_INCLUDE_DIR stb/stb_image_write.h libstb-dev)
target_include_directories(fftcheck_reports SYSTEM PRIVATE ${STB_INCLUDE_DIR})

include(render/html/Page.cmake)
