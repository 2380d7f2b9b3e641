"""What the manual says of verdicts and baselines, as a model that shares nothing with the program.

A run is a dict from each of its cases to what was `Seen` of it.
"""

from dataclasses import dataclass, field, replace

FAILURES = {"wrong", "error", "crash", "timeout"}
DECLINED = {"unsupported", "too-large"}


@dataclass(frozen=True)
class Seen:
    outcome: str
    how: tuple = ()  # the stage, and the signal or the call and its status
    findings: frozenset = frozenset()
    error: float = 0
    flaky: bool = False
    past_budget: bool = False

    @property
    def failed(self):
        return self.outcome in FAILURES

    @property
    def judged(self):
        return self.failed or self.outcome == "pass"

    def excuses(self, other):
        return (
            (self.outcome, self.how) == (other.outcome, other.how)
            and other.findings <= self.findings
            and (not self.error or other.error <= 2 * self.error)
            and (other.flaky or not self.flaky)
        )


PASS, NOT_RUN = Seen("pass"), Seen("not-run")
PAST_BUDGET = Seen("not-run", past_budget=True)


class NoBaseline:
    def failures(self, case):
        return []

    def must_be_judged(self, case):
        return False

    def knows(self, case, seen):
        return any(known.excuses(seen) for known in self.failures(case))

    def expects_hang(self, case):
        return any(known.outcome == "timeout" for known in self.failures(case))

    def hangs_left_in(self, run):
        """A run remembers the known hangs that it did not reach."""
        return {
            case: known
            for case in run
            for known in self.failures(case)
            if run[case].outcome == "not-run" and known.outcome == "timeout"
        }

    def is_news(self, case, seen):
        if seen.outcome in DECLINED:
            return self.must_be_judged(case)
        return seen.failed and not self.knows(case, seen)

    def recorded(self, case, seen):
        """A failure that is known to be steady is not rerun, so nobody learns that it is flaky."""
        steady = replace(seen, flaky=False)
        return steady if self.knows(case, steady) else seen


@dataclass
class SavedRun(NoBaseline):
    run: dict
    hangs: dict

    def failures(self, case):
        if case in self.hangs:
            return [self.hangs[case]]
        return [self.run[case]] if case in self.run and self.run[case].failed else []

    def must_be_judged(self, case):
        return case in self.run and self.run[case].outcome not in DECLINED


@dataclass
class BaselineFile(NoBaseline):
    known: dict = field(default_factory=dict)
    not_judged: set = field(default_factory=set)

    def failures(self, case):
        return self.known.get(case, [])

    def must_be_judged(self, case):
        return case not in self.not_judged

    def accept(self, run):
        """Returns the exit code of `fftcheck baseline`."""
        if not any(seen.judged for seen in run.values()):
            return 3
        for case, seen in run.items():
            if seen.outcome in DECLINED:
                self.not_judged.add(case)
            elif seen.judged:
                self.not_judged.discard(case)
                # A flaky entry has a reason, and an entry with a reason is never removed.
                self.known[case] = [k for k in self.failures(case) if k.flaky or k.excuses(seen)]
                if seen.failed and not self.knows(case, seen):
                    self.known[case].append(seen)
        return 0


def has_gap(run):
    return NOT_RUN in run.values() or not any(seen.judged for seen in run.values())


def exit_code(run, baseline, whole=True):
    """Of `run` and `merge`."""
    if any(baseline.is_news(case, seen) for case, seen in run.items()):
        return 1
    return 3 if has_gap(run) or not whole else 0


def diff_code(old, new, whole=True):
    compared = any(
        seen.outcome != "not-run" and old.run.get(case, NOT_RUN).judged
        for case, seen in new.items()
    )
    return exit_code(new, old, whole) if compared else 3
