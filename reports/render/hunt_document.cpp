// The short answer of a hunt: as a section of its summary, and as a suite.
#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "cases/suite/suite.hpp"
#include "core/text.hpp"
#include "reports/render/formats.hpp"
#include "reports/render/wording.hpp"

namespace fftcheck {
namespace {

constexpr std::size_t most_faults_shown = 50;

std::string fault_words(const CaughtFault& fault) {
  const Result& smallest = fault.smallest;
  const bool said = smallest.baseline.reason.find(smallest.known_bug) != std::string::npos;
  return fmt::format("{}{}, in {}{}", symptom_of(smallest), smallest.flaky ? ", flaky" : "",
                     count_of(fault.count, "case"),
                     said ? "" : "; known bug " + smallest.known_bug);
}

void add_faults(Document& document, const RunVerdict& verdict, const std::string& heading,
                bool news) {
  bool first = true;
  for (const TargetVerdict& target : verdict.targets) {
    auto faults = target.caught.faults();
    std::erase_if(faults, [&](const CaughtFault& fault) { return fault.is_news != news; });
    if (faults.empty()) continue;
    if (std::exchange(first, false)) document.heading(heading, news ? Tone::bad : Tone::plain);
    document.line(0, label(target.header.key) + ": " + count_of(faults.size(), "fault"));
    for (std::size_t i = 0; i < std::min(faults.size(), most_faults_shown); ++i) {
      const Result& smallest = faults[i].smallest;
      const std::string& why = news ? smallest.message : smallest.baseline.reason;
      document.item(
          1, {code_span(smallest.name),
              {": " + fault_words(faults[i]) + (why.empty() ? "" : "; " + shortened(why, 200))}});
    }
    if (faults.size() > most_faults_shown)
      document.line(1,
                    fmt::format("and {} more, in found.json", faults.size() - most_faults_shown));
    if (news)
      document.item(1, {{"to look into one: "},
                        code_span(command_for("explain", target.header, faults[0].smallest.name))});
  }
}

}  // namespace

std::string describe_paths(const TargetVerdict& target) {
  const Catch& caught = target.caught;
  if (caught.paths() > 0) {
    return fmt::format("{}, of which the last tenth of the cases found {}",
                       count_of(caught.paths(), "path"), caught.late_paths());
  }
  const Environment& environment = target.header.environment;
  return "no paths, so the search was not guided" +
         (environment.contains("paths") && environment.at("paths").contains("missing")
              ? ": " + environment.at("paths").at("missing")
              : "");
}

void add_hunt_faults(Document& document, const RunVerdict& verdict) {
  add_faults(document, verdict, verdict.with_baseline() ? "New faults" : "Faults", true);
  add_faults(document, verdict, "Known faults, which the baseline accepts", false);
}

void write_found_suite(const std::filesystem::path& folder,
                       const std::vector<SavedReport>& reports) {
  if (!reports.front().header.run.hunt) return;
  std::map<std::string, std::vector<std::string>> notes;
  for (const SavedReport& report : reports) {
    Catch caught;
    report.for_each_result([&](Result&& result) { caught.add(result, report.header.run.strict); });
    const TargetKey& key = report.header.key;
    for (const CaughtFault& fault : caught.faults())
      notes[fault.smallest.name].push_back(
          fmt::format("{} ({}): {}", label(key), versions(key), fault_words(fault)));
  }
  auto cases = nlohmann::json::array();
  for (const auto& [name, lines] : notes)
    cases.push_back({{"case", name}, {"note", join(lines, "; ")}});
  os::write_file(folder / "found.json",
                 suite_text("The smallest case of each fault that a hunt found", cases));
}

}  // namespace fftcheck
