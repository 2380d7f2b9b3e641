#include "cases/suite/group.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cases/input_spec.hpp"
#include "cases/options/name.hpp"
#include "cases/options/table.hpp"
#include "cases/suite/arrangement.hpp"
#include "core/text.hpp"

namespace fftcheck {
namespace {

// In the order of crossing, slowest first. With the shape outermost, the variants of one problem
// are neighbours, and a run that is cut short has still seen every kind.
std::vector<std::string_view> crossed_keys() {
  std::vector<std::string_view> keys = {"length", "shape", "kind", "precision"};
  for (const Option* option :
       options_in_order({"array", "axes", "input", "seed", "batch", "inverse", "roundtrip",
                         "hermitian", "normalize", "inplace", "istride", "ostride", "idist",
                         "odist", "ioffset", "ooffset", "fastmath", "repeat", "*"})) {
    if (option->has_key()) keys.push_back(option->name);
    if (option->name == "inplace") keys.emplace_back("layout");
  }
  keys.emplace_back("options");
  return keys;
}

bool has_type(std::string_view key, ValueType type) {
  return find_option(key) != nullptr && find_option(key)->field.type == type;
}

bool takes_ranges(std::string_view key) {
  return key == "length" || has_type(key, ValueType::count) || has_type(key, ValueType::counts) ||
         has_type(key, ValueType::library_options);
}

NumberRange read_range_object(const SuiteNode& node, std::int64_t least) {
  const auto members = node.members({"family", "from", "to", "step", "radix", "spread"});
  const auto number = [&](std::string_view key, std::int64_t usual, std::int64_t lowest,
                          std::int64_t highest) {
    const auto given = members.find(key);
    return given == members.end() ? usual : given->second.integer(lowest, highest);
  };
  if (!members.contains("to")) node.fail(R"(a range needs an end, as in {"from": 2, "to": 64})");
  NumberRange range;
  if (members.contains("family")) range.family = members.at("family").word<Family>("family");
  if (members.contains("step") && range.family != Family::all) {
    node.fail("'step' does not go with a family; thin one out with 'spread'");
  }
  if (members.contains("radix") && range.family != Family::smooth) {
    node.fail("'radix' is for the family 'smooth' only");
  }
  range.from = number("from", 1, least, max_range_end);
  range.to = number("to", 0, least, max_range_end);
  range.step = number("step", range.step, 1, max_range_end);
  range.radix = number("radix", range.radix, 2, max_radix);
  range.spread = number("spread", range.spread, 1, max_spread);
  return range;
}

// "2..128"
NumberRange read_range_text(const SuiteNode& node, std::int64_t least) {
  const std::string text = node.text();
  const auto dots = text.find("..");
  const auto from = parse_integer(trim(text.substr(0, dots)));
  const auto to = parse_integer(trim(text.substr(dots + 2)));
  if (!from || !to || *from < least || *to > max_range_end) {
    node.fail(fmt::format("a range is written like '2..128', within {} and {}, not {}", least,
                          max_range_end, in_quotes(text)));
  }
  return {Family::all, *from, *to};
}

NumberRange read_range(const SuiteNode& node, std::string_view key) {
  const bool from_zero = key != "length" && find_option(key)->may_be_zero;
  const auto range =
      (node.is_object() ? read_range_object : read_range_text)(node, from_zero ? 0 : 1);
  if (!member_from(range, range.from)) {
    node.fail(fmt::format("the range from {} to {} holds no {}", range.from, range.to,
                          range.family == Family::all ? "number" : "member of its family"));
  }
  return range;
}

// Finds the mistakes that no other part of a case could mend, even where the group would skip them.
void check_options(const std::string& options) {
  Case c{Kind::c2c, Precision::f64, {4096}};
  apply_options(c, options);
  try {
    settle_input(c);
  } catch (const InapplicableError&) {
    return;  // it may well apply to the group's own shapes
  }
}

// The word in lower case, but for the names of libraries' options.
std::string checked_word(std::string_view key, const std::string& text) {
  std::string word = lower(text);
  if (key == "kind") {
    parse_kind(text);
  } else if (key == "precision") {
    parse_precision(text);
  } else if (key == "shape" || key == "array") {
    fill_shape(word, "1");
  } else if (key == "length") {
    if (parse_shape(text).size() > 1) throw UsageError("a length is one number; use 'shape'");
  } else if (key == "options") {
    check_options(text);
    return text;
  } else {
    if (word.find('/') != word.npos) throw UsageError("a value cannot hold '/'; use 'options'");
    check_options(fmt::format("{}={}", key, text));
  }
  return word;
}

Dimension::Item read_item(const SuiteNode& node, std::string_view key) {
  if (key == "layout") return std::string(name_of(node.word<NamedLayout>("layout")));
  std::string text;
  if (node.is_list() && (key == "shape" || has_type(key, ValueType::counts))) {
    for (const auto& axis : node.items()) text += (text.empty() ? "" : "x") + axis.text();
  } else if (node.is_list() && has_type(key, ValueType::axes)) {
    for (const auto& axis : node.items()) text += (text.empty() ? "" : ",") + axis.text();
  } else if (key == "shape" && (node.is_object() || node.text().find("..") != text.npos)) {
    node.fail("a range goes under 'length', with 'rank' or a shape such as 'Nx8'");
  } else if (takes_ranges(key) && (node.is_object() || node.text().find("..") != text.npos)) {
    return read_range(node, key);
  } else {
    text = node.text();
  }
  return node.within([&] { return checked_word(key, text); });
}

std::vector<SuiteNode> listed(const SuiteNode& node) {
  auto items = node.items();
  if (items.empty()) node.fail("an empty list leaves the group with no case; add a value");
  return items;
}

Dimension read_dimension(const SuiteNode& node, std::string_view key) {
  Dimension dimension{std::string(key)};
  for (const auto& item : listed(node)) dimension.items.push_back(read_item(item, key));
  return dimension;
}

// Rank 3 is the shape NxNxN.
Dimension shapes_of_ranks(const SuiteNode::Members& members) {
  if (!members.contains("rank")) return {"shape", {"n"}};
  Dimension shapes{"shape"};
  for (const auto& item : listed(members.at("rank"))) {
    const auto rank = static_cast<std::size_t>(item.integer(1, max_rank));
    shapes.items.emplace_back(join(std::vector<std::string>(rank, "n"), "x"));
  }
  return shapes;
}

void check_keys(const SuiteNode& node, const SuiteNode::Members& members) {
  if (!members.contains("kind")) node.fail(R"(a group needs a kind, as in "kind": "c2c")");
  if (!members.contains("precision")) {
    node.fail(R"(a group needs a precision, as in "precision": "f32")");
  }
  if (!members.contains("shape") && !members.contains("length")) {
    node.fail(R"(a group needs a length or a shape, as in "length": 64 or "shape": "8x8")");
  }
  if (members.contains("shape") && members.contains("rank")) {
    node.fail("'rank' goes with 'length'; a shape has its own rank");
  }
}

bool is_one_number(const Dimension::Item& item) {
  const auto* word = std::get_if<std::string>(&item);
  return word != nullptr && word->find_first_of("nx") == std::string::npos;
}

void check_shapes(const SuiteNode::Members& members, const Dimension& shapes) {
  const bool has_length = members.contains("length");
  if (shapes.items.size() > 1 &&
      std::all_of(shapes.items.begin(), shapes.items.end(), is_one_number)) {
    members.at("shape").fail(
        "a list of numbers could be one shape or several; write the axes of one as '55x30', or "
        "list lengths under 'length'");
  }
  for (const auto& item : shapes.items) {
    const auto& shape = std::get<std::string>(item);
    if ((shape.find('n') != shape.npos) == has_length) continue;
    members.at("shape").fail(
        in_quotes(shape) + (has_length
                                ? " does not use the group's 'length'; write N for it, as in 'Nx8'"
                                : " has an N, which stands for the group's 'length'; add that"));
  }
}

void check_arrays(const SuiteNode::Members& members, const Dimension& arrays) {
  if (arrays.items.size() > 1 &&
      std::all_of(arrays.items.begin(), arrays.items.end(), is_one_number)) {
    members.at("array").fail(
        "a list of numbers could be one array or several; write the axes of one as '3x6', or "
        "list several under 'options', as in 'array=3'");
  }
  for (const auto& item : arrays.items) {
    const auto* array = std::get_if<std::string>(&item);
    if (array == nullptr || array->find('n') == array->npos || members.contains("length")) continue;
    members.at("array").fail(in_quotes(*array) +
                             " has an N, which stands for the group's 'length'; add that");
  }
}

}  // namespace

Group read_group(const SuiteNode& node) {
  std::vector<std::string_view> keys = crossed_keys();
  keys.insert(keys.end(), {"rank", "opt.NAME", "exclude", "controls", "source", "note"});
  const auto members = node.members(keys);
  check_keys(node, members);
  Group group{
      node.place(), {}, read_exclusions(members), read_case_names(items_of(members, "controls"))};
  group.provenance = read_provenance(members);
  for (const auto key : crossed_keys()) {
    if (const auto given = members.find(key); given != members.end()) {
      group.dimensions.push_back(read_dimension(given->second, key));
      if (key == "shape") check_shapes(members, group.dimensions.back());
      if (key == "array") check_arrays(members, group.dimensions.back());
    } else if (key == "shape") {
      group.dimensions.push_back(shapes_of_ranks(members));
    }
  }
  for (const auto& [key, values] : members) {
    if (key.starts_with("opt.")) group.dimensions.push_back(read_dimension(values, key));
  }
  GroupCursor(group).next([] {});  // an empty group is refused now, not hours into a run
  return group;
}

std::vector<Case> read_case_names(const std::vector<SuiteNode>& nodes) {
  std::vector<Case> cases;
  cases.reserve(nodes.size());
  for (const auto& node : nodes) {
    const std::string name = node.text();
    cases.push_back(node.within([&] { return parse_case(name); }));
  }
  return cases;
}

Provenance read_provenance(const SuiteNode::Members& members) {
  const auto words_under = [&](std::string_view key) {
    constexpr std::size_t most_bytes = 1000;
    std::vector<std::string> words;
    for (const auto& node : items_of(members, key)) {
      if (node.is_scalar()) words.push_back(node.text());
    }
    const std::string text = join(words, "; ");
    return text.size() > most_bytes ? printable(text.substr(0, most_bytes)) + " ..." : text;
  };
  return {words_under("source"), words_under("note")};
}

GlobSet read_exclusions(const SuiteNode::Members& members) {
  std::vector<std::string> globs;
  for (const auto& glob : items_of(members, "exclude")) globs.push_back(glob.text());
  return GlobSet(std::move(globs));
}

}  // namespace fftcheck
