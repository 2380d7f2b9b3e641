"""Finds the program `fftcheck`, and starts it as the command of a pip installation."""

import os
import shutil
import signal
import sys
from pathlib import Path

PACKAGE = Path(__file__).absolute().parent
WHEEL_BIN = PACKAGE / "installation" / "bin"


def find_program() -> Path:
    """The program that came with this package goes before the PATH, since their versions match."""
    if named := os.environ.get("FFTCHECK_PROGRAM"):
        if found := shutil.which(named):
            return Path(found).absolute()
        raise FileNotFoundError(
            f"FFTCHECK_PROGRAM is {named!r}, which is not a program; correct it or unset it"
        )
    folders = [WHEEL_BIN]
    # An installation or a build folder has two copies of the package.
    if PACKAGE.match("libexec/fftcheck/python/fftcheck"):
        folders.append(PACKAGE.parents[3] / "bin")
    if PACKAGE.match("share/doc/fftcheck/python/fftcheck"):
        folders.append(PACKAGE.parents[4] / "bin")
    if found := shutil.which(
        "fftcheck", path=os.pathsep.join([*map(str, folders), *os.get_exec_path()])
    ):
        return Path(found).absolute()
    raise FileNotFoundError(
        "the program fftcheck was not found; install the wheel that holds it, put it on the PATH, "
        "or set FFTCHECK_PROGRAM to its path"
    )


def main() -> None:
    program = WHEEL_BIN / "fftcheck"
    # Frameworks run under the python3 on the PATH. Someone who names this command in an environment
    # that is not activated means the frameworks of that environment.
    folder = str(Path(sys.argv[0]).absolute().parent)
    if folder not in os.get_exec_path():
        os.environ["PATH"] = os.pathsep.join([folder, *os.get_exec_path()])
    # Python ignores these two, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, [str(program), *sys.argv[1:]])
