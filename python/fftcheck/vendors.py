"""The GPUs that frameworks run on, and the vendor's FFT library that they have loaded."""

import ctypes
from pathlib import Path

from fftcheck import nvidia
from fftcheck.device import Beneath, Device
from fftcheck.process_facts import loaded_files


def _loaded_fft(title: str) -> Beneath:
    """cuFFT or hipFFT. A framework brings its own copy, so only the loaded file can tell which."""
    name = title.lower()
    file = next((path for path in loaded_files() if path.name.startswith(f"lib{name}.")), None)
    if file is None:
        return Beneath(title, name)
    get_property = getattr(ctypes.CDLL(str(file)), f"{name}GetProperty")
    parts = [ctypes.c_int() for _ in ("major", "minor", "patch")]
    for which, part in enumerate(parts):
        get_property(which, ctypes.byref(part))
    version = ".".join(str(part.value) for part in parts)
    return Beneath(f"{title} {version}", name, {f"FFTCHECK_{name.upper()}_LIBRARY": str(file)})


def cuda_version(number: int) -> str:
    return f"CUDA {number // 1000}.{number % 1000 // 10}"


def nvidia_gpu(
    ordinal: int, name: str, toolkit: str, memory_bytes: int, details: dict[str, str] | None = None
) -> Device:
    return Device(
        name=name,
        driver_family="nvidia",
        driver=nvidia.driver_release(),
        toolkit=toolkit,
        gpu=True,
        uuid=nvidia.device_uuid(ordinal),
        memory_bytes=memory_bytes,
        details=details or {},
        beneath=_loaded_fft("cuFFT"),
    )


def amd_gpu(name: str, toolkit: str, memory_bytes: int) -> Device:
    module = Path("/sys/module/amdgpu/version")
    driver = module.read_text().strip() if module.exists() else toolkit
    beneath = _loaded_fft("hipFFT")
    return Device(name, "amd", driver, toolkit, True, memory_bytes=memory_bytes, beneath=beneath)
