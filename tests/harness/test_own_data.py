"""`check`, and `input=file`: arrays made by NumPy and SciPy, which share no code with FFTW."""

import json

import numpy as np
import pytest
import scipy.fft


@pytest.fixture
def check(fftcheck, tmp_path):
    def run(case, x, y, *more):
        np.save(tmp_path / "x.npy", x)
        np.save(tmp_path / "y.npy", y)
        return fftcheck("check", case, "--input", "x.npy", "--output", "y.npy", *more)

    return run


def real(*shape, dtype=np.float64):
    return np.random.default_rng(1).standard_normal(shape).astype(dtype)


def test_memory_order_and_byte_order_play_no_part(check):
    x = real(55, 30, dtype=np.float32)
    y = scipy.fft.rfftn(x)
    plain = check("r2c/f32/55x30", x, y, "--json")
    assert (plain.code, json.loads(plain.stdout)["outcome"]) == (0, "pass")
    other = check(
        "r2c/f32/55x30", np.asfortranarray(x).astype(">f4"), np.asfortranarray(y), "--json"
    )
    assert other.stdout == plain.stdout


@pytest.mark.parametrize("family", ["dct", "dst"])
@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_scipy_agrees_on_every_real_transform(check, family, number):
    x = real(3, 6, 11)
    y = getattr(scipy.fft, family + "n")(x, type=number, axes=(1, 2))
    assert check(f"{family}{number}/f64/6x11/batch=3", x, y).code == 0


def test_a_wrong_convention_is_named(check):
    x = real(64) + 1j * real(64)[::-1]
    done = check("c2c/f64/64/inverse", x, np.fft.ifft(x))
    assert done.code == 1
    assert "times 1/N" in done.stdout
    assert check("c2c/f64/64/inverse/normalize", x, np.fft.ifft(x)).code == 0


@pytest.mark.parametrize(
    "case, words",
    [
        ("r2c/f64/30x55", ["(55, 30)", "(30, 55)"]),
        ("r2c/f32/55x30", ["float64", "float32"]),
        ("c2c/f64/55x30", ["float64", "complex128"]),
    ],
)
def test_a_misfit_gives_both_sides(check, case, words):
    x = real(55, 30)
    done = check(case, x, np.fft.rfftn(x))
    assert done.code == 2
    assert all(word in done.stderr for word in words)


def test_input_with_no_right_answer_is_refused(check):
    y = np.zeros(5, complex)
    assert "all zeros" in check("r2c/f64/8", np.zeros(8), y).stderr
    assert "not finite" in check("r2c/f64/8", np.full(8, np.nan), y).stderr
    assert (
        "overflows"
        in check("r2c/f32/8", np.full(8, 3e38, np.float32), y.astype(np.complex64)).stderr
    )


def test_a_spectrum_that_is_not_hermitian_is_never_blamed_on_the_library(check):
    x = real(8, 5) + 1j * real(5, 8).T
    y = np.fft.irfftn(x, norm="forward")
    assert "hermitian=no" in check("c2r/f64/8x8", x, y).stderr
    assert check("c2r/f64/8x8/hermitian=no", x, y).stdout.startswith("pass")
    assert check("c2r/f64/8x8/hermitian=no", x, y + 0.5).stdout.startswith("out-of-contract")
    assert check("c2r/f64/8x8/hermitian=no", x, -y).stdout.startswith("wrong")


@pytest.mark.parametrize("length", [8, 9])
def test_an_asymmetric_spectrum_excuses_only_the_planes_that_hold_it(check, length):
    case = f"c2r/f64/8x{length}/hermitian=no"
    x = real(8, 5) + 1j * real(5, 8).T
    y = np.fft.irfftn(x, (8, length), axes=(0, 1), norm="forward")
    stripes = real(8, 1) * (-1) ** np.arange(length)
    assert check(case, x, y + real(8, 1)).stdout.startswith("out-of-contract")
    # Only an even length has a Nyquist plane.
    assert check(case, x, y + stripes).code == length % 2
    assert check(case, x, 1.01 * y).code == 1
    assert check(case, x, y * (np.arange(8) != 3)[:, None]).code == 1


def test_a_sum_that_overflows_before_it_is_normalized_is_not_blamed(check):
    def answer(value, y):
        x = np.full(4, value, np.complex64)
        return check("c2c/f32/4/inverse/normalize", x, np.array([y, 0, 0, 0], np.complex64))

    refused = answer(2.0**126, np.inf)
    assert refused.code == 2 and "before it is normalized" in refused.stderr
    assert answer(2.0**126, 2.0**126).code == 0
    assert answer(2.0**126, 2.0**125).code == 1
    assert answer(2.0**100, np.inf).code == 1


def test_paired_items_are_judged_together_only_on_request(check):
    x = real(2, 16, dtype=np.float32) * np.float32([[1], [1000]])
    y = scipy.fft.rfft(x)
    y[0] += 2**-24 * y[1]
    assert check("r2c/f32/16/batch=2", x, y).code == 1
    paired = check("r2c/f32/16/batch=2", x, y, "--paired-items")
    assert paired.code == 0 and "norm of the pair" in paired.stdout


def test_a_file_is_named_by_its_hash(fftcheck, tmp_path):
    np.save(tmp_path / "x.npy", real(2, 12, 10))
    np.save(tmp_path / "f.npy", np.asfortranarray(real(2, 12, 10)))
    np.save(tmp_path / "other.npy", 2 * real(2, 12, 10))
    run = fftcheck.run(
        "r2c/f32/12x10/inplace/batch=2/input=file/roundtrip",
        "--input",
        "x.npy",
        "--backend",
        "fftw",
    )
    ((name, result),) = run.results.items()
    assert run.code == 0
    assert f"input=file,hash={result['input_hash']}" in name
    assert fftcheck.run(name, "--input", "f.npy", "--backend", "fftw").code == 0
    assert "has hash" in fftcheck.run(name, "--input", "other.npy", "--backend", "fftw").stderr
