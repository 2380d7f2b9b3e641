#include "drivers/gpu/reproducer.hpp"

#include "core/text.hpp"

namespace fftcheck::repro {

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    const bool plain = c >= ' ' && c <= '~' && std::string_view("\"\\?`").find(c) == text.npos;
    literal += plain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return literal + '"';
}

std::string initializer(std::string_view names, const std::vector<std::string>& literals) {
  std::string text = "{";
  auto value = literals.begin();
  for (const auto name : split(names, ','))
    text += fmt::format("\n      /*{}*/ {},", trim(name), *value++);
  return text + "\n  }";
}

void describe_transforms(const Case& c, const std::vector<std::string>& plans, Values& values) {
  for (const Step& step : resolve_steps(c)) {
    const bool shared = step.index >= std::ssize(plans);
    Values& entry = values.add("transforms");
    entry.set("name", step.index == 0 || shared ? "transform" : "transform_back");
    if (!shared) entry.set("parameters", plans[step.index]);
    if (c.roundtrip) entry.set("when", step.index == 0 ? "if (sign < 0) " : "if (sign > 0) ");
    entry.set("from", step.source.buffer);
    entry.set("to", step.target.buffer);
  }
}

}  // namespace fftcheck::repro
