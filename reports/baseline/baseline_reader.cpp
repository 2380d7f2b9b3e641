// The half of baseline_file.hpp that reads.
#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "cases/options/name.hpp"
#include "core/glob_set.hpp"
#include "core/json_text.hpp"
#include "core/text.hpp"
#include "reports/baseline/baseline_file.hpp"
#include "reports/store/result_json.hpp"

namespace fftcheck {
namespace {

constexpr std::size_t max_sections = 10'000;
constexpr std::size_t max_values_outside_lists = 10'000;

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

std::string stage_at(const nlohmann::json& object) {
  const std::string stage(trim(text_at(object, "stage", "")));
  return stage.empty() || stage == "*" ? stage
                                       : std::string(name_of(word_from<Stage>(stage, "stage")));
}

bool flag_at(const nlohmann::json& object, const char* name) {
  if (!object.contains(name)) return false;
  if (object[name].is_boolean()) return object[name];
  throw UsageError(fmt::format("\"{}\" should be true or false, without quotes", name));
}

KnownEntry entry_from(nlohmann::json given) {
  const auto object = with_known_keys(
      std::move(given), {"case", "outcome", "findings", "max_l2", "max_linf", "max_ulp", "stage",
                         "signal", "message", "cause", "flaky", "reason", "link"});
  KnownEntry entry{pattern_from(text_at(object, "case")),
                   word_from<Outcome>(text_at(object, "outcome"), "outcome"),
                   {},
                   ceiling_at(object, "max_l2"),
                   ceiling_at(object, "max_linf"),
                   ceiling_at(object, "max_ulp"),
                   stage_at(object),
                   std::string(trim(text_at(object, "signal", ""))),
                   text_at(object, "message", ""),
                   text_at(object, "cause", ""),
                   flag_at(object, "flaky"),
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

SeenCases seen_from(nlohmann::json given) {
  const auto object = with_known_keys(std::move(given), {"suites", "others"});
  SeenCases seen{.others = digests_from_text(text_at(object, "others", ""))};
  for (const auto& suite : list_at(object, "suites")) seen.suites.insert(text_of(suite));
  return seen;
}

Environment setup_from(nlohmann::json given) {
  const auto object = with_known_keys(std::move(given),
                                      {"versions", "variables", "libraries", "limits", "options"});
  Environment setup;
  for (const auto& section : object.items()) {
    if (!section.value().is_object()) {
      throw UsageError(
          fmt::format(R"({} in "setup" should be an object; remove "setup" to start it anew)",
                      in_quotes(section.key())));
    }
    Facts& facts = setup[section.key()];
    for (const auto& fact : section.value().items()) facts[fact.key()] = text_of(fact.value());
  }
  return setup;
}

// The entries and the cases have been taken out of `given` as they were parsed.
BaselineSection section_from(nlohmann::json given, KnownEntries known, NotJudged not_judged) {
  const auto object =
      with_known_keys(std::move(given), {"backend", "model", "driver_family", "cards", "known",
                                         "not_judged", "seen", "selection", "setup"});
  BaselineSection section{text_at(object, "backend", "*"), text_at(object, "model", "*"),
                          text_at(object, "driver_family", "*"), std::move(known),
                          cards_at(object)};
  section.selection = text_at(object, "selection", "");
  if (object.contains("seen")) section.seen = seen_from(object["seen"]);
  if (object.contains("setup")) section.setup = setup_from(object["setup"]);
  list_at(object, "known");
  if (!object.contains("not_judged")) return section;
  const auto lists = with_known_keys(object["not_judged"],
                                     {"unsupported", "too-large", "out-of-contract", "not-run"});
  for (const auto& list : lists.items()) list_at(lists, list.key());
  section.not_judged = std::move(not_judged);
  return section;
}

// Takes each item of the long lists from the parser as soon as it is whole. As a JSON document, the
// file would need twenty times its size.
class SectionCollector {
 public:
  using Event = nlohmann::json::parse_event_t;

  std::vector<BaselineSection> sections;
  // The first one. It waits, since a foreign or a newer file deserves another message.
  std::string mistake;

  bool keep(int depth, Event event, nlohmann::json& value) {
    Level& level = levels_.at(depth);
    if (event == Event::key) {
      level.key = lower(trim(value.get<std::string>()));
      return true;
    }
    if (event != Event::object_end && event != Event::array_end) {
      level.held_before = held_++;
      ++level.number;
      if (held_ > max_values_outside_lists) throw TooManyValues();
    }
    if (event == Event::object_start || event == Event::array_start) {
      levels_.at(depth + 1) = {.is_list = event == Event::array_start};
      return true;
    }
    if (!take(depth, value)) return true;
    held_ = level.held_before;
    return false;
  }

  struct TooManyValues : std::exception {};

 private:
  // The members of one open object or list.
  struct Level {
    bool is_list = false;
    std::string key;
    std::size_t number = 0, held_before = 0;
  };
  enum Depth { top = 1, section = 2, member = 3, entry = 4, listed_case = 5 };

  bool take(int depth, nlohmann::json& value) {
    if (depth < section || levels_[top].key != "targets" || !levels_[section].is_list ||
        !levels_[depth].is_list)
      return false;
    const std::string& list = levels_[member].key;
    if (depth == section) {
      attempt("", depth, [&] {
        if (sections.size() == max_sections)
          throw UsageError(fmt::format("a baseline has at most {} targets", max_sections));
        sections.push_back(section_from(std::move(value), std::exchange(known_, {}),
                                        std::exchange(not_judged_, {})));
      });
    } else if (depth == entry && list == "known") {
      attempt("entry", depth, [&] { known_.push_back(entry_from(std::move(value))); });
    } else if (depth == listed_case && list == "not_judged") {
      // section_from() has the words for a list with an unknown name.
      if (const auto outcome = from_name<Outcome>(levels_[entry].key))
        attempt(levels_[entry].key + " case", depth,
                [&] { not_judged_[*outcome].push_back(pattern_from(text_of(value))); });
    } else {
      return false;
    }
    return true;
  }

  template <class Read>
  void attempt(const std::string& item, int depth, Read read) {
    try {
      if (mistake.empty()) read();
    } catch (const UsageError& error) {
      const auto place = item.empty() ? "" : fmt::format("{} {}: ", item, levels_[depth].number);
      mistake = fmt::format("target {}: {}{}", levels_[section].number, place, error.what());
    }
  }

  std::array<Level, max_json_depth + 2> levels_;
  std::size_t held_ = 0;  // values that the document has kept
  KnownEntries known_;
  NotJudged not_judged_;
};

}  // namespace

std::vector<BaselineSection> read_baseline_file(const std::filesystem::path& file) {
  const auto not_a_baseline = [&](const std::string& why) {
    return UsageError(
        fmt::format("{} is not a baseline{}; make one with `fftcheck baseline DIR --out FILE`",
                    in_quotes(file.string()), why));
  };
  SectionCollector collector;
  nlohmann::json document;
  try {
    document = read_user_json(file, max_baseline_bytes, [&](int depth, auto event, auto& value) {
      return collector.keep(depth, event, value);
    });
  } catch (const SectionCollector::TooManyValues&) {
    throw not_a_baseline(fmt::format(", which has at most {} values outside its lists of cases",
                                     max_values_outside_lists));
  }
  if (!document.contains("format") || document["format"] != "fftcheck-baseline")
    throw not_a_baseline("");
  const bool versioned = document.contains("version") && document["version"].is_number_unsigned();
  if (versioned) check_version(file, document["version"], baseline_version);
  try {
    if (!versioned) throw UsageError(fmt::format("it needs \"version\": {}", baseline_version));
    list_at(with_known_keys(std::move(document), {"format", "version", "targets"}), "targets");
    if (!collector.mistake.empty()) throw UsageError(collector.mistake);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("baseline {}: {}", in_quotes(file.string()), error.what()));
  }
  return std::move(collector.sections);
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

}  // namespace fftcheck
