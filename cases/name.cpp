#include "cases/name.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cases/input_spec.hpp"
#include "cases/library_options.hpp"
#include "core/text.hpp"

namespace fftcheck {
namespace {

constexpr std::int64_t max_repeat = 1'000'000;

template <class E>
E parse_word(std::string_view text, std::string_view what) {
  if (const auto value = from_name<E>(lower(trim(text)))) return *value;
  throw UsageError(
      fmt::format("unknown {} {}; {}", what, in_quotes(text), suggest(text, all_names<E>())));
}

std::int64_t parse_count(std::string_view text, std::string_view what) {
  text = trim(text);
  // "8.0" is 8, as a script that prints floats would write it.
  if (const auto dot = text.find('.');
      dot != text.npos && text.find_first_not_of('0', dot + 1) == text.npos) {
    text = text.substr(0, dot);
  }
  if (const auto value = parse_integer(text)) return *value;
  if (!text.empty() && text.find_first_not_of("0123456789") == text.npos) {
    throw UsageError(fmt::format("{} {} overflows; use a smaller one", what, in_quotes(text)));
  }
  throw UsageError(fmt::format("{} must be a whole number, not {}", what, in_quotes(text)));
}

Shape parse_counts(std::string_view text, std::string_view what) {
  const std::string lowered = lower(text);
  Shape counts;
  for (const auto part : split(lowered, 'x')) counts.push_back(parse_count(part, what));
  return counts;
}

bool parse_switch(std::optional<std::string_view> value, std::string_view key) {
  const std::string word = lower(value.value_or("yes"));
  if (word == "yes" || word == "true" || word == "on" || word == "1") return true;
  if (word == "no" || word == "false" || word == "off" || word == "0") return false;
  throw UsageError(fmt::format("{} takes yes or no, not {}", key, in_quotes(word)));
}

// "key=value" or a bare "key".
std::pair<std::string_view, std::optional<std::string_view>> split_setting(std::string_view text) {
  const auto equals = text.find('=');
  if (equals == text.npos) return {trim(text), std::nullopt};
  return {trim(text.substr(0, equals)), trim(text.substr(equals + 1))};
}

Input parse_input(std::string_view text) {
  const auto parts = split(text, ',');
  Input input{parse_word<InputKind>(parts.front(), "input")};
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const auto [given_key, value] = split_setting(parts[i]);
    const std::string key = lower(given_key);
    if (input.parameters.contains(key) || (key == "hash" && !input.hash.empty())) {
      throw UsageError(fmt::format("{} is given twice; keep one", in_quotes(key)));
    }
    if (key == "hash" && value) {
      input.hash = lower(*value);
    } else if (const auto number = parse_real(value.value_or(""))) {
      input.parameters[key] = *number;
    } else {
      throw UsageError(fmt::format("an input's parameter is NAME=NUMBER, as in shell,k0=8, not {}",
                                   in_quotes(parts[i])));
    }
  }
  return input;
}

bool* switch_named(Case& c, std::string_view key) {
  if (key == "inverse") return &c.inverse;
  if (key == "inplace") return &c.inplace;
  if (key == "fastmath") return &c.fastmath;
  if (key == "normalize") return &c.normalize;
  if (key == "hermitian") return &c.hermitian;
  if (key == "roundtrip") return &c.roundtrip;
  return nullptr;
}

void apply_option(Case& c, const std::string& key, std::optional<std::string_view> value) {
  static const std::vector<std::string_view> keys = {
      "inverse", "inplace",  "batch",     "istride", "ostride", "idist",     "odist",  "ioffset",
      "ooffset", "fastmath", "normalize", "input",   "seed",    "hermitian", "repeat", "roundtrip"};
  const bool library_option = key.starts_with("opt.");
  if (library_option) {
    check_option_name(key.substr(4));
  } else if (std::find(keys.begin(), keys.end(), key) == keys.end()) {
    const auto hint = from_name<InputKind>(key) ? fmt::format("did you mean 'input={}'?", key)
                                                : suggest(key, keys);
    throw UsageError(fmt::format("unknown option {}; {}", in_quotes(key), hint));
  }
  if (bool* flag = switch_named(c, key)) {
    *flag = parse_switch(value, key);
    return;
  }
  if (!value) throw UsageError(fmt::format("{0} needs a value, as in {0}=VALUE", key));
  Placement& side = key[0] == 'i' ? c.in : c.out;
  if (library_option) {
    c.options[key.substr(4)] = parse_count(*value, key);
  } else if (key == "input") {
    c.input = parse_input(*value);
  } else if (key.ends_with("stride")) {
    side.strides = parse_counts(*value, key);
  } else if (key.ends_with("dist")) {
    side.distance = parse_count(*value, key);
  } else if (key.ends_with("offset")) {
    side.offset = parse_count(*value, key);
  } else {
    (key == "batch" ? c.batch : key == "seed" ? c.seed : c.repeat) = parse_count(*value, key);
  }
  if (c.repeat > max_repeat) throw UsageError(fmt::format("repeat is at most {}", max_repeat));
}

Case parse_parts(std::string_view name) {
  if (name.size() > max_name_bytes) {
    throw UsageError(fmt::format("a name has at most {} characters", max_name_bytes));
  }
  const auto parts = split(name, '/');
  if (parts.size() < 3) {
    throw UsageError("a case is KIND/PRECISION/SHAPE[/OPTION...], such as c2c/f32/1024");
  }
  Case c{parse_kind(parts[0]), parse_precision(parts[1]), parse_shape(parts[2])};
  if (parts.size() > 3) apply_options(c, name.substr(parts[3].data() - name.data()));
  return canonical(std::move(c));
}

}  // namespace

Kind parse_kind(std::string_view text) { return parse_word<Kind>(text, "kind"); }
Precision parse_precision(std::string_view text) {
  return parse_word<Precision>(text, "precision");
}
Shape parse_shape(std::string_view text) { return parse_counts(text, "a length"); }

void apply_options(Case& c, std::string_view options) {
  std::vector<std::string> seen;
  for (const auto option : split(options, '/')) {
    if (trim(option).empty()) continue;
    const auto [given_key, value] = split_setting(option);
    std::string key = lower(given_key);
    if (key.starts_with("opt.")) key.replace(4, key.npos, given_key.substr(4));
    if (std::find(seen.begin(), seen.end(), key) != seen.end()) {
      throw UsageError(fmt::format("{} is given twice; keep one", in_quotes(key)));
    }
    apply_option(c, key, value);
    seen.push_back(std::move(key));
  }
}

Case parse_case(std::string_view name) {
  const auto in_context = [&](const UsageError& error) {
    return fmt::format("case {}: {}", in_quotes(name), error.what());
  };
  try {
    return parse_parts(trim(name));
  } catch (const InapplicableError& error) {
    throw InapplicableError(in_context(error));
  } catch (const UsageError& error) {
    throw UsageError(in_context(error));
  }
}

std::string shape_name(const Shape& shape) {
  std::string name;
  for (const auto length : shape) name += (name.empty() ? "" : "x") + std::to_string(length);
  return name;
}

std::string input_name(const Input& input) {
  std::string name(name_of(input.kind));
  if (!input.hash.empty()) name += ",hash=" + input.hash;
  for (const auto& p : parameters_of(input.kind)) {
    const auto given = input.parameters.find(std::string(p.name));
    if (given != input.parameters.end()) name += fmt::format(",{}={}", p.name, given->second);
  }
  return name;
}

std::string case_name(const Case& c) {
  std::string name =
      fmt::format("{}/{}/{}", name_of(c.kind), name_of(c.precision), shape_name(c.shape));
  const auto add_count = [&](std::string_view key, std::int64_t value, std::int64_t usual) {
    if (value != usual) name += fmt::format("/{}={}", key, value);
  };
  if (c.inverse) name += "/inverse";
  if (c.inplace) name += "/inplace";
  add_count("batch", c.batch, 1);
  if (!c.in.strides.empty()) name += "/istride=" + shape_name(c.in.strides);
  if (!c.out.strides.empty()) name += "/ostride=" + shape_name(c.out.strides);
  add_count("idist", c.in.distance.value_or(0), 0);
  add_count("odist", c.out.distance.value_or(0), 0);
  add_count("ioffset", c.in.offset, 0);
  add_count("ooffset", c.out.offset, 0);
  if (c.fastmath) name += "/fastmath";
  if (c.normalize) name += "/normalize";
  if (c.input != Input{}) name += "/input=" + input_name(c.input);
  add_count("seed", c.seed, 0);
  if (!c.hermitian) name += "/hermitian=no";
  add_count("repeat", c.repeat, 1);
  if (c.roundtrip) name += "/roundtrip";
  for (const auto& [key, value] : c.options) name += fmt::format("/opt.{}={}", key, value);
  return name;
}

}  // namespace fftcheck
