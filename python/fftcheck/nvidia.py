"""What only NVIDIA's driver can say about itself and its cards."""

import ctypes
import sys
import uuid


def driver_release() -> str:
    """CUDA tells only the version of its API, which many releases share."""
    try:
        nvml = ctypes.CDLL("nvml.dll" if sys.platform == "win32" else "libnvidia-ml.so.1")
    except OSError:
        return "unknown"
    if nvml.nvmlInit_v2() != 0:
        return "unknown"
    release = ctypes.create_string_buffer(80)
    status = nvml.nvmlSystemGetDriverVersion(release, len(release))
    nvml.nvmlShutdown()
    return release.value.decode() if status == 0 else "unknown"


def _ask(ordinal: int, function: str, *arguments: object) -> bool:
    cuda = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    device = ctypes.c_int()
    return not (
        cuda.cuInit(0)
        or cuda.cuDeviceGet(ctypes.byref(device), ordinal)
        or getattr(cuda, function)(*arguments, device)
    )


def device_uuid(ordinal: int) -> str:
    raw = ctypes.create_string_buffer(16)
    return str(uuid.UUID(bytes=raw.raw)) if _ask(ordinal, "cuDeviceGetUuid", raw) else ""


def device_name(ordinal: int) -> str:
    name = ctypes.create_string_buffer(256)
    return name.value.decode() if _ask(ordinal, "cuDeviceGetName", name, len(name)) else "unknown"
