fftcheck_library(reports GLOBS *.cpp LINK fftcheck_cases)
