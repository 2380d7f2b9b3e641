#!/usr/bin/env python3
"""Times diff, merge, report and baseline on made-up runs of 100,000 and a million results.

It needs about 3 GB in the temporary folder, and exits 1 if a command takes 30 s or 1 GiB, or if ten
times the results cost more than fifteen times as much.
"""

import argparse
import contextlib
import json
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from reading import DEFAULT_PROGRAM
from speed_tools import Measured, measure

SIZES = (100_000, 1_000_000)
SHARDS = 4
MAX_SECONDS, MAX_MIB, MAX_GROWTH = 30, 1024, 15
OPTIONS = ("", "/inplace", "/batch=4", "/inplace/batch=4/fastmath", "/input=normal/seed=3")


def is_broken(index: int, night: int) -> bool:
    return night == 2 and index % 100 == 0


def result_lines(indices: range, night: int) -> Iterator[str]:
    """As long as a GPU's. On the second night 1% fail, 1% drift and all have other bits."""
    noise = random.Random(night)
    for i in indices:
        kind, precision = ("c2c", "r2c", "c2r")[i % 3], ("f32", "f64")[i // 3 % 2]
        roundoff = 2.0**-24 if precision == "f32" else 2.0**-53
        error = roundoff * noise.uniform(3, 3.1) * (2 if night == 2 and i % 100 == 1 else 1)
        verdict = '"pass","findings":[]'
        if is_broken(i, night):
            verdict, error = '"wrong","findings":["inaccurate"],"message":"above the bound"', 0.5
        yield (
            f'{{"case":"{kind}/{precision}/{i // 30 + 2}{OPTIONS[i // 6 % 5]}","index":{i},'
            f'"outcome":{verdict},"l2":{error:.4g},"linf":{error * 1.2:.4g},"linf_index":{i % 977},'
            '"ulp":{"max":9.125,"mean":1.734,"histogram":[4821,4410,6102,3977,811,13]},'
            f'"bound":{{"l2":{19 * roundoff:.4g},"linf":{36 * roundoff:.4g}}},'
            '"reference":"fftw-long-double","plan_seconds":0.4123,"execute_seconds":0.0001234,'
            '"settings":{"useLUT":"1","passes":"1","algorithm":"bluestein"},'
            f'"input_hash":"{i:016x}","output_hash":"{noise.getrandbits(64):016x}"}}'
        )


def write_run(folder: Path, size: int, night: int, shard: int = 1, shards: int = 1) -> None:
    indices = range(shard - 1, size, shards)
    wrong = sum(is_broken(i, night) for i in indices)
    names = ("backend", "device", "model", "driver_family", "toolkit", "library")
    header = {
        "format": "fftcheck-report",
        "version": 1,
        "key": {**dict.fromkeys(names, "bench"), "instance": 0, "driver": str(night)},
        "environment": {},
        "run": {"selected": len(indices), "shard": shard, "shards": shards},
        "summary": {"pass": len(indices) - wrong, "wrong": wrong},
    }
    folder.mkdir()
    with (folder / "report.json").open("w") as out:
        out.write(json.dumps(header)[:-1] + ',"results":[')
        for number, line in enumerate(result_lines(indices, night)):
            out.write((",\n" if number else "\n") + line)
        out.write("\n]}\n")


def program_to_measure(description: str | None) -> Path:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("program", nargs="?", type=Path, default=DEFAULT_PROGRAM)
    return Path(parser.parse_args().program).resolve()


def measure_all(program: Path, size: int) -> dict[str, Measured]:
    shards = [f"shard{i + 1}" for i in range(SHARDS)]
    # Each writes to --out, since a child's peak memory starts from ours, output included.
    commands = [
        (f"merge {' '.join(shards)}", "new", 1),
        ("diff old new", "diff.txt", 1),
        ("diff old new --format json", "diff.json", 1),
        ("report new --format markdown", "report.md", 0),
        ("report new --format junit", "junit.xml", 0),
        ("baseline new", "known.json", 0),
    ]
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        write_run(Path("old"), size, 1)
        for i, shard in enumerate(shards):
            write_run(Path(shard), size, 2, i + 1, SHARDS)
        return {
            command: measure([program, *command.split(), "--out", out], {}, codes=[code])
            for command, out, code in commands
        }


def main() -> int:
    program = program_to_measure(__doc__)
    small, large = (measure_all(program, size) for size in SIZES)
    print(f"{SIZES[1]:,} results{'':30}wall s   CPU s     MiB   CPU against {SIZES[0]:,}")
    missed = False
    for command, measured in large.items():
        wall, cpu, mib = measured.wall, measured.cpu, measured.peak / 2**20
        growth = cpu / small[command].cpu
        missed |= wall >= MAX_SECONDS or mib >= MAX_MIB or growth > MAX_GROWTH
        print(f"{command:45}{wall:8.1f}{cpu:8.1f}{mib:8.0f}{growth:8.1f}x")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
