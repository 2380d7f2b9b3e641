"""A red nightly says what changed, and what its suite knows of a failing case."""

import json

import pytest
from reports.made_up import passed, save, validate, wrong

CASES = ["c2c/f32/16", "c2c/f64/16", "c2c/f64/32", "r2c/f32/16"]


def lines_of(done):
    lines = [line.strip() for line in done.stdout.splitlines() if line]
    return lines[next(i for i, line in enumerate(lines) if line[:5] in ("FAIL:", "PASS:")) :]


@pytest.mark.parametrize("as_file", [True, False])
def test_the_change_comes_first_and_then_the_faults(fftcheck, as_file):
    baseline = fftcheck.run_faulty("", *CASES).folder
    if as_file:
        fftcheck("baseline", baseline, "--out", "known.json")
        baseline = fftcheck.folder / "known.json"
        validate(json.loads(baseline.read_text()))
    fault = "scale,on=*/f64/*;nan,on=r2c*"
    run = fftcheck.run_faulty(fault, *CASES, "--baseline", baseline)
    validate(run.reports[0])
    baseline.rename(fftcheck.folder / "gone")
    for lines in (lines_of(run), lines_of(fftcheck("report", run.folder))):
        assert lines[1] == "Changed since the baseline's run"
        assert lines[3] == f"variable FFTCHECK_FAULT (none) -> {fault}"
        assert lines[4].startswith("Distinct new faults")
        assert lines[6] == "wrong (inaccurate) in 2 cases, both in f64, such as c2c/f64/16"
        assert lines[7].endswith("in r2c/f32/16")
        assert lines[8] == "Targets"


@pytest.fixture
def tonight(fftcheck, tmp_path):
    """The summary of a made-up run, against a baseline that may be edited first."""

    def judged(result, key=None, environment=None, edit=None):
        usual = {"libraries": {"libacme.so": "1", "libz.so": "1"}, "limits": {"stack": "8 MiB"}}
        save(tmp_path / "old", [passed(CASES[0])], environment=usual)
        file = tmp_path / "known.json"
        fftcheck("baseline", "old", "--out", file)
        document = json.loads(file.read_text())
        if edit:
            edit(document["targets"][0])
        file.write_text(json.dumps(document))
        save(tmp_path / "new", [result], key, {**usual, **(environment or {})})
        return fftcheck("merge", "new", "--baseline", file, "--out", "judged")

    return judged


@pytest.mark.parametrize(
    ("key", "environment", "words"),
    [
        ({"driver": "2.0"}, {"libraries": {"libacme.so": "2"}}, "driver 1.0 -> 2.0"),
        ({"toolkit": "OpenCL 3.1"}, {}, "toolkit OpenCL 3.0 -> OpenCL 3.1"),
        ({}, {"libraries": {"libacme.so": "2"}}, "libacme.so is another build, though"),
        ({}, {"limits": {"stack": "1 MiB"}}, "limit on stack 8 MiB -> 1 MiB"),
        ({}, {"libraries": {"libacme.so": "1", "libz.so": "2"}}, "no change in the driver"),
    ],
)
def test_what_is_named(tonight, key, environment, words):
    lines = lines_of(tonight(wrong(CASES[0]), key, environment))
    assert lines[3].startswith(words)
    assert lines[4].startswith("Distinct new faults")


def test_an_old_baseline_does_not_claim_that_nothing_changed(tonight):
    done = tonight(wrong(CASES[0]), {"driver": "2.0"}, edit=lambda target: target.pop("setup"))
    assert lines_of(done)[3].startswith("not known, since the baseline records no versions")


def test_a_new_fault_is_named_if_it_is_a_known_bug(fftcheck, tmp_path):
    save(tmp_path / "run", [wrong(CASES[0], known_bug="acme-1")], with_baseline=True)
    assert f"in {CASES[0]} (known bug acme-1)" in lines_of(fftcheck("report", "run"))[6]


def test_a_quiet_night_has_no_news(tonight):
    assert "Changed since" not in tonight(passed(CASES[0])).stdout


def test_a_damaged_setup_names_the_way_out(tonight):
    done = tonight(passed(CASES[0]), edit=lambda target: target["setup"].update(versions=3))
    assert done.code == 2 and 'remove "setup"' in done.stderr


def test_a_failure_has_the_words_of_its_suite(fftcheck, tmp_path):
    suite = {
        "cases": [
            CASES[0],
            {"case": CASES[:2], "source": ["tracker", 12], "note": "N", "controls": CASES[2]},
            {"case": "c2c/f32/5", "source": {"not": "text"}, "note": "x" * 5000},
        ],
        "groups": [{"kind": "r2c", "precision": "f32", "length": 16, "note": "of a group"}],
    }
    (tmp_path / "inner.json").write_text(json.dumps(suite))
    (tmp_path / "outer.json").write_text('{"include": "inner.json"}')
    faults = "scale,on=*/f32/*;scale,on=*/32/*"
    run = fftcheck.run_faulty(faults, "--suite", "outer.json", "--seed", "3")
    validate(run.reports[0])
    assert [(result.get("source"), result.get("note")) for result in run.results.values()] == [
        ("tracker; 12", "N"),
        (None, None),
        ("tracker; 12", "a control for cases with the note: N"),
        (None, "x" * 1000 + " ..."),
        (None, "of a group"),
    ]
    for text in (run.stdout, fftcheck("report", run.folder, "--format", "markdown").stdout):
        assert "source in its suite: tracker; 12" in text
        assert "note in its suite: of a group" in text
