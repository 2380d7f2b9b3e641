"""Makes bundles, and builds and runs their programs as a maintainer would."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
from support import BUILD, Finished

STAGED_VKFFT = BUILD / "drivers" / "backends" / "vkfft" / "include"


class Bundle:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.manifest = json.loads((self.folder / "manifest.json").read_text())
        self.issue = (self.folder / "ISSUE.md").read_text()

    def shell(self, commands, env=None):
        done = subprocess.run(
            ["sh", "-ec", commands],
            cwd=self.folder,
            env={**os.environ, **(env or {})},
            capture_output=True,
            text=True,
            timeout=600,
            check=False,
        )
        return Finished(done.returncode, done.stdout, done.stderr)

    def build(self, env=None):
        built = self.shell(self.manifest["build"], env)
        assert built.code == 0, built.stderr
        return self

    def run(self, arguments="", env=None):
        return self.shell(f"./repro {arguments}" if arguments else self.manifest["run"], env)

    def expect(self, code, words, arguments="", env=None):
        done = self.run(arguments, env)
        assert (done.code, words in done.stdout) == (code, True), done.stdout + done.stderr

    def spoil(self, name="expected.npy", by=1e-3):
        """Moves the last element by a share of the array's peak."""
        values = np.load(self.folder / name)
        values.flat[-1] += by * np.abs(values).max()
        np.save(self.folder / name, values)

    def misbehave(self, statement):
        """Has the library seem to do this after each execution."""
        source = self.folder / "repro.cpp"
        call = "  execute(step.sign);\n"
        assert call in source.read_text()
        source.write_text(source.read_text().replace(call, f"{call}{statement}\n"))
        return self


def offline(folder, case, backend="fftw", library="FFTW", device="none", *outcome):
    """The bundle for an outcome that is only claimed, made with no device."""
    tool = BUILD / "tests" / "repro_offline"
    code = subprocess.call([tool, folder, case, backend, library, device, *outcome])
    assert code == 0
    return Bundle(folder)


def vkfft_headers():
    """The VKFFT variable for the headers that this build's workers were compiled with."""
    # The staged copy is already amended, so it would not test the build line's own amendment.
    from_system = "FFTCHECK_VKFFT_DIR:PATH=\n" in (BUILD / "CMakeCache.txt").read_text()
    return {} if from_system else {"VKFFT": str(STAGED_VKFFT)}
