"""numpy.fft. In a case without `array`, it writes into the guarded output."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import fft  # now, so that the report names the library that it loads

from fftcheck import Beneath, Device, HostBackend, Step, Transform, Unavailable, decline_if, serve
from fftcheck.framework import (
    CALL_FEATURES,
    FOURIER_KINDS,
    Arrays,
    Framework,
    HostArrays,
    arguments_for,
    call_text,
    function_for,
)
from fftcheck.host import host_device


def _require_numpy_2() -> None:
    if np.__version__.startswith("1."):
        raise Unavailable(f"NumPy {np.__version__} has no `out` in numpy.fft; install NumPy 2")


class NumPy(HostBackend):
    """Plain batches only. A worker that derives from it gets NumPy arrays in plan()."""

    name = "numpy"
    library = f"NumPy {np.__version__}"
    kinds = ("c2c", "r2c", "c2r")
    features = ("inplace", "strides", "normalize")

    def __init__(self) -> None:
        _require_numpy_2()

    def plan(self, step: Step, x: Any, y: Any) -> Transform:
        name = ("i" if step.backward else "") + ("fftn" if step.kind == "c2c" else "rfftn")
        function = getattr(fft, name)
        return Transform(lambda: function(x, step.shape, step.axes, step.norm, out=y))


class NumPyCalls(Framework):
    name, library = NumPy.name, NumPy.library
    kinds = FOURIER_KINDS
    features = (*CALL_FEATURES, "inplace", "strides")
    imports = "import numpy as np"

    def __init__(self) -> None:
        _require_numpy_2()

    def devices(self) -> list[Device]:
        return [host_device(Beneath("pocketfft"))]

    def arrays_for(self, index: int) -> tuple[Callable[..., Arrays], tuple[Any, ...]]:
        return HostArrays, ()

    def check(self, step: Step) -> None:
        decline_if("hfft" in step.kind and len(step.shape) > 1, "NumPy's hfft has only one axis")

    def writes_out(self, step: Step) -> bool:
        # hfft ignores `out` (see docs/findings.md), so it gets one only if the case asks for that.
        needs_it = step.inplace or not step.output.packed
        return not step.on_array and (step.kind != "hfft" or needs_it)

    def call(self, step: Step) -> str:
        arguments = arguments_for(step)
        if "s" in arguments:
            arguments["axes"] = step.axes  # NumPy 2 deprecates `s` without them
        more = ", out=out" if self.writes_out(step) else ""
        return call_text(f"np.fft.{function_for(step)}", arguments, more)


if __name__ == "__main__":
    serve(NumPyCalls)
