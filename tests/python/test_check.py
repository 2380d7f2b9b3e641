"""fftcheck.check() and assert_fft() on NumPy arrays, and how they find the program."""

import os
import re
import shutil
import subprocess
import sys

import fftcheck
import numpy as np
import pytest
from fftcheck.testing import assert_fft
from support import BUILD, PROGRAM, ROOT, other_version

X = np.random.default_rng(1).standard_normal((6, 10))
Y = np.fft.rfft2(X)
CASE = "r2c/f64/6x10"


@pytest.fixture(autouse=True)
def built_program(monkeypatch):
    monkeypatch.setenv("FFTCHECK_PROGRAM", str(PROGRAM))


def test_it_finds_the_case():
    result = fftcheck.check(X, Y)
    assert result and (result.case, result.fits, result.searched) == (CASE, (CASE,), True)
    assert 0 < result.l2 < result.report["bound"]["l2"]
    assert str(result).startswith(f"found: {CASE}") and "that you meant" in str(result)


def test_a_result_that_nothing_fits_is_false():
    result = fftcheck.check(X, 3 * Y)
    assert not result and (result.case, result.nearest) == (None, CASE)
    assert "times 3" in str(result)
    assert "No convention fits" in str(fftcheck.check(X, Y.ravel()))
    assert "NaN" in str(fftcheck.check(X, np.nan * Y))


def test_the_assertion_says_what_is_wrong_and_what_would_fit():
    assert assert_fft(X, Y, CASE).outcome == "pass"
    with pytest.raises(AssertionError, match=r"(?s)times 1/N.*would fit .*/norm=forward"):
        assert_fft(X, Y / 60, CASE)
    with pytest.raises(AssertionError, match=r"(?s)shape \(10, 6\).*would fit"):
        assert_fft(X, Y, "r2c/f64/10x6")
    with pytest.raises(AssertionError, match="complex64"):
        assert_fft(X, Y.astype(np.complex64), CASE)
    with pytest.raises(AssertionError, match="--max-ulp"):
        assert_fft(X, Y, CASE, max_ulp=0.01)


def test_the_assertion_takes_nothing_but_a_pass():
    spectrum = Y + 1j
    y = np.fft.irfft2(spectrum) + 0.001
    with pytest.raises(AssertionError, match="out-of-contract"):
        assert_fft(spectrum, y, "c2r/f64/6x10/normalize/hermitian=no")
    with pytest.raises(TypeError, match="needs the case"):
        assert_fft(X, Y, None)


def test_an_input_is_promoted_only_if_that_is_exact():
    assert assert_fft([1, 2, 3, 5], np.fft.fft([1, 2, 3, 5]), "c2c/f64/4")
    assert assert_fft(X, np.fft.fft2(X), "c2c/f64/6x10/realinput")
    assert assert_fft(X.astype("f4"), np.fft.rfft2(X.astype("f4").astype("f8")), CASE)
    with pytest.raises(AssertionError, match="float64"):
        assert_fft(X, Y.astype("c8"), "r2c/f32/6x10")


def test_views_are_judged_by_their_values():
    x = X.T[::-1, ::2]
    assert assert_fft(x, np.fft.rfft2(x), "r2c/f64/10x3")


@pytest.mark.parametrize("case", ["r2x/f64/8", "--help", "", "$(true)"])
def test_a_bad_name_is_an_error_and_not_a_verdict(case):
    with pytest.raises(fftcheck.CheckError):
        assert_fft(X, Y, case)


def test_what_is_no_array_is_refused():
    with pytest.raises(TypeError, match="the input is a str"):
        fftcheck.check("x.npy", Y)


def test_the_examples_of_the_manual():
    page = (ROOT / "docs/own-data.md").read_text(encoding="utf-8")
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.S)), names)
    assert names["result"].passed
    names["test_my_transform"]()


def program_found_by(package_folder, path, **variables):
    env = {"PYTHONPATH": str(package_folder), "PATH": str(path), **variables}
    code = "from fftcheck.program import find_program; print(find_program())"
    done = subprocess.run([sys.executable, "-Bc", code], env=env, capture_output=True, text=True)
    return (done.stdout + done.stderr).strip()


def test_the_program_is_found_where_each_installation_has_it(tmp_path):
    source = ROOT / "python"
    assert program_found_by(source, PROGRAM.parent) == str(PROGRAM)
    assert program_found_by(BUILD / "libexec/fftcheck/python", tmp_path) == str(PROGRAM)
    assert "set FFTCHECK_PROGRAM" in program_found_by(source, tmp_path)
    assert "not a program" in program_found_by(source, PROGRAM.parent, FFTCHECK_PROGRAM="/none")

    shutil.copytree(source / "fftcheck", tmp_path / "fftcheck")
    in_wheel = tmp_path / "fftcheck/installation/bin/fftcheck"
    in_wheel.parent.mkdir(parents=True)
    in_wheel.symlink_to(PROGRAM)
    assert program_found_by(tmp_path, PROGRAM.parent) == str(in_wheel)


def test_the_frameworks_own_arrays(tmp_path):
    """Runs test_check_frameworks.py where the frameworks are, lending it this pytest."""
    python = other_version("frameworks") / "bin/python3"
    code = (
        f"import sys; sys.path.append({os.path.dirname(pytest.__path__[0])!r}); "
        "import pytest; sys.exit(pytest.main(sys.argv[1:]))"
    )
    tests = ROOT / "tests/python/test_check_frameworks.py"
    command = [python, "-c", code, "-q", "-p", "no:cacheprovider", tests]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
