// Before GCC 12.3, std::filesystem::path reads a narrow string with mbrtowc(), as Latin-1, although
// it writes UTF-8 (GCC bug 95048). The linker puts this in that function's place.
#include <bit>
#include <cwchar>

#include "core/os/windows/handle.hpp"

// A character of four bytes is two wide ones, so it takes two calls; `held` keeps the second.
extern "C" std::size_t __wrap_mbrtowc(wchar_t* out, const char* text, std::size_t size,
                                      std::mbstate_t* held) {
  if (out == nullptr || text == nullptr || held == nullptr || size == 0) return 0;
  if (*held != 0) {
    *out = static_cast<wchar_t>(std::exchange(*held, 0));
    return 1;
  }
  const std::size_t announced = std::countl_one(static_cast<unsigned char>(*text));
  const std::size_t bytes = std::clamp<std::size_t>(announced, 1, size);
  const std::wstring wide = fftcheck::os::widen({text, bytes});
  *out = wide[0];
  if (*out == 0) return 0;
  if (!IS_HIGH_SURROGATE(*out)) return bytes;
  *held = wide[1];
  return bytes - 1;
}
