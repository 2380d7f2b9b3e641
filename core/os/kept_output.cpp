#include "core/os/kept_output.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/text.hpp"

namespace fftcheck::os {
namespace {

constexpr std::size_t longest_error_line = 500;

}  // namespace

// The bare word would also match a kernel's own variables and comments.
bool reports_error(std::string_view line) {
  constexpr std::array signs = {"error:",        "error :",       "error #",        "fatal",
                                "assertion",     "no space left", "quota exceeded", "invalid read",
                                "invalid write", "data race"};
  const std::string text = lower(line);
  return text.starts_with("error") || std::any_of(signs.begin(), signs.end(), [&](auto sign) {
           return text.find(sign) != text.npos;
         });
}

void KeptOutput::append(std::string_view text) {
  end_ += text;
  if (end_.size() <= kept_output_bytes) return;
  const std::size_t surplus = end_.size() - kept_output_bytes;
  drop(std::string_view(end_).substr(0, surplus));
  end_.erase(0, surplus);
}

void KeptOutput::drop(std::string_view text) {
  auto lines = split(text, '\n');
  const auto unfinished = lines.back();
  lines.pop_back();
  for (const auto line : lines) end_dropped_line(line);
  dropped_line_ += unfinished.substr(0, longest_error_line - dropped_line_.size());
}

void KeptOutput::end_dropped_line(std::string_view rest) {
  dropped_line_ += rest.substr(0, longest_error_line - dropped_line_.size());
  // The first errors are kept, since later ones tend to follow from them.
  if (errors_.size() + dropped_line_.size() < kept_error_bytes && reports_error(dropped_line_))
    errors_ += dropped_line_ + '\n';
  dropped_line_.clear();
}

std::string KeptOutput::take() {
  if (!dropped_line_.empty()) end_dropped_line(std::string_view(end_).substr(0, end_.find('\n')));
  if (!errors_.empty()) errors_.append(omission_line).append("\n");
  return std::exchange(errors_, {}) + std::exchange(end_, {});
}

}  // namespace fftcheck::os
