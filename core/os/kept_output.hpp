// What is kept of all that a child prints: its end, and the earlier lines that report an error.
#pragma once

#include <string>
#include <string_view>

namespace fftcheck::os {

inline constexpr std::size_t kept_output_bytes = 4096;
inline constexpr std::size_t kept_error_bytes = 2048;
// Stands between the error lines and the end.
inline constexpr std::string_view omission_line = "[...]";

// A kernel compiler reports its error first, and then prints the whole kernel.
class KeptOutput {
 public:
  void append(std::string_view text);
  // What was kept since the last call.
  std::string take();

 private:
  void drop(std::string_view text);
  void end_dropped_line(std::string_view rest);

  std::string errors_, dropped_line_, end_;
};

// Whether a line reads like a compiler's, an assertion's or a checker's report.
bool reports_error(std::string_view line);

}  // namespace fftcheck::os
