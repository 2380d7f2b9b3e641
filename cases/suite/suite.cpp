#include "cases/suite/suite.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <limits>

#include "cases/options/name.hpp"
#include "cases/suite/name_list.hpp"
#include "core/json_text.hpp"
#include "core/os/files.hpp"
#include "core/os/system.hpp"
#include "core/text.hpp"

namespace fftcheck {
namespace {

std::string describe_lists(const std::vector<Case>& cases, const GlobSet& exclusions) {
  std::string text;
  for (const auto& c : cases) text += case_name(c) + "\n";
  for (const auto& glob : exclusions.patterns())
    text += fmt::format("exclude {} {}\n", glob.size(), glob);
  return text;
}

std::string describe_item(const Dimension::Item& item) {
  if (const auto* word = std::get_if<std::string>(&item)) return *word;
  const auto& r = std::get<NumberRange>(item);
  return fmt::format("{} {} {} {} {} {}", name_of(r.family), r.from, r.to, r.step, r.radix,
                     r.spread);
}

namespace fs = std::filesystem;

constexpr std::string_view suite_format = "fftcheck-suite";
constexpr std::int64_t suite_version = 1;
constexpr std::size_t max_suite_bytes = std::size_t{16} << 20;
constexpr int max_suite_files = 100;

fs::path builtin_file(std::string_view name, Edition edition) {
  const fs::path folder = os::share_folder() / "suites";
  return (edition == Edition::current ? folder : folder / "first-release") /
         fmt::format("{}.json", name);
}

// `folder` is where a relative path starts; without one, there are only built-in names.
fs::path find_suite_file(std::string_view name, const std::optional<fs::path>& folder) {
  if (is_random_suite(name)) {
    throw UsageError("the random suite cannot be included; add --suite random to the command");
  }
  const auto builtin = builtin_suite_names();
  std::error_code ignored;
  const bool looks_like_path = name.find_first_of("./\\") != name.npos;
  if (folder && !name.empty() && (looks_like_path || fs::exists(*folder / name, ignored))) {
    return *folder / name;
  }
  if (builtin.size() == 1) {
    throw UsageError(fmt::format("there is no suite {}: {} holds none; reinstall, or name a file",
                                 in_quotes(name),
                                 in_quotes((os::share_folder() / "suites").string())));
  }
  throw UsageError(fmt::format("{} is neither a built-in suite nor a file; {}", in_quotes(name),
                               suggest(name, {builtin.begin(), builtin.end()})));
}

// Before the other keys are looked at, which a foreign or a newer file would fail on.
void check_format(const nlohmann::json& json, const std::string& origin) {
  for (auto member = json.begin(); json.is_object() && member != json.end(); ++member) {
    if (member->is_null()) continue;
    const std::string key = lower(trim(member.key()));
    const SuiteNode node(*member, origin, key);
    if (key == "format" && lower(node.text()) != suite_format) {
      node.fail(fmt::format("this is {}, not '{}'; is it the right file?", in_quotes(node.text()),
                            suite_format));
    }
    if (key == "version" && node.integer(1, std::numeric_limits<int>::max()) > suite_version) {
      node.fail(
          fmt::format("version {} is newer than this fftcheck, which reads version {}; "
                      "upgrade fftcheck",
                      node.text(), suite_version));
    }
  }
}

// A name, or an object that says where a case comes from and what to compare it with.
void read_listed_case(const SuiteNode& node, Suite& suite) {
  std::vector<SuiteNode> names = {node}, controls;
  Provenance provenance;
  if (node.is_object()) {
    const auto members = node.members({"case", "controls", "source", "note", "count"});
    names = items_of(members, "case");
    if (names.empty()) node.fail(R"(the name is missing, as in "case": "c2c/f32/1024")");
    controls = items_of(members, "controls");
    provenance = read_provenance(members);
  }
  for (auto& c : read_case_names(names)) {
    // A case may have been another's control, and its own words say more.
    if (!provenance.empty()) suite.provenance[case_name(c)] = provenance;
    suite.cases.push_back(std::move(c));
  }
  for (auto& c : read_case_names(controls)) {
    if (!provenance.empty()) suite.provenance.try_emplace(case_name(c), provenance.for_control());
    suite.cases.push_back(std::move(c));
  }
}

class SuiteLoader {
 public:
  explicit SuiteLoader(Edition edition) : edition_(edition) {}

  Suite load(std::string_view name, const std::optional<fs::path>& folder) {
    const std::string word = lower(trim(name));
    const bool builtin = is_builtin_suite(word, edition_);
    const fs::path file = builtin ? builtin_file(word, edition_) : find_suite_file(name, folder);
    std::error_code ignored;
    if (std::any_of(open_.begin(), open_.end(),
                    [&](const auto& other) { return fs::equivalent(file, other, ignored); })) {
      throw UsageError(fmt::format("{} includes itself; remove this", in_quotes(file.string())));
    }
    if (++files_read_ > max_suite_files) {
      throw UsageError(fmt::format("a suite may include at most {} files", max_suite_files));
    }
    open_.push_back(file);
    Suite suite =
        read(os::read_file(file, max_suite_bytes), one_line(file.string()), file.parent_path());
    open_.pop_back();
    if (builtin) suite.builtin_name = word;
    return suite;
  }

  Suite read(std::string text, const std::string& origin, const std::optional<fs::path>& folder) {
    if (auto cases = read_name_list(text, origin)) return {.cases = std::move(*cases)};
    const auto json = parse_user_json(std::move(text), origin);
    check_format(json, origin);
    const SuiteNode root(json, origin);
    const auto members = root.is_list()
                             ? SuiteNode::Members{{"cases", root}}
                             : root.members({"format", "version", "name", "description", "include",
                                             "cases", "groups", "exclude", "unexpressed"});
    Suite suite;
    for (const auto& node : items_of(members, "include")) {
      const std::string name = node.text();
      suite.includes.push_back(node.within([&] { return load(name, folder); }));
      suite.provenance.merge(suite.includes.back().provenance);
    }
    for (const auto& node : items_of(members, "cases")) read_listed_case(node, suite);
    for (const auto& node : items_of(members, "groups")) suite.groups.push_back(read_group(node));
    suite.exclusions = read_exclusions(members);
    if (suite.includes.empty() && suite.cases.empty() && suite.groups.empty()) {
      root.fail("the suite is empty; give it 'cases', 'groups' or 'include'");
    }
    return suite;
  }

 private:
  Edition edition_;
  std::vector<fs::path> open_;
  int files_read_ = 0;
};

}  // namespace

std::string describe(const Suite& suite) {
  std::string text = "{\n";
  for (const auto& included : suite.includes) text += describe(included);
  text += describe_lists(suite.cases, suite.exclusions);
  for (const auto& group : suite.groups) {
    text += "group\n";
    for (const auto& dimension : group.dimensions) {
      text += dimension.key;
      for (const auto& item : dimension.items) text += "|" + describe_item(item);
      text += "\n";
    }
    text += describe_lists(group.controls, group.exclusions);
  }
  return text + "}\n";
}

std::optional<NamedCase> SuiteCursor::next(const SearchStep& step) {
  for (;;) {
    auto named = next_listed(step);
    if (named && suite_->exclusions.matches(named->name)) continue;
    if (named && !suite_->builtin_name.empty()) named->suite = suite_->builtin_name;
    return named;
  }
}

std::optional<NamedCase> SuiteCursor::next_listed(const SearchStep& step) {
  for (; include_ < suite_->includes.size(); ++include_, in_include_.reset()) {
    if (!in_include_) in_include_ = std::make_unique<SuiteCursor>(suite_->includes[include_]);
    if (auto named = in_include_->next(step)) return named;
  }
  if (case_ < suite_->cases.size()) return NamedCase(suite_->cases[case_++]);
  for (; group_ < suite_->groups.size(); ++group_, in_group_.reset()) {
    if (!in_group_) in_group_.emplace(suite_->groups[group_]);
    if (auto named = in_group_->next(step)) return named;
  }
  return std::nullopt;
}

std::vector<std::string> builtin_suite_names() {
  std::vector<std::string> names = {"random"};
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(os::share_folder() / "suites", ignored)) {
    if (entry.path().extension() == ".json") names.push_back(entry.path().stem().string());
  }
  std::sort(names.begin(), names.end());
  return names;
}

bool is_random_suite(std::string_view name) { return lower(trim(name)) == "random"; }

Suite load_suite(std::string_view name, Edition edition) {
  return SuiteLoader(edition).load(name, fs::path());
}

bool is_builtin_suite(std::string_view name, Edition edition) {
  std::error_code ignored;
  return name.find_first_of("/\\:") == name.npos &&
         fs::is_regular_file(builtin_file(name, edition), ignored);
}

std::string suite_text(std::string_view description, const nlohmann::json& cases) {
  return suite_text(description, cases, nlohmann::json::array());
}

std::string suite_text(std::string_view description, const nlohmann::json& cases,
                       const nlohmann::json& unexpressed) {
  const auto list = [](std::string_view key, const nlohmann::json& items) {
    std::string lines;
    for (const auto& item : items)
      lines += (lines.empty() ? "\n    " : ",\n    ") + dump_json(item);
    return fmt::format(",\n  \"{}\": [{}\n  ]", key, lines);
  };
  return fmt::format("{{\n  \"format\": \"{}\", \"version\": {},\n  \"description\": {}{}{}\n}}\n",
                     suite_format, suite_version, dump_json(description), list("cases", cases),
                     unexpressed.empty() ? "" : list("unexpressed", unexpressed));
}

Suite parse_suite(std::string_view text, std::string_view origin) {
  return SuiteLoader(Edition::current).read(std::string(text), std::string(origin), std::nullopt);
}

}  // namespace fftcheck
