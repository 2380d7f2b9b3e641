// A diff for programs. schema/diff.schema.json describes it.
#include "reports/diff.hpp"
#include "reports/header_json.hpp"
#include "reports/json/writer.hpp"

namespace fftcheck {
namespace {

constexpr int diff_version = 1;

void write_target_facts(JsonWriter& json, const TargetDiff& target) {
  json.key("old").raw(key_json(target.before.header.key));
  json.key("new").raw(key_json(target.after.header.key)).key("environment").open('[');
  for (const auto& fact : target.environment) {
    json.open('{').key("name").text(fact.name).key("old").text(fact.before);
    json.key("new").text(fact.after).close('}');
  }
  json.close(']').key("compared").count(target.compared).key("only_old").count(target.only_before);
  json.key("only_new").count(target.only_after).key("other_input").count(target.other_input);
}

void write_change(JsonWriter& json, const CaseChange& entry) {
  json.open('{').key("case").text(entry.name).key("change").text(name_of(entry.change));
  if (entry.before) json.key("old_outcome").text(name_of(*entry.before));
  json.key("new_outcome").text(name_of(entry.after));
  json.key("old_error").measure(entry.error_before);
  json.key("new_error").measure(entry.error_after).close('}');
}

}  // namespace

void write_diff_json(const RunDiff& diff, const std::function<void(std::string_view)>& write) {
  std::string text;
  JsonWriter json(text);
  json.open('{').key("format").text("fftcheck-diff").key("version").count(diff_version);
  json.key("exit_code").count(static_cast<std::uint64_t>(diff.code)).key("summary").open('{');
  for (const auto change : all_values<Change>())
    json.key(name_of(change)).count(diff.count(change));
  json.close('}');
  json.key("gaps").texts(diff.gaps).key("notes").texts(diff.notes);
  json.key("targets").open('[');
  for (const auto& target : diff.targets) {
    write_target_facts(json.open('{'), target);
    json.key("changes").open('[');
    for (const auto& entry : target.changes) {
      write_change(json, entry);
      if (text.size() < 1 << 16) continue;
      write(text);
      text.clear();
    }
    json.close(']').close('}');
  }
  json.close(']').close('}');
  write(text + "\n");
}

}  // namespace fftcheck
