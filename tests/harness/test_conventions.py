"""`check` with no case, and what it says of a case that does not fit."""

import json
import zipfile

import numpy as np
import pytest
import scipy.fft
import scipy.io

FILES = ("--input", "x.npy", "--output", "y.npy")


@pytest.fixture
def check(fftcheck, tmp_path):
    def run(x, y, *more, **options):
        np.save(tmp_path / "x.npy", x)
        np.save(tmp_path / "y.npy", y)
        return fftcheck("check", *FILES, *more, **options)

    return run


@pytest.fixture
def ask(check):
    def run(x, y, *more):
        done = check(x, y, "--json", *more)
        return done.code, json.loads(done.stdout)

    return run


def real(*shape, dtype=np.float64):
    return np.random.default_rng(1).standard_normal(shape).astype(dtype)


def cplx(*shape):
    parts = real(2, *shape)
    return parts[0] + 1j * parts[1]


def pairs(a):
    return np.stack([a.real, a.imag], -1)


@pytest.mark.parametrize(
    ("name", "x", "transform"),
    [
        ("r2c/f64/55x30", real(55, 30), np.fft.rfftn),
        ("r2c/f32/31/batch=5", real(5, 31, dtype="f4"), np.fft.rfft),
        ("c2c/f64/64/inverse/normalize", cplx(64), np.fft.ifft),
        ("c2c/f64/64/inverse", cplx(64), lambda x: 64 * np.fft.ifft(x)),
        (
            "c2c/f64/6x7/array=2x3x6x7/norm=ortho",
            cplx(2, 3, 6, 7),
            lambda x: np.fft.fft2(x, norm="ortho"),
        ),
        ("c2c/f64/100/array=8x64", cplx(8, 64), lambda x: np.fft.fft(x, 100)),
        ("r2c/f64/21/array=64", real(64), lambda x: np.fft.rfft(x, 21)),
        ("r2c/f64/9/array=8", real(8), lambda x: np.fft.rfft(x, 9)),
        ("c2r/f64/33/normalize", np.fft.rfft(real(33)), lambda x: np.fft.irfft(x, 33)),
        ("c2r/f64/32/normalize/hermitian=no", np.fft.rfft(real(33)), np.fft.irfft),
        ("ihfft/f64/12/normalize", real(12), np.fft.ihfft),
        ("dct2/f64/9x8/norm=ortho", real(9, 8), lambda x: scipy.fft.dctn(x, norm="ortho")),
        ("dst3/f64/9/norm=forward", real(9), scipy.fft.idst),
        ("c2c/f64/16", cplx(1, 16), np.fft.fft),
        # Julia's rfft halves the first axis, and NPZ.jl saves in Fortran order.
        (
            "r2c/f64/7x10/array=10x7/axes=1,0",
            np.asfortranarray(real(10, 7)),
            lambda x: np.asfortranarray(np.fft.fft2(x)[:6]),
        ),
        # MATLAB's fft of a real column is whole, and its ifft of that is real again.
        ("c2c/f64/50/array=50x1/axes=0/realinput", real(50, 1), lambda x: np.fft.fft(x, axis=0)),
        (
            "c2r/f64/50/array=50x1/axes=0/normalize",
            np.fft.fft(real(50, 1), axis=0),
            lambda x: np.fft.ifft(x, axis=0).real,
        ),
    ],
)
def test_the_name_is_found_and_can_be_given_back(ask, name, x, transform):
    y = transform(x)
    code, answer = ask(x, y)
    assert (code, answer["case"], answer["searched"]) == (0, name, True)
    again = eval(answer["call"], {"numpy": np, "scipy": scipy, "x": x})
    np.testing.assert_allclose(again, y, atol=1e-12 if "f64" in name else 1e-5)
    code, named = ask(x, y, name)
    assert (code, named["l2"]) == (0, answer["l2"])
    assert not {"searched", "fits", "notes"} & set(named)


def test_eight_axes_are_searched_and_nine_are_refused(ask, check):
    x = real(3, 4, 3, 4, 3, 3, 3, 3)
    found = ask(x, np.fft.rfftn(x, axes=(0, 5, 3)))[1]["fits"]
    assert found == ["r2c/f64/3x3x4/array=3x4x3x4x3x3x3x3/axes=0,5,3"]
    x = cplx(*[2] * 9)
    done = check(x, np.fft.fft(x))
    assert done.code == 2 and "limit of 8" in done.stderr


def test_a_tone_is_found_though_its_spectrum_is_nearly_all_zeros(ask):
    x = np.exp(2j * np.pi * 1234 * np.arange(50_000) / 50_000)
    assert ask(x, np.fft.fft(x))[1]["fits"] == ["c2c/f64/50000"]


@pytest.mark.parametrize("size", [1e-40, 1e-30, 1e30])
def test_the_screen_keeps_what_passes_at_any_magnitude(ask, size):
    x = (size * real(64)).astype("f4")
    assert ask(x, np.fft.rfft(x.astype("f8")).astype("c8"))[1]["case"] == "r2c/f32/64"


@pytest.mark.parametrize("dtype", ["i1", "u1", ">i2", "u2", "i4", "u4", "i8", "u8", "?", "f4"])
def test_a_narrower_input_is_judged_in_the_precision_of_the_output(ask, dtype):
    x = np.random.default_rng(1).integers(-1000, 1000, 24).astype(dtype)
    x[3] = 0
    y = np.fft.rfft(x.astype("f8"))
    code, answer = ask(x, y)
    assert (code, answer["case"]) == (0, "r2c/f64/24")
    assert f"The input is {np.dtype(dtype).name}" in answer["notes"][0]
    assert ask(x, y.astype("c8").astype("c16"))[0] == 1


def test_an_output_in_f32_is_not_passed_off_as_f64(ask):
    x = real(64)
    code, answer = ask(x, np.fft.rfft(x.astype("f4")))
    assert (code, answer["case"]) == (0, "r2c/f32/64")
    assert "only that accuracy is checked" in answer["notes"][0]


@pytest.mark.parametrize(
    ("name", "x", "y", "words"),
    [
        ("r2c/f64/6x10", real(6, 10), pairs(np.fft.rfft2(real(6, 10))), "axis of the output"),
        ("c2c/f64/12", pairs(cplx(12)), pairs(np.fft.fft(cplx(12))), "axis of the input"),
        ("c2c/f64/12", cplx(12, 1), np.fft.fft(cplx(12)), "squeeze"),
        ("c2c/f64/12", cplx(1, 12), np.fft.fft(cplx(12))[:, None], "squeeze"),
        ("c2r/f64/16/normalize", real(9), np.fft.irfft(real(9)), "read as a spectrum"),
    ],
)
def test_it_says_how_it_read_the_arrays(ask, name, x, y, words):
    code, answer = ask(x, y)
    assert (code, answer["case"]) == (0, name)
    assert words in " ".join(answer["notes"])


def test_a_convention_is_never_called_a_pass(check):
    x = cplx(6, 8)
    done = check(x, np.fft.fft(x))  # fft2 was meant
    assert done.code == 0 and done.stdout.startswith("found: c2c/f64/8/batch=6\n")
    assert "only if it is the one that you meant" in done.stdout and "pass" not in done.stdout


def test_several_conventions_are_all_named(check, ask):
    x = np.ones(8, complex)
    assert ask(x, np.fft.fft(x))[1]["fits"] == ["c2c/f64/8", "c2c/f64/8/inverse"]
    assert "Several conventions fit" in check(x, np.fft.fft(x)).stdout


def test_a_list_that_was_cut_short_says_so(ask):
    # Along every axis, this is its own orthonormal transform in both directions.
    x = line = np.array([1 + 3**0.5, 1, 1], complex)
    for _ in range(3):
        x = np.multiply.outer(x, line)
    code, answer = ask(x, np.fft.fftn(x, norm="ortho"))
    assert (code, len(answer["fits"]), answer["complete"]) == (0, 8, False)


def spoiled(y, place, value):
    y = y.copy()
    y[place] = value
    return y


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda y: 1.5 * y, "times 1.5"),
        (lambda y: -y, "times -1"),
        (np.conj, "conjugate"),
        (np.flip, "reverse order"),
        (lambda y: spoiled(y, (3, 7), y[3, 7] + 1e-9), "[3, 7]"),
        (lambda y: spoiled(y, (3, 7), 1e30), "[3, 7]"),
        (lambda y: spoiled(y, (3, 7), np.nan), "NaN"),
        (lambda y: y.astype("c8").astype("c16"), "add --precision f32"),
        (lambda y: y + 1e-6 * cplx(20, 12).T, "rounding in f32"),
        (np.fft.fftshift, "ifftshift(y, axes=[0, 1]) as the output"),
    ],
)
def test_a_fault_gets_the_nearest_convention_and_its_pattern(check, ask, spoil, words):
    x = cplx(12, 20)
    y = spoil(np.fft.fft2(x))
    code, answer = ask(x, y)
    assert (code, answer["outcome"], answer["case"], answer["fits"]) == (1, "wrong", None, [])
    assert answer["nearest"] == "c2c/f64/12x20"
    assert words in check(x, y).stdout


@pytest.mark.parametrize("length", [16, 17])
def test_the_advice_on_a_shift_works(check, length):
    x = real(3, length)
    y = np.fft.fftshift(np.fft.fft(np.fft.ifftshift(x, 1)), 1)
    advice = (
        "ifftshift(x, axes=[1]) as the input and numpy.fft.ifftshift(y, axes=[1]) as the output"
    )
    for case in ([], [f"c2c/f64/{length}/realinput/batch=3"]):
        done = check(x, y, *case)
        assert done.code == 1 and advice in done.stdout
    assert check(np.fft.ifftshift(x, axes=[1]), np.fft.ifftshift(y, axes=[1])).code == 0


def test_an_output_that_was_never_transformed_does_not_pass(ask):
    assert ask(cplx(16), cplx(16))[0] == 1
    code, answer = ask(cplx(16, 1), cplx(16, 1))
    assert (code, answer["outcome"], answer["case"]) == (3, "not-run", None)
    assert ask(real(1, 2), real(1, 2))[0] == 3  # read as one complex number
    x = cplx(64)
    assert ask(x, x[:1])[0] == 3
    # Cropping would leave only zeros of this input.
    assert ask(np.eye(16, dtype=complex)[12], np.zeros(8, complex))[0] == 3


def test_an_asymmetric_spectrum_is_not_blamed_and_not_passed(ask):
    x = cplx(8, 5)
    code, answer = ask(x, np.fft.irfft2(x) + 0.002)
    assert (code, answer["outcome"]) == (1, "out-of-contract")
    assert answer["nearest"] == "c2r/f64/8x8/normalize/hermitian=no"


def test_a_lower_precision_must_be_named_and_true(ask, check):
    x = real(64, dtype="f2")
    y = np.fft.rfft(x.astype("f4"))
    halves = y.view("f4").astype("f2").astype("f4").view("c8")
    code, answer = ask(x, halves)
    assert code == 1 and "add --precision f16" in " ".join(answer["notes"])
    assert ask(x, halves, "--precision", "f16")[1]["case"] == "r2c/f16/64"
    assert "drop --precision" in check(x, y, "--precision", "f16").stderr
    assert check(x, halves, "r2c/f16/64", "--precision", "f16").code == 2


def test_the_flags_hold_in_a_search(ask):
    x = real(1000)
    assert ask(x, np.fft.rfft(x), "--max-ulp", "0.1")[0] == 1


def test_an_unrelated_output_is_said_to_be_far_off(ask):
    code, answer = ask(cplx(64), cplx(64)[::-1] ** 2)
    assert (code, answer["nearest"]) == (1, "c2c/f64/64") and "far off" in answer["notes"][0]


def test_arrays_that_no_transform_joins(ask):
    code, answer = ask(cplx(4, 6), cplx(24))
    assert (code, answer["case"], answer["findings"]) == (1, None, ["wrong-shape"])


@pytest.mark.parametrize(
    ("x", "words"),
    [
        (np.zeros(8), "all zeros"),
        (np.full(8, np.inf), "not finite"),
        (np.ones((0, 8)), "no values"),
    ],
)
def test_input_that_tells_nothing_is_refused(check, x, words):
    done = check(x, np.zeros(5, complex))
    assert done.code == 2 and words in done.stderr


def test_a_case_that_does_not_fit_is_told_which_would(check, ask):
    x = real(6, 10)
    y, right = np.fft.rfft2(x, norm="ortho"), "r2c/f64/6x10/norm=ortho"
    for wrong in ("r2c/f64/6x10", "r2c/f64/10x6/array=6x10/axes=1,0"):
        code, answer = ask(x, y, wrong)
        assert (code, answer["outcome"], answer["case"]) == (1, "wrong", wrong)
        assert answer["fits"] == [right] and right in check(x, y, wrong).stdout
    for misfit in ("r2c/f64/10x6", "r2c/f32/6x10", "c2c/f64/6x10/realinput"):
        done = check(x, y, misfit)
        assert done.code == 2 and right in done.stderr
    assert "fits" not in ask(x, 3 * y, right)[1]


def save_as_torch(file):
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("x/data.pkl", b"")


@pytest.mark.parametrize(
    ("save", "words"),
    [
        (lambda file: np.savez(file, real(8)), "numpy.load(FILE)[NAME]"),
        (lambda file: scipy.io.savemat(file, {"x": real(8)}), "scipy.io.loadmat"),
        (lambda file: np.savetxt(file, real(8)), "numpy.loadtxt"),
        (lambda file: file.write(real(64).tobytes()), "numpy.fromfile"),
        (save_as_torch, "torch.load"),
        (lambda file: file.write(b"MATLAB 7.3 MAT-file, Platform"), "'-v7'"),
        (lambda file: file.write(b"HDF5-based Julia Data Format, version"), "npzwrite"),
        (lambda file: file.write(b"\x89HDF\r\n\x1a\n"), "h5py"),
        (lambda file: np.save(file, np.ones(8, [("real", "f8"), ("imag", "f8")])), "1j *"),
    ],
)
def test_another_format_is_told_how_to_convert(fftcheck, tmp_path, save, words):
    with (tmp_path / "x.npy").open("wb") as file:
        save(file)
    np.save(tmp_path / "y.npy", cplx(5))
    done = fftcheck("check", *FILES)
    assert done.code == 2 and words in done.stderr
