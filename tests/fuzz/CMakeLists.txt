# libFuzzer targets for the parsers that we wrote; scripts/fuzz builds and runs them.
foreach(parser name npy suite)
  fftcheck_program(${parser}_fuzz DIR ${PROJECT_BINARY_DIR}/fuzz GLOBS ${parser}_fuzz.cpp
                   LINK fftcheck_npy fftcheck_suites)
  target_link_options(${parser}_fuzz PRIVATE -fsanitize=fuzzer)
endforeach()
