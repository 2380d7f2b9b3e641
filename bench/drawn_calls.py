"""Draws calls on arrays, and counts the outcomes that a back end gives them.

The calls are drawn here and not by `fftcheck hunt`, so that they share no code with the program.
"""

import argparse
import json
import random
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

FOURIER = ("c2c", "r2c", "c2r", "hfft", "ihfft")
KINDS = (*FOURIER, *(f"{r2r}{n}" for r2r in ("dct", "dst") for n in "1234"))


@dataclass(frozen=True)
class Call:
    kind: str
    precision: str
    s: tuple[int, ...]
    array: tuple[int, ...]
    axes: tuple[int, ...] | None
    norm: str
    inverse: bool
    realinput: bool
    more: tuple[str, ...]  # options that do not change the answer

    @property
    def name(self) -> str:
        parts = [self.kind, self.precision, by_x(self.s), f"array={by_x(self.array)}"]
        parts += [f"axes={','.join(map(str, self.axes))}"] if self.axes else []
        parts += ["inverse"] * self.inverse + ["realinput"] * self.realinput
        return "/".join([*parts, f"norm={self.norm}", *self.more])


def by_x(numbers: tuple[int, ...]) -> str:
    return "x".join(map(str, numbers))


def draw_strides(dice: random.Random, array: list[int], may_be_zero: list[bool]) -> tuple[int, ...]:
    strides, inner = [0] * len(array), 1
    for axis in dice.sample(range(len(array)), len(array)):
        if may_be_zero[axis] and dice.random() < 0.15:
            continue
        stride = inner * dice.choice([1, 1, 2]) + dice.choice([0, 0, 1])
        strides[axis] = stride * dice.choice([1, 1, -1])
        inner = stride * max(1, array[axis])
    return tuple(strides)


def draw_call(dice: random.Random, kinds: tuple[str, ...], most_hfft_axes: int = 4) -> Call:
    kind = dice.choice([kind for kind in (*kinds, "c2c", "r2c", "c2r") if kind in kinds])
    rank = min(dice.choice([1, 1, 2, 2, 3, 4]), most_hfft_axes if "hfft" in kind else 4)
    longest = (300, 40, 12, 6)[rank - 1]
    s = [dice.randint(2 if kind == "dct1" else 1, dice.choice([5, longest])) for _ in range(rank)]
    array = [dice.choice([0, *[1, 2, 3, 4] * 6]) for _ in range(rank + dice.randint(0, 3))]
    named = dice.random() < 0.7
    axes = dice.sample(range(len(array)), rank) if named else [*range(len(array))][-rank:]
    reads_half = kind in ("c2r", "hfft")
    may_be_zero = [True] * len(array)
    for axis, n in zip(axes, s, strict=True):
        read = n // 2 + 1 if reads_half and axis == axes[-1] else n
        array[axis] = dice.choice([read, read, dice.randint(1, read + 3)])
        # A spectrum that is constant along a padded axis cannot be Hermitian.
        may_be_zero[axis] = not reads_half or array[axis] >= read
    more = [f"seed={dice.randint(0, 999)}"]
    if dice.random() < 0.4:
        more += [f"istride={by_x(draw_strides(dice, array, may_be_zero))}"]
        more += [f"ioffset={dice.randint(0, 3)}"]
    more += [f"input={dice.choice(['uniform'] * 5 + ['normal', 'wide-range'])}"]
    return Call(
        kind,
        dice.choice(["f32", "f64"]),
        tuple(s),
        tuple(array),
        tuple(axis - dice.choice([0, len(array)]) for axis in axes) if named else None,
        dice.choice(["backward", "forward", "ortho"]),
        inverse=kind == "c2c" and dice.random() < 0.5,
        realinput=kind == "c2c" and dice.random() < 0.3,
        more=tuple(more),
    )


def draw_names(backend: str, count: int, seed: int) -> list[str]:
    """Only calls that NumPy or SciPy has, so that all of them are judged there."""
    dice = random.Random(seed)
    kinds, most_hfft_axes = (FOURIER, 1) if backend in ("numpy", "jax") else (KINDS, 4)
    return [draw_call(dice, kinds, most_hfft_axes).name for _ in range(count)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("backend")
    parser.add_argument("--count", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--program", default=Path(__file__).parents[1] / "build/bin/fftcheck")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        suite, out = Path(folder, "calls.json"), Path(folder, "run")
        suite.write_text(json.dumps(draw_names(given.backend, given.count, given.seed)))
        command = [given.program, "run", "--backend", given.backend, "--suite", suite]
        status = subprocess.run([*command, "--out", out], check=False).returncode
        for report in (json.loads(path.read_text()) for path in out.rglob("*.json")):
            outcomes = Counter(result["outcome"] for result in report.get("results", []))
            if outcomes:
                print(f"{report['key']['library']}: {dict(outcomes)}")
    return status


if __name__ == "__main__":
    raise SystemExit(main())
