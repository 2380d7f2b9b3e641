"""The two pipes and the window of shared memory that a worker inherits."""

import ctypes
import mmap
import os
import sys
from typing import BinaryIO

if sys.platform == "win32":
    import msvcrt

    def _descriptor(handle: int, flags: int) -> int:
        return msvcrt.open_osfhandle(handle, flags)

    def _map(handle: int, size: int) -> memoryview:
        map_view = ctypes.WinDLL("kernel32", use_last_error=True).MapViewOfFile
        map_view.restype = ctypes.c_void_p
        map_view.argtypes = [ctypes.c_void_p, *[ctypes.c_uint32] * 3, ctypes.c_size_t]
        file_map_write = 2
        address = map_view(handle, file_map_write, 0, 0, size)
        if not address:
            raise ctypes.WinError(ctypes.get_last_error())
        return memoryview((ctypes.c_ubyte * size).from_address(address)).cast("B")

else:

    def _descriptor(handle: int, flags: int) -> int:
        return handle

    def _map(handle: int, size: int) -> memoryview:
        return memoryview(mmap.mmap(handle, size))


def _pipe(variable: str, flags: int) -> int:
    descriptor = _descriptor(int(os.environ[variable]), flags)
    # A compiler that the driver starts must not hold the channel open after the worker has died.
    os.set_inheritable(descriptor, False)
    return descriptor


def inherit() -> tuple[BinaryIO, BinaryIO, memoryview]:
    """Requests, replies and the window. Raises KeyError unless fftcheck started this program."""
    requests = os.fdopen(_pipe("FFTCHECK_REQUESTS", os.O_RDONLY), "rb")
    replies = os.fdopen(_pipe("FFTCHECK_REPLIES", os.O_WRONLY), "wb")
    window = _map(int(os.environ["FFTCHECK_WINDOW"]), int(os.environ["FFTCHECK_WINDOW_BYTES"]))
    return requests, replies, window


def address_of(data: memoryview) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(data))
