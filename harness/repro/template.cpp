#include "harness/repro/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <kainjow/mustache.hpp>

#include "core/errors.hpp"
#include "core/text.hpp"

#define FFTCHECK_FOLDER(name)          \
  namespace fftcheck::name {           \
  repro::Describe describe_reproducer; \
  }
#include "describers.inc"
#undef FFTCHECK_FOLDER

namespace fftcheck::repro {
namespace {

namespace mustache = kainjow::mustache;

constexpr char line_break = '\x01';

const std::map<std::string, std::string_view> templates = {
#include "templates.inc"
};

const std::map<std::string, std::string> shared_lines = {
#include "shared_lines.inc"
};

bool is_lone_tag(std::string_view line) {
  return line.starts_with("{{") && line.find("}}") == line.size() - 2 &&
         std::string_view("#^/>").find(line[2]) != line.npos;
}

// A line with nothing but a section's tag should leave no trace, but the library leaves a blank
// line for each section that it skips. So it is given a single line, with stand-ins for the breaks.
std::string template_text(std::string_view whole) {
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
  std::map<std::string, mustache::list> lists;
  for (const auto& row : values.rows) lists[row.list].push_back(data_of(row.values));
  for (const auto& [name, list] : lists) data.set(name, list);
  return data;
}

}  // namespace

std::string render(const std::string& name, const Values& values) {
  if (!templates.contains(name)) return "";
  mustache::data data = data_of(values);
  for (const auto& [file, lines] : shared_lines) data.set(file, lines);
  for (const auto& [part, whole] : templates)
    data.set(part + "_part", mustache::partial([text = template_text(whole)] { return text; }));
  mustache::mustache engine(template_text(templates.at(name)));
  engine.set_custom_escape([](const std::string& text) { return text; });
  std::string text = engine.render(data);
  std::replace(text.begin(), text.end(), line_break, '\n');
  if (!engine.is_valid())
    throw InternalError(fmt::format("the template {} is broken: {}", name, engine.error_message()));
  return text;
}

Describe* describer_of(std::string_view folder) {
#define FFTCHECK_FOLDER(name) \
  if (folder == #name) return name::describe_reproducer;
#include "describers.inc"
#undef FFTCHECK_FOLDER
  return nullptr;
}

}  // namespace fftcheck::repro
