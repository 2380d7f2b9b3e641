"""A whole back end: fftcheck run --worker "python scipy_worker.py"."""

from typing import Any

import fftcheck


class SciPy(fftcheck.HostBackend):
    name = "scipy"
    kinds = ("c2c", "r2c", "c2r")
    features = ("strides", "normalize")

    def __init__(self) -> None:
        self.fft = fftcheck.load("scipy.fft", "scipy")
        self.library = f"SciPy {fftcheck.load('scipy', 'scipy').__version__}"

    def plan(self, step: fftcheck.Step, x: Any, y: Any) -> fftcheck.Transform:
        name = ("i" if step.backward else "") + ("fftn" if step.kind == "c2c" else "rfftn")
        run = getattr(self.fft, name)
        return fftcheck.Transform(lambda: run(x, step.shape, step.axes, step.norm), returns=True)


fftcheck.serve(SciPy)
