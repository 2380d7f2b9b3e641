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
from support import BUILD, PROGRAM

CASES = [f"c2c/f32/{n}" for n in range(8, 14)]


def test_a_known_hang_runs_only_when_the_budget_has_paid_for_all_else(fftcheck):
    hang, options = f"hang,on={CASES[0]}", [*CASES, "--timeout", 2, "--jobs", 1]
    first = fftcheck.run_faulty(hang, *options)
    options += ["--baseline", first.folder, "--budget", "1.5s"]
    run = fftcheck.run_faulty(f"{hang};scale,on={CASES[-1]}", *options)
    assert (run.code, run.outcomes[CASES[-1]]) == (1, "wrong")
    assert fftcheck.run_faulty("", *options).results[CASES[0]]["baseline"]["standing"] == "fixed"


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
    run = fftcheck.run("--suite", "huge.json", "--backend", "fftw", "--budget", "1s")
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
    again = fftcheck("report", run.folder).stdout
    for shown in (run.stderr + run.stdout, again):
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
