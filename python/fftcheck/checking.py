"""`fftcheck check` for arrays in memory."""

import json
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from fftcheck.arrays import promoted_for, to_host
from fftcheck.program import find_program

USAGE_EXIT_CODE = 2
# How the program ends the sentence about an array that is not the case's.
MISFIT_WORDS = "; change the case or the array"


class CheckError(ValueError):
    """The case or the arrays cannot be judged. The message names the cause and the way out."""


class Misfit(CheckError):
    """An array has another shape or type than the case."""


@dataclass(frozen=True)
class CheckResult:
    """It is true only if the outcome is `pass`, and str() describes it."""

    outcome: str
    case: str | None  # None if no case was named, and none fits
    searched: bool  # whether the case was left to be found
    fits: tuple[str, ...]  # after a search, or a named case that failed
    nearest: str | None
    l2: float | None
    linf: float | None
    notes: tuple[str, ...]
    report: dict[str, Any] = field(repr=False)  # all that `fftcheck check --json` prints

    @property
    def passed(self) -> bool:
        return self.outcome == "pass"

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        heading = ("found" if self.case else "nearest") if self.searched else self.outcome
        name = self.case or self.nearest or "none"
        lines = [f"{heading}: {name}", self.report.get("call"), self.report.get("message")]
        for metric, error in (("l2", self.l2), ("linf", self.linf)):
            if error is not None:
                lines.append(f"{metric:4} {error:.3g}, bound {self.report['bound'][metric]:.3g}")
        if pattern := self.report.get("pattern"):
            lines.append(f"pattern: {pattern['description']}")
        verb = "also fit" if self.searched else "would fit"
        lines += [f"The arrays {verb} {fit}." for fit in self.fits if fit != self.case]
        return "\n  ".join(line for line in [*lines, *self.notes] if line)


def check(
    x: Any,
    y: Any,
    case: str | None = None,
    *,
    precision: str | None = None,
    max_ulp: float | None = None,
    paired_items: bool = False,
) -> CheckResult:
    """Judges y as the transform of x. Each may be a NumPy, PyTorch, JAX or CuPy array.

    With no case, it finds the convention that fits. That says what was computed, and not that it
    is what you meant; a test should name its case. The keywords are the flags of `fftcheck check`.
    """
    source, result = to_host(x, "input"), to_host(y, "output")
    if case is None:
        precision = precision or result.widened_from
    elif not isinstance(case, str):
        raise TypeError(f"the case must be a name such as 'r2c/f32/64', not {case!r}")
    command = [str(find_program()), "check", "--json", "--input", "x.npy", "--output", "y.npy"]
    command += ["--precision", precision] if precision else []
    command += ["--max-ulp", str(max_ulp)] if max_ulp is not None else []
    command += ["--paired-items"] if paired_items else []
    command += ["--", case] if case is not None else []
    with tempfile.TemporaryDirectory(prefix="fftcheck-") as folder:
        np.save(Path(folder, "x.npy"), promoted_for(case, source.values) if case else source.values)
        np.save(Path(folder, "y.npy"), result.values)
        done = subprocess.run(
            command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace"
        )
    message = done.stderr.strip()
    if done.returncode == USAGE_EXIT_CODE:
        raise (Misfit if MISFIT_WORDS in message else CheckError)(message)
    if done.returncode not in (0, 1, 3) or not done.stdout:
        raise RuntimeError(f"{command[0]} ended with status {done.returncode}: {message}")
    report = json.loads(done.stdout)
    return CheckResult(
        outcome=report["outcome"],
        case=report["case"],
        searched=report.get("searched", False),
        fits=tuple(report.get("fits", ())),
        nearest=report.get("nearest"),
        l2=report.get("l2"),
        linf=report.get("linf"),
        notes=tuple(report.get("notes", ())),
        report=report,
    )
