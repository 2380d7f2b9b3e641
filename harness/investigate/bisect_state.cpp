#include "harness/investigate/bisect_state.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/errors.hpp"
#include "core/json_text.hpp"
#include "core/os/files.hpp"
#include "core/text.hpp"

namespace fftcheck {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TestedVersion, verdict, detail, loaded, libraries)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BisectState, subject, tested, symptom, runs_needed, on_gpu,
                                   current, in_setup, boot_id, reboots)

std::optional<BisectState> load_bisect_state(const std::filesystem::path& file) {
  if (!std::filesystem::exists(file)) return std::nullopt;
  const auto json = read_user_json(file, 64 << 20);
  try {
    if (json.at("format") == "fftcheck-bisect" && json.at("version") == 1)
      return json.get<BisectState>();
  } catch (const nlohmann::json::exception&) {
    throw UsageError(
        fmt::format("{} is damaged; start again with another --out", in_quotes(file.string())));
  }
  throw UsageError(fmt::format(
      "{} is not in format fftcheck-bisect 1; use the fftcheck that wrote it, or another --out",
      in_quotes(file.string())));
}

void save_bisect_state(const std::filesystem::path& file, const BisectState& state) {
  nlohmann::json json = state;
  json["format"] = "fftcheck-bisect";
  json["version"] = 1;
  os::write_file(file, dump_json(json, 2) + "\n");
}

}  // namespace fftcheck
