"""OpenCV's dft and dct on its OpenCL device, and its cuda.dft on each CUDA device."""

import math
import os
from collections.abc import Callable
from typing import Any

import numpy as np

from fftcheck import Device, Promises, Step, Unavailable, decline_if, load, nvidia, serve, vendors
from fftcheck.device import slug
from fftcheck.errors import OutOfMemory, Refusal
from fftcheck.framework import Arrays, Framework, Ints

# OpenCV does not name the platform, so these words of a device's version or vendor stand for it.
_FAMILIES = {
    "PoCL": "pocl",
    "NVIDIA": "nvidia",
    "Advanced Micro Devices": "amd",
    "NEO": "intel-neo",
    "Intel": "intel",
}


class OpenCVArrays:
    def __init__(self, cuda_device: int | None) -> None:
        self.cv2 = __import__("cv2")
        self.cuda = cuda_device is not None
        if self.cuda:
            self.cv2.cuda.setDevice(cuda_device)

    def fetch(self, matrix: Any) -> Any:
        return matrix.download() if self.cuda else matrix.get()

    def put(
        self, memory: Any, type_name: str, shape: Ints, strides: Ints, offset: int
    ) -> tuple[Any, Callable[[], None]]:
        # A matrix has rows and columns, and holds a complex value as two channels.
        self.has_one_axis = len(shape) == 1
        size, real = np.dtype(type_name).itemsize, np.finfo(type_name).dtype
        rows = 1 if self.has_one_axis else shape[0]
        host = np.ndarray((rows, shape[-1], size // real.itemsize), real, memory, offset * size)
        x = (self.cv2.cuda.GpuMat if self.cuda else self.cv2.UMat)(host.copy())
        return x, lambda: np.copyto(host, self.fetch(x).reshape(host.shape))

    def wait(self, result: Any) -> None:
        if not self.cuda:
            self.cv2.ocl.finish()

    def take(self, result: Any) -> tuple[str, Ints, Any]:
        host = self.fetch(result)
        if host.shape[2:] == (2,):
            host = host.view(np.result_type(host.dtype, np.complex64))[..., 0]
        shape = host.shape[1:] if self.has_one_axis and len(host) == 1 else host.shape
        return host.dtype.name, shape, host.flatten().view(np.uint8)


class OpenCV(Framework):
    name = "opencv"
    kinds = ("c2c", "dct2", "dct3")
    features = ("normalize", "norm", "realinput")
    imports = "import cv2"

    def __init__(self) -> None:
        # A kernel that another build of the driver compiled would be tested in this one's name.
        os.environ.setdefault("OPENCV_OPENCL_CACHE_ENABLE", "0")
        self.cv2 = load("cv2", "opencv-python-headless")
        self.library = f"OpenCV {self.cv2.__version__}"
        # None stands for the OpenCL device, of which OpenCV uses only one.
        self._places: list[int | None] = [None] if self.cv2.ocl.useOpenCL() else []
        self._places += range(self.cv2.cuda.getCudaEnabledDeviceCount())
        if not self._places:
            raise Unavailable(
                f"{self.library} finds no GPU; install its OpenCL driver, or install "
                "pocl-opencl-icd and set OPENCV_OPENCL_DEVICE=:CPU:"
            )

    def _opencl(self) -> Device:
        device = self.cv2.ocl.Device.getDefault()
        version, vendor = device.version(), device.vendorName()
        families = (family for word, family in _FAMILIES.items() if word in f"{version} {vendor}")
        return Device(
            name=device.name().strip(),
            driver_family=next(families, slug(vendor)),
            driver=device.driverVersion().strip(),
            toolkit=" ".join(version.split()[:2]),
            gpu=not device.type() & self.cv2.ocl.Device_TYPE_CPU,
            memory_bytes=device.globalMemSize(),
            max_buffer_bytes=device.maxMemAllocSize(),
            details={"device_version": version},
        )

    def _cuda(self, ordinal: int) -> Device:
        memory = self.cv2.cuda.DeviceInfo(ordinal).totalGlobalMem()
        return vendors.nvidia_gpu(ordinal, nvidia.device_name(ordinal), "CUDA", memory)

    def devices(self) -> list[Device]:
        return [self._opencl() if place is None else self._cuda(place) for place in self._places]

    def arrays_for(self, index: int) -> tuple[Callable[..., Arrays], tuple[Any, ...]]:
        self._on_cuda = self._places[index] is not None
        return OpenCVArrays, (self._places[index],)

    def check(self, step: Step) -> None:
        decline_if(len(step.input.shape) > 2, "OpenCV takes a batch of rows, or one matrix")
        if step.kind != "c2c":
            decline_if(self._on_cuda, "OpenCV has no DCT on CUDA")
            decline_if(step.norm != "ortho", "OpenCV's DCT is orthonormal; add /norm=ortho")
            decline_if(any(n % 2 for n in step.shape), "OpenCV's DCT takes only even lengths")
            return
        decline_if(step.norm == "ortho", "OpenCV's dft has no orthonormal scaling")
        decline_if(
            step.realinput and (step.backward or self._on_cuda),
            "OpenCV gives the whole spectrum of real input only going forward, and not on CUDA",
        )
        decline_if(self._on_cuda and step.precision == "f64", "OpenCV's cuda.dft takes only f32")

    def call(self, step: Step) -> str:
        is_dft = step.kind == "c2c"
        chosen = {
            "INVERSE": step.backward or step.kind == "dct3",
            "ROWS": len(step.input.shape) > len(step.shape),
            "SCALE": step.normalize or step.named_norm == "forward",
            "COMPLEX_OUTPUT": step.realinput,
        }
        prefix = "cv2.DFT_" if is_dft else "cv2.DCT_"
        flags = " | ".join(prefix + flag for flag, wanted in chosen.items() if wanted) or "0"
        if self._on_cuda:
            return f"cv2.cuda.dft(x, x.size(), flags={flags})"
        return f"cv2.{'dft' if is_dft else 'dct'}(x, flags={flags})"

    def _falls_back(self, step: Step) -> bool:
        """Whether OpenCV is known to leave this case to its code for the CPU, without a word."""
        if self._on_cuda:
            return False
        area = math.prod(step.input.shape)
        lacks_f64 = step.precision == "f64" and not self.cv2.ocl.Device.getDefault().hasFP64()
        return step.kind != "c2c" or lacks_f64 or area != self.cv2.getOptimalDFTSize(area)

    def settings(self, step: Step) -> dict[str, str]:
        fallback = {"fallback": "OpenCV has no OpenCL kernel for this, and computes it on the CPU"}
        return fallback if self._falls_back(step) else {}

    def promises(self, step: Step) -> Promises:
        if self._on_cuda or step.precision == "f64":
            return Promises()
        single = self.cv2.ocl.Device.getDefault().singleFPConfig()
        return Promises(
            denormals_kept=bool(single & self.cv2.ocl.Device_FP_DENORM),
            rounds_to_nearest=bool(single & self.cv2.ocl.Device_FP_ROUND_TO_NEAREST),
        )

    def classify(self, error: Exception) -> type[Refusal] | None:
        return OutOfMemory if getattr(error, "code", None) == self.cv2.Error.StsNoMem else None


if __name__ == "__main__":
    serve(OpenCV)
