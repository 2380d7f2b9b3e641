#include "core/glob_set.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "core/text.hpp"

namespace fftcheck {

bool is_glob(std::string_view pattern) {
  return pattern.find_first_of("*?") != std::string_view::npos;
}

GlobSet::GlobSet(std::vector<std::string> patterns) : patterns_(std::move(patterns)) {
  std::unordered_map<std::string_view, std::uint32_t> uses;
  for (std::uint32_t i = 0; i < patterns_.size(); ++i) {
    patterns_[i] = lower(patterns_[i]);
    if (!is_glob(patterns_[i])) {
      names_.push_back({i, 0, static_cast<std::uint32_t>(patterns_[i].size())});
      continue;
    }
    globs_.push_back({i, 0, 0});
    const auto literals = literals_of(i);
    // With one literal there is no choice to make, and counting it would only take memory.
    if (literals.size() < 2) continue;
    for (const Literal& literal : literals) ++uses[text_of(literal)];
  }
  for (Literal& glob : globs_) {
    const auto literals = literals_of(glob.pattern);
    if (literals.empty()) continue;
    glob = *std::min_element(literals.begin(), literals.end(), [&](const auto& a, const auto& b) {
      return std::pair(uses.at(text_of(a)), b.size) < std::pair(uses.at(text_of(b)), a.size);
    });
  }
  for (auto* list : {&names_, &globs_}) {
    std::stable_sort(list->begin(), list->end(),
                     [&](const auto& a, const auto& b) { return text_of(a) < text_of(b); });
  }
}

std::string_view GlobSet::text_of(const Literal& literal) const {
  return std::string_view(patterns_[literal.pattern]).substr(literal.start, literal.size);
}

std::vector<GlobSet::Literal> GlobSet::literals_of(std::uint32_t pattern) const {
  const std::string& text = patterns_[pattern];
  std::vector<Literal> literals;
  for (auto start = text.find_first_not_of("*?"); start != text.npos;) {
    const auto end = std::min(text.find_first_of("*?", start), text.size());
    literals.push_back(
        {pattern, static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(end - start)});
    start = text.find_first_not_of("*?", end);
  }
  return literals;
}

// Adds the globs whose literal begins `text`. Each further character narrows the sorted range.
void GlobSet::add_globs_starting(std::string_view text, std::vector<std::uint32_t>& found) const {
  auto first = globs_.begin(), last = globs_.end();
  for (std::size_t size = 1; size <= text.size() && first != last; ++size) {
    const auto wanted = text.substr(size - 1, 1);
    const auto next_of = [&](const Literal& glob) { return text_of(glob).substr(size - 1, 1); };
    first = std::partition_point(first, last, [&](auto& glob) { return next_of(glob) < wanted; });
    last = std::partition_point(first, last, [&](auto& glob) { return next_of(glob) == wanted; });
    for (; first != last && first->size == size; ++first) found.push_back(first->pattern);
  }
}

std::vector<std::uint32_t> GlobSet::matching(std::string_view text) const {
  if (patterns_.empty()) return {};
  const std::string lowered = lower(text);
  std::vector<std::uint32_t> found, candidates;
  auto name = std::partition_point(names_.begin(), names_.end(),
                                   [&](const Literal& each) { return text_of(each) < lowered; });
  for (; name != names_.end() && text_of(*name) == lowered; ++name) found.push_back(name->pattern);

  for (auto glob = globs_.begin(); glob != globs_.end() && glob->size == 0; ++glob)
    candidates.push_back(glob->pattern);
  for (std::size_t start = 0; start < lowered.size(); ++start)
    add_globs_starting(std::string_view(lowered).substr(start), candidates);
  std::sort(candidates.begin(), candidates.end());
  candidates.erase(std::unique(candidates.begin(), candidates.end()), candidates.end());
  for (const auto candidate : candidates) {
    if (glob_match(patterns_[candidate], lowered)) found.push_back(candidate);
  }
  return found;
}

}  // namespace fftcheck
