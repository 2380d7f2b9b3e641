#!/usr/bin/env python3
"""Counts alarms on libraries held to be correct, and shows how near their errors come to a bound.

Runs the random suite with a fresh seed, or reads saved runs. Other options, such as --device and
--budget, go to 'fftcheck run'. Prints Markdown. Exits 1 if an alarm has no explanation, 2 on bad
usage, and 3 if too little was judged. It needs only Python's standard library.
"""

import argparse
import secrets
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from known_failures import explanation, read_sections
from reading import (
    DEFAULT_PROGRAM,
    FAILURES,
    ROUNDOFF,
    Case,
    Json,
    Unusable,
    largest_prime_factor,
    parse_case,
    reports_in,
    table,
)

FAMILIES = ("power of two", "factors to 7", "factors to 13", "prime", "other")
NORMS = ("l2", "linf")
LISTED_ALARMS = 200


def family_of(case: Case) -> str:
    for family, limit in zip(FAMILIES, (2, 7, 13), strict=False):
        if case.largest_factor <= limit:
            return family
    return "prime" if any(13 < n == largest_prime_factor(n) for n in case.lengths) else "other"


@dataclass
class Margin:
    """Of passing cases: for each norm the greatest error / bound, and its case."""

    cases: int = 0
    worst: dict[str, tuple[float, str]] = field(default_factory=dict)

    def add(self, result: Json) -> None:
        self.cases += 1
        for norm in NORMS:
            share = (result[norm] / result["bound"][norm], result["case"])
            self.worst[norm] = max(self.worst.get(norm, share), share)


@dataclass
class Target:
    outcomes: Counter[str] = field(default_factory=Counter)
    judged: set[str] = field(default_factory=set)
    alarms: list[Json] = field(default_factory=list)  # those without an explanation
    explained: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    margins: dict[tuple[str, str], Margin] = field(default_factory=lambda: defaultdict(Margin))
    seeds: set[int] = field(default_factory=set)

    def add(self, report: Json, baseline: list[Json]) -> None:
        self.seeds.add(report["run"]["seed"])
        for result in report["results"]:
            name, outcome = result["case"], result["outcome"]
            if outcome in FAILURES:
                if reason := explanation(baseline, report["key"], result):
                    self.explained[reason].append(name)
                else:
                    self.alarms.append(result)
            elif outcome != "pass":
                self.outcomes[outcome] += 1
                continue
            elif name not in self.judged and not name.startswith("probe/"):
                case = parse_case(name)
                self.margins[case.precision, family_of(case)].add(result)
            self.judged.add(name)

    def worst(self, norm: str) -> str:
        shares = [margin.worst[norm][0] for margin in self.margins.values()]
        return f"{max(shares):.2f}" if shares else ""


def read_targets(paths: Iterable[Path], baseline: list[Json]) -> dict[str, Target]:
    targets: dict[str, Target] = defaultdict(Target)
    for path in paths:
        for report in reports_in(path):
            label = "{backend} on {device} ({library}, driver {driver})".format(**report["key"])
            targets[label].add(report, baseline)
    return targets


def print_overview(targets: dict[str, Target]) -> None:
    heads = ["Target", "Judged", "Unexplained alarms", "Explained", "Worst L2 / bound"]
    rows = [
        [
            label,
            f"{len(target.judged):,}",
            f"{len(target.alarms):,}",
            f"{sum(map(len, target.explained.values())):,}",
            *map(target.worst, NORMS),
            ", ".join(f"{count:,} {outcome}" for outcome, count in sorted(target.outcomes.items())),
        ]
        for label, target in targets.items()
    ]
    print(table([*heads, "Worst L∞ / bound", "Not counted"], rows))


def print_margins(target: Target) -> None:
    rows = []
    for precision in ROUNDOFF:
        for family in FAMILIES:
            if margin := target.margins.get((precision, family)):
                worst = (margin.worst[norm] for norm in NORMS)
                cells = (f"{share:.2f} `{name}`" for share, name in worst)
                rows.append([precision, family, f"{margin.cases:,}", *cells])
    print(table(["Precision", "Lengths", "Passed", "Worst L2 / bound", "Worst L∞ / bound"], rows))


def alarm_row(result: Json) -> list[str]:
    shares = (
        "" if result.get(norm) is None else f"{result[norm] / result['bound'][norm]:.3g}"
        for norm in NORMS
    )
    outcome = " ".join([result["outcome"], *result["findings"]])
    return [f"`{result['case']}`", outcome, *shares, result.get("message", "")]


def print_alarms(target: Target) -> None:
    if target.explained:
        rows = (
            [why, f"{len(names):,}", f"`{names[0]}`"] for why, names in target.explained.items()
        )
        print(table(["Explained as real", "Alarms", "Such as"], rows))
    if target.alarms:
        heads = ["Unexplained alarm", "Outcome", "L2 / bound", "L∞ / bound", "Message"]
        print(table(heads, map(alarm_row, target.alarms[:LISTED_ALARMS])))
    if len(target.alarms) > LISTED_ALARMS:
        print(f"And {len(target.alarms) - LISTED_ALARMS:,} more, which 'fftcheck report' shows.\n")


def run_random(arguments: argparse.Namespace, run_options: list[str]) -> tuple[Path, bool]:
    """The run's folder, and whether the run did all that it was asked to."""
    seed = secrets.randbelow(2**31) if arguments.seed is None else arguments.seed
    out: Path = arguments.out or Path("fftcheck-results") / f"false-alarms-{seed}"
    command = [arguments.program, "run", "--suite", "random", "--seed", seed, "--out", out]
    command += ["--count", arguments.count, *run_options]
    command += [word for backend in arguments.backend for word in ("--backend", backend)]
    code = subprocess.run(list(map(str, command)), stdout=sys.stderr, check=False).returncode
    if code not in (0, 1, 3):
        raise Unusable(f"'fftcheck run' exited with {code}")
    return out, code != 3


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("--backend", action="append", default=[], help="one to run; may be repeated")
    add("--from", dest="saved", nargs="+", type=Path, metavar="DIR", help="read saved runs instead")
    add("--count", type=int, default=5000, help="cases to draw (default 5000)")
    add("--seed", type=int, help="by default a fresh one")
    add("--baseline", type=Path, metavar="FILE", help="more real failures, with their reasons")
    add("--at-least", type=int, default=1, metavar="N", help="judged cases needed in all")
    add("--out", type=Path, metavar="DIR", help="by default a new folder in fftcheck-results/")
    add("--program", type=Path, default=DEFAULT_PROGRAM)
    arguments, run_options = parser.parse_known_args()
    if bool(arguments.backend) == bool(arguments.saved):
        parser.error("give either --backend or --from")
    if arguments.saved and run_options:
        parser.error(f"--from runs nothing, so leave out {' '.join(run_options)}")
    return arguments, run_options


def main() -> int:
    arguments, run_options = parse_arguments()
    try:
        baseline = read_sections(arguments.baseline) if arguments.baseline else []
        paths, complete = arguments.saved, True
        if not paths:
            out, complete = run_random(arguments, run_options)
            paths = [out]
        targets = read_targets(paths, baseline)
    except (Unusable, OSError) as error:
        print(f"false_alarms.py: {error}", file=sys.stderr)
        return 2
    print_overview(targets)
    for label, target in targets.items():
        print(f"### {label}\n\nSeeds: {', '.join(map(str, sorted(target.seeds)))}\n")
        print_margins(target)
        print_alarms(target)
    judged = [len(target.judged) for target in targets.values()]
    alarms = sum(len(target.alarms) for target in targets.values())
    print(f"Cases judged: {sum(judged):,}. Unexplained alarms: {alarms:,}.")
    if alarms:
        return 1
    if not complete or min(judged) == 0 or sum(judged) < arguments.at_least:
        print("That proves too little: a target is missing, or too few cases were judged.")
        return 3
    return 0


if __name__ == "__main__":
    sys.exit(main())
