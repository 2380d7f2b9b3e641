"""`explain` on injected faults whose cause is known, and on real ones."""

import resource

from support import other_version, pocl_environment


def explain(fftcheck, fault, case, *more):
    # With no OpenCL or Vulkan driver in sight, only FFTW is there to compare with, which is quick.
    env = {
        "FFTCHECK_FAULT": fault,
        "OCL_ICD_VENDORS": "/nonexistent",
        "VK_DRIVER_FILES": "/nonexistent",
        "VK_ICD_FILENAMES": "/nonexistent",
    }
    return fftcheck("explain", case, "--backend", "fault", *more, env=env)


def test_it_finds_what_matters_and_shrinks(fftcheck):
    done = explain(
        fftcheck, "conjugate,on=c2c/f64/*inplace*", "c2c/f64/12x35/inplace/batch=6/input=tone"
    )
    assert done.code == 0
    assert "What matters: precision (it passes with f32) and placement" in done.stdout
    assert "What does not matter: batch, input data, length" in done.stdout
    assert "the input is not the cause" in done.stdout
    assert "behaves the same way is c2c/f64/2/inplace." in done.stdout


def test_it_prints_markdown_for_a_tracker(fftcheck):
    done = explain(fftcheck, "conjugate", "c2c/f32/2", "--format", "markdown")
    assert done.stdout.startswith("## wrong: c2c/f32/2 ")


def test_it_does_not_shrink_into_another_failure(fftcheck):
    done = explain(fftcheck, "crash,on=*/2;error,on=*/3;noise", "c2c/f32/48")
    assert "behaves the same way is c2c/f32/4." in done.stdout


def test_invalid_input_is_said_to_be_the_cause(fftcheck):
    done = explain(
        fftcheck,
        "noise,on=c2r/f32/16x16/*hermitian=no",
        "c2r/f32/16x16/input=power-law/hermitian=no",
    )
    assert "The input is not Hermitian, which c2r requires, and valid input passes." in done.stdout
    assert "With f64, 18x18 and 8x8 the effect is hidden" in done.stdout
    assert "points at the input" in done.stdout


def test_a_spoiled_fast_sine_is_blamed_and_the_probe_agrees(fftcheck):
    done = explain(fftcheck, "fast-sine,size=1e-4", "c2c/f32/1024/fastmath")
    assert "fast math (it passes with precise math)" in done.stdout
    assert "native sine or cosine is poor, and the probe agrees" in done.stdout
    sound_sine = explain(fftcheck, "noise,size=1e-4,on=*fastmath", "c2c/f32/1024/fastmath")
    assert "the probes found no fault in the native sine" in sound_sine.stdout


def test_an_order_dependent_failure_shrinks_to_the_case_that_sets_it_off(fftcheck):
    fault = "noise,after=*/23,on=*/64"
    cases = [f"c2c/f32/{n}" for n in range(10, 40)] + ["c2c/f32/64"]
    run = fftcheck.run_faulty(fault, *cases, "--jobs", 1)
    alone = explain(fftcheck, fault, "c2c/f32/64")
    assert (alone.code, "--from" in alone.stderr) == (3, True)
    done = explain(fftcheck, fault, "c2c/f32/64", "--from", run.folder)
    assert "fails only after c2c/f32/23." in done.stdout


def test_the_users_own_limit_is_not_blamed_on_a_library(fftcheck):
    done = explain(fftcheck, "", "c2c/f32/64", "--max-ulp", 0.5)
    assert "only --max-ulp fails it" in done.stdout
    assert "--max-ulp 0.5 --out repro.zip" in done.stdout


def test_a_spent_budget_is_owned_up_to(fftcheck):
    done = explain(fftcheck, "slow,seconds=0.2;noise", "c2c/f32/64", "--budget", "0.1s")
    assert done.code == 0
    assert "budget ran out" in done.stdout
    assert "What does not matter" not in done.stdout


def small_stack():
    resource.setrlimit(
        resource.RLIMIT_STACK, (1 << 20, resource.getrlimit(resource.RLIMIT_STACK)[1])
    )


def test_a_larger_stack_cures_the_pocl_crash(fftcheck):
    other_version("pocl-7.1")  # slow
    done = fftcheck(
        "explain",
        "r2c/f32/262144/inplace",
        "--backend",
        "vkfft-opencl",
        "--budget",
        "4m",
        preexec_fn=small_stack,
    )
    assert "a stack limit of 256.0 MiB instead of 1.0 MiB cures it" in done.stdout


def test_the_pocl_7_fault_shrinks_and_is_not_the_input(fftcheck):
    env = {**pocl_environment("7.1"), "FFTCHECK_PREFIX": str(other_version("fftcheck-vkfft-1.3.4"))}
    done = fftcheck("explain", "c2c/f64/808/inplace/batch=4", "--backend", "vkfft-opencl", env=env)
    assert "the input is not the cause" in done.stdout
    assert "behaves the same way is c2c/f64/19/inplace." in done.stdout
    assert "points at this driver" in done.stdout
