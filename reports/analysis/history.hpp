// Many runs of the same targets in the order of time, as plain data, which every renderer shares.
#pragma once

#include "reports/analysis/diff.hpp"

namespace fftcheck {

// Of the L2 errors of the cases that passed, in units of roundoff. The worst would tell nothing: it
// is that of some input near underflow, whose bound is far wider.
struct ErrorLevel {
  double median = 0, ninetieth = 0;
};

// Each case's time is set against its time in the first run that timed it, so that runs of
// different cases can be compared.
struct TimeLevel {
  std::uint64_t cases = 0;
  double typical = 1;        // the geometric mean of those ratios
  std::uint64_t slower = 0;  // beyond the noise
  std::string most_slowed;   // of those
  double highest = 1;        // its ratio
};

struct Night {
  ReportHeader header;
  std::vector<FactChange> changes;  // of device name, driver, toolkit or library, since the last
  std::vector<std::string> gaps;
  std::map<Precision, ErrorLevel> errors;
  TimeLevel time;
};

// Cases that failed alike over the same nights. A night that did not judge a case neither starts
// nor ends its failure. The numbers are positions in Timeline::nights.
struct Episode {
  std::optional<std::size_t> last_good;
  std::size_t first_bad = 0, last_bad = 0;
  std::optional<std::size_t> fixed;
  std::string symptom;  // on the first bad night, and the latest if that is another
  std::vector<std::string> names;
  bool avoided = false;  // it passes again only with an older version than it last failed with
};

struct Timeline {
  std::vector<Night> nights;      // oldest first
  std::vector<Episode> episodes;  // those not fixed first, then the newest
};

struct History {
  std::vector<Timeline> timelines;  // one for each back end, card and driver family
  std::vector<std::string> notes;   // on the runs that are left out
};

// A report that is given twice counts once.
History history_of(std::vector<SavedReport> reports);

}  // namespace fftcheck
