"""The probes' real kernels: on CPU runtimes, under their checkers, and through nvcc."""

import shlex
import shutil
import subprocess

import pytest
from support import BUILD, ROOT, VERSIONS, pocl_environment

HANDFUL = ["sin-native/f32", "rounding/f32", "div/f64", "saxpy/wg=12", "dot/wg=1", "dot/wg=33"]
SWEEPS = ["--filter", "*wg=1", "--filter", "*wg=12", "--filter", "*wg=33", "--filter", "*wg=1024"]
slow = pytest.mark.skipif(not VERSIONS, reason="slow: run scripts/test --all")


def worker(api):
    path = BUILD / f"libexec/fftcheck/fftcheck-worker-probe-{api}"
    if not path.exists():
        pytest.skip(f"probe-{api} is not built")
    return shlex.quote(str(path))


def probe_on_cpu(fftcheck, *arguments, env=None):
    run = fftcheck.run(*arguments, "--device", "cpu", "--jobs", 1, command="probe", env=env)
    if run.code == 3 and "there is no" in run.stderr and not run.reports:
        pytest.skip(run.stderr.strip())
    assert run.code == 0, run.stdout + run.stderr
    assert {r["outcome"] for report in run.reports for r in report["results"]} == {"pass"}
    return run


def test_opencl_keeps_its_promises(fftcheck):
    worker("opencl")
    probe_on_cpu(fftcheck, "--backend", "probe-opencl", *HANDFUL, "sqrt/f32/fastmath")


@slow
@pytest.mark.parametrize("api", ["opencl", "vulkan"])
def test_every_default_probe_passes(fftcheck, api):
    worker(api)
    probe_on_cpu(fftcheck, "--backend", f"probe-{api}")


@pytest.mark.parametrize("version", ["5.0", "6.0", "7.1"])
def test_arithmetic_of_other_pocl_versions(fftcheck, version):
    worker("opencl")
    env = pocl_environment(version)
    probe_on_cpu(fftcheck, "--backend", "probe-opencl", "--filter", "*/f*", env=env)


def under_oclgrind(log):
    if not shutil.which("oclgrind"):
        pytest.skip("needs oclgrind")
    checks = "--check-api --data-races --uniform-writes --uninitialized"
    return f"exec oclgrind {checks} {worker('opencl')} >>{shlex.quote(str(log))} 2>&1"


@pytest.mark.parametrize(
    "selection",
    [HANDFUL[1:] + ["dot/wg=1024"], pytest.param(["--filter", "*/f*", *SWEEPS], marks=slow)],
)
def test_kernels_are_clean_under_oclgrind(fftcheck, tmp_path, selection):
    log = tmp_path / "oclgrind.log"
    run = probe_on_cpu(fftcheck, "--worker", under_oclgrind(log), *selection)
    assert "Oclgrind" in run.stdout
    assert log.read_text() == ""


def validation_log(fftcheck, tmp_path, feature, *selection):
    """What the layer reported, with one of its optional checks on."""
    log, settings = tmp_path / "validation.log", tmp_path / "vk_layer_settings.txt"
    settings.write_text(
        "khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG\n"
        "khronos_validation.report_flags = error,warn,perf\n"
        f"khronos_validation.enables = VK_VALIDATION_FEATURE_ENABLE_{feature}_EXT\n"
    )
    env = {
        "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
        "VK_LAYER_SETTINGS_PATH": str(settings),
    }
    command = f"exec {worker('vulkan')} >>{shlex.quote(str(log))} 2>&1"
    run = probe_on_cpu(fftcheck, "--worker", command, *selection, env=env)
    if "libVkLayer_khronos_validation" not in str(run.reports[0]["environment"]["libraries"]):
        pytest.skip("needs vulkan-validationlayers")
    return log.read_text()


def test_kernels_are_clean_under_the_vulkan_validation_layers(fftcheck, tmp_path):
    selection = ["--filter", "*/f*", *SWEEPS]
    assert validation_log(fftcheck, tmp_path, "SYNCHRONIZATION_VALIDATION", *selection) == ""


def test_a_report_of_the_validation_layers_would_be_seen(fftcheck, tmp_path):
    """Their advice on speed objects to our small allocations."""
    assert "BestPractices" in validation_log(fftcheck, tmp_path, "BEST_PRACTICES", "dot/wg=3")


@pytest.mark.parametrize("option", ["-DPROBE_F64", "--use_fast_math"])
def test_cuda_kernels_compile(tmp_path, option):
    nvcc = shutil.which("nvcc")
    if not nvcc:
        pytest.skip("needs nvcc")
    ptx = tmp_path / "kernels.ptx"
    source = ROOT / "drivers/probes/kernels.cu"
    subprocess.run([nvcc, "--ptx", "-Werror=all-warnings", option, source, "-o", ptx], check=True)
    assert ("sin.approx" in ptx.read_text()) == (option == "--use_fast_math")
