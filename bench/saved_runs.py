#!/usr/bin/env python3
"""Times diff, merge, report and baseline on made-up runs of 100,000 and a million results.

Usage: bench/saved_runs.py [PROGRAM]. It needs about 3 GB in the temporary folder, and exits 1 if a
command takes 30 s or 1 GiB, or if ten times the results cost more than fifteen times as much.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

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


def measure(command: list[str], folder: Path, expected: int) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and peak MiB."""
    start = time.monotonic()
    with (folder / "output").open("w") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != expected:
        sys.exit(f"{command} exited {process.returncode}:\n{(folder / 'output').read_text()[:999]}")
    return time.monotonic() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def measure_all(program: str, size: int) -> dict[str, tuple[float, float, float]]:
    shards = [f"shard{i + 1}" for i in range(SHARDS)]
    commands = {
        f"merge {' '.join(shards)} --out new": 1,
        "diff old new": 1,
        "diff old new --format json": 1,
        "report new --format markdown": 0,
        "report new --format junit": 0,
        "baseline new": 0,
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_run(folder / "old", size, 1)
        for i, shard in enumerate(shards):
            write_run(folder / shard, size, 2, i + 1, SHARDS)
        return {c: measure([program, *c.split()], folder, code) for c, code in commands.items()}


def main() -> int:
    default = Path(__file__).resolve().parents[1] / "build/bin/fftcheck"
    program = str(Path(sys.argv[1] if len(sys.argv) > 1 else default).resolve())
    small, large = (measure_all(program, size) for size in SIZES)
    print(f"{SIZES[1]:,} results{'':30}wall s   CPU s     MiB   CPU against {SIZES[0]:,}")
    missed = False
    for command, (wall, cpu, mib) in large.items():
        growth = cpu / small[command][1]
        missed |= wall >= MAX_SECONDS or mib >= MAX_MIB or growth > MAX_GROWTH
        print(f"{command:45}{wall:8.1f}{cpu:8.1f}{mib:8.0f}{growth:8.1f}x")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
