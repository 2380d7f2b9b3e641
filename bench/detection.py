#!/usr/bin/env python3
"""Injects each kind of fault into a real transform, and measures what fftcheck catches.

Prints Markdown tables. Exits 1 if a target is missed, and 2 if nothing can be concluded. It needs
a build with the tests, for their fault-injecting back end.
"""

import argparse
import bisect
import functools
import itertools
import json
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from fault_catalogue import KINDS, RACE_CHANCE, SWEEPS, Kind, Sweep
from other_testers import RULES, objects, on_their_input
from reading import (
    DEFAULT_PROGRAM,
    FAILURES,
    ROUNDOFF,
    Json,
    Unusable,
    parse_case,
    reports_in,
    table,
)

LEAST_KINDS = 40
# Sizes are searched in steps of 2.2%, from far below a rounding error up to this.
STEPS_PER_OCTAVE, LEAST_SIZE_IN_U, GREATEST_SIZE = 32, 2.0**-12, 0.25
# These findings come from checks that have no threshold to compare.
NOT_IN_THE_VALUES = ("out-of-bounds", "input-modified", "unrepeatable")


@dataclass
class Run:
    folder: Path
    results: list[Json]

    @property
    def failure(self) -> Json | None:
        return next((result for result in self.results if result["outcome"] in FAILURES), None)


class Harness:
    """The real program, on the fault-injecting back end."""

    def __init__(self, program: Path, folder: Path) -> None:
        self.program, self.folder = program, folder
        self.numbers = itertools.count()

    def call(self, *arguments: str | Path, fault: str = "") -> str:
        environment = {**os.environ, "FFTCHECK_FAULT": fault}
        done = subprocess.run(
            [self.program, *arguments], env=environment, capture_output=True, text=True, check=False
        )
        if done.returncode not in (0, 1):
            raise Unusable(f"with fault '{fault}':\n{done.stdout}{done.stderr}")
        return done.stdout

    def run(self, fault: str, *selection: str) -> Run:
        out = self.folder / f"run{next(self.numbers)}"
        # One job keeps the order of the cases, on which some faults depend.
        options = ["--backend", "fault", "--jobs", "1"]
        options += ["--timeout", "2"] if fault.startswith("hang") else []
        self.call("run", *selection, *options, "--out", out, fault=fault)
        (report,) = reports_in(out)
        return Run(out, report["results"])

    def run_clean(self, control: str, *cases: str) -> Run:
        run = self.run(control, *cases)
        if any(result["outcome"] != "pass" for result in run.results):
            raise Unusable(f"{' '.join(cases)} does not pass even without a fault")
        return run

    def changes(self, old: Run, new: Run) -> set[str]:
        diff = json.loads(self.call("diff", old.folder, new.folder, "--format", "json"))
        return {change for change, count in diff["summary"].items() if count > 0}

    @functools.cached_property
    def suites(self) -> dict[str, list[str]]:
        names = {kind.suite for kind in KINDS}
        return {name: self.call("list", "--suite", name).split() for name in names}

    @property
    def quick(self) -> list[str]:
        return self.suites["quick"]


def signs_of(result: Json) -> list[str]:
    return list(result["findings"]) or [result["outcome"]]


def first_failure(harness: Harness, kind: Kind) -> Json | None:
    """Runs the kind's suite once, with the likeliest cases first, and stops if those fail."""
    likeliest = [name for name in harness.suites[kind.suite] if name in kind.cases.split()]
    failure = harness.run(kind.fault, *likeliest).failure if likeliest else None
    if not failure:
        rest = harness.folder / "rest.json"
        rest.write_text(json.dumps({"include": kind.suite, "exclude": likeliest or None}))
        failure = harness.run(kind.fault, "--suite", str(rest)).failure
    if failure:
        harness.run_clean(kind.control, failure["case"])
    return failure


def others_on(harness: Harness, kind: Kind, failure: Json) -> list[str]:
    # The other testers' rules are known only for the plain transform.
    if kind.sign in NOT_IN_THE_VALUES or kind.suite != "quick":
        return ["n/a"] * len(RULES)
    name = on_their_input(failure["case"])
    result = failure if name == failure["case"] else harness.run(kind.fault, name).results[0]
    return ["yes" if objects(tester, result) else "no" for tester in RULES]


def report_kinds(harness: Harness, kinds: Sequence[Kind]) -> list[str]:
    rows, misses = [], []
    for kind in kinds:
        if failure := first_failure(harness, kind):
            ours = f"`{failure['case']}`: {', '.join(signs_of(failure))}"
            rows.append([kind.what, ours, *others_on(harness, kind, failure)])
        else:
            rows.append([kind.what, "**not caught**", *[""] * len(RULES)])
            misses.append(f"`{kind.suite}` does not catch: {kind.what}")
    print(table(["Fault", "Caught by", *RULES], rows))
    print(f"fftcheck catches {len(kinds) - len(misses)} of {len(kinds)} kinds.")
    for column, tester in enumerate(RULES, start=2):
        verdicts = [row[column] for row in rows if row[column] in ("yes", "no")]
        print(f"{tester}'s rule objects to {verdicts.count('yes')} of {len(verdicts)}.")
    print()
    return misses


def smallest_sizes(harness: Harness, sweep: Sweep) -> dict[str, float]:
    """For each judge, in units of u; infinite if it never objects."""
    if sweep.case not in harness.quick:
        raise Unusable(f"{sweep.case} has left the quick suite; choose another for its sweep")
    u = ROUNDOFF[parse_case(sweep.case).precision]
    steps = int(math.log2(GREATEST_SIZE / u / LEAST_SIZE_IN_U) * STEPS_PER_OCTAVE)
    sizes = [LEAST_SIZE_IN_U * 2 ** (step / STEPS_PER_OCTAVE) for step in range(steps)]
    clean = harness.run_clean(sweep.control, sweep.case)

    @functools.cache
    def run(size: float) -> Run:
        return harness.run(f"{sweep.fault},size={size * u!r}", sweep.case)

    def other(tester: str, size: float) -> bool:
        return objects(tester, run(size).results[0])

    judges: dict[str, Callable[[float], bool]] = {
        "Bits": lambda size: bool(harness.changes(clean, run(size))),
        "Drift": lambda size: bool(harness.changes(clean, run(size)) & {"drift", "new-failure"}),
        "Bounds": lambda size: run(size).failure is not None,
        **{tester: functools.partial(other, tester) for tester in RULES},
    }
    return {
        judge: [*sizes, math.inf][bisect.bisect_left(sizes, True, key=catches)]
        for judge, catches in judges.items()
    }


def missed_targets(sweep: Sweep, sizes: dict[str, float]) -> list[str]:
    """Each as the share of another tester's size that the bounds need, and the target."""
    pyvkfft, rocfft = (sizes["Bounds"] / sizes[tester] for tester in ("pyvkfft", "rocFFT"))
    if sweep.local:
        return [] if pyvkfft < 1 else [f"{pyvkfft:.2f} of pyvkfft's size, not below 1"]
    misses = [] if pyvkfft <= 1 / 2 else [f"{pyvkfft:.2f} of pyvkfft's size, above 0.5"]
    if parse_case(sweep.case).precision == "f32" and not rocfft <= 1 / 20:
        misses.append(f"{rocfft:.3f} of rocFFT's size, above 0.05")
    return misses


def size_text(size: float) -> str:
    if size == LEAST_SIZE_IN_U:
        return f"≤ {size:.1g}"
    if size == math.inf:
        return "never"
    return f"{size:.2g}" if size < 10 else f"{float(f'{size:.3g}'):,.0f}"


def report_sweeps(harness: Harness, sweeps: Sequence[Sweep]) -> list[str]:
    rows, misses = [], []
    for sweep in sweeps:
        sizes = smallest_sizes(harness, sweep)
        missed = missed_targets(sweep, sizes)
        share = f"{sizes['Bounds'] / sizes['pyvkfft']:.2f}" + (" **miss**" if missed else "")
        rows.append([sweep.what, f"`{sweep.case}`", *map(size_text, sizes.values()), share])
        misses += [f"{sweep.what} in `{sweep.case}`: the bounds need {miss}" for miss in missed]
    print("The smallest size caught, in units of u:\n")
    print(table(["Fault", "Case", "Bits", "Drift", "Bounds", *RULES, "Bounds / pyvkfft"], rows))
    return misses


def report_reach(harness: Harness) -> None:
    """What is left to chance, calculated from the suite's names."""
    cases = [parse_case(name) for name in harness.quick]
    lengths = {n for case in cases for n in case.shape if 2 <= n <= 4096}
    executions = sum(int(case.options.get("repeat", 1)) for case in cases)
    races = (
        f"{1 / chance:,.0f} executions on {1 - (1 - chance) ** executions:.1%} of nights"
        for chance in (RACE_CHANCE, 1e-4)
    )
    print(
        f"`quick` has {len(lengths)} of the lengths from 2 to 4096, and executes {executions:,}"
        f" times. It meets a race that strikes once in {', and once in '.join(races)}.\n"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", nargs="?", type=Path, default=DEFAULT_PROGRAM)
    parser.add_argument("--only", default="", metavar="TEXT", help="faults or cases with this text")
    arguments = parser.parse_args()
    kinds = [kind for kind in KINDS if arguments.only in f"{kind.fault} {kind.cases}"]
    sweeps = [sweep for sweep in SWEEPS if arguments.only in f"{sweep.fault} {sweep.case}"]
    if not kinds and not sweeps:
        parser.error("--only matches nothing in bench/fault_catalogue.py")
    misses = [] if len(KINDS) >= LEAST_KINDS else [f"There are fewer than {LEAST_KINDS} kinds"]
    try:
        with tempfile.TemporaryDirectory() as folder:
            harness = Harness(arguments.program, Path(folder))
            misses += report_kinds(harness, kinds)
            misses += report_sweeps(harness, sweeps)
            report_reach(harness)
    except (Unusable, OSError) as error:
        print(f"detection.py: {error}", file=sys.stderr)
        return 2
    print("\n".join(f"- MISS: {miss}" for miss in misses) or "Every target is met.")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
