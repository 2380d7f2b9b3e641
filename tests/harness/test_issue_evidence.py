"""What `fftcheck repro` adds to an issue from `explain`, `bisect` and saved runs."""

import json
import resource

from bundles import Bundle
from harness.test_triage import ALONE, faulty_run
from support import other_version, pocl_environment

FAULT = "conjugate,on=c2c/f64/*inplace*"
CASE = "c2c/f64/12/inplace"


def repro(fftcheck, *arguments, fault=None, code=0):
    env = {**ALONE, "FFTCHECK_FAULT": fault} if fault else None
    done = fftcheck("repro", CASE, *arguments, "--out", "b", env=env)
    assert done.code == code, done.stderr
    return Bundle(fftcheck.folder / "b")


def write_versions(fftcheck):
    faults = ["", "", FAULT]
    versions = [
        {"name": f"v{i}", "env": {"FFTCHECK_FAULT": f"device,driver={i};{fault}"}}
        for i, fault in enumerate(faults, 1)
    ]
    (fftcheck.folder / "v.json").write_text(json.dumps(versions))
    return "--backend", "fault", "--versions", "v.json"


def test_without_a_flag_it_makes_no_experiment(fftcheck):
    assert "What is established" not in repro(fftcheck, "--backend", "fault", fault=FAULT).issue


def test_it_says_what_matters_and_what_passes(fftcheck):
    issue = repro(fftcheck, "--backend", "fault", "--explain", fault=FAULT).issue
    assert "What matters: precision (it passes with f32) and placement" in issue
    assert "What does not matter: length" in issue
    assert "The nearest case that passes: `c2c/f32/12/inplace`" in issue
    assert "behaves the same way is c2c/f64/2/inplace" in issue
    (control,) = (line for line in issue.splitlines() if "| fftw on " in line)
    assert control.endswith("| passes |")


def test_it_names_the_first_bad_version_and_so_the_driver(fftcheck):
    issue = repro(fftcheck, *write_versions(fftcheck), fault=f"device,driver=3;{FAULT}").issue
    assert "First bad version: v3 (driver injected 3," in issue
    assert "Last good version: v2 (driver injected 2," in issue
    assert "The evidence points at the driver: the same version" in issue
    assert "There is no program without the library" in issue


def test_a_fault_that_is_not_the_driver_s_gets_no_word_on_kernels(fftcheck):
    issue = repro(fftcheck, "--backend", "fftw", "--max-ulp", 0.01, "--explain").issue
    assert "only --max-ulp fails it" in issue
    assert "without the library" not in issue


def test_it_takes_up_a_saved_search(fftcheck):
    flags = write_versions(fftcheck)
    assert fftcheck("bisect", CASE, *flags, "--out", "search").code == 0
    # The same names, but to run any of them again would show.
    broken = [{"name": f"v{i}", "setup": "false"} for i in (1, 2, 3)]
    (fftcheck.folder / "v.json").write_text(json.dumps(broken))
    issue = repro(fftcheck, *flags, "--bisection", "search", fault=FAULT).issue
    assert "First bad version: v3" in issue


def test_from_a_run_takes_its_target_its_variables_and_its_evidence(fftcheck):
    old = faulty_run(fftcheck, "device,driver=1", CASE)
    run = faulty_run(fftcheck, f"device,driver=2;{FAULT}", CASE, "--backend", "fftw")
    bundle = repro(fftcheck, "--from", run.folder, "--since", old.folder)
    assert bundle.issue.startswith(f"## Wrong result: {CASE}")
    assert "Changed since: driver, from 1 to 2" in bundle.issue
    assert "FFTCHECK_FAULT: device,driver=2" in bundle.issue


def test_from_a_run_takes_its_stack_limit(fftcheck):
    def small_stack():
        hard = resource.getrlimit(resource.RLIMIT_STACK)[1]
        resource.setrlimit(resource.RLIMIT_STACK, (1 << 20, hard))

    run = faulty_run(fftcheck, FAULT, CASE, preexec_fn=small_stack)
    issue = repro(fftcheck, "--from", run.folder).issue
    assert "| Stack limit | 1024 KiB |" in issue


def test_a_failure_of_the_run_that_passes_now_proves_too_little(fftcheck):
    run = faulty_run(fftcheck, f"{FAULT},once=marks", CASE)
    assert repro(fftcheck, "--from", run.folder, code=3).manifest["outcome"] == "pass"


def test_one_command_gives_pocl_s_maintainers_all_they_ask_for(fftcheck):
    versions = [{"name": f"PoCL {v}", "env": pocl_environment(v)} for v in ("5.0", "6.0", "7.1")]
    (fftcheck.folder / "pocl.json").write_text(json.dumps(versions))
    env = {**pocl_environment("7.1"), "FFTCHECK_PREFIX": str(other_version("fftcheck-vkfft-1.3.4"))}
    command = "repro c2c/f64/808/inplace/batch=4 --backend vkfft-opencl --versions pocl.json"
    done = fftcheck(*command.split(), "--budget", "1m", "--out", "b", env=env)
    assert done.code == 0, done.stderr
    bundle = Bundle(fftcheck.folder / "b")
    for words in ("First bad version: PoCL 7.1", "Last good version: PoCL 6.0", "`pocl-2069`"):
        assert words in bundle.issue
    assert "with no FFT library. It has the same exit codes" in bundle.issue
    assert bundle.shell(bundle.manifest["build_kernels"]).code == 0
    codes = [
        bundle.shell(bundle.manifest["run_kernels"], pocl_environment(v)) for v in ("7.1", "6.0")
    ]
    assert [done.code for done in codes] == [1, 0]
