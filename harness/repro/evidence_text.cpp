// The evidence as a maintainer reads it, who knows neither fftcheck nor its commands.
#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "harness/repro/evidence.hpp"
#include "harness/workers/privacy.hpp"
#include "reports/render/wording.hpp"
#include "reports/store/failure_signature.hpp"

namespace fftcheck::repro {
namespace {

// With these the issue stays under GitHub's limit whatever a driver or a saved run says.
constexpr std::size_t most_other_targets = 12, most_changes = 8, longest_span = 700;

// The catalogue puts code between backticks.
std::vector<Span> with_code(const std::string& text) {
  std::vector<Span> spans;
  for (const auto part : split(text, '`'))
    spans.push_back(spans.size() % 2 == 1 ? code_span(std::string(part)) : Span{std::string(part)});
  return spans;
}

void add_bisection_lines(const BisectAnswer& found, Document& document) {
  if (!found.why_not.empty())
    return document.line(0, "A search of versions named no first bad one: " + found.why_not + ".");
  document.line(0, fmt::format("First bad version: {} ({})", found.bad, found.bad_loaded));
  document.line(0, fmt::format("Last good version: {} ({})", found.good, found.good_loaded));
  if (!found.changed.empty())
    add_names(document, 1, "Loaded code that differs: ", found.changed, found.changed.size(), 10);
}

void add_regression_lines(const Regression& found, Document& document) {
  document.item(
      0, {code_span(found.name),
          {fmt::format(" passed in the run of {}, with {}.", found.before.run.started.substr(0, 10),
                       versions(found.before.key))}});
  const auto shown = [](const std::string& value) { return value.empty() ? "nothing" : value; };
  for (std::size_t i = 0; i < std::min(most_changes, found.changes.size()); ++i) {
    const FactChange& change = found.changes[i];
    document.line(1, fmt::format("Changed since: {}, from {} to {}", change.name,
                                 shown(change.before), shown(change.after)));
  }
}

void add_established(const Evidence& evidence, const Reproduction& reproduction,
                     Document& document) {
  const Blame blame = blame_of(evidence, reproduction);
  if (!blame.sentence.empty()) document.line(0, blame.sentence);
  if (const KnownBug* bug = known_bugs().find(reproduction.result.known_bug))
    add_known_bug(*bug, document);
  if (evidence.bisection) add_bisection_lines(*evidence.bisection, document);
  if (evidence.regression) add_regression_lines(*evidence.regression, document);
  if (evidence.explanation) {
    for (auto& sentence : what_was_found(*evidence.explanation))
      document.line(0, std::move(sentence));
    if (evidence.explanation->cut_short)
      document.line(0, "Time ran out before every experiment was made.");
  }
  if (!evidence.unexplained.empty()) document.line(0, evidence.unexplained);
  if (const std::string nearest = nearest_passing_case(evidence); !nearest.empty())
    document.item(0, {{"The nearest case that passes: "}, code_span(nearest)});
  if (!evidence.others.empty()) {
    add_names(document, 0, "Other cases with this fault: ", evidence.others, evidence.others.size(),
              5);
  }
  if (!evidence.source.empty())
    document.item(0, {{"The test comes from: "}, {evidence.source, Span::Style::link}});
  if (!evidence.note.empty()) document.line(0, "The test's note: " + evidence.note);
}

void add_other_targets(const Evidence& evidence, Document& document) {
  std::vector<TargetKey> listed;
  const auto row = [&](const TargetKey& key, const std::string& result) {
    if (listed.size() == most_other_targets || std::ranges::count(listed, key) > 0) return;
    if (listed.empty()) {
      document.heading("The same case with other libraries and drivers");
      document.row({{"Library"}, {"Back end and device"}, {"Driver"}, {"Result"}});
    }
    listed.push_back(key);
    document.row({{shortened(key.library, 80)},
                  {shortened(label(key), 120)},
                  {shortened(key.driver_family + " " + key.driver, 80)},
                  {shortened(result, 160)}});
  };
  if (evidence.explanation) {
    for (const auto& [key, experiment] : evidence.explanation->elsewhere) {
      row(key, experiment.effect == Effect::cured  ? "passes"
               : experiment.effect == Effect::same ? "fails the same way"
                                                   : effect_in_words(experiment));
    }
  }
  for (const auto& [key, result] : evidence.in_run) {
    row(key, (result.outcome == Outcome::pass ? "passes" : describe_briefly(result)) +
                 ", in the saved run");
  }
}

}  // namespace

void add_known_bug(const KnownBug& bug, Document& document) {
  document.item(
      0, with_code(fmt::format("It matches the known bug `{}` of fftcheck's catalogue, in {}: {}",
                               bug.id, bug.subject, bug.title)));
  if (!bug.fixed_in.empty()) document.line(1, "Fixed in: " + bug.fixed_in);
  if (!bug.workaround.empty()) document.item(1, with_code("Workaround: " + bug.workaround));
  if (!bug.link.empty()) document.item(1, {{"Public report: "}, {bug.link, Span::Style::link}});
}

void add_evidence(const Evidence& evidence, const Reproduction& reproduction, Document& document) {
  if (!is_symptom(reproduction.result)) return;
  Document own;
  own.heading("What is established");
  add_established(evidence, reproduction, own);
  if (own.blocks.size() == 1) own.blocks.clear();
  add_other_targets(evidence, own);
  for (Block& block : own.blocks) {
    for (Span& span : block.spans) {
      span.text = without_personal_paths(span.text);
      if (span.text.size() > longest_span) span.text = shortened(span.text, longest_span);
    }
    document.blocks.push_back(std::move(block));
  }
}

}  // namespace fftcheck::repro
