"""bench/false_alarms.py on real runs, healthy and spoiled."""

import json
import os
import re
import subprocess
import sys

import pytest
from false_alarms import family_of
from known_failures import explanation, read_sections
from reading import parse_case
from reports.made_up import ended, save
from support import PROGRAM, ROOT, read_reports

SPOILED = "gain,size=1e-4,on=c2c/f32/97"


def false_alarms(*arguments):
    # Without site-packages, as on a machine that has only Python itself.
    command = [sys.executable, "-S", ROOT / "bench/false_alarms.py", "--program", PROGRAM]
    return subprocess.run(
        [*command, *arguments],
        env={**os.environ, "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )


def baseline_with(folder, backend="fault", **changes):
    entry = {"case": "C2C/f32/9?", "outcome": "wrong", "findings": ["inaccurate"], "max_l2": 2e-4}
    entry |= {"reason": "A real bug, see http://example.org", **changes}
    targets = [{"backend": backend, "known": [entry]}]
    text = json.dumps({"format": "fftcheck-baseline", "version": 1, "targets": targets})
    file = folder / "baseline.json"
    file.write_text(f"\ufeff// A comment\r\n{text}", encoding="utf-8")
    return file


def test_a_healthy_run_shows_its_worst_case(tmp_path):
    done = false_alarms(
        "--backend", "fftw", "--count", "60", "--seed", "5", "--out", tmp_path / "r"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    (report,) = read_reports(tmp_path / "r")
    passed = [result for result in report["results"] if result["outcome"] == "pass"]
    assert f"Cases judged: {len(passed)}. Unexplained alarms: 0." in done.stdout
    for norm in ("l2", "linf"):
        share, name = max((r[norm] / r["bound"][norm], r["case"]) for r in passed)
        assert f"{share:.2f} `{name}`" in done.stdout
    assert false_alarms("--from", tmp_path / "r", tmp_path / "r").stdout.endswith(
        f"Cases judged: {len(passed)}. Unexplained alarms: 0.\n"
    )
    assert false_alarms("--from", tmp_path / "r", "--at-least", "61").returncode == 3


def test_each_run_has_a_fresh_seed(tmp_path):
    runs = [false_alarms("--backend", "fftw", "--count", "1", "--out", tmp_path / n) for n in "ab"]
    assert len({re.search(r"Seeds: (\d+)", run.stdout)[1] for run in runs}) == 2


def test_an_alarm_is_shown_whether_or_not_it_is_explained(fftcheck, tmp_path):
    run = fftcheck.run_faulty(SPOILED, "c2c/f32/97", "c2c/f32/64").folder
    done = false_alarms("--from", run)
    assert done.returncode == 1
    assert "| `c2c/f32/97` | wrong inaccurate |" in done.stdout
    done = false_alarms("--from", run, "--baseline", baseline_with(tmp_path))
    assert done.returncode == 0
    assert "| A real bug, see http://example.org | 1 | `c2c/f32/97` |" in done.stdout
    assert "| f32 | prime |" not in done.stdout
    for change in ({"reason": ""}, {"backend": "cufft"}):
        file = baseline_with(tmp_path, **change)
        assert false_alarms("--from", run, "--baseline", file).returncode == 1


@pytest.mark.parametrize(
    ("changes", "known"),
    [
        ({}, True),
        ({"message": "*above its bound*"}, True),
        ({"message": "*NaN*"}, False),
        ({"max_l2": 5e-5}, False),
        ({"findings": ["non-finite"]}, False),
        ({"outcome": "crash"}, False),
        ({"case": "r2c/*"}, False),
    ],
)
def test_a_baseline_means_what_it_means_to_the_program(fftcheck, tmp_path, changes, known):
    file = baseline_with(tmp_path, **changes)
    (report,) = fftcheck.run_faulty(SPOILED, "c2c/f32/97", "--baseline", file).reports
    (result,) = report["results"]
    assert (result.pop("baseline", {}).get("standing") == "known") == known
    assert bool(explanation(read_sections(file), report["key"], result)) == known


@pytest.mark.parametrize(
    ("fault", "entry", "known"),
    [
        ("crash", {"stage": "execute", "signal": "SIGSEGV"}, True),
        ("crash", {"stage": "plan"}, False),
        ("crash", {"signal": "SIGBUS"}, False),
        ("crash", {"cause": "the worker died of *"}, True),
        ("crash", {"cause": "the worker *"}, False),
        ("crash", {"flaky": True}, False),
        ("crash,once=struck", {"flaky": True, "message": "*SIGSEGV"}, True),
    ],
)
def test_so_does_an_entry_for_a_crash(fftcheck, tmp_path, fault, entry, known):
    file = baseline_with(tmp_path, outcome="crash", findings=[], max_l2=None, **entry)
    (report,) = fftcheck.run_faulty(f"{fault},on=*/97", "c2c/f32/97", "--baseline", file).reports
    (result,) = report["results"]
    assert (result.pop("baseline", {}).get("standing") == "known") == known
    assert bool(explanation(read_sections(file), report["key"], result)) == known


def test_a_known_bug_explains_an_alarm(tmp_path):
    crash = ended("dst4/f32/13/ostride=3", "crash", stage="plan", signal="SIGFPE")
    assert false_alarms("--from", save(tmp_path / "a", [crash], seed=1)).returncode == 1
    crash["known_bug"] = "vkfft-type4-stride"
    done = false_alarms("--from", save(tmp_path / "b", [crash], seed=1))
    assert (done.returncode, "| Known bug `vkfft-type4-stride` | 1 |" in done.stdout) == (0, True)


def test_nothing_judged_is_no_success(fftcheck, tmp_path):
    declined = fftcheck.run("--backend", "fftw", "c2c/f16/16").folder
    assert false_alarms("--from", declined).returncode == 3
    (tmp_path / "empty").mkdir()
    done = false_alarms("--from", tmp_path / "empty")
    assert (done.returncode, "holds no report" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("name", "family"),
    [
        ("c2c/f32/1x64", "power of two"),
        ("dct1/f32/33", "power of two"),
        ("r2c/f32/4x35", "factors to 7"),
        ("c2c/f32/13", "factors to 13"),
        ("dst1/f32/4x16", "prime"),
        ("c2c/f32/34", "other"),
    ],
)
def test_length_families(name, family):
    assert family_of(parse_case(name)) == family
