"""Faults of frameworks, each compared with NumPy or SciPy.

    pip install "numpy==2.4.*"; python frameworks.py numpy
    pip install scipy jax==0.6.2; python frameworks.py jax
    pip install "torch==2.13.*"; python frameworks.py torch
    pip install "opencv-python-headless==5.1.*"; python frameworks.py opencv 8

It exits 1 if the framework is wrong.
"""

import sys
from importlib import import_module

import numpy as np


def numpy() -> bool:
    out = np.zeros(6)
    returned = np.fft.hfft(np.ones(4), 6, out=out)
    print(f"hfft returns {returned}, and `out` holds {out}")
    return np.array_equal(returned, out)


def jax() -> bool:
    x = np.ones((5, 2), np.float32)
    shapes = [
        import_module(module).idctn(x, 2, (12, 7), (-2, -1), "ortho").shape
        for module in ("jax.scipy.fft", "scipy.fft")
    ]
    print("JAX gives the shape {}, and SciPy {}".format(*shapes))
    return bool(shapes[0] == shapes[1])


def torch() -> bool:
    module = import_module("torch")
    right = np.fft.rfft(np.ones((0, 2, 16))).shape
    print(f"NumPy gives the shape {right}")
    return bool(module.fft.rfft(module.ones(0, 2, 16)).shape == right)


def opencv(length: str) -> bool:
    cv2, n = import_module("cv2"), int(length)
    x = np.random.default_rng(0).uniform(-0.5, 0.5, (1, n, 2))
    y = cv2.dft(cv2.UMat(x)).get().view(complex).ravel()
    right = np.fft.fft(x.view(complex).ravel().astype(np.clongdouble))
    error = np.linalg.norm(y - right) / np.linalg.norm(right)
    print(f"OpenCL is {'on' if cv2.ocl.useOpenCL() else 'off'}, and the L2 error is {error:.2g}")
    return bool(error < 1e-14)


if __name__ == "__main__":
    sys.exit(0 if globals()[sys.argv[1]](*sys.argv[2:]) else 1)
