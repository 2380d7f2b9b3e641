"""Runs and measures programs for speed.py."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CORES = len(os.sched_getaffinity(0))


@dataclass
class Measured:
    wall: float
    cpu: float
    peak: int  # bytes, of the largest process
    output: str


def measure(
    command: Sequence[object], env: dict[str, str], text: str = "", codes: Sequence[int] = (0,)
) -> Measured:
    with tempfile.TemporaryFile("w+") as given, tempfile.TemporaryFile("w+") as printed:
        given.write(text)
        given.seek(0)
        words = [str(word) for word in command]
        start = time.monotonic()
        process = subprocess.Popen(
            words, env={**os.environ, **env}, stdin=given, stdout=printed, stderr=printed
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.monotonic() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        printed.seek(0)
        output = printed.read()
    if process.returncode not in codes:
        sys.exit(f"{' '.join(words)} exited {process.returncode}:\n{output[-2000:]}")
    return Measured(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, output)


def cold_caches(scratch: Path) -> dict[str, str]:
    """Caches that work as usual, but start empty."""
    folder = tempfile.mkdtemp(dir=scratch)
    names = ("XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH", "__GL_SHADER_DISK_CACHE_PATH")
    return dict.fromkeys(names, folder)


def results_in(folder: Path) -> Iterator[dict[str, Any]]:
    for report in folder.rglob("*.json"):
        yield from json.loads(report.read_text())["results"]


@dataclass
class Bench:
    build: Path
    scratch: Path

    def suite(self, group: dict[str, object]) -> Path:
        file = self.scratch / "suite.json"
        file.write_text(json.dumps({"groups": [{"kind": "c2c", "precision": "f32", **group}]}))
        return file

    def lengths(self, last: int, **options: bool) -> Path:
        return self.suite({"length": {"from": 2, "to": last}, **options})

    def run(
        self, *arguments: object, expect: int | None = None, cores: int = CORES, cold: bool = True
    ) -> tuple[Measured, Path]:
        """`expect` is the number of passes: a quick run that checked less would prove nothing."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        chosen = ",".join(str(core) for core in sorted(os.sched_getaffinity(0))[:cores])
        command = [
            "taskset",
            "-c",
            chosen,
            self.build / "bin/fftcheck",
            "run",
            *arguments,
            "--out",
            folder,
        ]
        measured = measure(command, cold_caches(self.scratch) if cold else {}, codes=(0, 1))
        if expect is not None and f"PASS: {expect} passed" not in measured.output:
            sys.exit(f"expected {expect} passes:\n{measured.output[-2000:]}")
        return measured, folder

    def worker_start_seconds(self, folder: Path) -> float:
        """How long the worker behind a run takes by itself to open its device and to exit."""
        (report,) = folder.rglob("*.json")
        backend = json.loads(report.read_text())["key"]["backend"]
        prefix = Path(os.environ.get("FFTCHECK_PREFIX", self.build))
        window = self.scratch / "window"
        window.touch()
        channel = {"FFTCHECK_REQUESTS": "0", "FFTCHECK_REPLIES": "3", "FFTCHECK_WINDOW": "4"}
        command = [
            "sh",
            "-c",
            '"$0" 3>&1 4<>"$1"',
            prefix / f"libexec/fftcheck/fftcheck-worker-{backend}",
            window,
        ]
        return measure(command, channel, '{"op":"hello"}\n{"op":"open","device":0}\n').wall
