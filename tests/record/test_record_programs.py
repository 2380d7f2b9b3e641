"""Real programs from Debian, and rocFFT's log."""

import shutil
import subprocess

import pytest
from record.recorded import record
from support import ROOT

OCTAVE = """rand("seed", 1); x = rand(30, 48);
printf("%s\\n", num2hex(sum(abs([fft(x)(:); ifft2(fft2(x))(:); fft(single(x), [], 2)(:)])))) """
GPYFFT = """
import gpyfft.fft, numpy as np, pyopencl as cl, pyopencl.array
context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
x = cl.array.to_device(queue, np.arange(48, dtype=np.complex64).reshape(4, 12) ** 0.5)
plan = gpyfft.fft.FFT(context, queue, x, axes=(1,))
# The transform cannot start before the program goes on, so nothing may wait for it.
gate = cl.UserEvent(context)
plan.enqueue(wait_for_events=[gate])
gate.set_status(0)
plan.enqueue(forward=False)
print(x.get().tobytes().hex())
"""
PROGRAMS = {
    "octave": (["octave-cli", "--norc", "--eval", OCTAVE], "fftw", "r2c/f64/30/batch=48/odist=30"),
    "imagemagick": (
        ["/usr/bin/convert-im6", "rose:", "-fft", "-ift", "-format", "%#", "info:"],
        "fftw",
        "c2r/f64/70x70",
    ),
    "clfft-client": (["clFFT-client", "-a", "-x", "60", "-p", "2"], "clfft", "c2c/f32/60/inplace"),
    "gpyfft": (
        ["/usr/bin/python3", "-c", GPYFFT],
        "clfft",
        "c2c/f32/12/inverse/inplace/batch=4/normalize",
    ),
}


def steady(output):
    return [line for line in output.splitlines() if "time" not in line and "flops" not in line]


@pytest.mark.parametrize("name", PROGRAMS)
def test_its_output_is_unchanged_and_its_suite_passes(fftcheck, name):
    command, backend, case = PROGRAMS[name]
    if not shutil.which(command[0]):
        pytest.skip(f"needs {name}: run scripts/test --all")
    alone = subprocess.run(command, capture_output=True, text=True, check=False)
    if "No module named" in alone.stderr:
        pytest.skip(f"needs {name}: run scripts/test --all")
    assert alone.returncode == 0 and alone.stdout
    for flags in [[], ["--check"]]:
        run = record(fftcheck, *command, flags=flags)
        assert (run.code, steady(run.stdout)) == (0, steady(alone.stdout)), run.stderr
        assert case in run.counts
        assert run.unexpressed == {}
    assert ("still waiting for something else" in run.stderr) == (name == "gpyfft")
    replay = fftcheck.run("--suite", run.suite, "--backend", backend)
    assert replay.outcomes == dict.fromkeys(run.counts, "pass")


def test_a_log_that_rocfft_wrote(fftcheck):
    run = record(fftcheck, flags=["--rocfft-log", ROOT / "tests/fixtures/rocfft-6.1.2-bench.log"])
    assert list(run.counts) == [
        "c2c/f16/6",
        "r2c/f32/4x6/inplace/batch=2",
        "c2r/f64/2x4x6/batch=5",
        "c2c/f32/4x6/inverse/batch=3/istride=20x2/idist=100/ioffset=3/planar",
    ]


def line(lengths, kind, rest, program="rocfft-bench"):
    return f"{program} --length {lengths} -t {kind} {rest} "


PACKED = (
    "--itype 0 --otype 0 --istride 1 --ostride 1 --idist 8 --odist 8 --ioffset 0 0 --ooffset 0 0"
)
LOG = [
    line("8 -b 1 -o", 0, f"--precision half {PACKED}"),
    "the program's own words",
    "[rank 1] " + line("8 -b 1 -o", 0, f"--precision half {PACKED}"),
    line("8 -b 3", 1, f"--double {PACKED}", "rocfft-rider"),
    line(
        "4 6 -b 2",
        2,
        "--precision single --itype 2 --otype 3 --istride 8 1 --ostride 4 1 --idist 32 --odist 16"
        " --ioffset 2 0 --ooffset 1 0",
    ),
    line(
        "6 -b 1 -o",
        3,
        "--precision double --itype 4 --otype 2 --istride 2 --ostride 1 --idist 8 --odist 6"
        " --ioffset 0 0 --ooffset 0 0",
    ),
    line("8 -b 1 -o", 0, "--precision single " + PACKED.replace("--otype 0", "--otype 1")),
    line("8 -b 1 -o", 0, f"--precision single {PACKED} --bricks 2"),
]


@pytest.mark.parametrize(
    "saved", [lambda text: text, lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n")]
)
def test_a_log_of_rocfft_becomes_a_suite(fftcheck, tmp_path, saved):
    (tmp_path / "bench.log").write_text(saved("\n".join(LOG)), newline="")
    run = record(fftcheck, flags=["--rocfft-log", "bench.log"])
    assert (run.code, run.counts) == (
        0,
        {
            "c2c/f16/8": 2,
            "c2c/f64/8/inverse/inplace/batch=3": 1,
            "r2c/f32/4x6/inplace/batch=2/ioffset=2/ooffset=1": 1,
            "c2r/f64/6/istride=2/planar": 1,
        },
    )
    assert list(run.unexpressed.values()) == [
        "only one of its complex sides is planar",
        "it has a flag that is not known: --bricks",
    ]
    assert "--backend hipfft" in run.stderr


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("nothing\n", 3, "ROCFFT_LAYER=2"),
        (LOG[0] + "\n" + LOG[0][:40], 2, "line 2: --istride and its value are missing"),
        (LOG[0] + LOG[0], 2, "line 1: '--length' is given twice"),
        (LOG[0].replace("-b 1", "-b many"), 2, "-b needs whole numbers"),
    ],
)
def test_a_bad_log_is_refused(fftcheck, tmp_path, text, code, words):
    (tmp_path / "bench.log").write_text(text)
    run = record(fftcheck, flags=["--rocfft-log", "bench.log"])
    assert (run.code, run.suite.exists()) == (code, False)
    assert words in run.stderr
