"""scipy.fft, which has every kind."""

from collections.abc import Callable
from typing import Any

from fftcheck import Beneath, Device, Step, decline_if, load, serve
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
from fftcheck.process_facts import loaded_files


class SciPy(Framework):
    name = "scipy"
    kinds = (*FOURIER_KINDS, *(f"{r2r}{n}" for r2r in ("dct", "dst") for n in "1234"))
    features = (*CALL_FEATURES, "inplace", "strides")
    imports = "import scipy.fft"

    def __init__(self) -> None:
        load("scipy.fft", "scipy")
        self.library = f"SciPy {load('scipy', 'scipy').__version__}"

    def devices(self) -> list[Device]:
        has_ducc = any("ducc" in path.name for path in loaded_files())
        return [host_device(Beneath("ducc0" if has_ducc else "pocketfft"))]

    def arrays_for(self, index: int) -> tuple[Callable[..., Arrays], tuple[Any, ...]]:
        return HostArrays, ()

    def check(self, step: Step) -> None:
        halved = step.input.complex != step.output.complex
        decline_if(step.inplace and halved, "SciPy has no real transform in place")
        self.decline_output_layout(step)

    def call(self, step: Step) -> str:
        more = ", overwrite_x=True" if step.inplace else ""
        return call_text(f"scipy.fft.{function_for(step)}", arguments_for(step), more)


if __name__ == "__main__":
    serve(SciPy)
