"""fftcheck from Python.

check() and testing.assert_fft() judge arrays that you have. To make a Python FFT library a back
end, subclass a Backend and pass it to serve().
"""

from fftcheck import testing
from fftcheck.backend import Backend, Buffer, Promises, Transform
from fftcheck.case import Layout, Step
from fftcheck.checking import CheckError, CheckResult, check
from fftcheck.device import Beneath, Device
from fftcheck.errors import (
    DeviceLost,
    LibraryError,
    OutOfMemory,
    Unavailable,
    Unsupported,
    decline_if,
    load,
)
from fftcheck.host import HostBackend
from fftcheck.worker import serve

__all__ = [
    "Backend",
    "Beneath",
    "Buffer",
    "CheckError",
    "CheckResult",
    "Device",
    "DeviceLost",
    "HostBackend",
    "Layout",
    "LibraryError",
    "OutOfMemory",
    "Promises",
    "Step",
    "Transform",
    "Unavailable",
    "Unsupported",
    "check",
    "decline_if",
    "load",
    "serve",
    "testing",
]
