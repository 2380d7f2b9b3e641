// How a known bug is named and described, the same in every format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reports/analysis/run_verdict.hpp"
#include "reports/catalogue/catalogue.hpp"
#include "reports/render/document.hpp"

namespace fftcheck {

// The text of an entry, in which backticks enclose code.
std::vector<Span> prose_spans(std::string_view text);

// "known bug ID: its title", and then a line for each thing that helps: the fixed version, the
// workaround and the link. An ID that the catalogue lacks has only the first.
std::vector<std::string> known_bug_lines(const std::string& id);

// The entry's name and title as one list item, and what helps beneath it.
void add_known_bug(Document& document, std::size_t depth, const KnownBug& bug,
                   const std::string& remark = "");
// The rest of it: the description, the cases, the standalone commands and the controls.
void add_known_bug_details(Document& document, std::size_t depth, const KnownBug& bug);

// The section of a summary that says which of the run's failures are known bugs, if any is.
void add_known_bugs(Document& document, const RunVerdict& verdict);

}  // namespace fftcheck
