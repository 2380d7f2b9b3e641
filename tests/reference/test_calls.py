"""The reference for calls on arrays, against NumPy and SciPy themselves and through `check`."""

import json
import random

import numpy as np
import pytest
import scipy.fft
from drawn_calls import FOURIER, KINDS, draw_call

FILES = ("--input", "x.npy", "--output", "y.npy")


def answer(module, call, x):
    axes = call.axes or tuple(range(-len(call.s), 0))
    if call.kind.startswith("d"):
        return getattr(module, f"{call.kind[:3]}n")(x, int(call.kind[3]), call.s, axes, call.norm)
    name = {"c2c": "ifft" if call.inverse else "fft", "r2c": "rfft", "c2r": "irfft"}
    name = name.get(call.kind, call.kind)
    if len(call.s) == 1:
        return getattr(module, name)(x, call.s[0], axes[0], call.norm)
    return getattr(module, f"{name}n")(x, call.s, axes, call.norm)


def check(fftcheck, name, x, y, **options):
    np.save(fftcheck.folder / "x.npy", x)
    np.save(fftcheck.folder / "y.npy", y)
    done = fftcheck("check", name, *FILES, "--json", **options)
    return done.code, json.loads(done.stdout) if done.stdout else done.stderr


@pytest.mark.parametrize(
    ("module", "kinds", "hfft_axes", "engine"),
    [(np.fft, FOURIER, 1, ""), (scipy.fft, KINDS, 4, ""), (scipy.fft, KINDS, 4, "double-double")],
)
def test_the_reference_agrees_on_drawn_calls(fftcheck, module, kinds, hfft_axes, engine):
    dice, values = random.Random(len(engine)), np.random.default_rng(1)
    for _ in range(150):
        call = draw_call(dice, kinds, hfft_axes)
        x = values.uniform(-1, 1, call.array).astype(f"float{call.precision[1:]}")
        reads_half = call.kind in ("c2r", "hfft")
        if reads_half or (call.kind == "c2c" and not call.realinput):
            x = x + 1j * values.permuted(x)
        name, y = call.name + "/hermitian=no" * reads_half, answer(module, call, x)
        env = {"FFTCHECK_REFERENCE": engine}
        code, result = check(fftcheck, name, x, y, env=env)
        assert code == 0 and result["outcome"] == "pass", (name, result)
        if y.size > 0 and not reads_half:
            y.flat[dice.randrange(y.size)] += np.abs(y).max() / 100
            assert check(fftcheck, name, x, y, env=env)[0] == 1, name


@pytest.mark.parametrize("y", [np.ones((2, 2), complex), np.ones((2, 3), np.complex64)])
def test_a_result_of_another_shape_or_type_is_wrong(fftcheck, y):
    code, result = check(fftcheck, "r2c/f64/3x2/array=3x2/axes=1,0", np.ones((3, 2)), y)
    assert (code, result["outcome"], result["findings"]) == (1, "wrong", ["wrong-shape"])
    assert "complex128 of shape (2, 3)" in result["message"]


def test_an_empty_result_must_have_the_right_shape(fftcheck):
    name, x = "r2c/f64/16/array=0x2x16", np.ones((0, 2, 16))
    assert check(fftcheck, name, x, np.ones((0, 2, 9), complex))[0] == 0
    assert check(fftcheck, name, x, np.ones((0, 2, 16), complex))[0] == 1


@pytest.mark.parametrize("name", ["r2c/f64/4/array=3x4", "r2c/f64/4"])
def test_an_input_that_does_not_fit_is_the_users_mistake(fftcheck, name):
    code, message = check(fftcheck, name, np.ones((2, 0)), np.ones((3, 3), complex))
    assert code == 2 and "float64 of shape (2, 0)" in message


def test_padding_that_spoils_the_symmetry_is_invalid_input(fftcheck):
    x = np.fft.rfftn(np.random.default_rng(2).uniform(-1, 1, (4, 6)))
    assert check(fftcheck, "c2r/f64/4x6/array=4x4/normalize", x, np.fft.irfftn(x))[0] == 0
    code, message = check(fftcheck, "c2r/f64/6x6/array=4x4", x, np.ones((6, 6)))
    assert code == 2 and "not Hermitian" in message
