"""reikna's f64 error at a length that is not a power of two, against NumPy in long double.

    pip install pyopencl reikna "numpy>=2"; python reikna_weights.py 65537

It then reduces the angle of Bluestein's weights, and measures again.
"""

import sys
from importlib import import_module
from typing import Any

import numpy as np

fft: Any = import_module("reikna.fft.fft")
thread = import_module("reikna.cluda").ocl_api().Thread.create()


def error_of(x: Any) -> float:
    on_device = thread.to_device(x)
    fft.FFT(x).compile(thread)(on_device, on_device)
    true = np.fft.fft(x.astype(np.clongdouble))
    return float(np.linalg.norm(on_device.get() - true) / np.linalg.norm(true))


def reduced_weights(n: int, padded: int) -> Any:
    k = np.arange(padded)
    k = np.where(k <= padded - n, k, padded - k)
    chirp = np.exp(1j * np.pi / n * (k * k % (2 * n)))
    return np.vstack([np.fft.fft(chirp), np.fft.ifft(chirp.conj()) * padded / n])


data = np.random.default_rng(0).uniform(-1, 1, 2 * int(sys.argv[1])).view(np.complex128)
error = error_of(data)
fft.get_kweights = reduced_weights
print(f"L2 error {error:.2g}; with the angle reduced, {error_of(data):.2g}")
sys.exit(error > 1e-14)
