"""reikna's FFT on OpenCL. `fastmath` is its fast_math."""

from importlib.metadata import version
from typing import Any

import numpy as np

from fftcheck import Step, Transform, decline_if, load, serve
from fftcheck.opencl import OpenCLBackend


class Reikna(OpenCLBackend):
    name = "reikna-opencl"
    features = ("inplace", "normalize", "fastmath")

    def __init__(self) -> None:
        super().__init__()
        self.cluda = load("reikna.cluda", "reikna 0.8 or 0.9")
        self.fft = load("reikna.fft", "reikna")
        self.library = f"reikna {version('reikna')}"

    def check(self, step: Step) -> None:
        super().check(step)
        decline_if(
            step.backward and not step.normalize,
            "reikna always scales its inverse; add /normalize to the case",
        )

    def plan(self, step: Step, x: Any, y: Any) -> Transform:
        if step.index == 0:
            # A thread owns its plans' temporary arrays, so each case gets one of its own.
            thread = self.cluda.ocl_api().Thread(self.queue)
            computation = self.fft.FFT(x, axes=[axis % x.ndim for axis in step.axes])
            step.shared["fft"] = computation.compile(thread, fast_math=step.fastmath)
        fft = step.shared["fft"]
        # OpenCL allows its sine 4 ULP, and the native one, which only f32 has, any error.
        native = step.fastmath and step.precision == "f32"
        changes = {"trig_error": 1.0 if native else 2 * float(np.finfo(x.dtype).eps)}
        if step.fastmath:
            changes["denormals_kept"] = False
        return Transform(
            lambda: fft(y, x, inverse=int(step.backward)),
            promises=self.promises(step, **changes),
            settings={"fast_math": str(step.fastmath)},
        )


if __name__ == "__main__":
    serve(Reikna)
