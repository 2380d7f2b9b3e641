"""fftcheck hunt. Its choices depend on timing, so each fault here is one that it cannot miss."""

import json
import shlex
import signal
import subprocess
import sys

import pytest
from reports.made_up import validate
from support import PROGRAM, ROOT, SANITIZED, eventually

BUDGET = "40s" if SANITIZED else "4s"
WITH_PATHS = "device,paths=1"
# Every real transform in f64 is wrong.
FAULT = f"{WITH_PATHS};noise,on=r2c/f64/*"
START = "r2c/f64/12x100/batch=3/ioffset=2"
SMALLEST = "r2c/f64/1"


@pytest.fixture
def hunt(fftcheck):
    def run(fault, *arguments, **options):
        return fftcheck.run_faulty(fault, "--budget", BUDGET, *arguments, command="hunt", **options)

    return run


def found(run):
    return [entry["case"] for entry in json.loads((run.folder / "found.json").read_text())["cases"]]


def paths_of(results):
    return {path for result in results.values() for path in result.get("paths", [])}


def test_a_healthy_library_passes_and_says_how_far_the_hunt_came(fftcheck):
    run = fftcheck.run("--backend", "fftw", "--budget", BUDGET, command="hunt")
    assert run.code == 0, run.stdout
    validate(run.reports[0])
    assert found(run) == []
    assert f"{len(paths_of(run.results))} paths, of which the last tenth" in run.stdout
    assert len(paths_of(run.results)) > len(paths_of(fftcheck.run("--backend", "fftw").results))


def test_many_failures_are_one_line_and_one_case(fftcheck, hunt):
    run = hunt(FAULT, START)
    failures = [result for result in run.results.values() if result["outcome"] == "wrong"]
    assert run.code == 1
    assert found(run) == [SMALLEST]
    assert len(failures) > 3
    assert {result["fault"] for result in failures} == {SMALLEST}
    assert f"{SMALLEST}: wrong (inaccurate), in {len(failures)} cases" in run.stdout
    assert f"Found {SMALLEST}: wrong" in run.stderr
    assert fftcheck.run_faulty(FAULT, "--suite", run.folder / "found.json").outcomes == {
        SMALLEST: "wrong"
    }


def test_a_spectrum_with_one_tall_peak_shows_the_same_fault(hunt):
    assert found(hunt(FAULT, START, "r2c/f64/65536/input=power-law")) == [SMALLEST]


def test_a_screened_failure_is_confirmed_in_long_double(hunt):
    run = hunt("noise,on=c2c/f32/97", "c2c/f32/97", "c2c/f32/98", "c2c/f64/98")
    exact = run.results["c2c/f64/98"]["reference"]
    assert exact != "fftw-double"
    assert run.results["c2c/f32/97"]["reference"] == exact
    assert run.results["c2c/f32/98"]["reference"] == "fftw-double"


def test_without_paths_it_says_so_and_still_finds_a_fault(hunt):
    run = hunt("crash,on=c2r/*")
    assert run.code == 1
    assert "no paths, so the search was not guided" in run.stdout
    assert {name.split("/")[0] for name in found(run)} == {"c2r"}


def test_a_baseline_makes_only_a_new_fault_red(fftcheck, hunt):
    first = hunt(FAULT, START)
    assert fftcheck("baseline", first.folder, "--out", "known.json").code == 0
    (section,) = json.loads((fftcheck.folder / "known.json").read_text())["targets"]
    assert [entry["case"] for entry in section["known"]] == [SMALLEST]
    again = hunt(FAULT, "r2c/f64/30x7/inplace", "--seed", 5, "--baseline", "known.json")
    assert again.code == 0, again.stdout
    assert again.outcomes["r2c/f64/30x7/inplace"] == "wrong"
    news = hunt(f"{FAULT};noise,on=dct3/*", "dct3/f32/50", "--baseline", "known.json")
    assert news.code == 1
    assert "dct3/f32/1:" in news.stdout.split("Known faults")[0]


def accept(fftcheck, run):
    assert run.code == 1
    assert fftcheck("baseline", run.folder, "--out", "known.json").code == 0
    return "--baseline", "known.json"


def test_a_new_fault_cannot_shrink_onto_an_accepted_one_of_another_kind(fftcheck, hunt):
    first = hunt("noise,on=c2c/f32/1", "c2c/f32/1")
    later = hunt("noise,on=c2c/f32/1;noise,on=dct3/*", "dct3/f32/50", *accept(fftcheck, first))
    assert later.code == 1
    assert "dct3/f32/1:" in later.stdout.split("Known faults")[0]
    assert fftcheck("diff", first.folder, later.folder).code == 1


def test_an_accepted_fault_does_not_excuse_a_far_larger_error(fftcheck, hunt):
    slight, only = "gain,size=1e-5,on=r2c/f32/*", ("--filter", "r2c/f32/*")
    baseline = accept(fftcheck, hunt(slight, *only))
    later = hunt(f"{slight};gain,size=1e-3,on=r2c/f32/9x9", "r2c/f32/9x9", *only, *baseline)
    assert later.results["r2c/f32/9x9"]["baseline"]["standing"] == "new"


def test_an_accepted_hang_is_known(fftcheck, hunt):
    fault = "hang,on=dct3/f32/1;hang,on=dct3/f32/2"
    only = ("--filter", "dct3/f32/1", "--filter", "c2c/f32/?", "--timeout", 5 if SANITIZED else 1)
    later = hunt(fault, "--filter", "dct3/f32/2", *only, *accept(fftcheck, hunt(fault, *only)))
    assert (later.code, later.outcomes["dct3/f32/2"]) == (0, "timeout")


def test_an_accepted_flaky_fault_is_known_in_other_cases(fftcheck, hunt):
    fault, only = "noise,on=c2c/f32/*,after=r2c/*", ("--jobs", 1, "r2c/f32/8")
    baseline = accept(fftcheck, hunt(fault, *only, "c2c/f32/8"))
    later = hunt(fault, *only, "c2c/f32/77", *baseline)
    assert later.results["c2c/f32/77"]["flaky"]
    assert later.code == 0, later.stdout


def test_a_crash_that_comes_once_is_reported_whoever_met_it(fftcheck, hunt):
    # Most cases of this length are run only for their paths.
    run = hunt(f"{WITH_PATHS};crash,on=c2c/f32/?????,once=marks", "--filter", "c2c/f32/*")
    assert (fftcheck.folder / "marks").exists()
    assert run.code == 1
    assert [r["flaky"] for r in run.results.values() if r["outcome"] == "crash"] == [True]


def test_starting_cases_that_were_not_reached_are_listed(fftcheck):
    run = fftcheck.run_faulty("", "--suite", "nightly", "--budget", "1s", command="hunt")
    assert set(run.results) == set(fftcheck("list", "--suite", "nightly").stdout.split())
    assert "not run" in run.stdout.splitlines()[0]


def test_the_corpus_brings_back_a_fault_that_chance_would_not(fftcheck, hunt):
    rare = "dst3/f64/1237/batch=3"
    fault = f"{WITH_PATHS};noise,on={rare}"
    hunt(fault, rare, "--corpus", "corpus")
    assert hunt(WITH_PATHS, "--corpus", "corpus").outcomes[rare] == "pass"
    assert found(hunt(fault, "--corpus", "corpus")) == [rare]
    files = sorted((fftcheck.folder / "corpus").iterdir())
    assert [file.name.split(".")[1] for file in files] == ["faults", "paths"]
    assert fftcheck("list", "--suite", files[1]).stdout.count("\n") > 20


def test_a_damaged_corpus_is_named_and_left_alone(fftcheck, hunt):
    file = fftcheck.folder / "corpus/mine.json"
    file.parent.mkdir()
    file.write_text('{"cases": [')
    run = hunt("", "--corpus", "corpus")
    assert run.code == 2
    assert "mine.json" in run.stderr
    assert list(file.parent.iterdir()) == [file]


def test_shards_differ_and_merge_into_one_answer(fftcheck, hunt):
    shards = [hunt(FAULT, START, "--shard", f"{i}/2", "--corpus", "corpus") for i in (1, 2)]
    merged = fftcheck.run(*(shard.folder for shard in shards), command="merge")
    assert merged.code == 1, merged.stderr
    assert found(merged) == [SMALLEST]
    one, two = (set(shard.results) for shard in shards)
    assert set(merged.results) == one | two
    assert len(two - one) > len(two) / 4
    assert "is missing 1 shard" in fftcheck.run(shards[0].folder, command="merge").stdout


def test_a_filter_holds_for_every_case(hunt):
    run = hunt(WITH_PATHS, "--filter", "C2R/f32/*")
    assert len(run.results) > 20
    assert all(name.startswith("c2r/f32/") for name in run.results)


def test_a_hunt_that_judges_nothing_is_no_pass(hunt):
    run = hunt("", "--filter", "nothing")
    assert run.code == 3
    assert "--filter" in run.stderr


def test_an_interrupted_hunt_resumes_with_what_it_had(fftcheck, hunt, monkeypatch):
    monkeypatch.setenv("FFTCHECK_FAULT", FAULT)
    folder = fftcheck.folder / "hunt"
    command = [PROGRAM, "hunt", START, "--backend", "fault", "--budget", "1h", "--out", folder]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        journals = lambda: [file.read_text() for file in folder.glob("*.jsonl")]  # noqa: E731
        eventually(lambda: any(text.count('"wrong"') > 2 for text in journals()))
        process.send_signal(signal.SIGINT)
    assert fftcheck("run", "--resume", "--out", folder).code == 2
    resumed = hunt(FAULT, "--resume", out="hunt")
    assert found(resumed) == [SMALLEST]
    names = [result["case"] for result in resumed.reports[0]["results"]]
    assert START in names
    assert len(names) == len(set(names))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "give --budget"),
        (["--budget", "1s", "--suite", "random"], "leave out --suite random"),
        (["--budget", "1s", "c2c/f32/8/input=file"], "input=file"),
    ],
)
def test_what_cannot_be_hunted_is_refused(fftcheck, arguments, words):
    done = fftcheck("hunt", "--backend", "fftw", *arguments)
    assert done.code == 2
    assert words in done.stderr


def test_a_fault_at_the_end_of_a_path_of_an_outside_worker_is_found(fftcheck, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "python"))
    worker = [sys.executable, str(ROOT / "bench/edge_worker.py"), "0"]
    wanted = subprocess.check_output([*worker, "--show"], text=True).split()[0]
    command = [PROGRAM, "hunt", "--worker", shlex.join(worker), "--budget", "3m"]
    command += ["--filter", wanted.rsplit("/", 1)[0] + "/*", "--out", fftcheck.folder / "hunt"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        line = next((line for line in process.stderr if line.startswith("Found")), "")
        process.send_signal(signal.SIGINT)
        process.communicate()
    assert line.startswith(f"Found {wanted}: wrong")


def test_every_target_gets_its_turn_when_there_are_fewer_jobs(fftcheck):
    targets = ("--backend", "fftw", "--backend", "fault", "--jobs", "1")
    hunt = fftcheck.run(*targets, "--budget", "2s", "--filter", "c2c/f64/??", command="hunt")
    assert [report["summary"]["pass"] > 0 for report in hunt.reports] == [True, True]
