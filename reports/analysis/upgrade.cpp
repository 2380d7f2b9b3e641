#include "reports/analysis/upgrade.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "reports/analysis/news.hpp"
#include "reports/analysis/phrases.hpp"

namespace fftcheck {
namespace {

constexpr std::size_t faults_in_verdict = 3;

class Adviser {
 public:
  Adviser(const RunDiff& diff, const TargetDiff& target) : diff_(diff), target_(target) {
    for (const CaseChange& entry : target.changes) {
      if (entry.change == Change::new_failure && !(entry.before && is_judged(*entry.before)))
        ++failing_uncompared_;
    }
  }

  UpgradeVerdict verdict() const {
    UpgradeVerdict verdict = advice();
    verdict.reasons = {changed(), faults(), fixes(), accuracy(), speed(), left_out()};
    std::erase(verdict.reasons, "");
    return verdict;
  }

 private:
  std::string cases(Change change) const { return count_of(target_.count(change), "case"); }

  const CaseChange& first(Change change) const {
    return *std::ranges::find(target_.changes, change, &CaseChange::change);
  }

  UpgradeVerdict advice() const {
    const auto broken = target_.count(Change::new_failure) - failing_uncompared_;
    const auto lost = target_.count(Change::lost_coverage);
    const auto otherwise = target_.failing_in_new_way();
    const char* move = target_.goes_back() ? " to go back" : "";
    if (const auto all = broken + otherwise + lost; all > 0) {
      return {Safety::unsafe,
              fmt::format("Not safe{}: of the {} compared, {}. Keep what the old run used, unless "
                          "you can do without {}.",
                          move, count_of(target_.compared, "case"),
                          list_counts({{broken, "", "broke"},
                                       {otherwise, "", "failed in a new way"},
                                       {lost, "", "can no longer be checked"}}),
                          all == 1 ? "that case" : "those cases")};
    }
    const auto unproven = [&](const std::string& why) {
      return UpgradeVerdict{Safety::unproven,
                            fmt::format("Not shown to be safe{}: {}.", move, why)};
    };
    if (failing_uncompared_ > 0) {
      return unproven(
          fmt::format("the old run did not judge {} of the failing cases. Run the same "
                      "cases with both versions",
                      failing_uncompared_));
    }
    if (!diff_.gaps.empty()) return unproven(shortened(diff_.gaps.front(), 300));
    if (target_.passing == 0) return unproven("no case that was compared passes");
    const std::string passing = count_of(target_.passing, "case");
    const std::string costs = list_counts({{target_.count(Change::drift), "", "less accurate"},
                                           {target_.speed.count(Pace::slower), "", "slower"}});
    if (!costs.empty()) {
      return {Safety::costly,
              fmt::format("Nothing breaks, but there is a cost: {} passed, with {}. {} only if you "
                          "can accept that.",
                          passing, costs, target_.goes_back() ? "Go back" : "Switch")};
    }
    return {Safety::safe, fmt::format("Safe{} for the {} that passed here: nothing broke{}.", move,
                                      passing, extent_of_safety())};
  }

  std::string extent_of_safety() const {
    const SpeedDiff& speed = target_.speed;
    if (target_.accuracy_compared == 0)
      return speed.compared == 0 ? ", but neither accuracy nor speed was compared"
                                 : ", but accuracy was not compared";
    const std::string accuracy = ", and nothing is measurably less accurate";
    if (speed.compared == 0) return accuracy + ", but speed was not compared";
    return accuracy + (speed.rough == speed.compared ? ", but the times show only large changes"
                                                     : " or slower");
  }

  std::string changed() const {
    const ReportHeader &before = target_.before.header, &after = target_.after.header;
    if (!same_lineage(before.key, after.key)) {
      return shortened(fmt::format("Changed: the old run is of {}, with {}.", label(before.key),
                                   versions(before.key)),
                       400);
    }
    const auto lines = describe_changes(setup_of(before), setup_of(after));
    if (!lines.empty()) return shortened("Changed: " + join(lines, "; ") + ".", 600);
    return "Changed: no version and no variable. If you meant to test an upgrade, check that it "
           "was loaded.";
  }

  std::string faults() const {
    auto lines = describe_new_faults(target_.groups);
    const std::size_t count = lines.size();
    lines.resize(std::min(count, faults_in_verdict));
    if (count > lines.size()) lines.push_back(fmt::format("and {} more", count - lines.size()));
    if (const auto otherwise = target_.failing_in_new_way(); otherwise > 0) {
      const CaseChange& example =
          *std::ranges::find_if(target_.changes, &CaseChange::fails_in_new_way);
      lines.push_back(fmt::format("{} failing in a new way, such as {} ({} -> {})",
                                  count_of(otherwise, "case"), example.name,
                                  shortened(example.failure_before, 200),
                                  shortened(example.failure_after, 200)));
    }
    if (target_.count(Change::lost_coverage) > 0) {
      const CaseChange& example = first(Change::lost_coverage);
      lines.push_back(fmt::format("{} no longer checked, such as {} ({})",
                                  cases(Change::lost_coverage), example.name,
                                  name_of(example.after)));
    }
    std::string text = fmt::format("New faults: {}.", lines.empty() ? "none" : join(lines, "; "));
    if (target_.count(Change::still_failing) > 0) {
      text += fmt::format(" Both runs fail in {}, such as {}.", cases(Change::still_failing),
                          first(Change::still_failing).name);
    }
    return text;
  }

  std::string fixes() const {
    if (target_.count(Change::fixed) == 0) return "Fixes: none.";
    const std::string which =
        fmt::format("{}, such as {}", cases(Change::fixed), first(Change::fixed).name);
    if (!target_.goes_back()) return fmt::format("Fixes: {}.", which);
    return fmt::format(
        "Fixes: none. Going back avoids the failure of {}, which the newer version still has.",
        which);
  }

  std::string accuracy() const {
    if (target_.accuracy_compared == 0)
      return "Accuracy: not compared, since no case passed in both runs on the same input.";
    const CaseChange* worst = nullptr;
    const auto growth = [](const CaseChange* c) {
      return error_ratio(c->error_before, c->error_after);
    };
    for (const CaseChange& entry : target_.changes) {
      if (entry.change == Change::drift && (!worst || growth(&entry) > growth(worst)))
        worst = &entry;
    }
    const std::string counts = list_counts({{target_.count(Change::drift), "", "worse"},
                                            {target_.count(Change::improved), "", "better"}});
    std::string text = fmt::format("Accuracy: {} in {}.", counts.empty() ? "no change" : counts,
                                   count_of(target_.accuracy_compared, "case"));
    if (worst) {
      text += fmt::format(
          " The error of {} grew most, to {:.2g} times what it was, and is still "
          "within its bound.",
          worst->name, growth(worst));
    }
    return text;
  }

  std::string speed() const {
    const SpeedDiff& speed = target_.speed;
    if (speed.compared == 0)
      return "Speed: not compared. That needs cases that pass in both runs, made with --time.";
    const std::string counts = list_counts(
        {{speed.count(Pace::slower), "", "slower"}, {speed.count(Pace::faster), "", "faster"}});
    std::string text =
        fmt::format("Speed: {} in {}.", counts.empty() ? "no change beyond the noise" : counts,
                    count_of(speed.compared, "timed case"));
    if (speed.count(Pace::slower) > 0) {
      const CaseTimeChange& worst = speed.changes.front();
      text += fmt::format(" {} slowed most, by {:.0f}% ({} -> {}).", worst.name,
                          100 * (worst.time.ratio() - 1), time_in_words(worst.time.before),
                          time_in_words(worst.time.after));
    }
    if (speed.rough > 0) {
      text +=
          fmt::format(" A slowdown of {:.0f}% would not show in {} that {} too brief or too noisy.",
                      100 * (notable_slowdown - 1), speed.rough, speed.rough == 1 ? "is" : "are");
    }
    if (speed.noise_assumed > 0) {
      text += fmt::format(" The noise of {} was not measured; time both versions again.",
                          count_of(speed.noise_assumed, "case"));
    }
    const auto is_machine = [](const FactChange& fact) {
      return fact.name == "host.cpu" || fact.name == "instance";
    };
    if (std::ranges::any_of(target_.environment, is_machine))
      text += " The runs had different processors or cards, which can change times too.";
    return text;
  }

  std::string left_out() const {
    const std::string counts = list_counts({
        {target_.only_before, "case", "judged only in the old run"},
        {target_.only_after, "case", "judged only in the new run"},
        {target_.other_input, "case", "with other input bits, as to accuracy"},
        {target_.speed.compared > 0 ? target_.speed.untimed : 0, "case",
         "without two times, as to speed"},
    });
    return counts.empty() ? "" : "Not compared: " + counts + ".";
  }

  const RunDiff& diff_;
  const TargetDiff& target_;
  std::uint64_t failing_uncompared_ = 0;
};

}  // namespace

UpgradeVerdict judge_upgrade(const RunDiff& diff, const TargetDiff& target) {
  return Adviser(diff, target).verdict();
}

}  // namespace fftcheck
