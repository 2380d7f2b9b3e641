// Fills the Mustache templates of templates/. Nothing is escaped on the way, so text from a driver
// must go through string_literal().
#pragma once

#include <list>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace fftcheck::repro {

// What a template's names stand for. One that is not set is empty, and false.
struct Values {
  std::map<std::string, std::string> texts;
  std::map<std::string, std::string> parts;  // {{>NAME_part}} to the name of a template
  struct Row;
  std::list<Row> rows;

  void set(const std::string& name, std::string text) { texts[name] = std::move(text); }
  template <class Integer>
  requires std::is_integral_v<Integer>
  void set(const std::string& name, Integer value) { set(name, std::to_string(value)); }
  void flag(const std::string& name, bool on = true) {
    if (on) set(name, "");
  }
  // Adds an entry to the list of this name.
  Values& add(const std::string& list);
};

struct Values::Row {
  std::string list;
  Values values;
};

std::string render(const std::string& name, const Values& values);

// As C++ source: on one line, in ASCII, and safe inside a Markdown fence.
std::string string_literal(std::string_view text);

// "8, 4, 2"
template <class Numbers>
std::string comma_list(const Numbers& numbers) {
  std::string text;
  for (const auto number : numbers) text.append(text.empty() ? "" : ", ") += std::to_string(number);
  return text;
}

}  // namespace fftcheck::repro
