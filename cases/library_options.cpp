#include "cases/library_options.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace fftcheck {

void check_option_name(std::string_view name) {
#define FFTCHECK_OPTION_NAME(option) #option,
  static const std::vector<std::string_view> known = {FFTCHECK_VKFFT_OPTIONS(FFTCHECK_OPTION_NAME)
                                                          buffers_at_plan_option};
#undef FFTCHECK_OPTION_NAME
  if (std::find(known.begin(), known.end(), name) != known.end()) return;
  if (name.starts_with("x_") &&
      lower(name).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos) {
    return;
  }
  throw UsageError(
      fmt::format("no library has the option {}; {}", in_quotes(name), suggest(name, known)));
}

}  // namespace fftcheck
