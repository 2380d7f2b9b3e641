#!/usr/bin/env python3
"""Counts how often `fftcheck check` with no case names a drawn call, and what it makes of faults.

A name is never taken on trust. It is read here, and made into a call of NumPy or SciPy.
"""

import argparse
import importlib
import json
import math
import os
import random
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from drawn_calls import FOURIER, KINDS, Call, draw_call
from numpy.typing import NDArray

Array = NDArray[Any]
Dice = np.random.Generator


def axes_of(call: Call) -> tuple[int, ...]:
    return call.axes or tuple(range(-len(call.s), 0))


def compute(call: Call, x: Array) -> Array:
    several, r2r = len(call.s) > 1, call.kind not in FOURIER
    in_scipy = r2r or (several and "hfft" in call.kind)
    module = importlib.import_module("scipy.fft" if in_scipy else "numpy.fft")
    names = {"c2c": "ifft" if call.inverse else "fft", "r2c": "rfft", "c2r": "irfft"}
    function = getattr(
        module, (call.kind[:3] if r2r else names.get(call.kind, call.kind)) + "n" * several
    )
    where = (call.s, axes_of(call)) if several else (call.s[0], axes_of(call)[0])
    return np.asarray(function(x, *[int(call.kind[3])] if r2r else [], *where, call.norm))


def call_named(name: str, array: tuple[int, ...]) -> Call:
    kind, precision, shape, *rest = name.split("/")
    options = dict(option.partition("=")[::2] for option in rest)
    unscaled = "forward" if "inverse" in options or kind in ("c2r", "ihfft") else "backward"
    return Call(
        kind,
        precision,
        tuple(map(int, shape.split("x"))),
        array,
        tuple(map(int, options["axes"].split(","))) if "axes" in options else None,
        options.get("norm", "backward" if "normalize" in options else unscaled),
        inverse="inverse" in options,
        realinput="realinput" in options,
        more=(),
    )


def draw_input(call: Call, dice: Dice) -> Array:
    x = dice.uniform(-1, 1, call.array).astype(f"float{call.precision[1:]}")
    if call.kind in ("c2r", "hfft") or (call.kind == "c2c" and not call.realinput):
        x = x + 1j * dice.uniform(-1, 1, call.array).astype(x.dtype)
    return x


def widened(x: Array) -> Array:
    return x.astype(np.result_type(x, np.float64))


def roundoff(y: Array) -> float:
    return float(np.finfo(y.dtype).eps) / 2


def agree(y: Array, truth: Array, tolerance: float) -> bool:
    return y.shape == truth.shape and bool(
        np.linalg.norm(widened(y) - truth) <= tolerance * np.linalg.norm(truth)
    )


def are_one_transform(a: Call, b: Call, dice: Dice) -> bool:
    """On fresh data. Two spellings may be one: at length 2, both directions are the same."""
    x = widened(draw_input(a, dice))
    return a.precision == b.precision and agree(compute(b, x), compute(a, x), 1e-12)


def with_element(y: Array, dice: Dice, change: Callable[[Any], Any]) -> Array:
    y, place = y.copy(), int(dice.integers(y.size))
    y.flat[place] = change(y.flat[place])
    return y


def skip_an_axis(call: Call, x: Array, y: Array) -> Array:
    if len(call.s) == 1:
        return y
    return compute(replace(call, s=call.s[1:], axes=axes_of(call)[1:]), x)


def faults_of(call: Call, x: Array, y: Array, dice: Dice) -> dict[str, Array]:
    """The small ones are at 500 u, which is above every bound at these sizes."""
    small, peak, last = 500 * roundoff(y), np.abs(y).max(), axes_of(call)[-1]
    narrow = np.complex64 if np.iscomplexobj(y) else np.float32
    return {
        "One element off by 500 u": with_element(y, dice, lambda value: value + small * peak),
        "One element is NaN": with_element(y, dice, lambda value: np.nan),
        "One element is zero": with_element(y, dice, lambda value: 0),
        "Noise of 500 u": y + small * peak * dice.choice([-1, 1], y.shape),
        "An f64 output with f32 accuracy": y.astype(narrow),
        "All zeros": 0 * y,
        "Scaled by 1 + 500 u": y * (1 + small),
        "Scaled by a random factor": y * dice.uniform(0.1, 10),
        "Scaled by 2": 2 * y,
        "Scaled by 1/N": y / math.prod(call.s),
        "Negated": -y,
        "Conjugated": y.conj(),
        "In reverse order": np.flip(y, last),
        "Element k swapped with -k": np.roll(np.flip(y, last), 1, last),
        "Halves swapped": np.fft.fftshift(y, last),
        "One axis skipped": skip_an_axis(call, x, y),
        "Not transformed": x if np.iscomplexobj(y) else x.real,
    }


@dataclass
class Counts:
    calls: Counter[str] = field(default_factory=Counter)
    faults: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    mistakes: list[str] = field(default_factory=list)


class Measurement:
    def __init__(self, program: Path, folder: Path, seed: int) -> None:
        self.program, self.folder = program, folder
        self.dice = np.random.default_rng(seed)
        self.counts = Counts()

    def check(self, y: Array) -> tuple[int, dict[str, Any]]:
        np.save(self.folder / "y.npy", y)
        files = ["--input", str(self.folder / "x.npy"), "--output", str(self.folder / "y.npy")]
        done = subprocess.run([self.program, "check", "--json", *files], capture_output=True)
        if not done.stdout:
            raise RuntimeError(done.stderr.decode())
        return done.returncode, json.loads(done.stdout)

    def add_call(self, call: Call, fault_count: int) -> None:
        x = draw_input(call, self.dice)
        y = compute(call, x)
        np.save(self.folder / "x.npy", x)
        code, answer = self.check(y)
        name = answer["case"] or answer.get("nearest")
        is_named = name and are_one_transform(call, call_named(name, x.shape), self.dice)
        if is_named and code == 0:
            self.counts.calls["named"] += 1
        elif is_named and code == 3 and math.prod(call.s) == 1:
            self.counts.calls["named, but of one point"] += 1
        else:
            self.counts.calls["missed"] += 1
            self.counts.mistakes.append(f"{call.name}: exit {code}, {name}")
        faults = {
            fault: spoiled.astype(y.dtype)
            for fault, spoiled in faults_of(call, x, y, self.dice).items()
            # One that leaves the output as it was, or within rounding of that, is no fault.
            if not agree(spoiled, widened(y), 100 * roundoff(y)) or "500 u" in fault
        }
        for fault in self.dice.permutation(list(faults))[:fault_count]:
            self.add_fault(call, x, faults[fault], str(fault))

    def add_fault(self, call: Call, x: Array, y: Array, fault: str) -> None:
        code, answer = self.check(y)
        verdict = {1: "none fits", 3: "inconclusive"}.get(code, "passed")
        if code == 0 and all(
            is_another_call(call, name, x, y, self.dice) for name in answer["fits"]
        ):
            verdict = "another call"
        self.counts.faults[fault][verdict] += 1
        if verdict == "passed":
            self.counts.mistakes.append(f"{call.name}, {fault}: passed as {answer['fits']}")


def is_another_call(meant: Call, name: str, x: Array, y: Array, dice: Dice) -> bool:
    """Whether NumPy or SciPy gives this very output for the call with this name."""
    found = call_named(name, x.shape)
    return (
        found.precision == meant.precision
        and agree(y, compute(found, widened(x)), 40 * roundoff(y))
        and not are_one_transform(meant, found, dice)
    )


def measure(program: Path, library: str, count: int, faults: int, seed: int) -> Counts:
    dice = random.Random(seed)
    kinds, most_hfft_axes = (FOURIER, 1) if library == "numpy" else (KINDS, 4)
    with tempfile.TemporaryDirectory() as folder:
        measurement = Measurement(program, Path(folder), seed)
        while measurement.counts.calls.total() < count:
            call = draw_call(dice, kinds, most_hfft_axes)
            # An empty array has no values to find a convention by.
            if 0 not in call.array:
                measurement.add_call(call, faults)
    return measurement.counts


def print_times(program: Path) -> None:
    names = {
        "c2c/f64/4194304": (1 << 22,),
        "dct2/f64/4194304": (1 << 22,),
        "r2c/f32/256x256x256": (256,) * 3,
        "r2c/f64/6x6x6/array=6x6x6x6x6x6x6x6/axes=3,4,1": (6,) * 8,
    }
    print("| Case | Named | Found |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, "x.npy"), Path(folder, "y.npy")]
        command = [str(program), "check", "--input", str(files[0]), "--output", str(files[1])]
        for name, array in names.items():
            call = call_named(name, array)
            x = draw_input(call, np.random.default_rng(0))
            np.save(files[0], x)
            np.save(files[1], compute(call, x))
            cells = []
            for case in ([name], []):
                before = os.times()
                subprocess.run(command + case, check=True, capture_output=True)
                after = os.times()
                user = after.children_user - before.children_user
                cells.append(f"{user + after.children_system - before.children_system:.1f} s")
            print(f"| `{name}` |", " | ".join(cells), "|")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--library", choices=["numpy", "scipy"], default="numpy")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--faults", type=int, default=4, help="how many to inject into each call")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--times", action="store_true", help="time large arrays instead")
    given = parser.parse_args()
    if given.times:
        print_times(given.program)
        return 0
    counts = measure(given.program, given.library, given.count, given.faults, given.seed)
    print(f"Calls: {dict(counts.calls)}\n")
    verdicts = ("none fits", "inconclusive", "another call", "passed")
    print("| Fault | Outputs |", " | ".join(map(str.capitalize, verdicts)), "|")
    print("| --- " * (len(verdicts) + 2) + "|")
    rows = [*sorted(counts.faults.items()), ("All", sum(counts.faults.values(), Counter[str]()))]
    for fault, seen in rows:
        print(f"| {fault} | {seen.total():,} |", " | ".join(f"{seen[v]:,}" for v in verdicts), "|")
    for mistake in counts.mistakes:
        print(mistake)
    return 1 if counts.mistakes else 0


if __name__ == "__main__":
    raise SystemExit(main())
