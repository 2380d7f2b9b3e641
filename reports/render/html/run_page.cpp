// The data of the page of a run, and of two runs side by side.
#include <array>
#include <map>
#include <memory>
#include <numeric>

#include "cases/lengths.hpp"
#include "core/text.hpp"
#include "reports/analysis/run_verdict.hpp"
#include "reports/baseline/expectations.hpp"
#include "reports/render/formats.hpp"
#include "reports/render/html/page_writer.hpp"
#include "reports/render/wording.hpp"
#include "reports/store/result_json.hpp"

namespace fftcheck {
namespace {

// One target's results as blocks of a page, a few thousand at a time, so that memory does not grow
// with their number. Each chunk is two blocks: columns, which the page loads at once, and details,
// which it loads when a case is opened. page/data.js reads both.
class RowWriter {
 public:
  // `targets` share the page's room for sketches and logs.
  RowWriter(PageWriter& page, std::size_t targets);

  // `leads` says that it is the first of its group, whose evidence is the last to be left out.
  void add(Result&& result, const std::optional<std::size_t>& group, bool leads,
           std::optional<Change> change);

  // Adds the members "chunks" and "histograms".
  void finish(JsonWriter& out);

  // Adds the words that the columns' numbers stand for.
  static void write_vocabulary(JsonWriter& out);

 private:
  struct List {
    List() { out.open('['); }
    const std::string& finish() {
      out.close(']');
      return json;
    }
    std::string json;
    JsonWriter out{json};
  };
  struct Chunk {
    std::size_t rows = 0;
    std::map<std::string_view, List> columns;
    List details;
  };
  struct Histogram {
    std::uint64_t cases = 0;
    std::array<double, UlpStats::bins> shares{};  // summed over the cases, which thus weigh alike
  };

  JsonWriter& column(std::string_view name) { return chunk_->columns[name].out; }
  void add_case(const std::optional<Case>& c, const Result& result);
  void add_measurements(const Result& result);
  void add_to_histogram(const Case& c, const UlpStats& ulp);
  void add_details(Result&& result, bool leads);
  void flush();

  PageWriter& page_;
  std::size_t room_bytes_, spent_bytes_ = 0;
  std::unique_ptr<Chunk> chunk_;
  List chunks_;
  std::map<std::pair<Precision, bool>, Histogram> histograms_;
};

constexpr std::size_t chunk_rows = 8192;
// What is left of 10 MB, a common limit on attachments, beside 100,000 results.
constexpr std::size_t evidence_bytes = 3'000'000;
constexpr double none = std::numeric_limits<double>::quiet_NaN();

// 0 for nothing, so the first word is 1.
template <class E>
std::uint64_t code_of(const std::optional<E>& value) {
  return value ? static_cast<std::uint64_t>(*value) + 1 : 0;
}

template <NamedEnum E>
void write_words(JsonWriter& out, std::string_view name) {
  out.key(name).open('[').text("");
  for (const auto word : all_names<E>()) out.text(word);
  out.close(']');
}

void write_captions(JsonWriter& out, const Sketch& sketch) {
  out.key("captions").open('{').key("spectrum").text(where_in_spectrum(sketch));
  out.key("line").text(elements_shown(sketch, sketch.line, false));
  if (sketch.slice) out.key("slice").text(elements_shown(sketch, *sketch.slice, true));
  out.close('}');
}

RowWriter::RowWriter(PageWriter& page, std::size_t targets)
    : page_(page), room_bytes_(evidence_bytes / targets) {}

void RowWriter::write_vocabulary(JsonWriter& out) {
  out.key("words").open('{');
  write_words<Outcome>(out, "outcome");
  write_words<Kind>(out, "kind");
  write_words<Precision>(out, "precision");
  write_words<LengthFamily>(out, "family");
  write_words<Topic>(out, "topic");
  write_words<Change>(out, "change");
  out.close('}').key("digits").open('{');
  for (const auto precision : all_values<Precision>())
    out.key(name_of(precision)).count(format_of(precision).digits);
  out.close('}');
}

void RowWriter::add(Result&& result, const std::optional<std::size_t>& group, bool leads,
                    std::optional<Change> change) {
  if (!chunk_) chunk_ = std::make_unique<Chunk>();
  column("name").text(result.name);
  column("outcome").count(code_of(std::optional(result.outcome)));
  column("group").count(code_of(group));
  column("change").count(code_of(change));
  add_case(case_of(result.name), result);
  add_measurements(result);
  add_details(std::move(result), leads);
  if (++chunk_->rows == chunk_rows) flush();
}

void RowWriter::add_case(const std::optional<Case>& c, const Result& result) {
  column("kind").count(c ? code_of(std::optional(c->kind)) : 0);
  column("precision").count(c ? code_of(std::optional(c->precision)) : 0);
  column("family").count(c ? code_of(std::optional(length_family(*c))) : 0);
  column("fastmath").count(c && c->fastmath ? 1 : 0);
  column("points").count(c ? points(*c) : 0);
  const bool timed = c && result.timed && result.execute_seconds;
  column("seconds").measure(timed ? *result.execute_seconds / static_cast<double>(c->batch) : none);
  if (c && result.metrics) add_to_histogram(*c, result.metrics->ulp);
}

void RowWriter::add_measurements(const Result& result) {
  const double u = roundoff_of(result.name).value_or(none);
  const Metrics metrics = result.metrics.value_or(Metrics{none, none, 0, 0, {none}});
  const Bound bound = result.bound.value_or(Bound{none, none});
  column("l2").measure(metrics.l2 / u);
  column("linf").measure(metrics.linf / u);
  column("ulp").measure(metrics.ulp.max);
  column("l2Bound").measure(bound.l2 / u);
  column("linfBound").measure(bound.linf / u);
}

void RowWriter::add_to_histogram(const Case& c, const UlpStats& ulp) {
  const double total = std::accumulate(ulp.histogram.begin(), ulp.histogram.end(), 0.0,
                                       [](double sum, auto n) { return sum + double(n); });
  if (total == 0) return;
  Histogram& histogram = histograms_[{c.precision, c.fastmath}];
  ++histogram.cases;
  for (std::size_t bin = 0; bin < ulp.histogram.size(); ++bin)
    histogram.shares[bin] += static_cast<double>(ulp.histogram[bin]) / total;
}

void RowWriter::add_details(Result&& result, bool leads) {
  JsonWriter& out = chunk_->details.out.open('{');
  const std::size_t bytes = result.log.size() + (result.sketch ? result.sketch->bytes() : 0);
  if (bytes == 0 || spent_bytes_ + bytes <= (leads ? room_bytes_ : room_bytes_ / 3 * 2)) {
    spent_bytes_ += bytes;
  } else {
    out.key("trimmed").flag(true);
    result.log.clear();
    result.sketch.reset();
  }
  if (result.sketch) write_captions(out, *result.sketch);
  // The columns have these, or they do not compress and only a program would read them.
  result.name = result.input_hash = result.output_hash = "";
  result.index = 0;
  result.metrics.reset();
  result.bound.reset();
  result.plan_seconds = result.execute_seconds = std::nullopt;
  write_result(out.key("result"), result);
  out.close('}');
}

void RowWriter::flush() {
  if (!chunk_) return;
  std::string columns;
  JsonWriter out(columns);
  out.open('{');
  for (auto& [name, list] : chunk_->columns) out.key(name).raw(list.finish());
  out.close('}');
  chunks_.out.open('{').key("rows").count(chunk_->rows);
  chunks_.out.key("columns").count(page_.add_block(columns));
  chunks_.out.key("details").count(page_.add_block(chunk_->details.finish())).close('}');
  chunk_.reset();
}

void RowWriter::finish(JsonWriter& out) {
  flush();
  out.key("chunks").raw(chunks_.finish()).key("histograms").open('[');
  for (const auto& [key, histogram] : histograms_) {
    out.open('{').key("precision").text(name_of(key.first)).key("fastmath").flag(key.second);
    out.key("cases").count(histogram.cases).key("shares").open('[');
    for (const double share : histogram.shares) out.measure(share);
    out.close(']').close('}');
  }
  out.close(']');
}

// As the text on either side of the case's name, for each sort of name that has its own commands.
void write_commands(JsonWriter& out, const ReportHeader& header) {
  out.key("commands").open('{');
  for (const std::string_view sort : {"CASE", "CASE/input=file", "probe/CASE"}) {
    out.key(sort).open('{');
    for (const std::string_view verb : {"run", "explain", "repro"}) {
      if (is_probe(sort) && verb != "run") continue;
      const std::string command = command_for(verb, header, sort);
      // Only the variables come before the name, and they may hold any text.
      const auto at = command.find(sort, assignments_for(header.environment).size());
      out.key(verb).texts({command.substr(0, at), command.substr(at + sort.size())});
    }
    out.close('}');
  }
  out.close('}');
}

void write_header(JsonWriter& out, const ReportHeader& header) {
  out.key("label").text(label(header.key)).key("key").raw(key_json(header.key));
  out.key("environment").raw(environment_json(header.environment));
  out.key("run").raw(run_json(header.run));
  write_outcome_counts(out.key("summary"), header.summary);
  write_commands(out, header);
}

void write_groups(JsonWriter& out, const std::vector<ResultGroup>& groups) {
  out.key("groups").open('[');
  for (const ResultGroup& group : groups) {
    out.open('{').key("topic").text(name_of(group.topic)).key("symptom").text(group.symptom);
    out.key("description").text(describe(group)).key("count").count(group.count);
    out.optional_text("reason", group.reason).optional_text("link", group.link).close('}');
  }
  out.close(']');
}

// Writes the members of one target. `prepare` may amend each result, and says how it changed.
void write_target(JsonWriter& out, RowWriter&& rows, const SavedReport& report,
                  const std::vector<ResultGroup>& groups,
                  const std::function<std::optional<Change>(Result&)>& prepare = {}) {
  write_header(out, report.header);
  write_groups(out, groups);
  report.for_each_result([&](Result&& result) {
    const auto change = prepare ? prepare(result) : std::nullopt;
    const auto topic = topic_of(result, report.header.run.strict);
    const auto group = topic && !groups.empty() ? find_group(groups, result, *topic) : std::nullopt;
    const bool leads = group && groups[*group].names.front() == result.name;
    rows.add(std::move(result), group, leads, change);
  });
  rows.finish(out);
}

void write_compared_target(JsonWriter& out, RowWriter&& rows, const TargetDiff& target) {
  write_fact_changes(out.key("changedFacts"), target.environment);
  const Expectations expected(target.before);
  auto next = target.changes.begin();
  write_target(out, std::move(rows), target.after, target.groups,
               [&](Result& result) -> std::optional<Change> {
                 result.baseline =
                     assess_against({&expected}, result, target.after.header.run.strict);
                 if (next == target.changes.end() || next->name != result.name) return std::nullopt;
                 return next++->change;
               });
}

}  // namespace

void write_run_html(const std::vector<SavedReport>& reports, const HtmlSink& write) {
  const RunVerdict verdict = judge_run(reports);
  PageWriter page(write, headline(verdict));
  std::string json;
  JsonWriter out(json);
  out.open('{').key("page").text("run").key("headline").text(headline(verdict));
  out.key("gaps").texts(verdict.gaps);
  RowWriter::write_vocabulary(out);
  out.key("targets").open('[');
  for (std::size_t i = 0; i < reports.size(); ++i) {
    write_target(out.open('{'), {page, reports.size()}, reports[i], verdict.targets[i].groups);
    out.close('}');
  }
  out.close(']').close('}');
  page.finish(json);
}

void write_diff_html(const RunDiff& diff, const HtmlSink& write) {
  PageWriter page(write, headline(diff));
  std::string json;
  JsonWriter out(json);
  out.open('{').key("page").text("diff").key("headline").text(headline(diff));
  out.key("gaps").texts(diff.gaps);
  out.key("notes").texts(diff.notes);
  RowWriter::write_vocabulary(out);
  const std::size_t sides = 2 * diff.targets.size();
  out.key("targets").open('[');
  for (const TargetDiff& target : diff.targets) {
    write_compared_target(out.open('{'), {page, sides}, target);
    write_target(out.key("before").open('{'), {page, sides}, target.before, {});
    out.close('}').close('}');
  }
  out.close(']').close('}');
  page.finish(json);
}

}  // namespace fftcheck
