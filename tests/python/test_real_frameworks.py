"""Faults that PyTorch, JAX and OpenCV have shipped, each beside its control."""

import os
import subprocess

import pytest
from support import builtin_worker, other_version

JAX_FAULT = "dct3/f32/12x7/array=5x2/axes=-2,-1/norm=ortho"


def environment(name="frameworks"):
    path = f"{other_version(name) / 'bin'}:{os.environ['PATH']}"
    return {"PATH": path, "OPENCV_OPENCL_DEVICE": ":CPU:"}


@pytest.mark.parametrize(
    ("backend", "case", "outcome", "control"),
    [
        ("opencv", "c2c/f64/8", "wrong", "c2c/f64/4"),
        ("opencv", "c2c/f64/60", "wrong", "c2c/f64/7"),
        ("jax", JAX_FAULT, "wrong", JAX_FAULT.replace("-2,-1", "0,1")),
        ("torch", "r2c/f32/16/array=0x2x16", "error", "r2c/f32/16/array=1x2x16"),
    ],
)
def test_the_fault_is_caught_and_shows_without_us(fftcheck, backend, case, outcome, control):
    target, env = ("--backend", backend, "--device", "cpu"), environment()
    filters = ("--filter", case, "--filter", control)
    run = fftcheck.run(*target, "--suite", "regressions", *filters, env=env)
    assert run.outcomes == {case: outcome, control: "pass"}
    for out, name, code in (("bad", case, 1), ("good", control, 0)):
        assert fftcheck("repro", name, *target, "--out", out, env=env).code == 0
        done = subprocess.run(["python3", "repro.py"], cwd=fftcheck.folder / out, env=env)
        assert done.returncode == code


def test_a_later_jax_has_mended_its_fault(fftcheck):
    run = fftcheck.run("--backend", "jax", JAX_FAULT, env=environment("frameworks-new"))
    assert run.outcomes == {JAX_FAULT: "pass"}


def test_jax_is_not_blamed_for_the_default_axes_that_it_documents(fftcheck):
    case = "dct2/f32/5x8/array=3x5x8"
    assert fftcheck.run("--backend", "jax", case, env=environment()).outcomes == {case: "pass"}


def test_opencv_says_when_it_leaves_a_case_to_the_cpu(fftcheck):
    run = fftcheck.run("--backend", "opencv", "c2c/f32/7", "c2c/f32/8", env=environment())
    assert ["fallback" in run.results[f"c2c/f32/{n}"]["settings"] for n in (7, 8)] == [True, False]


@pytest.mark.parametrize("backend", ["torch", "jax"])
def test_it_conforms(fftcheck, backend):
    done = fftcheck("conform", "--worker", builtin_worker(backend), env=environment())
    assert done.code == 0 and "ok       compiled" in done.stdout, done.stdout
