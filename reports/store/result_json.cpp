#include "reports/store/result_json.hpp"

#include <limits>

namespace fftcheck {
namespace {

constexpr double not_measured = std::numeric_limits<double>::quiet_NaN();

void write_metrics(JsonWriter& out, const Metrics& metrics) {
  out.key("l2").measure(metrics.l2).key("linf").measure(metrics.linf);
  if (metrics.linf_item > 0) out.key("linf_item").count(metrics.linf_item);
  if (metrics.linf_index > 0) out.key("linf_index").count(metrics.linf_index);
  const UlpStats& ulp = metrics.ulp;
  out.key("ulp").open('{').key("max").measure(ulp.max).key("mean").measure(ulp.mean);
  std::size_t bins = ulp.histogram.size();
  while (bins > 0 && ulp.histogram[bins - 1] == 0) --bins;
  if (bins > 0) {
    out.key("histogram").open('[');
    for (std::size_t i = 0; i < bins; ++i) out.count(ulp.histogram[i]);
    out.close(']');
  }
  out.close('}');
}

// What a result without the member "steady" means. That fits the first release, which never wrote
// it, and reran every failure that its baseline did not know.
bool steady_by_default(const Result& result) {
  return is_failure(result.outcome) && !result.flaky && result.baseline.standing != Standing::known;
}

void write_failure_details(JsonWriter& out, const Result& result) {
  if (result.pattern) {
    out.key("pattern").open('{').key("name").text(result.pattern->name);
    out.key("description").text(result.pattern->description).close('}');
  }
  if (result.sketch) write_sketch(out.key("sketch"), *result.sketch);
  if (result.stage) out.key("stage").text(name_of(*result.stage));
  out.optional_text("signal", result.signal).optional_text("log", result.log);
  out.optional_text("source", result.source).optional_text("note", result.note);
  out.optional_text("fault", result.fault).optional_text("stand_in", result.stand_in);
  out.optional_text("known_bug", result.known_bug);
  if (result.flaky) out.key("flaky").flag(true);
  if (result.steady != steady_by_default(result)) out.key("steady").flag(result.steady);
  out.optional_text("known_hang", result.baseline.known_hang);
  if (!result.preceded_by.empty()) out.key("preceded_by").texts(result.preceded_by);
  if (result.baseline.standing != Standing::unremarkable) {
    out.key("baseline").open('{').key("standing").text(name_of(result.baseline.standing));
    out.optional_text("reason", result.baseline.reason);
    out.optional_text("link", result.baseline.link).close('}');
  }
}

std::string_view text_member(const JsonValue& json, std::string_view name) {
  const auto member = json.find(name);
  return member ? member->text() : "";
}

UlpStats read_ulp(const JsonValue& json) {
  UlpStats ulp{json.at("max").measure(), json.at("mean").measure()};
  if (const auto histogram = json.find("histogram")) {
    if (histogram->size() > ulp.histogram.size()) histogram->fail("a shorter list");
    for (std::size_t i = 0; i < histogram->size(); ++i) ulp.histogram[i] = (*histogram)[i].count();
  }
  return ulp;
}

// Each of these returns whether the member was one of its own.
bool read_measurement(const JsonValue& member, Result& result) {
  const auto metrics = [&]() -> Metrics& {
    if (!result.metrics) result.metrics = Metrics{not_measured, not_measured};
    return *result.metrics;
  };
  const auto name = member.name();
  if (name == "l2") {
    metrics().l2 = member.measure();
  } else if (name == "linf") {
    metrics().linf = member.measure();
  } else if (name == "linf_item") {
    metrics().linf_item = static_cast<std::int64_t>(member.count());
  } else if (name == "linf_index") {
    metrics().linf_index = static_cast<std::int64_t>(member.count());
  } else if (name == "ulp") {
    metrics().ulp = read_ulp(member);
  } else if (name == "bound") {
    result.bound = Bound{member.at("l2").measure(), member.at("linf").measure()};
  } else if (name == "plan_seconds") {
    result.plan_seconds = member.measure();
  } else if (name == "execute_seconds") {
    result.execute_seconds = member.measure();
  } else if (name == "execute_noise") {
    result.execute_noise = member.measure();
  } else if (name == "timed") {
    result.timed = member.flag();
  } else {
    return false;
  }
  return true;
}

bool read_plain_text(const JsonValue& member, Result& result) {
  static constexpr std::array<std::pair<std::string_view, std::string Result::*>, 11> fields = {{
      {"case", &Result::name},
      {"suite", &Result::suite},
      {"reference", &Result::reference},
      {"input_hash", &Result::input_hash},
      {"output_hash", &Result::output_hash},
      {"message", &Result::message},
      {"signal", &Result::signal},
      {"known_bug", &Result::known_bug},
      {"log", &Result::log},
      {"fault", &Result::fault},
      {"stand_in", &Result::stand_in},
  }};
  for (const auto& [name, field] : fields) {
    if (member.name() != name) continue;
    result.*field = member.text();
    return true;
  }
  return false;
}

void read_other_member(const JsonValue& member, Result& result) {
  const auto name = member.name();
  if (name == "index") {
    result.index = member.count();
  } else if (name == "findings") {
    for (std::size_t i = 0; i < member.size(); ++i) {
      result.findings.push_back(member[i].word<Finding>());
    }
  } else if (name == "source") {
    result.source = member.text();
  } else if (name == "note") {
    result.note = member.text();
  } else if (name == "settings") {
    result.settings = member.facts();
  } else if (name == "pattern") {
    result.pattern = {std::string(member.at("name").text()),
                      std::string(text_member(member, "description"))};
  } else if (name == "sketch") {
    result.sketch = std::make_shared<Sketch>(read_sketch(member));
  } else if (name == "stage") {
    result.stage = member.word<Stage>();
  } else if (name == "flaky") {
    result.flaky = member.flag();
  } else if (name == "preceded_by") {
    for (std::size_t i = 0; i < member.size(); ++i)
      result.preceded_by.emplace_back(member[i].text());
  } else if (name == "paths") {
    for (std::size_t i = 0; i < member.size(); ++i) result.paths.emplace_back(member[i].text());
  } else if (name == "baseline") {
    result.baseline.standing = member.at("standing").word<Standing>();
    result.baseline.reason = text_member(member, "reason");
    result.baseline.link = text_member(member, "link");
  } else if (name == "known_hang") {
    result.baseline.known_hang = member.text();
  }
}

}  // namespace

void write_result(JsonWriter& out, const Result& result) {
  out.open('{').key("case").text(result.name).key("index").count(result.index);
  out.optional_text("suite", result.suite);
  out.key("outcome").text(name_of(result.outcome)).key("findings").open('[');
  for (const auto finding : result.findings) out.text(name_of(finding));
  out.close(']').optional_text("message", result.message);
  if (result.metrics) write_metrics(out, *result.metrics);
  if (result.bound) {
    out.key("bound").open('{').key("l2").measure(result.bound->l2);
    out.key("linf").measure(result.bound->linf).close('}');
  }
  out.optional_text("reference", result.reference);
  write_failure_details(out, result);
  if (result.plan_seconds) out.key("plan_seconds").measure(*result.plan_seconds);
  if (result.execute_seconds) out.key("execute_seconds").measure(*result.execute_seconds);
  if (result.execute_noise) out.key("execute_noise").measure(*result.execute_noise);
  if (result.timed) out.key("timed").flag(true);
  if (!result.settings.empty()) out.key("settings").facts(result.settings);
  if (!result.paths.empty()) out.key("paths").texts(result.paths);
  out.optional_text("input_hash", result.input_hash);
  out.optional_text("output_hash", result.output_hash).close('}');
}

Result read_result(const JsonValue& json) {
  Result result;
  result.outcome = json.at("outcome").word<Outcome>();
  for (std::size_t i = 0, n = json.members(); i < n; ++i) {
    const JsonValue member = json.member(i);
    if (!read_plain_text(member, result) && !read_measurement(member, result)) {
      read_other_member(member, result);
    }
  }
  if (result.name.empty()) throw MalformedError("'case' is missing");
  const auto steady = is_failure(result.outcome) ? json.find("steady") : std::nullopt;
  result.steady = steady ? steady->flag() : steady_by_default(result);
  return result;
}

}  // namespace fftcheck
