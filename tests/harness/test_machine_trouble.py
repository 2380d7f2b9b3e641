"""What the machine does to a run is not blamed on the library."""

import json
import os
import shlex
import signal
import subprocess
import time

import pytest
from harness.background import processes_of, start
from support import BUILD, PROGRAM, eventually, read_reports

CASE, OTHER = "c2c/f32/9", "c2c/f32/8"
WORKER = shlex.quote(str(BUILD / "libexec/fftcheck/fftcheck-worker-fault"))


def test_time_in_which_the_job_is_suspended_does_not_count(tmp_path):
    out, busy = tmp_path / "out", tmp_path / "busy"
    process = start(out, f"slow,seconds=1.5,marks={busy}", CASE, "--timeout", 3)
    eventually(busy.exists)
    job = [int(number) for number in processes_of(out)]
    for number in job:
        os.kill(number, signal.SIGSTOP)
    time.sleep(4)
    # The harness wakes first, and so finds a worker that has not answered.
    for number in sorted(job):
        os.kill(number, signal.SIGCONT)
        time.sleep(0.1)
    assert process.wait() == 0
    assert busy.read_text().split() == [CASE]


@pytest.mark.parametrize("name", ["KILL", "HUP", "USR1", "XCPU", "STOP"])
def test_a_signal_from_outside_counts_only_if_it_recurs(fftcheck, name):
    fault = f"hang,on={CASE},shell=kill -{name} $PPID"
    options = [OTHER, CASE, "--timeout", 1 if name == "STOP" else 60]
    once = fftcheck.run_faulty(f"{fault},once=signalled", *options)
    assert (once.code, once.outcomes[CASE]) == (0, "pass")
    assert "from outside" in once.results[CASE]["message"]
    always = fftcheck.run_faulty(fault, *options)
    assert (always.code, always.outcomes[CASE]) == (1, "timeout" if name == "STOP" else "crash")


def test_one_signal_that_a_library_can_raise_is_a_flaky_crash(fftcheck):
    run = fftcheck.run_faulty(f"crash,on={CASE},once=crashed", CASE)
    assert (run.code, run.outcomes[CASE], run.results[CASE]["flaky"]) == (1, "crash", True)


def test_a_signal_from_outside_does_not_hide_wrong_values(fftcheck):
    fault = "scale;hang,stage=release,once=killed,shell=kill -KILL $PPID"
    result = fftcheck.run_faulty(fault, CASE).results[CASE]
    assert (result["outcome"], result["findings"]) == ("wrong", ["inaccurate"])


@pytest.mark.parametrize("fault", ["error", "crash"])
def test_a_failure_beside_a_full_kernel_cache_is_ours_and_can_be_resumed(fftcheck, tmp_path, fault):
    (tmp_path / "cache").mkdir()
    mount = [
        "unshare",
        "-rm",
        "sh",
        "-c",
        'mount -t tmpfs -o size=64k tmpfs cache && exec "$@"',
        "sh",
    ]
    if subprocess.run([*mount, "true"], cwd=tmp_path, check=False).returncode != 0:
        pytest.skip("needs leave to mount a tmpfs in a private namespace")
    variables = {"FFTCHECK_FAULT": f"{fault},on={CASE}", "POCL_CACHE_DIR": "cache/pocl"}
    full = subprocess.run(
        [*mount, PROGRAM, "run", OTHER, CASE, "--backend", "fault", "--out", "out"],
        cwd=tmp_path,
        env={**os.environ, **variables},
        capture_output=True,
        text=True,
        check=False,
    )
    assert full.returncode == 4 and "cache" in full.stderr and "make room" in full.stderr
    assert fftcheck.run_faulty("", "--resume", out="out").outcomes == {OTHER: "pass", CASE: "pass"}


def test_a_worker_that_tells_of_a_quota_is_not_judged(fftcheck):
    log = {"FFTCHECK_FAULT_LOG": "cannot write kernel.so: Disk quota exceeded"}
    run = fftcheck.run_faulty(f"error,on={CASE}", OTHER, CASE, env=log)
    assert (run.code, run.outcomes[CASE]) == (3, "not-run")


def test_a_known_failure_is_not_green_when_the_disk_cuts_its_case_short(fftcheck):
    known = fftcheck.run_faulty(f"scale,on={CASE}", OTHER, CASE)
    fault = f"scale,on={CASE};crash,stage=release,on={CASE}"
    log = {"FFTCHECK_FAULT_LOG": "No space left on device"}
    for options, code, outcome in ([], 1, "wrong"), (["--baseline", known.folder], 3, "not-run"):
        run = fftcheck.run_faulty(fault, OTHER, CASE, *options, env=log)
        result = run.results[CASE]
        assert (run.code, result["outcome"], result["findings"]) == (code, outcome, ["inaccurate"])


def test_conform_blames_a_signal_only_if_it_recurs(fftcheck):
    def conform(more):
        fault = f"hang,stage=plan{more},shell=kill -KILL $PPID"
        return fftcheck("conform", "--worker", WORKER, env={"FFTCHECK_FAULT": fault})

    once = conform(",once=killed")
    assert (once.code, once.stdout.count("hello")) == (0, 1)
    assert conform("").code == 1


def test_a_shell_between_us_and_the_worker_does_not_lose_the_signal(fftcheck):
    fault = {"FFTCHECK_FAULT": f"crash,on={CASE}"}
    result = fftcheck.run(CASE, "--worker", f"{WORKER}; exit", env=fault).results[CASE]
    assert (result["outcome"], result["signal"]) == ("crash", "SIGSEGV")


def test_closed_standard_streams_do_not_become_the_journal(fftcheck, tmp_path):
    closed = ["sh", "-c", 'exec "$@" <&- >&- 2>&-', "sh", PROGRAM]
    run = ["run", OTHER, CASE, "--backend", "fftw", "--out", "out"]
    assert subprocess.run([*closed, *run], cwd=tmp_path, check=False).returncode == 0
    lines = (tmp_path / "out/journal.jsonl").read_text().splitlines()
    assert [json.loads(line).get("event") for line in lines].count("finish") == 2
    assert fftcheck("run", "--resume", "--out", "out").code == 0


def test_history_shows_the_other_nights_when_one_was_killed(fftcheck, tmp_path):
    fftcheck.run_faulty("", OTHER, CASE, out="monday")
    process = start(tmp_path / "tuesday", f"hang,marks={tmp_path / 'hung'}", OTHER, CASE)
    eventually((tmp_path / "hung").exists)
    process.kill()
    process.wait()
    assert not read_reports(tmp_path / "tuesday")
    fftcheck.run_faulty(f"scale,on={CASE}", OTHER, CASE, out="wednesday")
    done = fftcheck("history", "monday", "tuesday", "wednesday")
    assert done.code == 0 and CASE in done.stdout and "tuesday" in done.stdout
    assert fftcheck("history", "tuesday").code == 2
