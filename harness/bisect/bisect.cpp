#include "harness/bisect/bisect.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "cases/options/name.hpp"
#include "core/errors.hpp"
#include "core/hash.hpp"
#include "core/json_text.hpp"
#include "core/os/files.hpp"
#include "core/text.hpp"
#include "reports/store/report.hpp"

namespace fftcheck {
namespace {

// All that its verdicts depend on. Versions count by name only: expanded variables such as PATH
// may differ after a reboot.
std::string subject_of(const BisectJob& job) {
  std::vector<std::string> parts = {case_name(job.c), join(job.choice.backends, " "),
                                    join(job.choice.workers, " "), join(job.choice.devices, " ")};
  for (const Version& version : job.versions) parts.push_back(version.name);
  if (job.repeat > 1) parts.push_back(fmt::format("--repeat {}", job.repeat));
  if (job.strict) parts.emplace_back("--strict");
  if (job.choice.sanitize) parts.emplace_back("--sanitize");
  if (job.settings.max_ulp) parts.push_back(fmt::format("--max-ulp {}", *job.settings.max_ulp));
  return to_hex(hash_text(join(parts, "\n")));
}

class Bisection {
 public:
  Bisection(const BisectJob& job, const std::function<void(const std::string&)>& say)
      : job_(job),
        say_(say),
        state_(load_bisect_state(job.state_file).value_or(BisectState{subject_of(job)})) {
    if (state_.subject != subject_of(job)) {
      throw UsageError(fmt::format(
          "{} belongs to another case, target or list of versions, or has another --repeat, "
          "--strict, --sanitize or --max-ulp; choose another --out",
          in_quotes(job.state_file.string())));
    }
  }

  BisectAnswer search() {
    int bad = static_cast<int>(job_.versions.size()) - 1;
    while (bad >= 0 && verdict(bad) == "skipped") --bad;
    if (bad < 0) return give_up("no version could run the case");
    if (result(bad).verdict == "good")
      return give_up(fmt::format(
          "the newest version that runs, {}, does not fail; if the failure is rare, raise --repeat",
          name(bad)));
    int good = 0;
    while (good < bad && verdict(good) == "skipped") ++good;
    if (result(good).verdict == "bad")
      return give_up(fmt::format("the oldest version that runs, {}, already fails; add older ones",
                                 name(good)));

    std::vector<int> open;
    for (int index = good + 1; index < bad; ++index) open.push_back(index);
    while (!open.empty()) {
      const int middle = open[open.size() / 2];
      const std::string& found = verdict(middle);
      if (found != "skipped") (found == "good" ? good : bad) = middle;
      std::erase_if(open,
                    [&](int index) { return index == middle || index < good || index > bad; });
    }
    return announce(good, bad);
  }

 private:
  const std::string& name(int index) const { return job_.versions[index].name; }
  const TestedVersion& result(int index) const { return state_.tested.at(name(index)); }

  // Call it once for each version: it prints the version's line.
  const std::string& verdict(int index) {
    if (!state_.tested.contains(name(index))) {
      TestedVersion tested = test_version(job_, job_.versions[index], state_);
      state_.tested[name(index)] = std::move(tested);
      state_.current.clear();
      save_bisect_state(job_.state_file, state_);
    }
    const TestedVersion& tested = result(index);
    say_(fmt::format("{}: {}: {}", name(index), tested.verdict, tested.detail));
    if (!tested.loaded.empty()) say_("  loaded " + tested.loaded);
    return tested.verdict;
  }

  // Skips are forgotten only here: were each --resume to retry them, two set-ups that reboot would
  // take turns for ever.
  BisectAnswer give_up(const std::string& why) {
    say_("Cannot tell: " + why);
    if (std::erase_if(state_.tested, [](const auto& t) { return t.second.verdict == "skipped"; }) >
        0) {
      save_bisect_state(job_.state_file, state_);
      say_("Once a skipped version is mended, --resume tries it again.");
    }
    return {why};
  }

  BisectAnswer announce(int good, int bad) {
    std::vector<std::string> candidates;
    for (int index = good + 1; index <= bad; ++index) candidates.push_back(name(index));
    if (candidates.size() > 1) {
      return give_up(
          fmt::format("the first bad version is one of {}, since those before {} were skipped; the "
                      "last good one is {}",
                      join(candidates, ", "), name(bad), name(good)));
    }
    say_(fmt::format("First bad version: {} (the last good one is {})", name(bad), name(good)));
    std::vector<std::string> changed;
    for (const auto& [library, id] : result(bad).libraries) {
      const auto before = result(good).libraries.find(library);
      if (before == result(good).libraries.end() || before->second != id)
        changed.push_back(library);
    }
    if (!changed.empty()) say_("Loaded code that differs: " + join(changed, ", "));
    const Facts bearing = library_and_driver({{"libraries", result(bad).libraries}}, Machines::one);
    std::erase_if(changed, [&](const std::string& library) { return !bearing.contains(library); });
    return {"", name(good), name(bad), result(good).loaded, result(bad).loaded, changed};
  }

  const BisectJob& job_;
  const std::function<void(const std::string&)>& say_;
  BisectState state_;
};

}  // namespace

BisectAnswer bisect(const BisectJob& job, const std::function<void(const std::string&)>& say) {
  return Bisection(job, say).search();
}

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
