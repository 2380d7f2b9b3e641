"""How the program starts `--backend NAME`: python3 start_backend.py NAME.

Python looks for modules beside this file first. So the back end comes from the program's own copy
of the package, and the framework from the environment.
"""

import runpy
import sys

# The status with which a shell says that something is not installed.
NOT_INSTALLED = 127

if __name__ == "__main__":
    try:
        import numpy  # noqa: F401
    except ImportError as error:
        print(f"{sys.executable} cannot import numpy ({error})".replace("\n", " "), file=sys.stderr)
        sys.exit(NOT_INSTALLED)
    runpy.run_module(f"fftcheck.backends.{sys.argv[1]}", run_name="__main__", alter_sys=True)
