fftcheck_require_header(RAPIDJSON_INCLUDE_DIR rapidjson/document.h rapidjson-dev)

fftcheck_library(reports GLOBS *.cpp json/*.cpp html/*.cpp LINK fftcheck_suites)
target_include_directories(fftcheck_reports SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIR})
fftcheck_share(schema schema/*.json)

fftcheck_require_header(STB_INCLUDE_DIR stb/stb_image_write.h libstb-dev)
target_include_directories(fftcheck_reports SYSTEM PRIVATE ${STB_INCLUDE_DIR})

include(html/Page.cmake)
