#include "reports/baseline/baseline_file.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "cases/suite/suite.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "reports/json/value.hpp"

namespace fftcheck {
namespace {

// Two names that collide can only make a new case count as an old one.
constexpr int digest_bytes = 6;

// The seed is left out, since --seed changes it in every name of a suite.
std::uint64_t digest_of(std::string_view name) {
  auto parts = split(name, '/');
  std::erase_if(parts, [](std::string_view part) { return part.starts_with("seed="); });
  return hash_text(join(parts, "/")) >> (64 - 8 * digest_bytes);
}

void sort_digests(std::vector<std::uint64_t>& digests) {
  std::sort(digests.begin(), digests.end());
  digests.erase(std::unique(digests.begin(), digests.end()), digests.end());
}

bool first_release_had(const std::string& suite_name, std::uint64_t digest) {
  static std::mutex mutex;
  static std::map<std::string, std::vector<std::uint64_t>> expanded;
  const std::lock_guard lock(mutex);
  const auto [entry, is_new] = expanded.try_emplace(suite_name);
  auto& digests = entry->second;
  if (is_new && is_builtin_suite(suite_name, Edition::first_release)) {
    const Suite suite = load_suite(suite_name, Edition::first_release);
    for (SuiteCursor cursor(suite); const auto named = cursor.next();)
      digests.push_back(digest_of(named->name));
    sort_digests(digests);
  }
  return std::binary_search(digests.begin(), digests.end(), digest);
}

bool any_had(const std::set<std::string>& suites, std::uint64_t digest) {
  return std::any_of(suites.begin(), suites.end(),
                     [&](const auto& suite) { return first_release_had(suite, digest); });
}

}  // namespace

void SeenCases::add(const SavedReport& report) {
  const auto& named = report.header.run.suites;
  // Random cases differ from night to night, and would pile up without end.
  const bool random = std::any_of(named.begin(), named.end(), is_random_suite);
  for (const auto& name : named) {
    if (is_builtin_suite(name, Edition::first_release)) suites.insert(name);
  }
  report.for_each_result([&](Result&& result) {
    if (!result.suite.empty()) suites.insert(result.suite);
    if (!is_probe(result.name) && !(random && result.suite.empty()))
      others.push_back(digest_of(result.name));
  });
  std::erase_if(others, [&](std::uint64_t digest) { return any_had(suites, digest); });
  sort_digests(others);
}

bool SeenCases::is_new_to_its_suite(const Result& result) const {
  if (result.suite.empty()) return false;
  const auto digest = digest_of(result.name);
  return !first_release_had(result.suite, digest) && !any_had(suites, digest) &&
         !std::binary_search(others.begin(), others.end(), digest);
}

std::string digests_as_text(const std::vector<std::uint64_t>& digests) {
  std::vector<std::uint8_t> bytes;
  for (const auto digest : digests) {
    for (int byte = digest_bytes; byte-- > 0;)
      bytes.push_back(static_cast<std::uint8_t>(digest >> (8 * byte)));
  }
  return to_base64(bytes);
}

std::vector<std::uint64_t> digests_from_text(std::string_view text) {
  const auto bytes = from_base64(text);
  if (!bytes || bytes->size() % digest_bytes != 0)
    throw UsageError(R"("seen" is damaged; remove it, and run `fftcheck baseline` again)");
  std::vector<std::uint64_t> digests(bytes->size() / digest_bytes);
  for (std::size_t i = 0; i < bytes->size(); ++i)
    digests[i / digest_bytes] = digests[i / digest_bytes] << 8 | (*bytes)[i];
  sort_digests(digests);
  return digests;
}

}  // namespace fftcheck
