"""Programs on the real cuFFT. All of these need an NVIDIA GPU."""

import subprocess
import sys
import textwrap

import pytest
from record.recorded import build, record, record_script

START = """
import hashlib, numpy as np
x = np.random.default_rng(0).standard_normal((6, 40, 54)).astype("f4")
def show(*arrays):
    for each in arrays:
        each = each.get() if hasattr(each, "get") else each.cpu() if hasattr(each, "cpu") else each
        print(hashlib.sha256(np.asarray(each).tobytes()).hexdigest())
"""
CALLS = """
    show(fft.fft(x), fft.ifft2(x + 1j), fft.rfft(x, 39, 1), fft.irfftn(fft.rfftn(x)))
    show(fft.fft(x[0, 0], 1), fft.irfft(fft.rfft(x[:1, :1])), fft.fft(x, None, 0))
"""
SCRIPTS = {
    "torch": "    import torch; fft, x = torch.fft, torch.from_numpy(x).cuda()"
    + CALLS
    + """
    show(torch.view_as_real(fft.rfft(x.half(), 64)), fft.fft(x.double()))
    side, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        fft.rfft(x, 48)
    torch.cuda.synchronize()
    with torch.cuda.graph(graph):
        y = fft.rfft(x, 48)
    x *= 2
    graph.replay()
    show(y)
    """,
    "jax": "    import jax, jax.numpy as jnp; fft, x = jnp.fft, jnp.asarray(x)"
    + CALLS
    + "    show(jax.jit(lambda v: fft.irfft2(fft.rfft2(v) * 2))(x))",
    "cupy": "    import cupy, threading; fft, x = cupy.fft, cupy.asarray(x)"
    + CALLS
    + """
    cupy.cuda.Device().synchronize()
    results = [None] * 4
    def work(i):
        with cupy.cuda.Stream(non_blocking=True) as stream:
            late = cupy.ones((4096, 4096), "f4")
            results[i] = fft.fft(x * (late @ late)[0, 0], 60 + i)
            stream.synchronize()
    threads = [threading.Thread(target=work, args=(i,)) for i in range(4)]
    for thread in threads: thread.start()
    for thread in threads: thread.join()
    show(*results)
    # One thread captures a graph while another runs a transform that is checked.
    z = cupy.asarray(x[0, 0].get() + 1j, "c8"); out = cupy.empty_like(z)
    Plan1d, c2c = cupy.cuda.cufft.Plan1d, cupy.cuda.cufft.CUFFT_C2C
    plan, other = Plan1d(54, c2c, 1), cupy.cuda.Stream(non_blocking=True)
    second, beside = Plan1d(27, c2c, 2), cupy.empty_like(z)
    def meanwhile():
        with other:
            second.fft(z, beside, -1)
    with cupy.cuda.Stream(non_blocking=True) as stream:
        stream.begin_capture(cupy.cuda.runtime.streamCaptureModeGlobal)
        plan.fft(z, out, -1)
        thread = threading.Thread(target=meanwhile); thread.start(); thread.join()
        stream.end_capture().launch()
    cupy.cuda.Device().synchronize()
    show(out, beside)
    """,
}
TURBULENCE = """
import cupy as cp
n = 128
k = cp.meshgrid(*[cp.fft.fftfreq(n, 1 / n)] * 2, cp.fft.rfftfreq(n, 1 / n), indexing="ij")
size = cp.sqrt(sum(each**2 for each in k))
size[0, 0, 0] = cp.inf
spectrum = size**-2 * cp.exp(2j * cp.pi * cp.random.default_rng(0).random(size.shape))
print(cp.fft.irfftn(spectrum.astype(cp.complex64), (n, n, n)).std())
"""


@pytest.fixture(autouse=True)
def _gpu(fftcheck):
    if fftcheck.run("c2c/f32/4", "--backend", "cufft").code == 3:
        pytest.skip("needs an NVIDIA GPU")


@pytest.mark.parametrize("framework", SCRIPTS)
def test_a_framework_is_recorded_and_checked_and_its_suite_passes(fftcheck, framework, monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    command = [sys.executable, "-c", START + textwrap.dedent(SCRIPTS[framework])]
    alone = subprocess.run(command, capture_output=True, text=True, check=False)
    if "No module named" in alone.stderr:
        pytest.skip(f"needs {framework}")
    assert alone.returncode == 0, alone.stderr
    for flags in [[], ["--check"]]:
        run = record(fftcheck, *command, flags=flags)
        print(run.stderr)
        assert (run.code, run.stdout, run.unexpressed) == (0, alone.stdout, {})
    assert len(run.counts) >= 6
    assert "A mistake" not in run.stderr
    assert ("captured into a graph" in run.stderr) == (framework != "jax")
    replay = fftcheck.run("--suite", run.suite, "--backend", "cufft")
    assert replay.outcomes == dict.fromkeys(run.counts, "pass")


def test_random_phases_are_the_programs_mistake(fftcheck):
    run = record(fftcheck, sys.executable, "-c", TURBULENCE, flags=["--check"])
    if "No module named" in run.stderr:
        pytest.skip("needs cupy")
    print(run.stderr)
    assert run.code == 0
    for words in ["A mistake in the program: c2r/f32/128x128x128", "index is 0 or 64", "To mend"]:
        assert words in run.stderr


@pytest.mark.parametrize(("length", "faulty"), [(65536, True), (16384, True), (8192, False)])
def test_a_real_fault_is_the_librarys(fftcheck, tmp_path, length, faulty):
    toolkit = ["-I/usr/local/cuda/include", "-L/usr/local/cuda/lib64", "-lcufft", "-lcudart"]
    program = build(tmp_path, "half_in_place.c", *toolkit)
    case = f"r2c/f16/{length}/inplace/batch=2"
    if faulty and fftcheck.run(case, "--backend", "cufft").code == 0:
        pytest.skip("this cuFFT does not have the fault")
    run = record(fftcheck, program, length, flags=["--check"])
    print(run.stderr)
    assert run.code == faulty
    assert (f"cuFFT is wrong: {case}" in run.stderr) == faulty


def test_the_interface_for_fftw_programs_is_counted_once(fftcheck):
    script = """
        LIBRARIES[""] = "libcufftw.so.12"
        once("dft_r2c_2d", 6, 10, noise(), noise())
    """
    run = record_script(fftcheck, "fftw_calls", script)
    assert (run.code, run.unexpressed) == (0, {}), run.stderr
    assert run.document["cases"] == [{"case": "r2c/f64/6x10", "count": 1, "source": "cuFFTW"}]
