"""Records a program as its author would, and reads the suite."""

import json
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent


@dataclass
class Recorded:
    code: int
    stdout: str
    stderr: str
    suite: Path

    @property
    def document(self):
        return json.loads(self.suite.read_text())

    @property
    def counts(self):
        return {each["case"]: each["count"] for each in self.document["cases"]}

    @property
    def unexpressed(self):
        return {each["call"]: each["reason"] for each in self.document.get("unexpressed", [])}

    def commands(self, verb):
        return [line.strip() for line in self.stderr.splitlines() if f"fftcheck {verb}" in line]


def record(fftcheck, *command, flags=(), **options):
    done = fftcheck("record", "--out", "app.json", *flags, "--", *command, **options)
    return Recorded(done.code, done.stdout, done.stderr, fftcheck.folder / "app.json")


def record_script(fftcheck, module, script, flags=("--check",), **options):
    """The script has all the names of a module in this folder."""
    start = f"import sys; sys.path.insert(0, {str(HERE)!r}); from {module} import *\n"
    command = [sys.executable, "-B", "-c", start + textwrap.dedent(script)]
    return record(fftcheck, *command, flags=flags, **options)


def build(folder, source, *flags, name=None):
    program = folder / (name or Path(source).stem)
    subprocess.run(["cc", "-O2", HERE / source, "-o", program, *flags], check=True)
    return program
