#include "reports/baseline_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <tuple>

#include "cases/name.hpp"
#include "core/json_text.hpp"
#include "core/text.hpp"
#include "reports/header_json.hpp"

namespace fftcheck {
namespace {

std::string text_at(const nlohmann::json& object, const char* name,
                    const char* fallback = nullptr) {
  if (!object.contains(name) && fallback) return fallback;
  if (object.contains(name) && object[name].is_string()) return object[name];
  throw UsageError(fmt::format("it needs \"{}\", as text in quotes", name));
}

const nlohmann::json& list_at(const nlohmann::json& object, const std::string& name) {
  static const nlohmann::json none = nlohmann::json::array();
  if (!object.contains(name)) return none;
  if (object[name].is_array()) return object[name];
  throw UsageError(fmt::format("{} should be a list, in [ ]", in_quotes(name)));
}

std::string text_of(const nlohmann::json& value) {
  return value.is_string() ? value.get<std::string>() : dump_json(value);
}

template <class E>
E word_from(const std::string& text, std::string_view what) {
  if (const auto value = from_name<E>(lower(trim(text)))) return *value;
  throw UsageError(
      fmt::format("unknown {} {}; {}", what, in_quotes(text), suggest(text, all_names<E>())));
}

std::optional<double> ceiling_at(const nlohmann::json& object, const char* name) {
  if (!object.contains(name) || object[name].is_null()) return std::nullopt;
  if (object[name].is_number() && object[name].get<double>() >= 0)
    return object[name].get<double>();
  throw UsageError(fmt::format("\"{}\" should be a number such as 1e-5", name));
}

std::optional<std::size_t> cards_at(const nlohmann::json& object) {
  if (!object.contains("cards")) return std::nullopt;
  if (object["cards"].is_number_unsigned() && object["cards"] != 0)
    return object["cards"].get<std::size_t>();
  throw UsageError("\"cards\" should be a whole number from 1");
}

std::string pattern_from(std::string_view text) {
  text = trim(text);
  if (text.size() > max_name_bytes) {
    throw UsageError(fmt::format("a case has at most {} characters", max_name_bytes));
  }
  return is_glob(text) || is_probe(text) ? std::string(text) : case_name(parse_case(text));
}

template <class Read>
void read_numbered(const nlohmann::json& list, std::string_view what, Read read) {
  for (std::size_t i = 0; i < list.size(); ++i) {
    try {
      read(list[i]);
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{} {}: {}", what, i + 1, error.what()));
    }
  }
}

KnownEntry entry_from(const nlohmann::json& given) {
  const auto object = with_known_keys(given, {"case", "outcome", "findings", "max_l2", "max_linf",
                                              "max_ulp", "message", "reason", "link"});
  KnownEntry entry{pattern_from(text_at(object, "case")),
                   word_from<Outcome>(text_at(object, "outcome"), "outcome"),
                   {},
                   ceiling_at(object, "max_l2"),
                   ceiling_at(object, "max_linf"),
                   ceiling_at(object, "max_ulp"),
                   text_at(object, "message", ""),
                   text_at(object, "reason", ""),
                   text_at(object, "link", "")};
  for (const auto& finding : list_at(object, "findings")) {
    entry.findings.push_back(word_from<Finding>(text_of(finding), "finding"));
  }
  if (entry.outcome == Outcome::pass || entry.outcome == Outcome::not_run) {
    throw UsageError(fmt::format("'{}' needs no entry; remove it", name_of(entry.outcome)));
  }
  if (entry.outcome == Outcome::wrong && entry.findings.empty()) {
    throw UsageError(R"(say how it is wrong, as in "findings": ["inaccurate"])");
  }
  return entry;
}

BaselineSection section_from(const nlohmann::json& given) {
  const auto object = with_known_keys(
      given, {"backend", "model", "driver_family", "cards", "known", "not_judged", "selection"});
  BaselineSection section{text_at(object, "backend", "*"), text_at(object, "model", "*"),
                          text_at(object, "driver_family", "*")};
  section.cards = cards_at(object);
  section.selection = text_at(object, "selection", "");
  read_numbered(list_at(object, "known"), "entry",
                [&](const nlohmann::json& entry) { section.known.push_back(entry_from(entry)); });
  if (!object.contains("not_judged")) return section;
  const auto lists = with_known_keys(object["not_judged"],
                                     {"unsupported", "too-large", "out-of-contract", "not-run"});
  section.not_judged.emplace();
  for (const auto& list : lists.items()) {
    auto& patterns = (*section.not_judged)[word_from<Outcome>(list.key(), "outcome")];
    read_numbered(
        list_at(lists, list.key()), list.key() + " case",
        [&](const nlohmann::json& pattern) { patterns.insert(pattern_from(text_of(pattern))); });
  }
  return section;
}

std::string entry_text(const KnownEntry& entry) {
  std::string text = fmt::format(R"({{"case": {}, "outcome": "{}")", dump_json(entry.pattern),
                                 name_of(entry.outcome));
  std::vector<std::string_view> findings;
  findings.reserve(entry.findings.size());
  for (const auto finding : entry.findings) findings.push_back(name_of(finding));
  if (!findings.empty()) text += fmt::format(R"(, "findings": ["{}"])", join(findings, "\", \""));
  if (entry.max_l2) text += fmt::format(", \"max_l2\": {}", *entry.max_l2);
  if (entry.max_linf) text += fmt::format(", \"max_linf\": {}", *entry.max_linf);
  if (entry.max_ulp) text += fmt::format(", \"max_ulp\": {}", *entry.max_ulp);
  if (!entry.message.empty()) text += ", \"message\": " + dump_json(entry.message);
  return text + fmt::format(R"(, "reason": {}, "link": {}}})", dump_json(entry.reason),
                            dump_json(entry.link));
}

std::string indented_block(std::string_view brackets, const std::vector<std::string>& items,
                           std::size_t indent) {
  if (items.empty()) return std::string(brackets);
  const std::string margin = "\n" + std::string(indent, ' ');
  return fmt::format("{0}{1}  {2}{1}{3}", brackets[0], margin, join(items, "," + margin + "  "),
                     brackets[1]);
}

// Puts length 19 before 101.
std::string sorting_key(std::string_view pattern) {
  std::string key;
  while (!pattern.empty()) {
    const auto digits = std::min(pattern.find_first_not_of("0123456789"), pattern.size());
    if (digits > 0) key += {'0', static_cast<char>(std::min<std::size_t>(digits, 100))};
    key += pattern.substr(0, std::max<std::size_t>(digits, 1));
    pattern.remove_prefix(std::max<std::size_t>(digits, 1));
  }
  return key;
}

std::vector<std::string> sorted_lines(const std::set<std::pair<std::string, std::string>>& keyed) {
  std::vector<std::string> lines;
  lines.reserve(keyed.size());
  for (const auto& entry : keyed) lines.push_back(entry.second);
  return lines;
}

std::string section_text(const BaselineSection& section) {
  std::set<std::pair<std::string, std::string>> known;
  for (const auto& entry : section.known)
    known.emplace(sorting_key(entry.pattern), entry_text(entry));
  std::vector<std::string> members = {"\"backend\": " + dump_json(section.backend),
                                      "\"model\": " + dump_json(section.model),
                                      "\"driver_family\": " + dump_json(section.driver_family)};
  if (section.cards) members.push_back(fmt::format("\"cards\": {}", *section.cards));
  members.push_back("\"known\": " + indented_block("[]", sorted_lines(known), 6));
  if (section.not_judged) {
    std::vector<std::string> lists;
    for (const auto& [outcome, patterns] : *section.not_judged) {
      std::set<std::pair<std::string, std::string>> lines;
      for (const auto& pattern : patterns) lines.emplace(sorting_key(pattern), dump_json(pattern));
      if (lines.empty()) continue;
      lists.push_back(fmt::format("\"{}\": {}", name_of(outcome),
                                  indented_block("[]", sorted_lines(lines), 8)));
    }
    members.push_back("\"not_judged\": " + indented_block("{}", lists, 6));
  }
  if (!section.selection.empty())
    members.push_back("\"selection\": " + dump_json(section.selection));
  return indented_block("{}", members, 4);
}

}  // namespace

std::vector<BaselineSection> read_baseline_file(const std::filesystem::path& file) {
  nlohmann::json document = read_user_json(file, max_baseline_bytes);
  if (!document.contains("format") || document["format"] != "fftcheck-baseline") {
    throw UsageError(
        fmt::format("{} is not a baseline; make one with `fftcheck baseline DIR --out FILE`",
                    in_quotes(file.string())));
  }
  const bool versioned = document.contains("version") && document["version"].is_number_unsigned();
  if (versioned) check_version(file, document["version"], baseline_version);
  std::vector<BaselineSection> sections;
  try {
    if (!versioned) throw UsageError(fmt::format("it needs \"version\": {}", baseline_version));
    document = with_known_keys(std::move(document), {"format", "version", "targets"});
    read_numbered(list_at(document, "targets"), "target", [&](const nlohmann::json& section) {
      sections.push_back(section_from(section));
    });
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("baseline {}: {}", in_quotes(file.string()), error.what()));
  }
  return sections;
}

bool has_comments(std::string_view text) {
  // Outside strings, JSON has no other use for a slash.
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '/' && !quoted) return true;
    quoted ^= text[i] == '"';
    i += text[i] == '\\' ? 1 : 0;
  }
  return false;
}

std::string baseline_text(std::vector<BaselineSection> sections) {
  std::stable_sort(sections.begin(), sections.end(), [](const auto& a, const auto& b) {
    return std::tie(a.backend, a.model, a.driver_family) <
           std::tie(b.backend, b.model, b.driver_family);
  });
  std::vector<std::string> targets;
  targets.reserve(sections.size());
  for (const auto& section : sections) targets.push_back(section_text(section));
  return indented_block(
             "{}",
             {R"("format": "fftcheck-baseline")", fmt::format("\"version\": {}", baseline_version),
              "\"targets\": " + indented_block("[]", targets, 2)},
             0) +
         "\n";
}

}  // namespace fftcheck
