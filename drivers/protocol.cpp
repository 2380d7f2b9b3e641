#include "drivers/protocol.hpp"

#include <nlohmann/json.hpp>

#include "cases/layout.hpp"
#include "cases/name.hpp"

namespace fftcheck {
namespace {

nlohmann::json describe_side(const Layout& layout, int buffer) {
  return {{"buffer", buffer},          {"complex", layout.complex},   {"extents", layout.extents},
          {"strides", layout.strides}, {"distance", layout.distance}, {"offset", layout.offset}};
}

}  // namespace

nlohmann::json describe_case(const Case& c) {
  nlohmann::json json = {{"name", case_name(c)}, {"precision", name_of(c.precision)},
                         {"shape", c.shape},     {"batch", c.batch},
                         {"inplace", c.inplace}, {"fastmath", c.fastmath},
                         {"options", c.options}, {"guard_bytes", guard_bytes}};
  for (int buffer = 0; buffer < buffer_count(c); ++buffer) {
    json["buffer_bytes"].push_back(data_bytes(c, buffer) + 2 * guard_bytes);
  }
  int from = 0;
  int to = buffer_count(c) - 1;
  for (const Case& step : steps(c)) {
    json["steps"].push_back({{"kind", name_of(step.kind)},
                             {"backward", is_backward(step)},
                             {"normalize", step.normalize},
                             {"input", describe_side(input_layout(step), from)},
                             {"output", describe_side(output_layout(step), to)}});
    std::swap(from, to);
  }
  return json;
}

void to_json(nlohmann::json& json, const Promises& promises) {
  json = {{"input_preserved", promises.input_preserved},
          {"gaps_preserved", promises.gaps_preserved},
          {"repeatable", promises.repeatable},
          {"denormals_kept", promises.denormals_kept},
          {"rounds_to_nearest", promises.rounds_to_nearest},
          {"trig_error", promises.trig_error},
          {"paired_items", promises.paired_items}};
}

void from_json(const nlohmann::json& json, Promises& promises) {
  promises.input_preserved = json.value("input_preserved", true);
  promises.gaps_preserved = json.value("gaps_preserved", true);
  promises.repeatable = json.value("repeatable", true);
  promises.denormals_kept = json.value("denormals_kept", true);
  promises.rounds_to_nearest = json.value("rounds_to_nearest", true);
  promises.trig_error = json.value("trig_error", 0.0);
  promises.paired_items = json.value("paired_items", false);
}

void to_json(nlohmann::json& json, const Kernel& kernel) {
  json = {{"name", kernel.name}, {"source", kernel.source}, {"launch", kernel.launch}};
}

void from_json(const nlohmann::json& json, Kernel& kernel) {
  json.at("name").get_to(kernel.name);
  json.at("source").get_to(kernel.source);
  kernel.launch = json.value("launch", "");
}

}  // namespace fftcheck
