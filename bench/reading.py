"""What the accuracy benchmarks share: reading reports and case names, and writing tables."""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

DEFAULT_PROGRAM = Path(__file__).resolve().parents[1] / "build" / "bin" / "fftcheck"
FAILURES = ("wrong", "error", "crash", "timeout")
ROUNDOFF = {"f16": 2.0**-11, "bf16": 2.0**-8, "f32": 2.0**-24, "f64": 2.0**-53}
REPORT_VERSION = 1


class Unusable(Exception):
    """An input or a run from which nothing can be concluded."""


def reports_in(path: Path) -> Iterator[Json]:
    """The reports in a run's folder, or the one that `path` names."""
    found = False
    for file in sorted(path.rglob("*.json")) if path.is_dir() else [path]:
        try:
            report = json.loads(file.read_text(encoding="utf-8-sig"))
        except (OSError, ValueError) as error:
            raise Unusable(f"cannot read {file}: {error}") from error
        if not isinstance(report, dict) or report.get("format") != "fftcheck-report":
            continue
        if report["version"] > REPORT_VERSION:
            raise Unusable(f"{file} has a newer format; use the benchmark of its own release")
        found = True
        yield report
    if not found:
        raise Unusable(f"{path} holds no report; name the --out folder of 'fftcheck run'")


def largest_prime_factor(n: int) -> int:
    factor = 2
    while factor * factor <= n:
        if n % factor:
            factor += 1
        else:
            n //= factor
    return n


@dataclass(frozen=True)
class Case:
    kind: str
    precision: str
    shape: tuple[int, ...]
    options: dict[str, str]

    @property
    def points(self) -> int:
        return math.prod(self.shape)

    @property
    def lengths(self) -> list[int]:
        """Those of the complex transforms behind the axes."""
        return [n + {"dct1": -1, "dst1": 1}.get(self.kind, 0) for n in self.shape]

    @property
    def largest_factor(self) -> int:
        return max(map(largest_prime_factor, self.lengths))


def parse_case(canonical_name: str) -> Case:
    kind, precision, shape, *options = canonical_name.split("/")
    values = {key: value for key, _, value in (option.partition("=") for option in options)}
    return Case(kind, precision, tuple(map(int, shape.split("x"))), values)


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """In Markdown."""

    def line(cells: Sequence[str]) -> str:
        texts = (" ".join(cell.split()).replace("|", r"\|").replace("<", "&lt;") for cell in cells)
        return f"| {' | '.join(texts)} |\n"

    return line(heads) + line(["---"] * len(heads)) + "".join(map(line, rows))
