"""Every kind in the fault catalogue is caught by its own case, which otherwise passes."""

import math
import subprocess
import sys
from dataclasses import replace

import pytest
from detection import Harness, first_failure, missed_targets, signs_of, smallest_sizes
from fault_catalogue import KINDS, RACE_CHANCE, SWEEPS, Kind, Sweep
from other_testers import objects
from support import PROGRAM, ROOT, SANITIZED, VERSIONS


@pytest.fixture
def harness(tmp_path):
    return Harness(PROGRAM, tmp_path)


def can_show(kind):
    return not (SANITIZED and kind.sign == "leak")


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.fault)
def test_each_kind_is_caught(harness, kind):
    if not can_show(kind):
        pytest.skip("a sanitizer replaces the allocator")
    # At its own chance the race would escape one test run in twelve; at this, one in 10^11.
    fault = kind.fault.replace(f"chance={RACE_CHANCE}", "chance=0.05")
    assert kind.sign in signs_of(harness.run(fault, *kind.cases.split()).results[-1])


@pytest.mark.parametrize("control", sorted({kind.control for kind in KINDS}))
def test_the_same_cases_pass_without_a_fault(fftcheck, control):
    kinds = [kind for kind in KINDS if kind.control == control and can_show(kind)]
    cases = {name for kind in kinds for name in kind.cases.split()}
    assert fftcheck.run_faulty(control, *sorted(cases)).outcomes == dict.fromkeys(cases, "pass")


def test_the_catalogue_keeps_to_its_suites(harness):
    assert len({kind.fault for kind in KINDS}) == len(KINDS) >= 40
    assert {sweep.case for sweep in SWEEPS} - set(harness.quick) == set()
    for suite in {kind.suite for kind in KINDS}:
        cases = {name for kind in KINDS if kind.suite == suite for name in kind.cases.split()}
        assert cases - set(harness.suites[suite]) == set()


@pytest.mark.parametrize(
    ("fault", "spared"),
    [
        ("radix-sign,radix=13", "c2c/f64/121"),
        ("radix-without-twiddles,radix=5", "c2c/f64/5"),
        ("unbound-chirp", "c2c/f32/13"),
        ("short-padding", "c2c/f32/19"),
        ("real-edge-planes", "c2r/f32/256"),
        ("even-row-padding", "r2c/f32/55x30/inplace"),
        ("flush-denormals", "c2c/f32/256"),
        ("cached-direction", "c2c/f32/1024/inverse"),
        ("limit-grid", "c2c/f32/4/batch=65535"),
        ("convolve-first-item", "conv/f32/32x8/inplace"),
        ("first-buffers", "c2c/f32/64/repeat=3"),
        ("last-buffers", "c2c/f32/64/repeat=3/rebind"),
        ("print-constant,stage=plan", "c2c/f32/60"),
    ],
)
def test_a_narrow_fault_spares_its_neighbours(fftcheck, fault, spared):
    assert fftcheck.run_faulty(fault, spared).outcomes == {spared: "pass"}


def test_the_race_is_a_matter_of_chance(fftcheck):
    cases = [f"c2c/f32/64/seed={seed}" for seed in range(1, 41)]
    assert set(fftcheck.run_faulty("race,chance=0.5", *cases).outcomes.values()) == {
        "pass",
        "wrong",
    }


def test_the_search_finds_the_sizes_that_the_rules_imply(harness):
    # A scale of 1 + s makes both relative errors s, beside a rounding error of about 2u.
    sizes = smallest_sizes(harness, Sweep("Scale", "gain", "c2c/f32/1024"))
    u = 2.0**-24
    bound = harness.run("", "c2c/f32/1024").results[0]["bound"]["l2"]
    assert sizes["Bounds"] == pytest.approx(bound / u, rel=0.06)
    assert sizes["pyvkfft"] == pytest.approx((2e-6 + 5e-7 * math.log10(1024)) / u, rel=0.06)
    assert sizes["rocFFT"] == pytest.approx(3.75e-5 * math.sqrt(10) / u, rel=0.03)
    assert sizes["FFTW"] == pytest.approx(1e-3 / u, rel=0.03)
    assert sizes["Bits"] < 1 < sizes["Drift"] < 4


def test_pyvkfft_doubles_its_threshold_only_beyond_radix_13():
    result = {"outcome": "pass", "l2": 0, "linf": 4e-6}
    assert objects("pyvkfft", {**result, "case": "c2c/f32/13"})
    assert not objects("pyvkfft", {**result, "case": "c2c/f32/17"})


def test_other_testers_see_a_crash_that_follows_a_right_answer():
    assert objects("FFTW", {"case": "c2c/f32/13", "outcome": "crash", "l2": 0, "linf": 0})


def test_a_miss_is_reported():
    loss = Sweep("Noise", "blur", "c2c/f32/1024")
    assert missed_targets(loss, {"Bounds": 10, "pyvkfft": 20, "rocFFT": 200}) == []
    assert len(missed_targets(loss, {"Bounds": 11, "pyvkfft": 20, "rocFFT": 200})) == 2
    assert len(missed_targets(loss, {"Bounds": math.inf, "pyvkfft": math.inf, "rocFFT": 1})) == 2
    element = replace(loss, local=True)
    assert missed_targets(element, {"Bounds": 19, "pyvkfft": 20, "rocFFT": 20}) == []
    assert len(missed_targets(element, {"Bounds": 20, "pyvkfft": 20, "rocFFT": 20})) == 1


def test_the_command_prints_its_table():
    command = [sys.executable, ROOT / "bench/detection.py", PROGRAM, "--only", "flush-denormals"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert "top=-120`: inaccurate | no | no | no |" in done.stdout
    assert "catches 1 of 1 kinds" in done.stdout


@pytest.mark.skipif(not VERSIONS, reason="slow: run scripts/test --all")
def test_the_own_fft_passes_the_whole_quick_suite(harness):
    assert first_failure(harness, Kind("No fault", "own-fft", "c2c/f32/16")) is None
