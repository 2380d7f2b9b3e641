"""What a night spends its time on, and what it hands to whoever reads its log in the morning.

test_histories.py checks the exit codes of whole series of nights.
"""

import json
import os
import re
import shlex
import subprocess
from collections import Counter

import pytest
from support import BUILD, PROGRAM, SANITIZED

CASES = [f"c2c/f32/{n}" for n in range(8, 14)]


def test_a_known_hang_runs_only_when_the_budget_has_paid_for_all_else(fftcheck):
    hang, options = f"hang,on={CASES[0]}", [*CASES, "--timeout", 2, "--jobs", 1]
    first = fftcheck.run_faulty(hang, *options)
    options += ["--baseline", first.folder, "--budget", "1.5s"]
    run = fftcheck.run_faulty(f"{hang};scale,on={CASES[-1]}", *options)
    assert (run.code, run.outcomes[CASES[-1]]) == (1, "wrong")
    assert fftcheck.run_faulty("", *options).results[CASES[0]]["baseline"]["standing"] == "fixed"


def test_a_known_hang_stays_known_through_nights_whose_budget_ends_before_it(fftcheck):
    hang, options = f"hang,on={CASES[0]}", [*CASES, "--timeout", 2, "--jobs", 1]
    night = fftcheck.run_faulty(hang, *options)
    for _ in range(2):
        budget = ["--baseline", night.folder, "--budget", "1s"]
        night = fftcheck.run_faulty(f"{hang};slow,seconds=0.4", *options, *budget)
        assert (night.code, night.outcomes[CASES[0]]) == (0, "not-run")
    options += ["--baseline", night.folder]
    assert fftcheck.run_faulty(hang, *options).code == 0
    assert fftcheck.run_faulty(f"{hang},stage=plan", *options).code == 1


def test_confirming_many_new_hangs_takes_a_few_reruns(fftcheck, tmp_path):
    hangs = [f"c2c/f32/8/seed={seed}" for seed in range(1, 15)]
    run = fftcheck.run_faulty(
        "hang,on=*seed=*,marks=hung", CASES[0], *hangs, "--jobs", 7, "--timeout", 1
    )
    assert (run.code, run.reports[0]["summary"]) == (1, {"pass": 1, "timeout": 14})
    not_rerun = [name for name in hangs if "not rerun" in run.results[name]["message"]]
    assert len(not_rerun) == 5
    entered = Counter((tmp_path / "hung").read_text().split())
    assert [entered[name] for name in not_rerun] == [1] * 5


def test_a_budget_bounds_the_expansion_of_a_huge_suite(fftcheck, tmp_path):
    group = {"kind": "c2c", "precision": "f32", "length": "2..11", "seed": "1..1000000000"}
    (tmp_path / "huge.json").write_text(json.dumps({"groups": [group]}))
    # Under a sanitizer, ordering the first cases alone takes more than a second.
    budget = "10s" if SANITIZED else "1s"
    run = fftcheck.run("--suite", "huge.json", "--backend", "fftw", "--budget", budget)
    (report,) = run.reports
    assert (run.code, report["run"]["ending"]) == (0, "budget")
    assert report["summary"]["pass"] > 0


@pytest.mark.parametrize(
    ("fault", "outcome"),
    [
        ("crash,stage=release", "crash"),
        ("error,run=2", "error"),
        ("hang,run=2", "timeout"),
        ("own,run=2", "wrong"),
    ],
)
def test_a_later_failure_adds_to_what_was_found(fftcheck, fault, outcome):
    case = "c2c/f32/8/repeat=2"
    run = fftcheck.run_faulty(f"scale,on={case};{fault},on={case}", case, "--timeout", 1)
    result = run.results[case]
    assert (run.code, result["outcome"], result["findings"]) == (1, outcome, ["inaccurate"])
    assert (result["l2"], result["pattern"]["name"]) == (1, "constant-factor")


def test_a_crash_in_the_rerun_is_news_beside_known_wrong_values(fftcheck):
    old = fftcheck.run_faulty("scale", CASES[0])
    new = fftcheck.run_faulty("crash,while=spoilt;scale,marks=spoilt", CASES[0])
    result = new.results[CASES[0]]
    assert (result["outcome"], result["signal"]) == ("crash", "SIGSEGV")
    assert (result["findings"], result["l2"]) == (["inaccurate"], 1)
    assert fftcheck("diff", old.folder, new.folder).code == 1


def test_a_flaky_failure_is_not_steady_because_its_rerun_was_not_judged(fftcheck):
    old = fftcheck.run_faulty("scale,once=monday", CASES[0])
    fault = "own,while=spoilt;scale,marks=spoilt"
    new = fftcheck.run_faulty(fault, CASES[0], "--baseline", old.folder)
    assert (new.code, new.outcomes[CASES[0]]) == (0, "wrong")
    assert fftcheck("diff", old.folder, new.folder).code == 0


def test_history_tells_when_one_failure_gave_way_to_another(fftcheck):
    faults = ["", "crash,stage=plan", "crash,stage=plan", "error"]
    nights = [fftcheck.run_faulty(fault, CASES[0]).folder for fault in faults]
    assert "another failure" not in fftcheck("history", *nights[:3]).stdout
    text = " ".join(fftcheck("history", *nights).stdout.split())
    assert re.search(r"plan \(SIGSEGV\), then from \S+ another failure, error in execute", text)


def test_a_run_is_resumed_after_an_upgrade_of_fftcheck_alone(fftcheck):
    run = fftcheck.run(CASES[0], "--backend", "fftw")
    journal = run.folder / "journal.jsonl"
    environment = run.reports[0]["environment"]
    worker, commit = (
        environment["libraries"]["fftcheck-worker-fftw"],
        environment["fftcheck"]["commit"],
    )
    journal.write_text(journal.read_text().replace(worker, "another"))
    assert fftcheck("run", "--resume", "--out", run.folder).code == 2
    journal.write_text(journal.read_text().replace(f'"{commit}"', '"older"'))
    assert fftcheck("run", "--resume", "--out", run.folder).code == 0


def test_the_rerun_command_fails_again_in_a_new_shell(fftcheck, tmp_path):
    home = tmp_path / "home"
    worker = home / "my library" / "worker"
    worker.parent.mkdir(parents=True)
    worker.symlink_to(BUILD / "libexec/fftcheck/fftcheck-worker-fault")
    variables = {"HOME": str(home), "FFTCHECK_FAULT": "scale,on=*/9;device,driver=it's"}
    run = fftcheck.run(*CASES, "--worker", shlex.quote(str(worker)), env=variables)
    (command,) = re.findall(r"rerun: (.*)", run.stdout)
    assert str(home) not in command
    new_shell = {"HOME": str(home), "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
    pasted = subprocess.run(
        ["sh", "-c", command], cwd=tmp_path, env=new_shell, capture_output=True, check=False
    )
    assert pasted.returncode == 1


def test_a_worker_cannot_steer_the_ci_system_or_the_terminal(fftcheck):
    log = "::error::one\n  ::stop-commands::two\n##vso[task.complete]three \u202eruof"
    run = fftcheck.run_faulty(
        "error,on=*/9,call=::warning::five", *CASES, env={"FFTCHECK_FAULT_LOG": log}
    )
    formats = ("text", "markdown", "junit")
    again = [fftcheck("report", run.folder, "--format", each).stdout for each in formats]
    for shown in (run.stderr + run.stdout, *again):
        assert all(word in shown for word in ("one", "two", "three", "ruof", "five"))
        assert not re.search(r"^\s*::|##vso\[|\u202e", shown, re.M)


def test_the_error_line_of_a_long_compiler_log_is_kept_with_its_end(fftcheck):
    source = [f"  temp_{i} = sdata[{i}]; // no error here" for i in range(2000)]
    log = "\n".join(["building", "k.cl:12:7: error: undeclared 'twiddle'", *source])
    run = fftcheck.run_faulty("error,on=*/9", CASES[1], env={"FFTCHECK_FAULT_LOG": log})
    kept = run.results[CASES[1]]["log"]
    assert kept.startswith("k.cl:12:7: error: undeclared 'twiddle'\n[...]\n")
    assert kept.endswith(source[-1].rstrip()) and len(kept) < 7000
    assert "undeclared 'twiddle'" in run.stdout
