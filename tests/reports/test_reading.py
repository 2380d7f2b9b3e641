"""Saved runs as tools and accidents leave them."""

import json
import os
import shutil

import jsonschema
import pytest
from reports.made_up import passed, save, validate
from support import ROOT

FIXTURE = ROOT / "tests/fixtures/report-v1.json"
TEXT = FIXTURE.read_text()


def edited(change):
    report = json.loads(TEXT)
    change(report)
    return json.dumps(report)


@pytest.mark.parametrize(
    "name", ["report-v1.json", "baseline-v1.json", "baseline-with-stages-v1.json"]
)
def test_fixtures_fit_their_schemas(name):
    validate(json.loads((FIXTURE.parent / name).read_text()))


def test_a_run_of_version_1_can_be_finished(fftcheck, tmp_path):
    """Its journal names the cases, the options and the worker."""
    (tmp_path / "old").mkdir()
    shutil.copy(FIXTURE.parent / "journal-of-a-run-v1.jsonl", tmp_path / "old/journal.jsonl")
    shutil.copy(FIXTURE.parent / "worker-v1.py", tmp_path)
    run = fftcheck.run("--resume", out="old")
    assert run.code == 0 and "Keeping 1 result" in run.stderr
    assert run.outcomes == dict.fromkeys(["c2c/f32/4", "c2c/f64/6", "c2c/f32/8/inplace"], "pass")
    options = run.reports[0]["run"]
    assert (options["strict"], options["max_ulp"], options["filters"]) == (True, 64, ["c2c*"])


def test_the_schema_refuses_an_unknown_outcome():
    with pytest.raises(jsonschema.ValidationError):
        validate(json.loads(TEXT.replace('"outcome":"crash"', '"outcome":"fine"')))


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(json.loads(TEXT), indent=2, sort_keys=True),
        json.dumps(dict(reversed(json.loads(TEXT).items()))),
        "\ufeff" + TEXT.replace("\n", "\r\n\r\n"),
        TEXT.replace('"index"', '"later":{"a":["]}\\\\",{}]},"index"'),
        TEXT.replace('"key"', '"later":[1,{"results":2}],"key"'),
    ],
    ids=["sorted", "results-first", "windows", "unknown-in-result", "unknown-in-header"],
)
def test_a_reformatted_report_reads_the_same(fftcheck, tmp_path, text):
    (tmp_path / "r.json").write_bytes(text.encode())
    done = fftcheck("report", "r.json")
    assert (done.code, done.stdout) == (0, fftcheck("report", FIXTURE).stdout)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "cut off"),
        (TEXT[:10], "cut off"),
        (TEXT[:300], "cut off"),
        (TEXT[: TEXT.index(',\n{"case":"dst1')], "cut off"),
        (TEXT[:-3], "cut off"),
        (TEXT + TEXT, "follows its last bracket"),
        (TEXT.replace('"version":1', '"version":2'), "use a newer fftcheck"),
        (TEXT.replace('"outcome":"crash"', '"outcome":"pass"'), "its summary counts"),
        (TEXT.replace('"outcome":"crash"', '"outcome":"fine"'), "not 'fine'"),
        (TEXT.replace('"l2":0.48', '"l2":"big"'), "'l2' should be a number"),
        (TEXT.replace('"shard":1', '"shard":7'), "'shard' should be"),
        (TEXT.replace('"index":3', '"x":' + "[" * 100_000), "nests deeper than 32"),
        (TEXT.replace("the worker died", "x" * 17_000_000), "limit of 16.0 MiB"),
        (edited(lambda report: report.pop("key")), "'key' is missing"),
        (edited(lambda report: report.pop("results")), "its summary counts"),
    ],
    ids=range(15),
)
def test_a_damaged_report_is_named_though_others_are_whole(fftcheck, tmp_path, text, cause):
    run = save(tmp_path / "run", [passed("c2c/f32/8")])
    (run / "bad.json").write_text(text)
    done = fftcheck("report", run, "--out", "summary.txt")
    assert done.code == 2
    assert "bad.json" in done.stderr and cause in done.stderr
    assert not (tmp_path / "summary.txt").exists()


@pytest.mark.parametrize("text", ['{"a": 1}', "[1, 2]", "// mine\n{}", '{"format": "other"}', "\0"])
def test_a_foreign_file_is_passed_over_in_a_folder_and_refused_alone(fftcheck, tmp_path, text):
    run = save(tmp_path / "run", [passed("c2c/f32/8")])
    (run / "other.json").write_text(text)
    assert fftcheck("report", run).stdout.startswith("PASS: 1 passed")
    done = fftcheck("report", run / "other.json")
    assert done.code == 2 and "other.json' is not an fftcheck report" in done.stderr


def test_what_is_not_one_run_is_refused(fftcheck, tmp_path):
    (tmp_path / "empty").mkdir()
    os.mkfifo(tmp_path / "pipe")
    for night in ("monday", "tuesday"):
        save(tmp_path / night, [passed("c2c/f32/8")])
    for path, cause in [
        ("empty", "holds no fftcheck report"),
        ("absent", "cannot read 'absent'"),
        ("pipe", "not a plain file"),
        (".", "more than one run"),
    ]:
        done = fftcheck("report", path)
        assert done.code == 2 and cause in done.stderr


def test_no_command_writes_over_a_report(fftcheck, tmp_path):
    run = save(tmp_path / "run", [passed("c2c/f32/8")])
    before = (run / "report.json").read_text()
    for command in (["report", run], ["diff", run, run], ["baseline", run]):
        assert fftcheck(*command, "--out", run / "report.json").code == 2
    assert (run / "report.json").read_text() == before
