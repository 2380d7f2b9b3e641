// A value in a suite file together with its place, so that every complaint can say where.
#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "core/enum_names.hpp"
#include "core/errors.hpp"

namespace fftcheck {

class SuiteNode {
 public:
  using Members = std::map<std::string, SuiteNode, std::less<>>;

  // The document must outlive the node.
  SuiteNode(const nlohmann::json& json, std::string file, std::string path = {});

  // "my.json, at groups[2].kind"
  std::string place() const;
  [[noreturn]] void fail(std::string_view problem) const;

  // Runs `action`, adding the place to any UsageError.
  template <class Action>
  auto within(const Action& action) const {
    try {
      return action();
    } catch (const UsageError& error) {
      fail(error.what());
    }
  }

  bool is_object() const;
  bool is_list() const;
  bool is_scalar() const;  // a string, a number or a boolean

  // A value that is not a list counts as a list of one.
  std::vector<SuiteNode> items() const;

  // By lower-case key, without the null ones. A key must be one of `known`; where that has
  // "opt.NAME", any such key will do, and NAME keeps its letter case.
  Members members(const std::vector<std::string_view>& known) const;

  // A string, number or boolean as a case name would spell it, trimmed.
  std::string text() const;
  std::int64_t integer(std::int64_t lowest, std::int64_t highest) const;

  template <NamedEnum E>
  E word(std::string_view what) const {
    return static_cast<E>(word_index(what, all_names<E>()));
  }

 private:
  std::size_t word_index(std::string_view what, const std::vector<std::string_view>& words) const;

  const nlohmann::json* json_;
  std::string file_, path_;
};

// The items under `key`; none if it is absent.
std::vector<SuiteNode> items_of(const SuiteNode::Members& members, std::string_view key);

}  // namespace fftcheck
