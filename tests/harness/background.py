"""Runs on the fault-injecting back end that a test disturbs while they go on."""

import os
import subprocess
from pathlib import Path

from support import PROGRAM


def start(folder, fault, *arguments, **options):
    options.setdefault("stderr", subprocess.DEVNULL)
    return subprocess.Popen(
        [PROGRAM, "run", "--backend", "fault", "--out", folder, *map(str, arguments)],
        env={
            **os.environ,
            "FFTCHECK_FAULT": fault,
            "FFTCHECK_TEST_TAG": str(folder),
            "TERM": "xterm",
        },
        stdout=subprocess.DEVNULL,
        **options,
    )


def processes_of(folder):
    """Every living process that descends from a run into this folder."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if f"FFTCHECK_TEST_TAG={folder}\0".encode() in (process / "environ").read_bytes():
                found.append(process.name)
        except OSError:
            continue
    return found
