#include "reports/render/html/row_writer.hpp"

#include <numeric>

#include "cases/call.hpp"
#include "cases/lengths.hpp"
#include "reports/render/wording.hpp"
#include "reports/store/result_json.hpp"

namespace fftcheck {
namespace {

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

}  // namespace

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
  column("route").count(paths_.add(result.paths));
  add_case(case_of(measured_name(result)), result);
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
  const bool timed = c && result.timed && result.execute_seconds && batch_count(*c) > 0;
  column("seconds").measure(timed ? *result.execute_seconds / static_cast<double>(batch_count(*c))
                                  : none);
  if (c && result.metrics) add_to_histogram(*c, result.metrics->ulp);
}

void RowWriter::add_measurements(const Result& result) {
  const double u = roundoff_of(measured_name(result)).value_or(none);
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
  result.paths.clear();
  result.metrics.reset();
  result.bound.reset();
  result.plan_seconds = result.execute_seconds = result.execute_noise = std::nullopt;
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

std::uint64_t RowWriter::add_path_block() {
  std::string json;
  JsonWriter out(json);
  out.open('{').key("names").texts(paths_.names()).key("routes").open('[');
  for (const auto& route : paths_.routes()) {
    out.open('[');
    for (const auto number : route) out.count(number);
    out.close(']');
  }
  out.close(']').close('}');
  return page_.add_block(json);
}

void RowWriter::finish(JsonWriter& out) {
  flush();
  out.key("paths").count(add_path_block());
  out.key("chunks").raw(chunks_.finish()).key("histograms").open('[');
  for (const auto& [key, histogram] : histograms_) {
    out.open('{').key("precision").text(name_of(key.first)).key("fastmath").flag(key.second);
    out.key("cases").count(histogram.cases).key("shares").open('[');
    for (const double share : histogram.shares) out.measure(share);
    out.close(']').close('}');
  }
  out.close(']');
}

}  // namespace fftcheck
