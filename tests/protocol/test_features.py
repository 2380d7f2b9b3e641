"""A case that uses a feature reaches only workers that list it. `scale` stands for them all."""

import json
import shlex
import sys

import numpy as np
import pytest
from support import ROOT

CASE = "c2c/f32/8/scale=0.5"
FROZEN = shlex.join([sys.executable, "-S", str(ROOT / "tests/fixtures/worker-v1.py")])

PYTHON = """
import fftcheck, numpy as np
class Mine(fftcheck.HostBackend):
    name, library, features = "mine", "mine 1", {features}
    def plan(self, step, x, y):
        transform = np.fft.ifftn if step.backward else np.fft.fftn
        return fftcheck.Transform(
            lambda: np.multiply(transform(x, axes=step.axes, norm=step.norm), {scale}, out=y)
        )
fftcheck.serve(Mine)
"""


def test_a_worker_of_the_first_release_is_not_sent_it(fftcheck):
    # That worker would ignore the scale, and be blamed for a wrong result.
    run = fftcheck.run("--worker", FROZEN, CASE, "c2c/f32/8")
    assert run.outcomes == {CASE: "unsupported", "c2c/f32/8": "pass"}
    assert "feature 'scale'" in run.results[CASE]["message"]
    assert "declined scale" in fftcheck("conform", "--worker", FROZEN).stdout


@pytest.mark.parametrize(
    ("features", "scale", "outcome", "conforms"),
    [
        (("scale",), "step.scale", "pass", "ok       scale"),
        (("scale", "x_unknown"), "1", "wrong", "FAILED   scale"),
        ((), "1", "unsupported", "declined scale"),
    ],
)
def test_a_python_back_end_lists_it(fftcheck, tmp_path, features, scale, outcome, conforms):
    (tmp_path / "mine.py").write_text(PYTHON.format(features=features, scale=scale))
    worker, env = shlex.join([sys.executable, "mine.py"]), {"PYTHONPATH": str(ROOT / "python")}
    assert fftcheck.run("--worker", worker, CASE, env=env).outcomes == {CASE: outcome}
    assert conforms in fftcheck("conform", "--worker", worker, env=env).stdout


@pytest.mark.parametrize("engine", ["", "double-double"])
def test_the_reference_scales_as_numpy_does(fftcheck, tmp_path, engine):
    x = np.random.default_rng(1).uniform(-1, 1, (6, 10))
    np.save(tmp_path / "x.npy", x)
    np.save(tmp_path / "y.npy", -0.1 * np.fft.rfft2(x))

    def check(options):
        files = ("--input", "x.npy", "--output", "y.npy")
        return fftcheck(
            "check", f"r2c/f64/6x10{options}", *files, env={"FFTCHECK_REFERENCE": engine}
        )

    assert [check(options).code for options in ("/scale=-0.1", "/scale=0.1", "")] == [0, 1, 1]


def test_a_result_that_the_scale_makes_underflow_is_not_blamed(fftcheck, tmp_path):
    x = (1e-36 * np.random.default_rng(1).uniform(-1, 1, 16)).astype(np.float32)
    np.save(tmp_path / "x.npy", x)

    def check(y):
        np.save(tmp_path / "y.npy", y.astype(np.complex64))
        return fftcheck("check", "r2c/f32/16/scale=1e-9", "--input", "x.npy", "--output", "y.npy")

    best = check(1e-9 * np.fft.rfft(x.astype(float)))
    assert (best.code, "underflows" in best.stderr) == (2, True)
    assert check(np.fft.rfft(x.astype(float))).code == 1


def test_a_suite_crosses_it_and_shares_no_reference_between_scales(fftcheck, tmp_path):
    group = {"kind": "c2c", "precision": "f64", "length": 8, "scale": [1, 0.25, -3]}
    (tmp_path / "mine.json").write_text(json.dumps({"groups": [group]}))
    run = fftcheck.run_faulty("", "--suite", "mine.json")
    assert run.outcomes == {f"c2c/f64/8{end}": "pass" for end in ("", "/scale=0.25", "/scale=-3")}


@pytest.mark.parametrize(
    ("only", "smallest"), [("*scale*", "c2c/f32/2/scale=3"), ("*", "c2c/f32/2")]
)
def test_explain_keeps_it_only_if_it_matters(fftcheck, only, smallest):
    env = {"FFTCHECK_FAULT": f"scale,by=2,on={only}"}
    done = fftcheck("explain", "c2c/f32/8/batch=2/scale=3", "--backend", "fault", env=env)
    assert smallest in done.stdout.split()


def test_clfft_applies_it_to_each_step(fftcheck):
    cases = [CASE, "r2c/f32/6x10/scale=-0.1/roundtrip", "c2c/f64/12/inplace/scale=3/roundtrip"]
    rounded = "c2c/f64/8/scale=0.1"
    if fftcheck.run("--backend", "clfft", "c2c/f32/4").code == 3:
        pytest.skip("clfft does not run here")
    run = fftcheck.run("--backend", "clfft", *cases, rounded)
    assert run.outcomes == dict.fromkeys(cases, "pass") | {rounded: "unsupported"}
