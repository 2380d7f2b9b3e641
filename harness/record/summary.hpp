// What `record` tells the program's author.
#pragma once

#include "harness/record/watching.hpp"
#include "reports/render/document.hpp"

namespace fftcheck {

// `noun` is what was counted.
void add_calls(Document& document, const Recording& recording, const std::string& suite,
               std::string_view noun);
void add_what_went_unseen(Document& document, const RecordedRun& run);
void add_check(Document& document, const Examiner& examiner, const Recording& recording);

}  // namespace fftcheck
