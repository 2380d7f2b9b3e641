"""The frameworks that every machine has, NumPy and SciPy, and a spoiled one made from them."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from drawn_calls import draw_names
from support import ROOT, builtin_worker

ENV = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}

# SciPy, but for a fault in its own layer. FFTW with the faults of FFTCHECK_FAULT is "under" it.
SPOILED = """
import fftcheck
from fftcheck.backends.scipy import SciPy
from fftcheck.host import host_device

class Spoiled(SciPy):
    name, imports = "spoiled", "import numpy as np, scipy.fft"
    def devices(self):
        return [host_device(fftcheck.Beneath("Under 1.0", {backend!r}))]
    def promises(self, step):
        return fftcheck.Promises(ignores_asymmetry={promise})
    def call(self, step):
        right = super().call(step)
        return {change!r}.format(right) if {when} else right
fftcheck.serve(Spoiled)
"""


@pytest.fixture
def spoiled(tmp_path):
    def arguments(change, when="step.on_array", backend="", promise=False):
        text = SPOILED.format(change=change, when=when, backend=backend, promise=promise)
        (tmp_path / "spoiled.py").write_text(text)
        command = [sys.executable, "-B", "spoiled.py"]
        return "--worker", f"PYTHONPATH={shlex.quote(str(ROOT / 'python'))} {shlex.join(command)}"

    return arguments


@pytest.mark.parametrize("backend", ["numpy", "scipy"])
def test_there_is_no_false_alarm(fftcheck, tmp_path, backend):
    (tmp_path / "drawn.json").write_text(json.dumps(draw_names(backend, 1500, seed=5)))
    drawn = fftcheck.run("--backend", backend, "--suite", "drawn.json", env=ENV)
    assert (drawn.code, set(drawn.outcomes.values())) == (0, {"pass"}), drawn.stdout
    listed = fftcheck.run("--backend", backend, "--suite", "arrays", env=ENV)
    assert listed.code == 0, listed.stdout
    assert list(listed.outcomes.values()).count("pass") > 450
    assert fftcheck("conform", "--worker", builtin_worker(backend), env=ENV).code == 0


def test_a_call_is_passed_on_as_it_was_written(fftcheck):
    calls = {
        "r2c/f64/3x2/array=3x2/axes=1,0": "rfftn(x, s=(3, 2), axes=(1, 0))",
        "c2c/f32/4x6/array=2x4x6/inverse/normalize": "ifftn(x, s=(4, 6))",
        "dst3/f32/5/array=4x2/axes=-2/norm=ortho": "dst(x, type=3, n=5, axis=-2, norm='ortho')",
    }
    run = fftcheck.run("--backend", "scipy", *calls, env=ENV)
    assert {name: result["settings"]["call"] for name, result in run.results.items()} == {
        name: f"scipy.fft.{call}" for name, call in calls.items()
    }
    assert run.reports[0]["key"]["library"].startswith("SciPy 1.")


def test_large_arrays_are_judged_in_pieces_and_on_threads(fftcheck):
    cases = [
        "r2c/f32/100/array=12000x90",
        "c2c/f32/512x512/array=0x512x512",
        "c2c/f32/300/array=700x300/istride=0x1",
        "c2r/f32/64/array=40x33x90/axes=1/istride=-2970x90x1",
    ]
    run = fftcheck.run("--backend", "scipy", *cases, env=ENV)
    assert run.outcomes == dict.fromkeys(cases, "pass")


def test_a_stride_of_zero_shares_no_reference_with_a_packed_array(fftcheck):
    cases = ["c2c/f32/8/array=2x8", "c2c/f32/8/array=2x8/istride=0x1"]
    run = fftcheck.run("--backend", "numpy", "--jobs", "1", *cases, env=ENV)
    assert run.outcomes == dict.fromkeys(cases, "pass")
    assert len({result["input_hash"] for result in run.results.values()}) == 2


def test_a_c_library_runs_the_calls_that_are_strided_batches(fftcheck):
    batch, other = "r2c/f32/4x6/array=6x3x4/axes=2,0", "r2c/f32/4x6/array=2x6x3x4/axes=3,1"
    run = fftcheck.run("--backend", "fftw", batch, other, "hfft/f32/8")
    assert run.outcomes == {batch: "pass", other: "unsupported", "hfft/f32/8": "unsupported"}
    assert fftcheck.run_faulty("scale,by=2", batch).outcomes == {batch: "wrong"}


def test_own_data_is_given_as_the_caller_holds_it(fftcheck, tmp_path):
    x = np.random.default_rng(3).uniform(-1, 1, (5, 2, 3))
    np.save(tmp_path / "x.npy", x)
    case = "r2c/f64/4x4/array=5x2x3/axes=2,0/input=file"
    done = fftcheck("repro", case, "--input", "x.npy", "--backend", "scipy", "--out", "b", env=ENV)
    assert done.code == 0, done.stderr
    assert np.array_equal(np.load(tmp_path / "b/input.npy"), x)
    assert np.allclose(np.load(tmp_path / "b/expected.npy"), np.fft.rfftn(x, (4, 4), (2, 0)))


@pytest.mark.parametrize(
    ("case", "change", "finding"),
    [
        ("c2c/f32/6/array=3x8", "{}[:, :5]", "wrong-shape"),
        ("c2c/f32/6/array=3x8", "{}.astype(complex)", "wrong-shape"),
        ("r2c/f32/8/array=0x8", "{}.T", "wrong-shape"),
        ("c2c/f32/6/array=3x8", "({}, x[:, 7:].fill(0))[0]", "input-modified"),
        ("c2c/f32/6/array=3x8", "scipy.fft.fft(x[:, 2:])", "inaccurate"),
        ("dct2/f32/4x4/array=4x4/norm=ortho", "scipy.fft.dctn(x) / 8", "inaccurate"),
    ],
)
def test_a_fault_of_the_framework_is_found(fftcheck, spoiled, case, change, finding):
    run = fftcheck.run(*spoiled(change), case)
    assert (run.code, run.results[case]["findings"]) == (1, [finding])


def test_results_without_errors_to_measure_reach_every_format(fftcheck, spoiled):
    arguments = [*spoiled("{}.T", "step.input.shape[0] > 0"), "--time"]
    arguments += ["c2c/f32/6/array=3x8/repeat=2", "c2c/f32/6/array=0x8/repeat=2"]
    run = fftcheck.run(*arguments)
    assert sorted(run.outcomes.values()) == ["pass", "wrong"]
    schema = json.loads((ROOT / "reports/schema/report.schema.json").read_text())
    jsonschema.validate(run.reports[0], schema)
    for form in ("text", "markdown", "junit", "html"):
        assert fftcheck("report", run.folder, "--format", form).code in (0, 1)
    assert fftcheck("baseline", run.folder, "--out", "known.json").code == 0
    again = fftcheck.run(*arguments, "--baseline", "known.json")
    assert (again.code, fftcheck("diff", run.folder, again.folder).code) == (0, 0)


@pytest.mark.parametrize(("promise", "outcome"), [(False, "out-of-contract"), (True, "wrong")])
def test_a_promise_to_ignore_asymmetry_is_held_to(fftcheck, spoiled, promise, outcome):
    case = "c2r/f32/8/array=2x5/hermitian=no"
    run = fftcheck.run(*spoiled("{} + x[:, :1].imag", promise=promise), case)
    assert run.outcomes == {case: outcome}


@pytest.mark.parametrize(
    ("backend", "fault", "when", "words"),
    [
        ("fault", "", "True", "points at the framework: its plan passes"),
        ("fault", "scale,by=2", "True", "points at the library under the framework"),
        ("", "", "step.on_array", "leans to the framework's handling"),
        ("", "", "True", "at the framework or at the library: Under 1.0"),
    ],
)
def test_explain_tells_the_framework_from_its_library(
    fftcheck, spoiled, backend, fault, when, words
):
    # With no other drivers to try, it is done in a few seconds.
    env = {"FFTCHECK_FAULT": fault, "OCL_ICD_VENDORS": "none", "VK_DRIVER_FILES": "none"}
    done = fftcheck("explain", "c2c/f32/4/array=3x5", *spoiled("2 * {}", when, backend), env=env)
    assert words in " ".join(done.stdout.split()), done.stdout


def test_a_hunt_finds_a_fault_that_needs_negative_axes(fftcheck, spoiled):
    worker = spoiled("-{}", "step.named_axes and min(step.named_axes) < 0")
    hunt = fftcheck.run(*worker, "--budget", "5s", "--filter", "?2?/*", command="hunt")
    found = json.loads((hunt.folder / "found.json").read_text())["cases"]
    assert hunt.code == 1
    assert found and all(re.search(r"/axes=[\d,]*-", each["case"]) for each in found), hunt.stdout


@pytest.mark.parametrize(
    "case",
    [
        "ihfft/f32/4x6/array=3x5x2/axes=1,0/istride=-1x0x3/norm=ortho",
        "c2c/f64/6/inplace/batch=2/roundtrip",
        "c2r/f64/6/array=0x3",
    ],
)
def test_a_bundle_has_a_script_that_needs_nothing_of_ours(fftcheck, tmp_path, case):
    assert fftcheck("repro", case, "--backend", "scipy", "--out", "b", env=ENV).code == 0
    script = tmp_path / "b/repro.py"
    assert "fftcheck" not in script.read_text()
    assert "scipy.fft." in (tmp_path / "b/ISSUE.md").read_text().split("Outcome: ")[0]

    def exit_code(before, after):
        (tmp_path / "b/changed.py").write_text(script.read_text().replace(before, after))
        return subprocess.run([sys.executable, "changed.py"], cwd=script.parent).returncode

    assert exit_code("", "") == 0
    assert exit_code("return scipy.fft.", "return np.ones((2, 1, 1, 1)) * scipy.fft.") == 1
    assert exit_code("import scipy.fft", "import absent") == 2
    if "array=0" not in case:
        assert exit_code("return scipy.fft.", "return 1.001 * scipy.fft.") == 1


def test_explain_does_not_blame_the_axes_for_a_stride(fftcheck, spoiled):
    case = "c2c/f32/4x3/array=3x4/axes=1,0/istride=-4x1"
    env = {"OCL_ICD_VENDORS": "none", "VK_DRIVER_FILES": "none"}
    done = fftcheck("explain", case, *spoiled("-{}", "min(step.input.strides) < 0"), env=env)
    assert re.search(r"the last axes, unnamed +no change", done.stdout), done.stdout


def test_a_script_judges_the_output_that_the_worker_judged(fftcheck, tmp_path):
    fftcheck("repro", "c2r/f64/6/ostride=2", "--backend", "numpy", "--out", "b", env=ENV)
    script = (tmp_path / "b/repro.py").read_text()
    for text, code in ((script, 0), (script.replace(", out=out", ""), 1)):
        assert subprocess.run([sys.executable, "-c", text], cwd=tmp_path / "b").returncode == code


def test_an_output_layout_that_only_we_would_apply_is_declined(fftcheck):
    run = fftcheck.run("--backend", "scipy", "c2c/f32/8/ostride=3", env=ENV)
    assert run.outcomes == {"c2c/f32/8/ostride=3": "unsupported"}


@pytest.mark.parametrize(
    ("backend", "module"), [("torch", "torch"), ("opencv", "cv2"), ("jax", "numpy")]
)
def test_a_missing_framework_gets_one_line(fftcheck, tmp_path, backend, module):
    (tmp_path / f"{module}.py").write_text("raise ImportError('absent')")
    done = fftcheck("devices", "--backend", backend, env={**ENV, "PYTHONPATH": str(tmp_path)})
    (line,) = done.stdout.splitlines()
    assert done.code == 3 and "(absent); install" in line and backend in line.split("install")[1]


def test_a_missing_python_gets_one_line(fftcheck, tmp_path):
    done = fftcheck("devices", "--backend", "scipy", env={"PATH": str(tmp_path)})
    (line,) = done.stdout.splitlines()
    assert done.code == 3 and "python3" in line and "install Python" in line


def test_frameworks_run_only_when_they_are_named(fftcheck):
    listed = json.loads(fftcheck("devices", "--json", env=ENV).stdout)["backends"]
    assert "numpy" not in [backend["name"] for backend in listed]
    run = fftcheck.run("c2c/f32/4/array=5", env=ENV)
    assert "numpy" not in [report["key"]["backend"] for report in run.reports]
