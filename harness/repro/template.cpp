#include "harness/repro/template.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <kainjow/mustache.hpp>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace fftcheck::repro {
namespace {

namespace mustache = kainjow::mustache;

constexpr char line_break = '\x01';

bool is_lone_tag(std::string_view line) {
  return line.starts_with("{{") && line.find("}}") == line.size() - 2 &&
         std::string_view("#^/>").find(line[2]) != line.npos;
}

// A line with nothing but a section's tag should leave no trace, but the library leaves a blank
// line for each section that it skips. So it is given a single line, with stand-ins for the breaks.
std::string template_text(const std::string& name) {
  static const std::map<std::string, std::string_view> templates = {
#include <repro_templates.inc>
  };
  const std::string_view whole = templates.at(name);
  const std::string_view body = whole.substr(whole.find("}}") + 2);  // after the opening comment
  std::string text;
  for (const auto line : split(trim(body), '\n')) {
    text += line;
    if (!is_lone_tag(line)) text += line_break;
  }
  return text;
}

mustache::data data_of(const Values& values) {
  mustache::data data;
  for (const auto& [name, text] : values.texts) data.set(name, text);
  for (const auto& [name, part] : values.parts)
    data.set(name + "_part", mustache::partial([text = template_text(part)] { return text; }));
  std::map<std::string, mustache::list> lists;
  for (const auto& row : values.rows) lists[row.list].push_back(data_of(row.values));
  for (const auto& [name, list] : lists) data.set(name, list);
  return data;
}

}  // namespace

Values& Values::add(const std::string& list) {
  rows.push_back({list, {}});
  return rows.back().values;
}

std::string render(const std::string& name, const Values& values) {
  mustache::mustache engine(template_text(name));
  engine.set_custom_escape([](const std::string& text) { return text; });
  std::string text = engine.render(data_of(values));
  std::replace(text.begin(), text.end(), line_break, '\n');
  if (!engine.is_valid())
    throw InternalError(fmt::format("the template {} is broken: {}", name, engine.error_message()));
  return text;
}

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    const bool plain = c >= ' ' && c <= '~' && std::string_view("\"\\?`").find(c) == text.npos;
    literal += plain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return literal + '"';
}

}  // namespace fftcheck::repro
