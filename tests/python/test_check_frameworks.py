"""fftcheck.check() on the arrays of PyTorch, JAX and CuPy, in the Python that runs pytest.

A test is skipped without its framework or its GPU.
"""

import os

import fftcheck
import numpy as np
import pytest
from fftcheck.testing import assert_fft
from support import PROGRAM

X = np.random.default_rng(1).standard_normal((16, 32)).astype(np.float32)
# JAX would claim most of the device's memory, which the other two need.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


@pytest.fixture(autouse=True)
def built_program(monkeypatch):
    monkeypatch.setenv("FFTCHECK_PROGRAM", str(PROGRAM))


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture(params=["cpu", "cuda"])
def tensor(request, torch):
    if request.param == "cuda" and not torch.cuda.is_available():
        pytest.skip("needs a GPU")
    return torch.tensor(X, device=request.param)


@pytest.fixture
def jax():
    return pytest.importorskip("jax")


@pytest.fixture(params=["cpu", "gpu"])
def jax_array(request, jax):
    try:
        device = jax.devices(request.param)[0]
    except RuntimeError:
        pytest.skip(f"JAX has no {request.param}")
    return jax.device_put(X, device)


@pytest.fixture
def cupy():
    cupy = pytest.importorskip("cupy")
    if not cupy.is_available():
        pytest.skip("needs a GPU")
    return cupy


def test_torch_tensors_that_need_gradients(torch, tensor):
    y = torch.fft.rfft2(tensor.requires_grad_())
    assert fftcheck.check(tensor, y).case == "r2c/f32/16x32"
    assert fftcheck.check(tensor, torch.view_as_real(y)).case == "r2c/f32/16x32"
    with pytest.raises(AssertionError, match="times 2"):
        assert_fft(tensor, 2 * y, "r2c/f32/16x32")
    y.abs().sum().backward()
    assert tensor.grad is not None


def test_torch_views_with_a_pending_conjugation_or_negation(torch, tensor):
    z = torch.complex(tensor, tensor.flip(0)).conj()
    assert z.is_conj() and z.imag.is_neg()
    assert_fft(z, torch.fft.fft(z), "c2c/f32/32/batch=16")
    assert_fft(z.imag.T, torch.fft.rfft(z.imag.T), "r2c/f32/16/batch=32")
    assert not fftcheck.check(z, torch.fft.fft(z).conj())


def test_torch_bf16_is_judged_as_such(torch, tensor):
    spectrum = tensor.bfloat16()
    y = torch.fft.irfft(spectrum.float()).bfloat16()
    assert fftcheck.check(spectrum, y).case == "c2r/bf16/62/batch=16/normalize"
    assert_fft(spectrum, y, "c2r/bf16/62/batch=16/normalize")
    assert not fftcheck.check(spectrum, y.float())


@pytest.mark.filterwarnings("ignore:ComplexHalf")
def test_torch_complex32_is_judged_as_f16(torch, tensor):
    x = tensor.half()
    # Only a GPU transforms in half precision.
    y = torch.fft.rfft(x) if x.is_cuda else torch.fft.rfft(x.float()).to(torch.complex32)
    assert y.dtype == torch.complex32
    assert fftcheck.check(x, y).case == "r2c/f16/32/batch=16"
    assert_fft(x, y, "r2c/f16/32/batch=16")
    assert fftcheck.check(x, y.conj()).case == "ihfft/f16/32/batch=16"


def test_jax_arrays(jax, jax_array):
    y = jax.jit(jax.numpy.fft.rfft2)(jax_array)
    assert fftcheck.check(jax_array, y).case == "r2c/f32/16x32"
    assert_fft(y, jax.numpy.fft.ifft(y, axis=0), "c2c/f32/16/array=16x17/axes=0/inverse/normalize")
    assert not fftcheck.check(jax_array, y.at[3, 5].add(0.01))


def test_jax_bf16(jax, jax_array):
    x = jax_array.astype("bfloat16")
    assert_fft(x, jax.numpy.fft.rfft(x.astype("float32")), "r2c/f32/32/batch=16")
    y = jax.numpy.fft.irfft(x.astype("complex64")).astype("bfloat16")
    assert fftcheck.check(x, y).case == "c2r/bf16/62/batch=16/normalize"


def test_jax_rounds_an_f64_input(jax):
    x = X.astype(np.float64) / 3
    assert fftcheck.check(x, jax.numpy.fft.rfft(x)).case == "r2c/f32/32/batch=16"


@pytest.mark.parametrize("precision", ["32", "64"])
def test_cupy_arrays(cupy, precision):
    x = cupy.asarray(X, dtype=f"float{precision}").T[::-1]
    y = cupy.fft.rfft2(x)
    assert fftcheck.check(x, y).case == f"r2c/f{precision}/32x16"
    assert_fft(x.get(), y, f"r2c/f{precision}/32x16")
    y[3, 5] += 0.01
    assert not fftcheck.check(x, y)


def test_cupy_work_on_the_current_stream_is_waited_for(cupy):
    with cupy.cuda.Stream(non_blocking=True):
        x = cupy.asarray(X)
        assert_fft(x, cupy.fft.rfft(x), "r2c/f32/32/batch=16")
