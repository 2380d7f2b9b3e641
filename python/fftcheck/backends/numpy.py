"""numpy.fft, reading and writing the guarded buffers through strided views."""

from typing import Any

import numpy as np
from numpy import fft  # now, so that the report names the library that it loads

from fftcheck import HostBackend, Step, Transform, Unavailable, serve


class NumPy(HostBackend):
    name = "numpy"
    library = f"NumPy {np.__version__}"
    kinds = ("c2c", "r2c", "c2r")
    features = ("inplace", "strides", "normalize")

    def __init__(self) -> None:
        if np.__version__.startswith("1."):
            raise Unavailable(f"{self.library} has no `out` in numpy.fft; install NumPy 2")

    def plan(self, step: Step, x: Any, y: Any) -> Transform:
        name = ("i" if step.backward else "") + ("fftn" if step.kind == "c2c" else "rfftn")
        function = getattr(fft, name)
        return Transform(lambda: function(x, step.shape, step.axes, step.norm, out=y))


if __name__ == "__main__":
    serve(NumPy)
