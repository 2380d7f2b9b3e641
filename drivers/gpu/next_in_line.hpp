// For a function of ours that has the name of an API's, so that a library's calls come to it.
#pragma once

#ifdef __ELF__
#include <dlfcn.h>

// The function that ours stands before. That is not always the API loader's: a checker or a tracer
// may be preloaded.
#define FFTCHECK_NEXT(name)                                                                \
  [] {                                                                                     \
    static const auto next = reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name)); \
    return next;                                                                           \
  }()
#endif
