"""The base of back ends whose library works on PyOpenCL arrays."""

import os
from dataclasses import replace
from typing import Any

from fftcheck.backend import Backend, Buffer, Promises
from fftcheck.case import Layout, Step
from fftcheck.device import Device, model_of, slug
from fftcheck.errors import OutOfMemory, Refusal, Unavailable, decline_if, load

_FAMILIES = {
    "AMD Accelerated Parallel Processing": "amd",
    "Intel(R) OpenCL Graphics": "intel-neo",
    "Intel(R) OpenCL HD Graphics": "intel-neo",
    "Intel(R) OpenCL": "intel",
    "NVIDIA CUDA": "nvidia",
    "Portable Computing Language": "pocl",
}


class OpenCLBuffer:
    def __init__(self, backend: "OpenCLBackend", total_bytes: int, guard_bytes: int) -> None:
        cl = backend.cl
        self._backend = backend
        self._whole = cl.Buffer(backend.queue.context, cl.mem_flags.READ_WRITE, total_bytes)
        self._data = self._whole.get_sub_region(guard_bytes, total_bytes - 2 * guard_bytes)

    def write(self, offset: int, data: memoryview) -> None:
        self._backend.cl.enqueue_copy(self._backend.queue, self._whole, data, dst_offset=offset)

    def read(self, offset: int, data: memoryview) -> None:
        self._backend.cl.enqueue_copy(self._backend.queue, data, self._whole, src_offset=offset)

    def view(self, layout: Layout) -> Any:
        return self._backend.arrays.Array(
            self._backend.queue,
            layout.shape,
            layout.dtype,
            data=self._data,
            offset=layout.byte_offset,
            strides=None if layout.packed else layout.byte_strides,
        )


class OpenCLBackend(Backend):
    queue: Any  # after open()

    def __init__(self) -> None:
        # A kernel that another build of the driver compiled would be tested in this one's name.
        os.environ.setdefault("PYOPENCL_NO_CACHE", "1")
        self.cl = load("pyopencl", "pyopencl")
        self.arrays = load("pyopencl.array", "pyopencl")
        self._devices = [
            device
            for platform in self._listed(self.cl.get_platforms)
            for device in self._listed(platform.get_devices)
        ]
        if not self._devices:
            raise Unavailable(
                "there is no OpenCL device; install your GPU's OpenCL driver, "
                "or pocl-opencl-icd to run on the CPU"
            )

    def _listed(self, query: Any) -> list[Any]:
        """A driver without its hardware must not hide the other drivers' devices."""
        try:
            return list(query())
        except self.cl.Error:
            return []

    def _describe(self, device: Any) -> Device:
        platform = device.platform
        return Device(
            name=device.name.strip(),
            driver_family=_FAMILIES.get(platform.name.strip(), slug(platform.name)),
            driver=device.driver_version.strip(),
            toolkit=" ".join(platform.version.split()[:2]),
            gpu=not device.type & self.cl.device_type.CPU and model_of(device.name) != "llvmpipe",
            memory_bytes=device.global_mem_size,
            max_buffer_bytes=device.max_mem_alloc_size,
            details={
                "platform": platform.name,
                "platform_version": platform.version,
                "device_version": device.version,
                "profile": device.profile,
                "extensions": device.extensions,
                "vendor_id": hex(device.vendor_id),
                "pyopencl": self.cl.VERSION_TEXT,
            },
        )

    def devices(self) -> list[Device]:
        return [self._describe(device) for device in self._devices]

    def open(self, index: int) -> None:
        self.queue = self.cl.CommandQueue(self.cl.Context([self._devices[index]]))

    def allocate(self, total_bytes: int, guard_bytes: int) -> Buffer:
        return OpenCLBuffer(self, total_bytes, guard_bytes)

    def check(self, step: Step) -> None:
        has_f64 = "cl_khr_fp64" in self.queue.device.extensions
        decline_if(step.precision == "f64" and not has_f64, "the device has no f64")

    def promises(self, step: Step, **changes: Any) -> Promises:
        """What the device promises of its arithmetic, with the library's `changes`."""
        flags, single = self.cl.device_fp_config, self.queue.device.single_fp_config
        double = step.precision == "f64"
        arithmetic = Promises(
            denormals_kept=double or bool(single & flags.DENORM),
            rounds_to_nearest=double or bool(single & flags.ROUND_TO_NEAREST),
        )
        return replace(arithmetic, **changes)

    def finish(self) -> None:
        self.queue.finish()

    def classify(self, error: Exception) -> type[Refusal] | None:
        return OutOfMemory if isinstance(error, self.cl.MemoryError) else None
