"""--sanitize, with the real checkers."""

import shutil

import pytest
from bundles import Bundle, vkfft_headers
from support import SANITIZED

pytestmark = pytest.mark.skipif(
    bool(SANITIZED), reason="a sanitizer must be the first library loaded"
)

OVERRUN = "c2c/f64/16384/batch=2/idist=16386/odist=16388"
# Oclgrind alone would report hundreds of races in the first.
HEALTHY = ["r2c/f32/60/inplace/batch=3", "c2c/f32/16x16"]


def checked(fftcheck, backend, *cases):
    run = fftcheck.run(*cases, "--backend", backend, "--sanitize")
    if run.code == 3 and "install" in run.stdout + run.stderr:
        pytest.skip(f"needs {backend} and its checker")
    return run


@pytest.mark.parametrize(
    ("api", "words"), [("opencl", "kernel VkFFT_main"), ("vulkan", "out of bounds")]
)
def test_an_overrun_of_the_librarys_own_scratch_is_a_finding(fftcheck, api, words):
    run = checked(fftcheck, f"vkfft-{api}", OVERRUN, *HEALTHY)
    if run.reports[0]["key"]["library"] != "VkFFT 1.2.26":
        pytest.skip("the fault is in VkFFT 1.2.26")
    assert run.outcomes == {OVERRUN: "wrong", **dict.fromkeys(HEALTHY, "pass")}
    result = run.results[OVERRUN]
    assert "invalid-access" in result["findings"]
    assert words in result["message"]
    assert "--sanitize" in run.stdout


def test_a_misuse_with_right_values_is_found_and_reproduced(fftcheck):
    case, large = "c2r/f32/4095", "c2c/f32/131072"
    run = checked(fftcheck, "clfft", case, large, *HEALTHY)
    assert run.outcomes == {case: "wrong", large: "too-large", **dict.fromkeys(HEALTHY, "pass")}
    assert "function clReleaseEvent, error CL_INVALID_EVENT" in " ".join(run.stdout.split())
    for name, code in ((case, 1), (HEALTHY[0], 0)):
        fftcheck("repro", name, "--backend", "clfft", "--sanitize", "--out", f"b{code}")
        bundle = Bundle(fftcheck.folder / f"b{code}").build(vkfft_headers())
        assert bundle.run().code == code
        assert "PASS" in (bundle.folder / "checker.txt").read_text()


def with_oclgrind_that(tmp_path, option):
    """The real Oclgrind, with other options for its compiler."""
    real = shutil.which("oclgrind") or pytest.skip("needs oclgrind")
    wrapper = tmp_path / "bin/oclgrind"
    wrapper.parent.mkdir()
    wrapper.write_text(f'#!/bin/sh\nfor last; do :; done\nexec {real} {option} "$last"\n')
    wrapper.chmod(0o755)
    return {"PATH": f"{wrapper.parent}:/usr/bin:/bin"}


def test_a_kernel_without_its_barriers_has_a_race(fftcheck, tmp_path):
    env = with_oclgrind_that(
        tmp_path, "--data-races --max-errors 3 --build-options '-Dbarrier(f)='"
    )
    run = fftcheck.run("c2c/f32/64", "--backend", "clfft", "--sanitize", env=env)
    assert "race" in run.results["c2c/f32/64"]["findings"]


@pytest.mark.parametrize(
    ("backend", "hide", "words"),
    [
        ("clfft", "PATH", "install oclgrind"),
        ("vkfft-vulkan", "VK_LAYER_PATH", "install vulkan-validationlayers"),
        ("fftw", "UNUSED", "only for the built-in back ends on OpenCL and Vulkan"),
    ],
)
def test_a_missing_checker_is_never_a_pass(fftcheck, tmp_path, backend, hide, words):
    if fftcheck.run("c2c/f32/4", "--backend", backend).code != 0:
        pytest.skip(f"{backend} does not run here")
    run = fftcheck.run("c2c/f32/4", "--backend", backend, "--sanitize", env={hide: str(tmp_path)})
    assert run.code == 3
    assert words in " ".join((run.stdout + run.stderr).split())


def test_a_back_end_that_nobody_named_must_be_checked_too(fftcheck, tmp_path):
    checked(fftcheck, "clfft", "c2c/f32/4")
    assert fftcheck.run("c2c/f32/4", "--sanitize", env={"PATH": str(tmp_path)}).code == 3


def test_a_run_cannot_be_resumed_under_a_checker_that_it_lacked(fftcheck):
    fftcheck.run("c2c/f32/4", "--backend", "fftw", out="plain")
    done = fftcheck("run", "--resume", "--sanitize", "--out", "plain")
    assert (done.code, "--sanitize differs" in done.stderr) == (2, True), done.stderr
