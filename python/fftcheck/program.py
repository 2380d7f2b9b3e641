"""The command `fftcheck` of a pip installation, which starts the program inside the package."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    program = Path(__file__).parent / "installation" / "bin" / "fftcheck"
    # Frameworks run under the python3 on the PATH. Someone who names this command in an environment
    # that is not activated means the frameworks of that environment.
    folder = str(Path(sys.argv[0]).absolute().parent)
    if folder not in os.get_exec_path():
        os.environ["PATH"] = os.pathsep.join([folder, *os.get_exec_path()])
    # Python ignores these two, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, [str(program), *sys.argv[1:]])
