"""CuPy's cupyx.scipy.fft on CUDA. It reads strided views, and returns arrays of its own."""

from typing import Any

from fftcheck import Backend, Buffer, Device, Layout, Promises, Step, Transform, nvidia, serve
from fftcheck.channel import address_of
from fftcheck.errors import DeviceLost, OutOfMemory, Refusal, Unavailable, decline_if, load

_CUFFT_ALLOC_FAILED = 2


def _cuda_version(number: int) -> str:
    return f"CUDA {number // 1000}.{number % 1000 // 10}"


class CuPyBuffer:
    def __init__(self, cupy: Any, total_bytes: int, guard_bytes: int) -> None:
        self._cupy = cupy
        self._start = cupy.cuda.alloc(total_bytes)
        self._guard_bytes = guard_bytes

    def write(self, offset: int, data: memoryview) -> None:
        runtime = self._cupy.cuda.runtime
        at = self._start.ptr + offset
        runtime.memcpy(at, address_of(data), len(data), runtime.memcpyHostToDevice)

    def read(self, offset: int, data: memoryview) -> None:
        runtime = self._cupy.cuda.runtime
        at = self._start.ptr + offset
        runtime.memcpy(address_of(data), at, len(data), runtime.memcpyDeviceToHost)

    def view(self, layout: Layout) -> Any:
        first = self._start + (self._guard_bytes + layout.byte_offset)
        strides = None if layout.packed else layout.byte_strides
        return self._cupy.ndarray(layout.shape, layout.dtype, memptr=first, strides=strides)


class CuPy(Backend):
    name = "cupy"
    kinds = ("c2c", "r2c", "c2r", "dct2", "dct3", "dst2", "dst3")
    features = ("inplace", "strides", "normalize")

    def __init__(self) -> None:
        self.cupy = load("cupy", "the CuPy for your CUDA, such as cupy-cuda13x")
        self.runtime = self.cupy.cuda.runtime
        if self.runtime.is_hip:
            raise Unavailable("this back end knows only CuPy's CUDA builds")
        try:
            self._device_count = self.runtime.getDeviceCount()
        except self.runtime.CUDARuntimeError as error:
            raise Unavailable(f"there is no CUDA device ({error}); check nvidia-smi") from error
        self.fft = load("cupyx.scipy.fft", "cuFFT")
        self.cufft = load("cupy.cuda.cufft", "cuFFT")
        packed = self.cufft.getVersion()
        cufft_version = f"{packed // 1000}.{packed % 1000 // 100}.{packed % 100}"
        self.library = f"CuPy {self.cupy.__version__}, cuFFT {cufft_version}"

    def _describe(self, ordinal: int) -> Device:
        properties = self.runtime.getDeviceProperties(ordinal)
        return Device(
            name=properties["name"].decode(),
            driver_family="nvidia",
            driver=nvidia.driver_release(),
            toolkit=_cuda_version(self.runtime.runtimeGetVersion()),
            gpu=True,
            uuid=nvidia.device_uuid(ordinal),
            memory_bytes=properties["totalGlobalMem"],
            details={
                "driver_api": _cuda_version(self.runtime.driverGetVersion()),
                "compute_capability": f"{properties['major']}.{properties['minor']}",
            },
        )

    def devices(self) -> list[Device]:
        return [self._describe(ordinal) for ordinal in range(self._device_count)]

    def open(self, index: int) -> None:
        self.cupy.cuda.Device(index).use()
        self.cupy.cuda.set_allocator(self._allocate_poisoned)

    def _allocate_poisoned(self, size: int) -> Any:
        # The pool would hand back the last run's answer, and a run that wrote nothing would pass.
        memory = self.cupy.get_default_memory_pool().malloc(size)
        if size > 0:
            self.runtime.memset(memory.ptr, 0xFF, size)
        return memory

    def allocate(self, total_bytes: int, guard_bytes: int) -> Buffer:
        return CuPyBuffer(self.cupy, total_bytes, guard_bytes)

    def check(self, step: Step) -> None:
        decline_if(step.inplace and step.kind != "c2c", "CuPy overwrites its input only in c2c")
        decline_if(
            not step.input.complex and step.input.offset % 2 == 1,
            "cuFFT needs real data aligned like complex data, so an even offset",
        )

    def plan(self, step: Step, x: Any, y: Any) -> Transform:
        arguments: dict[str, Any] = {"axes": step.axes, "norm": step.norm}
        if step.kind.startswith("d"):
            name, arguments["type"] = f"{step.kind[:3]}n", int(step.kind[3])
        else:
            name = ("i" if step.backward else "") + ("fftn" if step.kind == "c2c" else "rfftn")
        function = getattr(self.fft, name)
        return Transform(
            lambda: function(x, s=step.shape, overwrite_x=step.inplace, **arguments),
            returns=True,
            promises=Promises(denormals_kept=step.precision == "f64"),  # CuPy compiles with -ftz
            settings={"function": f"cupyx.scipy.fft.{name}"},
        )

    def finish(self) -> None:
        self.runtime.deviceSynchronize()

    def release(self) -> None:
        self.cupy.fft.config.get_plan_cache().clear()
        self.cupy.get_default_memory_pool().free_all_blocks()

    def classify(self, error: Exception) -> type[Refusal] | None:
        try:
            self.finish()
        except self.runtime.CUDARuntimeError:
            return DeviceLost
        if isinstance(error, self.cufft.CuFFTError) and error.result == _CUFFT_ALLOC_FAILED:
            return OutOfMemory
        return None


if __name__ == "__main__":
    serve(CuPy)
