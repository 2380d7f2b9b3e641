"""cuFFT or hipFFT through ctypes, for scripts that stand for a user's program.

XT_STUB names the folder of a stub and its prefix. Without it the real cuFFT runs, on CuPy's arrays.
"""

import ctypes
import os

import numpy as np

C2C, R2C, C2R, Z2Z, D2Z, Z2D = 0x29, 0x2A, 0x2C, 0x69, 0x6A, 0x6C
R_32F, R_64F, R_16F, C_32F, C_64F, C_16F = 0, 1, 2, 4, 5, 6
if stub := os.environ.get("XT_STUB"):
    folder, prefix = os.path.split(stub)
    ctypes.CDLL(f"{folder}/runtime.so")
    library, place = ctypes.CDLL(f"{folder}/fft.so"), np.asarray
else:
    import cupy

    prefix, library, place = "cufft", ctypes.CDLL("libcufft.so.12"), cupy.asarray
alive, size = [], ctypes.c_size_t()
work = ctypes.byref(size)


def on_device(array):
    alive.append(place(array))
    return ctypes.c_void_p(alive[-1].ctypes.data if stub else alive[-1].data.ptr)


def noise(dtype="f4"):
    return on_device(np.random.default_rng(len(alive)).standard_normal(4096).astype(dtype))


def spectrum(dtype="f4"):
    """Equal real values are Hermitian in any layout."""
    return on_device(np.tile([1.5, 0], 2048).astype(dtype))


def wide(*numbers):
    return (ctypes.c_longlong * len(numbers))(*numbers)


def as_c(value):
    if isinstance(value, list):
        return (ctypes.c_int * len(value))(*value)
    return ctypes.c_longlong(value) if isinstance(value, int) else value


def xt(name, *arguments):
    return getattr(library, prefix + name)(*map(as_c, arguments))


def plan(planner, *arguments):
    handle = ctypes.c_void_p() if prefix == "hipfft" else ctypes.c_int()
    if "Make" in planner:
        assert xt("Create", ctypes.byref(handle)) == 0
    assert xt(planner, handle if "Make" in planner else ctypes.byref(handle), *arguments) == 0
    return handle


def run(handle, executor, source, target=None, direction=-1):
    assert xt(executor, handle, source, target or source, direction) == 0
