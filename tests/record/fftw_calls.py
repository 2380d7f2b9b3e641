"""FFTW through ctypes, for scripts that stand for a user's program."""

import ctypes

import numpy as np

ESTIMATE, PRESERVE = 64, 16
R2HC, DHT, DCT1, DCT3, DCT2, DCT4, DST1, DST3, DST2, DST4 = 0, *range(2, 11)
LIBRARIES = {"": "libfftw3.so.3", "f": "libfftw3f.so.3", "l": "libfftw3l.so.3"}
rng = np.random.default_rng(1)
alive = []


def noise(dtype=np.float64, count=4096):
    alive.append(rng.standard_normal(count).astype(dtype))
    return alive[-1]


def spectrum(dtype=np.float64):
    """Equal real values are Hermitian in any layout."""
    alive.append(np.tile([1.5, 0], 2048).astype(dtype))
    return alive[-1]


def as_c(value, by_reference):
    if isinstance(value, list):
        value = np.array(value, np.int32)
    if isinstance(value, np.ndarray):
        return value.ctypes.data_as(ctypes.c_void_p)
    if by_reference and value is not None:
        return ctypes.byref(ctypes.c_int(value) if isinstance(value, int) else value)
    return value


def fftw(name, *arguments, precision=""):
    function = getattr(ctypes.CDLL(LIBRARIES[precision]), f"fftw{precision}_{name}")
    function.restype = ctypes.c_void_p
    return ctypes.c_void_p(function(*(as_c(each, False) for each in arguments)))


def fortran(name, *arguments, precision=""):
    prefix = {"": "d", "f": "s"}[precision]
    function = getattr(ctypes.CDLL(LIBRARIES[precision]), f"{prefix}fftw_{name}_")
    function(*(as_c(each, True) for each in arguments))


def once(planner, *arguments, precision=""):
    plan = fftw(f"plan_{planner}", *arguments, ESTIMATE, precision=precision)
    assert plan.value
    fftw("execute", plan, precision=precision)
    fftw("destroy_plan", plan, precision=precision)


def once_in_fortran(planner, *arguments, precision=""):
    plan = ctypes.c_void_p()
    fortran(f"plan_{planner}", plan, *arguments, ESTIMATE, precision=precision)
    assert plan.value
    fortran("execute", plan, precision=precision)
    fortran("destroy_plan", plan, precision=precision)


def wide(*numbers):
    return np.array(numbers, np.int64)
