#include "harness/workers/privacy.hpp"

#include <cctype>

#include "core/os/system.hpp"

namespace fftcheck {
namespace {

bool continues_name(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

// Replaces `name` where no letter adjoins it, and `applies` to the characters on either side.
template <class Applies>
void replace_name(std::string& text, const std::string& name, std::string_view with,
                  Applies applies) {
  if (name.size() < 2) return;
  for (auto at = text.find(name); at != text.npos; at = text.find(name, at)) {
    const char before = at > 0 ? text[at - 1] : ' ';
    const char after = at + name.size() < text.size() ? text[at + name.size()] : ' ';
    if (continues_name(before) || continues_name(after) || !applies(before, after)) {
      ++at;
      continue;
    }
    text.replace(at, name.size(), with);
    at += with.size();
  }
}

}  // namespace

std::string without_personal_paths(std::string_view text) {
  static const os::PersonalNames names = os::personal_names();
  const auto anywhere = [](char /*before*/, char /*after*/) { return true; };
  const auto in_path = [](char before, char after) {
    constexpr std::string_view separators = "/\\@";
    return separators.find(before) != separators.npos || separators.find(after) != separators.npos;
  };
  std::string result(text);
  replace_name(result, names.home, "~", anywhere);
  // A long name is nobody's ordinary word.
  for (const auto& [name, with] :
       {std::pair{names.host, "<host>"}, std::pair{names.user, "<user>"}}) {
    if (name.size() > 6) replace_name(result, name, with, anywhere);
    replace_name(result, name, with, in_path);
  }
  return result;
}

}  // namespace fftcheck
