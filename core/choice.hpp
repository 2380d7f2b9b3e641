// Reads a word that a user chose from a few.
#pragma once

#include <string>
#include <string_view>

#include "core/enum_names.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"

namespace fftcheck {

// The UsageError calls it `what`, and suggests the nearest word.
template <NamedEnum E>
E parse_choice(std::string_view text, const std::string& what) {
  if (const auto value = from_name<E>(lower(trim(text)))) return *value;
  throw UsageError("unknown " + what + " " + in_quotes(text) + "; " +
                   suggest(text, all_names<E>()));
}

}  // namespace fftcheck
