#!/usr/bin/env python3
"""Counts the false alarms of `diff --fail-on-slowdown`, and shows that it sees a real slowdown.

It exits 1 if there is a false alarm, or if the slowdown is missed.
"""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
SLOWDOWN = 0.2
# From a few microseconds on a GPU, where the launch is all, to some that fill it.
CASES = [
    "c2c/f32/64",
    "c2c/f32/1024/inplace",
    "r2c/f32/4096",
    "c2c/f64/97",
    "c2c/f32/10007",
    "c2r/f32/256x256",
    "c2c/f64/65536",
    "r2c/f64/64x64x64/inplace",
]
BATCHED = {
    "c2c/f32/256": 8000,
    "c2c/f64/1000/inverse": 1000,
    "c2c/f32/509": 4000,
    "r2c/f32/512x512": 16,
}
SLOWED, SLOWED_BATCH = "c2c/f32/4096", 5000


def suite(backend: str) -> tuple[list[str], str, int]:
    """All cases, and the one that is slowed with its batch. A CPU gets smaller batches."""
    share = 1 if backend == "cufft" else 16
    batches = {**BATCHED, SLOWED: SLOWED_BATCH}
    cases = [f"{name}/batch={batch // share}" for name, batch in batches.items()]
    return CASES + cases, cases[-1], SLOWED_BATCH // share


def run(program: Path, backend: str, folder: Path, env: dict[str, str]) -> None:
    cases, _, _ = suite(backend)
    start = time.monotonic()
    command: list[Any] = [program, "run", *cases, "--backend", backend, "--time", "--out", folder]
    done = subprocess.run(
        command, env={**os.environ, **env}, capture_output=True, text=True, check=False
    )
    if f"PASS: {len(cases)} passed" not in done.stdout:
        sys.exit(f"every case should have passed:\n{done.stdout}{done.stderr}")
    print(f"{folder.name} took {time.monotonic() - start:.1f} s", flush=True)


def report_in(folder: Path) -> dict[str, Any]:
    (file,) = folder.glob("*/*/*.json")
    report: dict[str, Any] = json.loads(file.read_text())
    report["by_case"] = {result["case"]: result for result in report["results"]}
    return report


def slow_library(backend: str, batch: int, delay: float, scratch: Path) -> dict[str, str]:
    """The variable that loads it."""
    library = scratch / "libslow.so"
    command: list[Any] = ["cc", "-O2", "-shared", "-fPIC", ROOT / "bench/slow_library.c"]
    command += [f"-DBATCH={batch}", f"-DDELAY={delay}", "-o", library]
    if backend == "cufft":
        folders = [*os.environ.get("LD_LIBRARY_PATH", "").split(":"), "/usr/local/cuda/lib64"]
        command += [f"-L{each}" for each in folders if each]
        command += ["-DCUFFT", "-Wl,--no-as-needed", "-l:libcufft.so.12"]
    subprocess.run([*command, "-ldl"], check=True)
    return {"FFTCHECK_CUFFT_LIBRARY" if backend == "cufft" else "LD_PRELOAD": str(library)}


def measure(arguments: argparse.Namespace, runs: Path) -> None:
    """The slowed run comes second, so that a wrapper that does not work costs little time."""
    program, backend = arguments.fftcheck, arguments.backend
    _, slowed, batch = suite(backend)
    run(program, backend, runs / "same-01", {})
    usual = report_in(runs / "same-01")["by_case"][slowed]["execute_seconds"]
    wrapper = slow_library(backend, batch, SLOWDOWN * usual, runs.parent)
    run(program, backend, runs / "slowed", wrapper)
    for number in range(2, arguments.runs + 1):
        run(program, backend, runs / f"same-{number:02}", {})


def speed_between(program: Path, old: Path, new: Path) -> tuple[int, dict[str, Any]]:
    command: list[Any] = [program, "diff", old, new, "--fail-on-slowdown", "--format", "json"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"diff exited {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.returncode, json.loads(done.stdout)["targets"][0]["speed"]


def print_times(same: list[Path], slowed: Path) -> None:
    reports = [report_in(folder) for folder in same]
    print("\n" + ", ".join(reports[0]["key"][part] for part in ("device", "driver", "library")))
    print("| Case | Time, us | Noise | Slowest run / fastest | In the slowed run |")
    print("| --- | --- | --- | --- | --- |")
    for name, other in report_in(slowed)["by_case"].items():
        results = [report["by_case"][name] for report in reports]
        seconds = [result["execute_seconds"] for result in results]
        usual = statistics.median(seconds)
        noise = statistics.median(result["execute_noise"] for result in results)
        print(
            f"| `{name}` | {usual * 1e6:.1f} | {noise:.1%} | {max(seconds) / min(seconds):.3f} "
            f"| {other['execute_seconds'] / usual:.3f} |"
        )


def judge(program: Path, runs: Path) -> bool:
    same = sorted(runs.glob("same-*"))
    print_times(same, runs / "slowed")
    pairs = list(itertools.combinations(same, 2))
    alarms, rough = 0, []
    for old, new in pairs:
        _, speed = speed_between(program, old, new)
        # A case that became faster would be a slowdown in the other order.
        alarms += bool(speed["changes"])
        rough.append(speed["rough"])
        for change in speed["changes"]:
            print(f"false alarm from {old.name} to {new.name}: {change}")
    print(f"\nFalse alarms: {alarms} in {len(pairs)} pairs of {len(same)} identical runs")
    print(f"Cases too brief or noisy to show 20%: {min(rough)} to {max(rough)} in a pair")

    _, slowed, _ = suite(report_in(same[0])["key"]["backend"])
    found = others = 0
    for old in same:
        code, speed = speed_between(program, old, runs / "slowed")
        slower = {change["case"] for change in speed["changes"] if change["change"] == "slower"}
        found += code == 1 and slowed in slower
        others += len(slower - {slowed})
    print(f"The slowdown of {slowed}: reported against {found} of {len(same)} runs")
    print(f"Other cases called slower in those: {others}")
    return alarms == 0 and found == len(same) and others == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fftcheck", type=Path, default=ROOT / "build/bin/fftcheck")
    parser.add_argument("--backend", choices=["cufft", "fftw"], default="cufft")
    parser.add_argument("--runs", type=int, default=7, help="identical ones; 7 make 21 pairs")
    parser.add_argument("--keep", type=Path, help="save the runs in this .tar.gz")
    parser.add_argument("--saved", type=Path, help="judge the runs in such a file; needs no GPU")
    arguments = parser.parse_args()
    if arguments.runs < 2:
        parser.error("--runs must be at least 2")
    with tempfile.TemporaryDirectory() as scratch:
        runs = Path(scratch) / "runs"
        runs.mkdir()
        if arguments.saved:
            subprocess.run(["tar", "-xzf", arguments.saved, "-C", scratch], check=True)
        else:
            try:
                measure(arguments, runs)
            finally:
                if arguments.keep:
                    with tarfile.open(arguments.keep, "w:gz") as archive:
                        archive.add(runs, "runs")
        sys.exit(0 if judge(arguments.fftcheck, runs) else 1)


if __name__ == "__main__":
    main()
