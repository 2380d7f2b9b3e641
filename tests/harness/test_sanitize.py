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
        tmp_path, "--check-api --data-races --max-errors 3 --build-options '-Dbarrier(f)='"
    )
    env["OCLGRIND_LOG"] = str(tmp_path / "where-the-user-keeps-reports.txt")
    run = fftcheck.run("c2c/f32/64", "--backend", "clfft", "--sanitize", env=env)
    assert "race" in run.results["c2c/f32/64"]["findings"]


@pytest.mark.parametrize(
    ("backend", "hide", "words"),
    [
        ("clfft", "PATH", "install oclgrind"),
        ("vkfft-vulkan", "VK_LAYER_PATH", "install vulkan-validationlayers"),
        ("fftw", "UNUSED", "only for the built-in back ends on OpenCL, Vulkan and CUDA"),
    ],
)
def test_a_missing_checker_is_never_a_pass(fftcheck, tmp_path, backend, hide, words):
    if fftcheck.run("c2c/f32/4", "--backend", backend).code != 0:
        pytest.skip(f"{backend} does not run here")
    (tmp_path / "env").symlink_to(shutil.which("env"))
    run = fftcheck.run("c2c/f32/4", "--backend", backend, "--sanitize", env={hide: str(tmp_path)})
    assert run.code == 3
    assert words in " ".join((run.stdout + run.stderr).split())


def test_a_checker_that_reports_to_a_file_is_never_a_pass(fftcheck, tmp_path):
    settings = tmp_path / "vulkan/settings.d/vk_layer_settings.txt"
    settings.parent.mkdir(parents=True)
    settings.write_text(f"khronos_validation.log_filename = {tmp_path}/layer.txt\n")
    assert checked(fftcheck, "vkfft-vulkan", "c2c/f32/4").code == 0
    env = {"XDG_DATA_HOME": str(tmp_path)}
    run = fftcheck.run("c2c/f32/4", "--backend", "vkfft-vulkan", "--sanitize", env=env)
    assert run.code == 3
    assert "did not report a deliberate error" in " ".join((run.stdout + run.stderr).split())


def test_the_users_settings_of_the_layer_are_set_aside(fftcheck):
    assert checked(fftcheck, "vkfft-vulkan", "c2c/f32/4").code == 0
    (fftcheck.folder / "vk_layer_settings.txt").write_text("khronos_validation.log_filename = x\n")
    env = {"VK_LAYER_DISABLES": "VK_VALIDATION_FEATURE_DISABLE_ALL_EXT"}
    assert fftcheck.run("c2c/f32/4", "--backend", "vkfft-vulkan", "--sanitize", env=env).code == 0


def test_a_reproducer_cannot_run_without_its_layer(fftcheck, tmp_path):
    checked(fftcheck, "vkfft-vulkan", "c2c/f32/4")
    fftcheck("repro", "c2c/f32/4", "--backend", "vkfft-vulkan", "--sanitize", "--out", "b")
    bundle = Bundle(fftcheck.folder / "b").build(vkfft_headers())
    assert bundle.run().code == 0
    assert bundle.run(env={"VK_LAYER_PATH": str(tmp_path)}).code == 2


def test_a_checkers_memory_and_time_are_not_the_librarys(fftcheck):
    expected = {
        "c2c/f32/64/replan=16": "unsupported",
        "c2c/f32/1024/repeat=100/queued": "too-large",
        "c2c/f32/4": "pass",
    }
    assert checked(fftcheck, "clfft", *expected).outcomes == expected


def test_a_checker_has_ten_times_the_timeout(fftcheck, tmp_path):
    checked(fftcheck, "clfft", "c2c/f32/4")
    endless = "--check-api --build-options '-Dbarrier(f)=for(volatile/**/int/**/k=1;k;)'"
    env = with_oclgrind_that(tmp_path, endless)
    options = ("--backend", "clfft", "--sanitize", "--timeout", "0.5")
    run = fftcheck.run("c2c/f32/64", *options, env=env)
    assert "no answer for 5.0 s" in run.results["c2c/f32/64"]["message"]


def test_a_hunt_draws_only_what_its_checker_can_run(fftcheck):
    checked(fftcheck, "clfft", "c2c/f32/4")
    # A case that has started outlasts the budget, and under Oclgrind one can take many minutes.
    limits = ["--budget", "8s", "--timeout", "10"]
    run = fftcheck.run("--backend", "clfft", "--sanitize", *limits, command="hunt")
    assert run.outcomes
    assert "too-large" not in run.outcomes.values()


def test_a_back_end_that_nobody_named_must_be_checked_too(fftcheck, tmp_path):
    checked(fftcheck, "clfft", "c2c/f32/4")
    assert fftcheck.run("c2c/f32/4", "--sanitize", env={"PATH": str(tmp_path)}).code == 3


def test_a_run_cannot_be_resumed_under_a_checker_that_it_lacked(fftcheck):
    fftcheck.run("c2c/f32/4", "--backend", "fftw", out="plain")
    done = fftcheck("run", "--resume", "--sanitize", "--out", "plain")
    assert (done.code, "--sanitize differs" in done.stderr) == (2, True), done.stderr
