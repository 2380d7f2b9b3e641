#!/usr/bin/env python3
"""The speed and memory targets, each as a ratio within one run. Exits 1 if the target is missed."""

import argparse
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from speed_tools import CORES, Bench, cold_caches, measure, results_in

MIB = 1 << 20


def verdict(what: str, value: float, target: str, met: bool) -> bool:
    print(f"{what}: {value:.3g} (target {target}): {'met' if met else 'MISSED'}")
    return met


def library_seconds(folder: Path) -> float:
    return float(
        sum(r.get("plan_seconds", 0) + r.get("execute_seconds", 0) for r in results_in(folder))
    )


def print_ceiling(their_seconds: float, folder: Path) -> None:
    """The ratio if all but the library's own calls were free, and no core were ever idle."""
    own = library_seconds(folder)
    print(f"the library's own {own:.1f} s allow at most {their_seconds * CORES / own:.3g} times")


def against_pyvkfft(bench: Bench, options: argparse.Namespace) -> bool:
    """Forward and back at each length, in place, with tables, on OpenCL."""
    last = options.last or 33
    theirs = {}
    for processes in options.processes or sorted({max(1, CORES // 2), CORES}):
        arguments = (
            "--systematic --backend pyopencl --inplace --lut --norm 0 --ndim 1 --timeout 600"
        )
        command = [*options.pyvkfft.split(), *arguments.split(), "--range", 2, last]
        theirs[processes] = measure(
            [*command, "--nproc", processes], cold_caches(bench.scratch)
        ).wall
        print(
            f"pyvkfft-test, {processes} at once: {2 * (last - 1) / theirs[processes]:.1f} a second"
        )
    suite = bench.lengths(last, inplace=True, roundtrip=True)
    ours, folder = bench.run("--suite", suite, "--backend", "vkfft-opencl", expect=last - 1)
    print(f"fftcheck: {2 * (last - 1) / ours.wall:.1f} transforms a second")
    print_ceiling(min(theirs.values()), folder)
    ratio = min(theirs.values()) / ours.wall
    return verdict("times pyvkfft-test's rate", ratio, "1.5 or more", ratio >= 1.5)


def against_serial_loop(bench: Bench, options: argparse.Namespace) -> bool:
    """cuFFT at every length."""
    last = options.last or 4096
    suite = bench.lengths(last, inplace=True)
    ours, folder = bench.run("--suite", suite, "--backend", "cufft", expect=last - 1)
    planning = statistics.mean(result["plan_seconds"] for result in results_in(folder))
    print(
        f"fftcheck {ours.wall:.1f} s, {ours.cpu:.0f} s of CPU; a plan takes {1e3 * planning:.1f} ms"
    )
    plain = measure([bench.build / "bench/serial-loop", 2, last], cold_caches(bench.scratch))
    print(f"serial loop {plain.wall:.1f} s, {1e3 * plain.wall / (last - 1):.1f} ms a case")
    print_ceiling(plain.wall, folder)
    ratio = plain.wall / ours.wall
    return verdict("times the serial loop", ratio, "8 or more", ratio >= 8)


def against_floor(bench: Bench, options: argparse.Namespace) -> bool:
    """The libraries' own time, as they report it in the same run, plus FFTW's, over all cores."""
    ours, folder = bench.run("--suite", "quick", *options.rest)
    results = [result for result in results_in(folder) if "plan_seconds" in result]
    libraries = library_seconds(folder)
    names = "\n".join({result["case"] for result in results})
    fftw = float(measure([bench.build / "bench/reference-time"], {}, names).output)
    floor = (libraries + fftw) / CORES
    print(
        f"{len(results)} results, {ours.wall:.1f} s; libraries {libraries:.1f} s, FFTW {fftw:.1f} s"
    )
    return verdict("times the floor", ours.wall / floor, "1.2 or less", ours.wall <= 1.2 * floor)


def against_one_thread(bench: Bench, options: argparse.Namespace) -> bool:
    """One large case. Starting the driver is serial, so it is also shown with that taken off."""
    backend = options.rest or ["--backend", "cufft"]
    seconds = {}
    for cores in (CORES, 1):
        for case in ("c2c/f32/8", "c2c/f32/256x256x256"):
            seconds[cores, case] = bench.run(case, *backend, expect=1, cores=cores)[0].wall
    many_start, many, one_start, one = seconds.values()
    print(
        f"one core {one:.2f} s, {CORES} cores {many:.2f} s; "
        f"a tiny case {one_start:.2f} s and {many_start:.2f} s"
    )
    print(f"without the start: {(one - one_start) / (many - many_start):.2g} times")
    return verdict("times one thread", one / many, "6 or more on 16 cores", one / many >= 6)


def added_latency(bench: Bench, options: argparse.Namespace) -> bool:
    """What fftcheck adds to one small case: its wall time, less the worker's own."""
    added = []
    for _ in range(6):
        ours, folder = bench.run(
            "c2c/f32/1024", *(options.rest or ["--backend", "fftw"]), expect=1, cold=False
        )
        (result,) = results_in(folder)
        start = bench.worker_start_seconds(folder)
        added.append(ours.wall - start - result["plan_seconds"] - result["execute_seconds"])
    print(f"in all {1e3 * ours.wall:.0f} ms, the driver's start and end {1e3 * start:.0f} ms")
    milliseconds = 1e3 * statistics.median(added[1:])
    return verdict("milliseconds added", milliseconds, "under 100", milliseconds < 100)


def growth(bench: Bench, options: argparse.Namespace) -> bool:
    """Many small cases, and ten times as many."""
    most = options.last or 1_000_000
    runs = []
    for count in (most // 10, most):
        suite = bench.suite({"length": 8, "seed": {"from": 1, "to": count}})
        runs.append(bench.run("--suite", suite, "--backend", "fftw", expect=count)[0])
        print(f"{count} cases: {runs[-1].wall:.1f} s, {runs[-1].peak / MIB:.0f} MiB")
    linear = verdict(
        "times as long", runs[1].wall / runs[0].wall, "about 10", runs[1].wall < 13 * runs[0].wall
    )
    return verdict("MiB", runs[1].peak / MIB, "under 200", runs[1].peak < 200 * MIB) and linear


def memory_limit(bench: Bench, options: argparse.Namespace) -> bool:
    """Large cases of every sort under --max-memory."""
    cases = [
        "c2c/f64/2097152",
        "c2c/f32/1000003",
        "r2c/f64/128x128x256/roundtrip",
        "c2c/f32/1024/batch=16384",
        "dct2/f64/2048x2048/input=lowpass",
        "c2c/f32/16777216/inplace/input=chirp",
    ]
    limit = 1536 * MIB
    ours, _ = bench.run(
        *cases, "--max-memory", limit, *(options.rest or ["--backend", "fftw"]), expect=6
    )
    return verdict("share of --max-memory", ours.peak / limit, "1 or less", ours.peak <= limit)


def first_failure(bench: Bench, options: argparse.Namespace) -> bool:
    """With --budget: how soon every feature has been met, and when the first failure came."""
    ours, folder = bench.run("--suite", "quick", "--budget", options.last or 60, *options.rest)
    ran = [r["case"].split("/") for r in results_in(folder) if r["outcome"] != "not-run"]
    print(
        f"{len(ran)} cases: {len({c[0] for c in ran})} kinds, {len({c[1] for c in ran})} precisions"
    )
    failures = [line for line in ours.output.splitlines() if line.startswith("[")]
    print("first failure:", failures[0] if failures else "none")
    return len({c[0] for c in ran}) == 11 and len({c[1] for c in ran}) == 4


BENCHMARKS: dict[str, Callable[[Bench, argparse.Namespace], bool]] = {
    "pyvkfft": against_pyvkfft,
    "serial": against_serial_loop,
    "floor": against_floor,
    "threads": against_one_thread,
    "latency": added_latency,
    "growth": growth,
    "memory": memory_limit,
    "budget": first_failure,
}


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other arguments go to 'fftcheck run'.", allow_abbrev=False
    )
    parser.add_argument("benchmark", choices=BENCHMARKS)
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[1] / "build")
    parser.add_argument(
        "--last", type=int, help="the last length, the count of cases, or the budget"
    )
    parser.add_argument("--pyvkfft", default="pyvkfft-test", help="the command of that tester")
    parser.add_argument("--processes", type=int, nargs="+", help="the counts to try it with")
    options, rest = parser.parse_known_args()
    options.rest = rest
    with tempfile.TemporaryDirectory() as scratch:
        met = BENCHMARKS[options.benchmark](Bench(options.build.resolve(), Path(scratch)), options)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
