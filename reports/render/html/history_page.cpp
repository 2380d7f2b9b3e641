// The data of the page of a history.
#include "reports/render/formats.hpp"
#include "reports/render/html/page_writer.hpp"

namespace fftcheck {
namespace {

void write_night(JsonWriter& out, const Night& night) {
  out.open('{').key("started").text(night.header.run.started);
  out.key("versions").text(versions(night.header.key));
  write_outcome_counts(out.key("summary"), night.header.summary);
  write_fact_changes(out.key("changes"), night.changes);
  out.key("gaps").texts(night.gaps);
  if (const TimeLevel& time = night.time; time.cases > 0) {
    out.key("time").open('{').key("typical").measure(time.typical).key("slower").count(time.slower);
    out.key("mostSlowed").text(time.most_slowed).key("highest").measure(time.highest).close('}');
  }
  out.key("errors").open('{');
  for (const auto& [precision, level] : night.errors) {
    out.key(name_of(precision)).open('{').key("median").measure(level.median);
    out.key("90th percentile").measure(level.ninetieth).close('}');
  }
  out.close('}').close('}');
}

void write_episode(JsonWriter& out, const Episode& episode) {
  out.open('{').key("symptom").text(episode.symptom);
  if (episode.last_good) out.key("lastGood").count(*episode.last_good);
  out.key("firstBad").count(episode.first_bad).key("lastBad").count(episode.last_bad);
  if (episode.fixed) out.key("fixed").count(*episode.fixed);
  out.key("avoided").flag(episode.avoided).key("names").texts(episode.names);
  out.close('}');
}

}  // namespace

void write_history_html(const History& history, const HtmlSink& write) {
  PageWriter page(write, headline(history));
  std::string json;
  JsonWriter out(json);
  out.open('{').key("page").text("history").key("headline").text(headline(history));
  out.key("notes").texts(history.notes);
  out.key("timelines").open('[');
  for (const Timeline& timeline : history.timelines) {
    out.open('{').key("label").text(label(timeline.nights.back().header.key));
    out.key("nights").open('[');
    for (const Night& night : timeline.nights) write_night(out, night);
    out.close(']').key("episodes").open('[');
    for (const Episode& episode : timeline.episodes) write_episode(out, episode);
    out.close(']').close('}');
  }
  out.close(']').close('}');
  page.finish(json);
}

}  // namespace fftcheck
