#include "cases/suite/suite_node.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/text.hpp"

namespace fftcheck {

SuiteNode::SuiteNode(const nlohmann::json& json, std::string file, std::string path)
    : json_(&json), file_(std::move(file)), path_(std::move(path)) {}

std::string SuiteNode::place() const {
  return path_.empty() ? file_ : fmt::format("{}, at {}", file_, one_line(path_));
}

void SuiteNode::fail(std::string_view problem) const {
  throw UsageError(fmt::format("{}: {}", place(), problem));
}

bool SuiteNode::is_object() const { return json_->is_object(); }
bool SuiteNode::is_list() const { return json_->is_array(); }

std::vector<SuiteNode> SuiteNode::items() const {
  if (!is_list()) return {*this};
  std::vector<SuiteNode> nodes;
  nodes.reserve(json_->size());
  for (const auto& item : *json_) {
    nodes.emplace_back(item, file_, fmt::format("{}[{}]", path_, nodes.size()));
  }
  return nodes;
}

SuiteNode::Members SuiteNode::members(const std::vector<std::string_view>& known) const {
  if (!is_object()) fail(fmt::format("expected an object in braces, not {}", json_->type_name()));
  const auto is_known = [&](std::string_view key) {
    return std::find(known.begin(), known.end(), key) != known.end();
  };
  Members found;
  for (auto member = json_->begin(); member != json_->end(); ++member) {
    const std::string_view given = trim(member.key());
    std::string key = lower(given);
    if (key.starts_with("opt.") && is_known("opt.NAME")) {
      key.replace(4, key.npos, given.substr(4));
    } else if (!is_known(key)) {
      fail(fmt::format("unknown key {}; {}", in_quotes(given), suggest(given, known)));
    }
    if (member->is_null()) continue;
    const auto path = fmt::format("{}{}{}", path_, path_.empty() ? "" : ".", given);
    if (!found.emplace(key, SuiteNode(*member, file_, path)).second) {
      fail(fmt::format("{} is given twice; merge the two", in_quotes(key)));
    }
  }
  return found;
}

bool SuiteNode::is_scalar() const { return json_->is_primitive() && !json_->is_null(); }

std::string SuiteNode::text() const {
  if (json_->is_string()) return std::string(trim(json_->get_ref<const std::string&>()));
  if (json_->is_boolean()) return json_->get<bool>() ? "yes" : "no";
  if (json_->is_number_unsigned()) return std::to_string(json_->get<std::uint64_t>());
  if (json_->is_number_integer()) return std::to_string(json_->get<std::int64_t>());
  if (json_->is_number()) return fmt::format("{}", json_->get<double>());
  fail(fmt::format("expected a word or a number, not {}", json_->type_name()));
}

std::int64_t SuiteNode::integer(std::int64_t lowest, std::int64_t highest) const {
  const auto value = parse_real(text());
  if (!value || *value != std::floor(*value) || *value < static_cast<double>(lowest) ||
      *value > static_cast<double>(highest)) {
    fail(fmt::format("expected a whole number from {} to {}, not {}", lowest, highest,
                     in_quotes(text())));
  }
  return static_cast<std::int64_t>(*value);
}

std::size_t SuiteNode::word_index(std::string_view what,
                                  const std::vector<std::string_view>& words) const {
  const auto found = std::find(words.begin(), words.end(), lower(text()));
  if (found == words.end()) {
    fail(fmt::format("unknown {} {}; {}", what, in_quotes(text()), suggest(text(), words)));
  }
  return static_cast<std::size_t>(found - words.begin());
}

std::vector<SuiteNode> items_of(const SuiteNode::Members& members, std::string_view key) {
  const auto found = members.find(key);
  return found == members.end() ? std::vector<SuiteNode>{} : found->second.items();
}

}  // namespace fftcheck
