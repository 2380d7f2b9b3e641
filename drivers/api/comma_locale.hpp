// The locale of `locale=comma`: numbers as a German program writes them, such as 8.192 and 0,5.
#pragma once

namespace fftcheck {

// Few servers have such a locale, so on Linux one lies beside the workers. This sets a variable, so
// call it before any thread starts.
void find_own_locale();

// While it lives, both C and C++ format numbers that way. Throws Unsupported if they cannot.
class CommaLocale {
 public:
  CommaLocale();
  CommaLocale(const CommaLocale&) = delete;
  CommaLocale& operator=(const CommaLocale&) = delete;
  ~CommaLocale();
};

}  // namespace fftcheck
