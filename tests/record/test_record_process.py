"""A recorded program runs as it does alone, and what it did is kept however it ends."""

import ctypes.util
import json
import os
import signal
import subprocess
import sys

import pytest
from record.recorded import HERE, build, record, record_script
from support import PROGRAM, eventually

BUSY = {"c2c/f64/16": 600_000}
LINK = ["-lfftw3", "-lm", "-pthread"]


@pytest.fixture(scope="module")
def busy(tmp_path_factory):
    return build(tmp_path_factory.mktemp("busy"), "busy.c", *LINK, "-fno-plt", "-Wl,-z,now")


@pytest.mark.parametrize("flags", [[], ["--check"]])
def test_threads_and_forks_are_counted_exactly_and_get_the_same_bits(fftcheck, busy, flags):
    run = record(fftcheck, busy, flags=flags)
    assert (run.code, run.counts) == (0, BUSY)
    assert run.stdout == subprocess.run([busy], capture_output=True, text=True, check=True).stdout


def test_children_add_up(fftcheck, busy):
    run = record(fftcheck, "sh", "-c", f"{busy} & cd / && {busy}; wait")
    assert run.counts == {"c2c/f64/16": 1_200_000}


def test_a_crash_loses_nothing(fftcheck, busy):
    run = record(fftcheck, busy, "crash")
    assert (run.code, run.counts) == (3, BUSY)
    assert "The program died of SIGKILL" in run.stderr


def test_a_job_that_is_killed_whole_leaves_its_suite(tmp_path, busy):
    command = [PROGRAM, "record", "--out", "app.json", "--", "sh", "-c", f"{busy}; sleep 600"]
    job = subprocess.Popen(
        command, cwd=tmp_path, start_new_session=True, env={"TMPDIR": tmp_path, "PATH": os.defpath}
    )
    eventually((tmp_path / "app.json").exists)
    os.killpg(job.pid, signal.SIGKILL)
    job.wait()
    assert json.loads((tmp_path / "app.json").read_text())["cases"][0]["case"] == "c2c/f64/16"


def test_it_keeps_its_arguments_streams_and_signal_settings(fftcheck):
    script = 'printf "<%s>" "$@"; cat; grep -E "Sig(Ign|Blk)" /proc/self/status; ls /proc/self/fd'
    command = ["sh", "-c", script, "sh", "[1,2]", "", "--out", "--", "++", "--git-bisect"]

    def unusual():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR2])

    options = {"input": "typed\n", "preexec_fn": unusual}
    alone = subprocess.run(command, capture_output=True, text=True, check=True, **options)
    run = record(fftcheck, *command, **options)
    assert (run.code, run.stdout) == (3, alone.stdout)


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_a_signal_reaches_the_program_once(tmp_path, send):
    # These are queued, so a second one cannot hide in the first.
    script = """if True:
        import signal
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGRTMIN, signal.SIGTERM])
        print(flush=True)
        signal.sigwait([signal.SIGTERM])
        print(len(list(iter(lambda: signal.sigtimedwait([signal.SIGRTMIN], 0.5), None))))
    """
    command = [PROGRAM, "record", "--out", tmp_path / "a.json", "--", sys.executable, "-c", script]
    job = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True)
    job.stdout.readline()
    send(job.pid, signal.SIGRTMIN)
    send(job.pid, signal.SIGTERM)
    assert job.communicate(timeout=60)[0] == "1\n"
    assert job.returncode == 3


@pytest.mark.parametrize(("flag", "said"), [("-static", True), ("-Wl,-Bstatic", False)])
def test_a_static_library_is_said_to_be_unseen(fftcheck, tmp_path, flag, said):
    rest = [] if said else ["-Wl,-Bdynamic"]
    program = build(tmp_path, "busy.c", flag, "-lfftw3", *rest, "-lm", "-pthread")
    (tmp_path / "app.json").write_text("earlier")
    run = record(fftcheck, program)
    assert (run.code, run.suite.read_text()) == (3, "earlier")
    assert "No transform was seen" in run.stderr
    assert "a static library, VkFFT" in run.stderr
    assert ("did not load the recorder" in run.stderr) == said


def test_a_library_with_much_thread_storage_still_loads(fftcheck, tmp_path):
    if not ctypes.util.find_library("jemalloc"):
        pytest.skip("needs libjemalloc2")
    program = build(tmp_path, "busy.c", *LINK, "-Wl,--no-as-needed", "-l:libjemalloc.so.2")
    assert record(fftcheck, program).counts == BUSY


def test_a_library_may_be_unloaded_and_loaded_again(fftcheck):
    script = """
        import _ctypes
        for _ in range(50):
            library, x = ctypes.CDLL("libfftw3.so.3"), noise().ctypes.data_as(ctypes.c_void_p)
            library.fftw_plan_dft_1d.restype = ctypes.c_void_p
            library.fftw_execute(ctypes.c_void_p(library.fftw_plan_dft_1d(8, x, x, -1, ESTIMATE)))
            _ctypes.dlclose(library._handle)
            assert "libfftw3" not in open("/proc/self/maps").read()
    """
    assert record_script(fftcheck, "fftw_calls", script).counts == {"c2c/f64/8/inplace": 50}


def test_a_process_that_stays_behind_is_named(fftcheck, busy):
    run = record(fftcheck, "sh", "-c", f"sleep 5 >/dev/null 2>&1 & {busy}")
    assert "left a process running" in run.stderr


def test_calls_past_the_limit_are_counted_and_the_run_is_inconclusive(fftcheck):
    script = """
        x, y = noise(count=200_000), noise()
        for distance in range(2, 33_002):
            once("guru_dft", 1, [2, 1, 1], 1, [2, distance, 2], x, y, -1)
    """
    run = record_script(fftcheck, "fftw_calls", script, flags=[])
    assert (run.code, len(run.counts)) == (3, 32_768)
    assert run.document["unexpressed"][0]["count"] == 232
    assert fftcheck("list", "--suite", run.suite, "--count", 1).stdout == "c2c/f64/2/batch=2\n"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--out", "a.json"], "give either a program"),
        (["--out", "a.json", "--", "./missing"], "cannot run './missing': No such file"),
        (["--out", "a.json", "--every", "2", "--", "touch", "ran"], "need --check"),
        (["--out", "a.json", "--check", "--every", "0", "--", "touch", "ran"], "at least 1"),
        (["--out", HERE / "busy.c/a.json", "--", "touch", "ran"], "busy.c"),
        (["--out", ".", "--", "touch", "ran"], "'.'"),
    ],
)
def test_bad_usage_is_refused_before_the_program_runs(fftcheck, arguments, words):
    done = fftcheck("record", *arguments)
    assert (done.code, list(fftcheck.folder.iterdir())) == (2, [])
    assert words in done.stderr


def test_calls_after_a_jump_out_of_a_transform_are_seen(fftcheck, tmp_path):
    run = record(fftcheck, build(tmp_path, "jump.c", *LINK))
    assert run.counts == {"c2c/f64/64/inplace": 1, "c2c/f64/60/inplace": 1}
