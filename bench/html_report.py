#!/usr/bin/env python3
"""Measures the HTML page of made-up runs of 100,000 and a million results.

It needs Chromium and the packages of tests/requirements.txt. It exits 1 if a page of 100,000
results has 10 MB or is not usable within 2 s, or if writing any page takes 30 s or 1 GiB.
"""

import base64
import contextlib
import json
import random
import shutil
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright
from saved_runs import MAX_MIB, MAX_SECONDS, SIZES, program_to_measure, write_run
from speed_tools import measure

MAX_MEGABYTES, MAX_OPENING_SECONDS = 10, 2


def noise_sketch(noise: random.Random) -> dict[str, object]:
    """Of a 64x64 output, and as hard to compress as any."""

    def view(rows: int, codes: int) -> dict[str, object]:
        layers = {
            name: {"peak": 1, "codes": base64.b64encode(noise.randbytes(codes)).decode()}
            for name in ("expected", "actual", "difference")
        }
        down = {"axis": 0, "first": 0, "length": rows, "cells": rows}
        return {"rows": down, "columns": {**down, "axis": 1, "length": 64, "cells": 64}, **layers}

    flags = {"item": 0, "imaginary": False, "spectral": True, "tolerance": 1, "wrong_elements": 1}
    worst = [{"position": [0, 0], "expected": [1], "actual": [2]}]
    views = {"line": view(1, 128), "slice": view(64, 4096)}
    return {**flags, **views, "extents": [64, 64], "worst": worst, "profiles": []}


def write_ruined_run(folder: Path, size: int) -> None:
    """Every case fails in its own words and digits, with a log, and the first have sketches."""
    write_run(folder, size, 1)
    noise = random.Random(0)
    report = json.loads((folder / "report.json").read_text())
    report["summary"] = {"wrong": size}
    for i, result in enumerate(report["results"]):
        result.update(outcome="wrong", findings=["inaccurate"], log=noise.randbytes(100).hex())
        result.update(l2=noise.random(), linf=noise.random())
        result["ulp"]["max"] = 1e7 * noise.random()
        result["message"] = (
            f"the error is above its bound, worst at element {noise.randrange(9999)}"
        )
        result["pattern"] = {"name": "scaled", "description": f"scaled by {noise.random():.6f}"}
        if i < 110:
            result["sketch"] = noise_sketch(noise)
    (folder / "report.json").write_text(json.dumps(report))


def seconds_to_use(browser: Browser, file: Path) -> tuple[float, float, float]:
    """Until the page is laid out and painted, the renderer's CPU time for that, and a search."""
    page = browser.new_page()
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable")
    start = time.monotonic()
    page.goto(file.as_uri(), timeout=0)
    page.wait_for_function("() => document.body.classList.contains('ready')", timeout=0)
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    opened = time.monotonic()
    metrics = {m["name"]: m["value"] for m in tools.send("Performance.getMetrics")["metrics"]}
    page.get_by_label("Search").fill("r2c f64 inplace")
    searched = time.monotonic()
    page.close()
    return opened - start, metrics["ProcessTime"], searched - opened


def main() -> int:
    program = program_to_measure(__doc__)
    small, large = SIZES
    pages = [  # the title, the command, its exit code, and whether the limits on the page apply
        (f"{small:,} results, 1% wrong", "report new", 0, True),
        (f"{small:,} results, all wrong", "report ruined", 0, True),
        (f"two runs of {small:,}", "diff old new", 1, False),
        (f"{large:,} results, 1% wrong", "report large", 0, False),
    ]
    missed = False
    with (
        tempfile.TemporaryDirectory() as name,
        contextlib.chdir(name),
        sync_playwright() as playwright,
    ):
        folder = Path(name)
        write_run(folder / "old", small, 1)
        write_run(folder / "new", small, 2)
        write_run(folder / "large", large, 2)
        # In a process of its own, since a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_ruined_run, folder / "ruined", small).result()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print(f"{'':30} write s   CPU s     MiB      MB  open s   CPU s search s")
        for title, command, code, limited in pages:
            arguments = [program, *command.split(), "--format", "html", "--out", "page.html"]
            measured = measure(arguments, {}, codes=[code])
            wall, cpu, mib = measured.wall, measured.cpu, measured.peak / 2**20
            megabytes = (folder / "page.html").stat().st_size / 1e6
            opening, busy, search = seconds_to_use(browser, folder / "page.html")
            missed |= wall >= MAX_SECONDS or mib >= MAX_MIB
            missed |= limited and (megabytes >= MAX_MEGABYTES or opening >= MAX_OPENING_SECONDS)
            figures = (wall, cpu, mib, megabytes, opening, busy, search)
            print(f"{title:30}" + "".join(f"{figure:8.2f}" for figure in figures), flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
