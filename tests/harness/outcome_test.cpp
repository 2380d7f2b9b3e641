#include "harness/trial/outcome.hpp"

#include <gtest/gtest.h>

namespace fftcheck {
namespace {

CaseEvidence inaccurate() {
  return {
      .measured = {.findings = {Finding::inaccurate}, .message = "far off", .metrics = Metrics{}},
      .compared = true};
}

WorkerFailure refusal(ReplyStatus status, Stage stage) {
  WorkerFailure failure(WorkerFailure::Cause::refused, stage, "no");
  failure.status = status;
  return failure;
}

TEST(Decide, PassesOnlyWhatWasComparedWithSomething) {
  EXPECT_EQ(decide({.measured = {.outcome = Outcome::pass}}).outcome, Outcome::not_run);
  EXPECT_EQ(decide({.compared = true, .vacuous = true}).outcome, Outcome::not_run);
  EXPECT_EQ(decide({.compared = true}).outcome, Outcome::pass);
}

TEST(Decide, LetsALibraryDeclineOnlyWhileItPlans) {
  EXPECT_EQ(decide({.failure = refusal(ReplyStatus::unsupported, Stage::plan)}).outcome,
            Outcome::unsupported);
  EXPECT_EQ(decide({.failure = refusal(ReplyStatus::unsupported, Stage::execute)}).outcome,
            Outcome::error);
}

TEST(Decide, ExcusesAFailureOfTheMachineButKeepsTheFindingsBeforeIt) {
  for (const auto excuse : {&CaseEvidence::full_disk, &CaseEvidence::no_room}) {
    CaseEvidence clean, found = inaccurate();
    clean.failure = found.failure = refusal(ReplyStatus::out_of_memory, Stage::execute);
    EXPECT_EQ(decide(clean).outcome, Outcome::error);
    clean.*excuse = found.*excuse = "it is full";
    EXPECT_FALSE(is_judged(decide(clean).outcome));
    EXPECT_EQ(decide(found).outcome, Outcome::wrong);
    EXPECT_NE(decide(found).message.find("far off"), std::string::npos);
  }
}

TEST(Decide, BlamesInvalidInputOnlyIfValidInputPasses) {
  CaseEvidence evidence = inaccurate();
  for (const auto& [control, outcome] : {std::pair{Outcome::pass, Outcome::out_of_contract},
                                         {Outcome::wrong, Outcome::wrong},
                                         {Outcome::too_large, Outcome::not_run}}) {
    evidence.with_valid_input = Result{.outcome = control};
    EXPECT_EQ(decide(evidence).outcome, outcome);
  }
}

TEST(Decide, CallsAnErrorImpreciseOnlyIfPreciseMathCuresIt) {
  CaseEvidence evidence = inaccurate();
  evidence.within_promises = true;
  evidence.with_precise_math = std::make_shared<CaseEvidence>(inaccurate());
  EXPECT_EQ(decide(evidence).findings, std::vector{Finding::inaccurate});
  evidence.with_precise_math = std::make_shared<CaseEvidence>(CaseEvidence{.compared = true});
  EXPECT_EQ(decide(evidence).findings, std::vector{Finding::imprecise});
}

}  // namespace
}  // namespace fftcheck
