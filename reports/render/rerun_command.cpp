#include "reports/render/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "core/text.hpp"

namespace fftcheck {
namespace {

struct Placeholder {
  std::string_view text, expansion;
};

// A report has these in place of personal names. The shell puts the reader's own names back.
constexpr std::array<Placeholder, 3> placeholders = {
    {{"~", R"("$HOME")"}, {"<user>", R"sh("$(id -un)")sh"}, {"<host>", R"sh("$(uname -n)")sh"}}};

bool is_name_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

const Placeholder* placeholder_at(std::string_view text, std::size_t at) {
  for (const Placeholder& placeholder : placeholders) {
    if (!text.substr(at).starts_with(placeholder.text)) continue;
    // A tilde inside a name, as in the version 1.0~rc1, is only a tilde.
    const auto after = at + placeholder.text.size();
    const bool inside = (at > 0 && is_name_character(text[at - 1])) ||
                        (after < text.size() && is_name_character(text[after]));
    return inside ? nullptr : &placeholder;
  }
  return nullptr;
}

std::string quote_personal(std::string_view given) {
  const std::string text = one_line(given);
  std::string word;
  std::size_t done = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const Placeholder* placeholder = placeholder_at(text, at);
    if (placeholder == nullptr) continue;
    if (at > done) word += shell_quote(text.substr(done, at - done));
    word += placeholder->expansion;
    done = at + placeholder->text.size();
  }
  return done < text.size() || word.empty() ? word + shell_quote(text.substr(done)) : word;
}

// A worker words the names, and the shell would run anything but a variable's as a command.
bool is_variable_name(std::string_view name) {
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name.front())) == 0 &&
         std::all_of(name.begin(), name.end(), is_name_character);
}

}  // namespace

std::string assignments_for(const Environment& environment) {
  std::string text;
  if (!environment.contains("variables")) return text;
  for (const auto& [name, value] : environment.at("variables")) {
    if (is_variable_name(name)) text += fmt::format("{}={} ", name, quote_personal(value));
  }
  return text;
}

std::string command_for(std::string_view verb, const ReportHeader& header, std::string_view name) {
  if (is_probe(name)) verb = "probe";
  std::string command = fmt::format("{}fftcheck {} {}", assignments_for(header.environment), verb,
                                    shell_quote(one_line(name)));
  const auto add = [&](std::string_view flag, std::string_view value) {
    command += fmt::format(" {} {}", flag, shell_quote(one_line(value)));
  };
  const TargetKey& key = header.key;
  const auto worker = header.environment.find("worker");
  if (worker != header.environment.end() && worker->second.contains("command")) {
    command += " --worker " + quote_personal(worker->second.at("command"));
  } else {
    add("--backend", key.backend);
  }
  add("--device", key.instance == 0 ? key.model : fmt::format("{}#{}", key.model, key.instance));
  if (verb != "probe" && header.environment.contains("checker")) command += " --sanitize";
  if (verb == "run" && header.run.strict) command += " --strict";
  if (verb != "probe" && header.run.max_ulp)
    add("--max-ulp", fmt::format("{}", *header.run.max_ulp));
  if (name.find("/input=file") != std::string_view::npos) add("--input", "FILE.npy");
  if (verb == "repro") add("--out", "repro.zip");
  return command;
}

}  // namespace fftcheck
