"""The base of back ends whose library works on NumPy arrays."""

import platform
import re
from pathlib import Path
from typing import Any

import numpy as np

from fftcheck.backend import Backend, Buffer
from fftcheck.case import Layout
from fftcheck.device import Beneath, Device

_ALIGNMENT = 64


class HostBuffer:
    def __init__(self, total_bytes: int, guard_bytes: int) -> None:
        # A library may choose its kernels by alignment, which would then differ between runs.
        room = np.empty(total_bytes + _ALIGNMENT, np.uint8)
        start = -room.ctypes.data % _ALIGNMENT
        self.memory = room[start : start + total_bytes]
        self._bytes = self.memory.data
        self._data = self._bytes[guard_bytes : total_bytes - guard_bytes]

    def write(self, offset: int, data: memoryview) -> None:
        self._bytes[offset : offset + len(data)] = data

    def read(self, offset: int, data: memoryview) -> None:
        data[:] = self._bytes[offset : offset + len(data)]

    def view(self, layout: Layout) -> Any:
        return np.ndarray(
            layout.shape, layout.dtype, self._data, layout.byte_offset, layout.byte_strides
        )


def _cpu_name() -> str:
    listing = Path("/proc/cpuinfo")
    found = listing.exists() and re.search(r"^model name\s*:(.+)", listing.read_text(), re.M)
    return found[1].strip() if found else platform.processor() or platform.machine()


def host_device(beneath: Beneath | None = None) -> Device:
    python = f"{platform.python_implementation()} {platform.python_version()}"
    return Device(_cpu_name(), "cpu", "native", python, beneath=beneath)


class HostBackend(Backend):
    def devices(self) -> list[Device]:
        return [host_device()]

    def allocate(self, total_bytes: int, guard_bytes: int) -> Buffer:
        return HostBuffer(total_bytes, guard_bytes)
