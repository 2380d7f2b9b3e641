// What is known of a failure beyond its one result: from saved runs, `explain` and `bisect`.
#pragma once

#include "harness/bisect/bisect.hpp"
#include "harness/explain/explain.hpp"
#include "harness/repro/kernel_program.hpp"
#include "reports/baseline/setup.hpp"
#include "reports/catalogue/catalogue.hpp"

namespace fftcheck::repro {

// The same case on another target of the saved run.
struct SavedElsewhere {
  TargetKey key;
  Result result;
};

// A case that failed in the saved run, and had passed in an earlier one.
struct Regression {
  std::string name;
  ReportHeader before;
  std::vector<FactChange> changes;
};

struct Evidence {
  std::string other_build;          // a sentence, if this is not the saved run's build
  std::vector<std::string> others;  // the saved run's cases that have this fault
  std::string source, note;         // from the suite of one of them
  std::string nearest_saved_pass;
  std::vector<SavedElsewhere> in_run;
  std::optional<Regression> regression;

  std::optional<Explanation> explanation;
  std::string unexplained;  // why there is none, though one was sought
  std::optional<BisectAnswer> bisection;
  std::optional<KernelProgram> kernel_program;  // only if the evidence points at the driver

  bool has_kernel_program() const { return kernel_program && !kernel_program->files.empty(); }
};

// What `run` and `earlier` say of the case `name` on the target `own`, and of `others` there.
// Either run may be empty.
Evidence recall(const std::string& name, std::vector<std::string> others, const ReportHeader& own,
                const std::vector<SavedReport>& run, const std::vector<SavedReport>& earlier);

struct Inquiry {
  TargetChoice choice;
  TrialSettings settings;
  Deadline deadline;  // for the experiments of `explain`
  bool shrink = true;
  std::vector<Version> versions;
  std::filesystem::path bisection;  // the folder of a search to go on with; else it starts anew
};

// Explains the failure of `c`, bisects it if there are versions, and asks for its kernels if the
// evidence points at the driver. A version's set-up may leave the machine with another driver.
void investigate(Evidence& evidence, const Case& c, const Reproduction& reproduction,
                 const Target& target, const Inquiry& inquiry,
                 const std::function<void(const std::string&)>& say);

// What the experiments and the versions say together. Its sentence is empty if they say nothing, or
// less than the failure's known bug does.
Blame blame_of(const Evidence& evidence, const Reproduction& reproduction);

// Empty if none is known.
std::string nearest_passing_case(const Evidence& evidence);

// The sections of ISSUE.md that tell it (evidence_text.cpp).
void add_evidence(const Evidence& evidence, const Reproduction& reproduction, Document& document);
void add_known_bug(const KnownBug& bug, Document& document);

}  // namespace fftcheck::repro
