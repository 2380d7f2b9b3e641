"""Makes a Python FFT library a back end of fftcheck: subclass a Backend and pass it to serve()."""

from fftcheck.backend import Backend, Buffer, Promises, Transform
from fftcheck.case import Layout, Step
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
    "decline_if",
    "load",
    "serve",
]
