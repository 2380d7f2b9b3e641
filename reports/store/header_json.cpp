
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/json_text.hpp"
#include "core/text.hpp"
#include "reports/store/result_json.hpp"

namespace fftcheck {
namespace {

template <class Read>
auto read_section(std::string_view name, const std::string& text, Read read) {
  try {
    const auto json = nlohmann::json::parse(printable(text));
    if (!json.is_object()) throw MalformedError(fmt::format("'{}' should be an object", name));
    return read(json);
  } catch (const nlohmann::json::exception& error) {
    const std::string_view what = error.what();
    throw MalformedError(
        fmt::format("in '{}', {}", name, one_line(what.substr(what.find(']') + 1, 200))));
  }
}

template <class T>
void read_if_given(const nlohmann::json& json, const char* name, T& value) {
  if (json.contains(name)) json[name].get_to(value);
}

template <class T>
void read_if_given(const nlohmann::json& json, const char* name, std::optional<T>& value) {
  if (json.contains(name) && !json[name].is_null()) value = json[name].get<T>();
}

// Calls visit(name, field) for each field of `run` but its ending.
template <class Run, class Visit>
void for_each_run_field(Run& run, Visit visit) {
  visit("started", run.started);
  visit("seconds", run.seconds);
  visit("suites", run.suites);
  visit("filters", run.filters);
  visit("seed", run.seed);
  visit("selection", run.selection);
  visit("selected", run.selected);
  visit("shard", run.shard);
  visit("shards", run.shards);
  visit("strict", run.strict);
  visit("max_ulp", run.max_ulp);
  visit("with_baseline", run.with_baseline);
  visit("named", run.named);
  visit("gpu", run.gpu);
  visit("cpu_fallback", run.cpu_fallback);
  visit("gaps", run.gaps);
}

// These are written only where they say something.
template <class Run, class Visit>
void for_each_sparse_run_field(Run& run, Visit visit) {
  visit("ids", run.ids);
  visit("default_backends", run.default_backends);
  visit("every_card", run.every_card);
  visit("hunt", run.hunt);
  visit("baseline_setup", run.baseline_setup);
}

}  // namespace

std::string key_json(const TargetKey& key) { return dump_json(key); }
std::string environment_json(const Environment& environment) { return dump_json(environment); }
std::string exact_string_json(const std::string& text) { return dump_json(text); }

std::string run_json(const RunInfo& run) {
  nlohmann::json json = {{"ending", name_of(run.ending)}};
  for_each_run_field(run, [&](const char* name, const auto& field) {
    if constexpr (requires { field.has_value(); }) {
      if (field) json[name] = *field;
    } else {
      json[name] = field;
    }
  });
  for_each_sparse_run_field(run, [&]<class T>(const char* name, const T& field) {
    if (field != T{}) json[name] = field;
  });
  return dump_json(json);
}

TargetKey read_key(const std::string& text) {
  return read_section("key", text,
                      [](const nlohmann::json& json) { return json.get<TargetKey>(); });
}

Environment read_environment(const std::string& text) {
  return read_section("environment", text, [](const nlohmann::json& json) {
    Environment environment;
    for (const auto& section : json.items()) {
      if (!section.value().is_object()) continue;
      Facts& facts = environment[section.key()];
      for (const auto& fact : section.value().items()) {
        const auto& value = fact.value();
        facts[fact.key()] = value.is_string() ? value.get<std::string>() : dump_json(value);
      }
    }
    return environment;
  });
}

RunInfo read_run(const std::string& text) {
  return read_section("run", text, [](const nlohmann::json& json) {
    RunInfo run;
    const auto read = [&](const char* name, auto& field) { read_if_given(json, name, field); };
    for_each_run_field(run, read);
    for_each_sparse_run_field(run, read);
    const auto ending = from_name<Ending>(json.value("ending", "complete"));
    if (!ending) throw MalformedError("'ending' is not a word that this version knows");
    if (run.shard < 1 || run.shard > run.shards) {
      throw MalformedError("'shard' should be between 1 and 'shards'");
    }
    run.ending = *ending;
    return run;
  });
}

void check_version(const std::filesystem::path& file, std::uint64_t version, int known) {
  if (version <= static_cast<std::uint64_t>(known)) return;
  throw UsageError(fmt::format(
      "{} has format version {}, and this fftcheck reads up to {}; use a newer fftcheck",
      in_quotes(file.string()), version, known));
}

void to_json(nlohmann::json& json, const Result& result) {
  std::string text;
  JsonWriter out(text);
  write_result(out, result);
  json = nlohmann::json::parse(text);
}

void from_json(const nlohmann::json& json, Result& result) {
  std::string text = dump_json(json);
  result = read_result(JsonParser().parse(text));
}

}  // namespace fftcheck
