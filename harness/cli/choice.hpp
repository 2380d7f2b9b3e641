// An option that takes one of a few words.
#pragma once

#include <string>
#include <string_view>

#include "core/enum_names.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"

namespace fftcheck {

template <NamedEnum E>
E parse_choice(std::string_view text, const std::string& flag) {
  if (const auto value = from_name<E>(lower(trim(text)))) return *value;
  throw UsageError("unknown " + flag + " " + in_quotes(text) + "; " +
                   suggest(text, all_names<E>()));
}

}  // namespace fftcheck
