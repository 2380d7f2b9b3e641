#!/usr/bin/env python3
"""Chooses few and cheap cases that between them use the paths which some hunts have seen.

    bench/distil.py HUNT... --cases 2400 --suite cases/suites/distilled.json

The suite keeps every case that it has, since users' baselines name them, and gets the new ones.
"""

import argparse
import heapq
import json
import math
import re
import sys
from collections import Counter
from pathlib import Path

# A case is worth the same in every night, so those that take a second or more are left out.
MOST_ELEMENTS = 1 << 22
ELEMENTS_PER_KERNEL = 400_000  # that take about as long as compiling one kernel does
HEADER = """// Written by bench/distil.py from hunts on each library. Do not edit it.
{
  "format": "fftcheck-suite", "version": 1,
  "description": "Cheap cases that between them use the paths which hunts have seen",
  "cases": [
"""

LibraryPath = tuple[str, str]


def plain(name: str) -> str:
    """Without the options that choose the data, and so cannot choose a path."""
    return re.sub(r"/(input|seed|hermitian|repeat)=[^/]*", "", name)


def size_of(name: str) -> tuple[int, int]:
    """Its elements, and about how many kernels it needs."""
    shape = [int(length) for length in name.split("/")[2].split("x")]
    batch = re.search(r"/batch=(\d+)", name)
    steps = 2 if "/roundtrip" in name else 1
    return math.prod(shape) * (int(batch[1]) if batch else 1), len(shape) * steps


def read_paths(folders: list[Path]) -> dict[str, set[LibraryPath]]:
    """Of the cases that no hunt saw fail. A fault needs only its own case, in `regressions`."""
    paths: dict[str, set[LibraryPath]] = {}
    failed = set()
    for folder in folders:
        reports = [json.loads(file.read_text()) for file in folder.glob("*/*/*.json")]
        if not reports:
            sys.exit(f"{folder} holds no report; name the --out folder of a hunt")
        for report in reports:
            library = report["key"]["library"].split()[0]
            for result in report["results"]:
                name = plain(result["case"])
                if result["outcome"] == "pass":
                    used = paths.setdefault(name, set())
                    used.update((library, path) for path in result.get("paths", []))
                elif "fault" in result:
                    failed.add(name)
    return {name: used for name, used in paths.items() if name not in failed}


def choose(paths: dict[str, set[LibraryPath]], kept: list[str], most: int) -> list[str]:
    """Greedily, by new paths for the time that a case takes on a library which compiles."""
    totals = Counter(library for library, _ in set().union(*paths.values()))
    covered = set().union(*(paths.get(name, set()) for name in kept))

    def worth(name: str) -> float:
        elements, kernels = size_of(name)
        return len(paths[name] - covered) / (1 + kernels + elements / ELEMENTS_PER_KERNEL)

    queue = [(-worth(name), name) for name in paths if size_of(name)[0] <= MOST_ELEMENTS]
    heapq.heapify(queue)
    chosen = list(kept)
    while queue and len(chosen) < most:
        before, name = heapq.heappop(queue)
        now = worth(name)
        if now == -before and now > 0:
            chosen.append(name)
            covered |= paths[name]
        elif now > 0:
            heapq.heappush(queue, (-now, name))
    for library, count in sorted(Counter(library for library, _ in covered).items()):
        print(f"{library}: {count:,} of {totals[library]:,} paths")
    return chosen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("hunts", nargs="+", type=Path)
    parser.add_argument("--cases", type=int, required=True, help="the most that the suite may have")
    parser.add_argument("--suite", type=Path, required=True)
    options = parser.parse_args()
    kept = []
    if options.suite.exists():
        kept = json.loads(re.sub(r"(?m)^//.*", "", options.suite.read_text()))["cases"]
    names = sorted(choose(read_paths(options.hunts), kept, options.cases))
    lines = ",\n".join(f"    {json.dumps(name)}" for name in names)
    options.suite.write_text(f"{HEADER}{lines}\n  ]\n}}\n")
    print(f"{len(names):,} cases, of which {len(names) - len(kept):,} are new")


if __name__ == "__main__":
    main()
