#include "harness/bisect/bisect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/errors.hpp"
#include "core/json_text.hpp"
#include "core/os/system.hpp"
#include "core/text.hpp"

namespace fftcheck {
namespace {

constexpr int versions_file_version = 1;
constexpr std::size_t max_versions_bytes = 1 << 20;

class VersionsReader {
 public:
  using Json = nlohmann::json;

  explicit VersionsReader(std::filesystem::path file) : file_(std::move(file)) {}

  std::vector<Version> read() {
    Json list = read_user_json(file_, max_versions_bytes);
    if (list.is_object()) {
      Json top = members_of(list, {"format", "version", "versions"});
      if (top.contains("format") && top["format"] != "fftcheck-versions")
        fail("its format is not 'fftcheck-versions'");
      if (top.contains("version") && top["version"] != versions_file_version)
        fail("'version' must be the number 1; a higher one needs a newer fftcheck");
      list = top["versions"];
    }
    if (!list.is_array() || list.size() < 2)
      fail("'versions' must list at least two, from the oldest to the newest");
    std::vector<Version> versions;
    for (const Json& entry : list) {
      place_ = fmt::format(", version {}", versions.size() + 1);
      Version version = read_version(entry);
      if (std::any_of(versions.begin(), versions.end(),
                      [&](const Version& v) { return v.name == version.name; })) {
        fail(fmt::format("the name {} is used twice; give each its own", in_quotes(version.name)));
      }
      versions.push_back(std::move(version));
    }
    return versions;
  }

 private:
  [[noreturn]] void fail(const std::string& why) const {
    throw UsageError(fmt::format("{}{}: {}", one_line(file_.string()), place_, why));
  }

  Json members_of(const Json& object, const std::vector<std::string_view>& keys) const {
    try {
      return with_known_keys(object, keys);
    } catch (const UsageError& error) {
      fail(error.what());
    }
  }

  std::string text_of(const Json& value, std::string_view what) const {
    if (value.is_string()) return value.get<std::string>();
    if (!value.is_number()) fail(fmt::format("{} must be text in quotes", in_quotes(what)));
    return value.dump();
  }

  // ${NAME} is a variable of the environment, and ${HERE} the folder of this file.
  std::string expand(std::string text) const {
    for (auto start = text.find("${"); start != text.npos; start = text.find("${", start)) {
      const auto end = text.find('}', start);
      if (end == text.npos) fail("'${' has no closing '}'");
      const std::string name = text.substr(start + 2, end - start - 2);
      const std::string value = name == "HERE"
                                    ? std::filesystem::absolute(file_).parent_path().string()
                                    : os::get_variable(name).value_or("");
      text.replace(start, end + 1 - start, value);
      start += value.size();
    }
    return text;
  }

  Version read_version(const Json& given) const {
    Json entry = members_of(given, {"name", "env", "setup"});
    if (!entry.contains("name")) fail("it needs a 'name'");
    Version version{one_line(text_of(entry["name"], "name"))};
    if (entry.contains("setup")) version.setup = text_of(entry["setup"], "setup");
    if (entry.contains("env") && !entry["env"].is_object())
      fail(R"('env' must be an object, such as {"NAME": "value"})");
    for (const auto& variable : entry["env"].items()) {
      const Json& value = variable.value();
      version.environment[variable.key()] =
          value.is_null() ? std::nullopt : std::optional(expand(text_of(value, variable.key())));
    }
    return version;
  }

  std::filesystem::path file_;
  std::string place_;
};

}  // namespace

std::vector<Version> read_versions(const std::filesystem::path& file) {
  return VersionsReader(file).read();
}

}  // namespace fftcheck
