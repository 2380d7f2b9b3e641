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


def device_uuid(ordinal: int) -> str:
    cuda = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    device, raw = ctypes.c_int(), ctypes.create_string_buffer(16)
    failed = (
        cuda.cuInit(0)
        or cuda.cuDeviceGet(ctypes.byref(device), ordinal)
        or cuda.cuDeviceGetUuid(raw, device)
    )
    return "" if failed else str(uuid.UUID(bytes=raw.raw))
