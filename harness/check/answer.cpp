#include "harness/check/answer.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "harness/check/conventions.hpp"

namespace fftcheck {
namespace {

std::string figures_text(const JudgedCase& judged) {
  const Result& result = judged.result;
  std::string text = result.message.empty() ? "" : fmt::format("  {}\n", result.message);
  if (!result.metrics || !result.bound) return text;
  const double u = format_of(judged.c.precision).unit_roundoff;
  const Metrics& error = *result.metrics;
  text += fmt::format("  l2   {:.3g} ({:.3g} u), bound {:.3g}\n", error.l2, error.l2 / u,
                      result.bound->l2);
  text += fmt::format("  linf {:.3g} ({:.3g} u), bound {:.3g}\n", error.linf, error.linf / u,
                      result.bound->linf);
  text += fmt::format("  ulp  max {:.3g}, mean {:.3g}\n", error.ulp.max, error.ulp.mean);
  if (result.pattern) text += fmt::format("  pattern: {}\n", result.pattern->description);
  return text;
}

std::string fits_text(const SearchResult& found, std::size_t first) {
  std::string text;
  for (std::size_t i = first; i < found.fits.size(); ++i) {
    text += fmt::format("    {}, which is {}\n", found.fits[i].result.name,
                        python_call(found.fits[i].c));
  }
  return found.complete ? text : text + "    and perhaps more, which were not judged\n";
}

std::string notes_text(const SearchResult& found) {
  std::string text;
  for (const auto& note : found.notes) text += fmt::format("  {}\n", note);
  return text;
}

std::string search_verdict(const SearchResult& found) {
  if (!found.fits.empty()) {
    return "This convention was found from the arrays. The output is right only if it is the one "
           "that you meant.";
  }
  if (found.checks_nothing) {
    return "The output is only a copy or a multiple of the input, or all zeros, so it may never "
           "have been transformed. If this case is what you meant, name it.";
  }
  if (!found.complete) {
    return "Too many conventions come close on this data to judge them all, and none of those "
           "judged fits. Name the case, or use random data.";
  }
  if (found.nearest) return "No convention fits.";
  return "No convention fits: a transform keeps the number of axes, and these arrays differ in it. "
         "Save both in the shapes that the transform saw.";
}

nlohmann::json names_of_fits(const SearchResult& found) {
  auto names = nlohmann::json::array();
  for (const auto& fit : found.fits) names.push_back(fit.result.name);
  return names;
}

}  // namespace

std::string other_cases_text(const SearchResult& others) {
  if (others.fits.empty()) return notes_text(others);
  return fmt::format("  The arrays would fit {}, if that is what you meant:\n{}{}",
                     others.fits.size() == 1 ? "this case" : "any of these cases",
                     fits_text(others, 0), notes_text(others));
}

std::string named_case_text(const JudgedCase& named, const SearchResult& others) {
  return fmt::format("{}: {}\n{}{}", name_of(named.result.outcome), named.result.name,
                     figures_text(named), other_cases_text(others));
}

nlohmann::json named_case_json(const Result& result, const SearchResult& others) {
  nlohmann::json json = result;
  if (!others.fits.empty()) json["fits"] = names_of_fits(others);
  if (!others.notes.empty()) json["notes"] = others.notes;
  return json;
}

std::string search_text(const SearchResult& found) {
  const auto described = [](std::string_view heading, const JudgedCase& judged) {
    return fmt::format("{}: {}\n  call {}\n{}", heading, judged.result.name, python_call(judged.c),
                       figures_text(judged));
  };
  if (found.fits.empty()) {
    return fmt::format("{}\n{}{}", search_verdict(found),
                       found.nearest ? described("nearest", *found.nearest) : "",
                       notes_text(found));
  }
  std::string text = described("found", found.fits.front());
  if (found.fits.size() > 1) {
    text += "  Several conventions fit, and these arrays cannot tell them apart. The others are:\n";
    text += fits_text(found, 1);
  }
  return fmt::format("{}{}{}\n", text, notes_text(found), search_verdict(found));
}

nlohmann::json search_json(const SearchResult& found) {
  nlohmann::json json = {{"outcome", name_of(Outcome::wrong)},
                         {"findings", {name_of(Finding::wrong_shape)}}};
  if (!found.fits.empty()) {
    json = found.fits.front().result;
    json["call"] = python_call(found.fits.front().c);
  } else {
    if (found.nearest) {
      json = found.nearest->result;
      json["nearest"] = found.nearest->result.name;
      json["call"] = python_call(found.nearest->c);
    }
    json["case"] = nullptr;
  }
  // The nearest's own outcome may be `pass` or `wrong`, and neither is then the answer.
  if (search_exit_code(found) == ExitCode::inconclusive)
    json["outcome"] = name_of(Outcome::not_run);
  json["searched"] = true;
  json["complete"] = found.complete;
  json["fits"] = names_of_fits(found);
  json["notes"] = found.notes;
  json["notes"].push_back(search_verdict(found));
  return json;
}

ExitCode search_exit_code(const SearchResult& found) {
  if (!found.fits.empty()) return ExitCode::ok;
  return found.checks_nothing || !found.complete ? ExitCode::inconclusive : ExitCode::failure;
}

}  // namespace fftcheck
