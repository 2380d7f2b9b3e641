fftcheck_library(cases GLOBS *.cpp options/*.cpp LINK fftcheck_core)

fftcheck_library(inputs GLOBS input/*.cpp LINK fftcheck_cases OPTIMISED)
target_include_directories(fftcheck_inputs SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR})

fftcheck_library(npy GLOBS npy/*.cpp LINK fftcheck_inputs)

fftcheck_library(suites GLOBS suite/*.cpp LINK fftcheck_cases)
fftcheck_share(suites suites/*.json)
fftcheck_share(suites/first-release suites/first-release/*.json)
