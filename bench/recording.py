#!/usr/bin/env python3
"""Measures what plain recording adds to a loop of small transforms."""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CUDA = ["-I/usr/local/cuda/include", "-L/usr/local/cuda/lib64", "-lcudart"]
FLAGS = {
    "fftw": ["-lfftw3"],
    "clfft": ["-DCLFFT", "-lclFFT", "-lOpenCL"],
    "cufft": ["-DCUFFT", *CUDA, "-lcufft"],
}


def seconds(*command: object) -> float:
    words = [str(word) for word in command]
    return float(subprocess.run(words, capture_output=True, text=True, check=True).stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", choices=FLAGS)
    parser.add_argument("lengths", type=int, nargs="+")
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--program", type=Path, default=ROOT / "build/bin/fftcheck")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        loop, suite = Path(folder, "loop"), Path(folder, "loop.json")
        source = ROOT / "bench/transform_loop.c"
        subprocess.run(["cc", "-O2", source, "-o", loop, *FLAGS[given.library]], check=True)
        print("length   alone, ns   recorded/alone   alone again/alone")
        for length in given.lengths:
            recorder = [given.program, "record", "--out", suite, "--"]
            rounds = [
                [seconds(*before, loop, length) for before in ([], recorder, [])]
                for _ in range(given.rounds)
            ]
            if json.loads(suite.read_text())["cases"][0]["count"] < 1000:
                raise SystemExit("the loop was not recorded")
            alone, recorded, again = (statistics.median(each) for each in zip(*rounds, strict=True))
            print(f"{length:6} {alone * 1e9:11.1f} {recorded / alone:16.3f} {again / alone:19.3f}")


if __name__ == "__main__":
    main()
