"""jax.numpy.fft and jax.scipy.fft, on the CPU and on each device of JAX's default platform."""

import os
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from fftcheck import Beneath, Device, Promises, Step, decline_if, load, serve, vendors
from fftcheck.errors import OutOfMemory, Refusal, Unavailable
from fftcheck.framework import (
    CALL_FEATURES,
    FOURIER_KINDS,
    Arrays,
    Framework,
    Ints,
    arguments_for,
    call_text,
    function_for,
)
from fftcheck.host import host_device


class JaxArrays:
    def __init__(self, platform: str, index: int) -> None:
        self.jax = __import__("jax")
        self.device = self.jax.devices(platform)[index]

    def put(
        self, memory: Any, type_name: str, shape: Ints, strides: Ints, offset: int
    ) -> tuple[Any, Callable[[], None]]:
        # Only those who need f64 switch it on, and it changes how other types are promoted.
        self.jax.config.update("jax_enable_x64", type_name in ("float64", "complex128"))
        host = np.ndarray(shape, type_name, memory, offset * np.dtype(type_name).itemsize)
        x = self.jax.device_put(host.copy(), self.device).block_until_ready()
        return x, lambda: np.copyto(host, np.asarray(x))

    def wait(self, result: Any) -> None:
        result.block_until_ready()

    def take(self, result: Any) -> tuple[str, Ints, Any]:
        return result.dtype.name, result.shape, np.asarray(result).flatten().view(np.uint8)


class Jax(Framework):
    name = "jax"
    kinds = (*FOURIER_KINDS, "dct2", "dct3")
    features = (*CALL_FEATURES, "compiled")
    imports = "import jax\nimport jax.scipy.fft"
    compiler = "jax.jit"

    def __init__(self) -> None:
        # Otherwise the first worker would take three quarters of the device's memory.
        os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
        os.environ.setdefault("XLA_PYTHON_CLIENT_ALLOCATOR", "platform")
        self.jax = load("jax", "jax")
        self.library = f"JAX {self.jax.__version__}"
        try:
            self._places = self.jax.devices()
        except RuntimeError as error:
            raise Unavailable(f"JAX finds no device ({error}); check JAX_PLATFORMS") from error
        if self._places[0].platform != "cpu" and not os.environ.get("JAX_PLATFORMS"):
            self._places += self.jax.devices("cpu")[:1]

    def _describe(self, place: Any) -> Device:
        if place.platform == "cpu":
            return host_device(Beneath("ducc0"))
        version = place.client.platform_version
        if found := re.search(r"cuda (\d+)", version):
            toolkit = vendors.cuda_version(int(found[1]))
            return vendors.nvidia_gpu(place.local_hardware_id, place.device_kind, toolkit, 0)
        if "rocm" in version:
            return vendors.amd_gpu(place.device_kind, version.splitlines()[-1], 0)
        family, beneath = place.platform.lower(), Beneath("XLA")
        return Device(place.device_kind, family, version, "none", gpu=True, beneath=beneath)

    def devices(self) -> list[Device]:
        return [self._describe(place) for place in self._places]

    def arrays_for(self, index: int) -> tuple[Callable[..., Arrays], tuple[Any, ...]]:
        place = self._places[index]
        self._platform = place.platform
        return JaxArrays, (place.platform, self.jax.devices(place.platform).index(place))

    def check(self, step: Step) -> None:
        decline_if("hfft" in step.kind and len(step.shape) > 1, "JAX's hfft has only one axis")
        has_f64 = self._platform in ("cpu", "gpu")
        decline_if(step.precision == "f64" and not has_f64, "the device has no f64")
        decline_if(step.kind == "dct2" and step.norm == "forward", "JAX's dct has no norm=forward")
        decline_if(
            step.kind == "dct3" and step.norm == "backward",
            "JAX has type 3 only as its idct, which always scales; add /norm=ortho to the case",
        )

    def call(self, step: Step) -> str:
        arguments = arguments_for(step)
        if not step.kind.startswith("d"):
            return call_text(f"jax.numpy.fft.{function_for(step)}", arguments)
        # JAX 0.6 documents that `s` alone applies to the first axes, and not to the last.
        if "s" in arguments and not step.named_axes:
            arguments["axes"] = tuple(range(len(step.input.shape))[-len(step.shape) :])
        # Type 3 with norm=forward is the inverse of type 2 with the default norm.
        arguments["type"] = 2
        if step.norm == "forward":
            del arguments["norm"]
        inverse = "i" if step.kind == "dct3" else ""
        return call_text(f"jax.scipy.fft.{inverse}{function_for(step)}", arguments)

    def promises(self, step: Step) -> Promises:
        return Promises(denormals_kept=False)  # XLA flushes them on some devices, the CPU too

    def release(self) -> None:
        self.jax.clear_caches()

    def classify(self, error: Exception) -> type[Refusal] | None:
        return OutOfMemory if "RESOURCE_EXHAUSTED" in str(error) else None


if __name__ == "__main__":
    serve(Jax)
