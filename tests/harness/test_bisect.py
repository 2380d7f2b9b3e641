"""`bisect` over injected versions, and over real ones."""

import json
import shutil

import pytest
from support import BUILD, ROOT, other_version, pocl_environment

GOOD, BAD, ABSENT = "", "noise", "missing,stage=start"


def entries(*faults):
    return [
        {"name": f"v{i}", "env": {"FFTCHECK_FAULT": f"device,driver={i};{fault}"}}
        for i, fault in enumerate(faults)
    ]


@pytest.fixture
def bisect(fftcheck, tmp_path):
    def run(versions, *more):
        text = versions if isinstance(versions, str) else json.dumps({"versions": versions})
        (tmp_path / "versions.json").write_text(text)
        return fftcheck(
            "bisect", "c2c/f32/64", "--versions", "versions.json", "--backend", "fault", *more
        )

    return run


@pytest.mark.parametrize("first_bad", [1, 6, 15])
def test_it_names_the_first_bad_version_in_few_steps(bisect, first_bad):
    done = bisect(entries(*[GOOD] * first_bad, *[BAD] * (16 - first_bad)))
    assert done.code == 0
    assert f"First bad version: v{first_bad} " in done.stdout
    assert f"loaded driver injected {first_bad}," in done.stdout
    assert done.stdout.count("loaded") <= 6


@pytest.mark.parametrize(
    "faults, code, words",
    [
        ((GOOD, GOOD, GOOD), 3, "v2, does not fail"),
        ((BAD, GOOD, BAD), 3, "v0, already fails"),
        ((ABSENT, BAD), 3, "v1, already fails"),
        ((ABSENT, ABSENT), 3, "no version could run"),
        ((ABSENT, GOOD, ABSENT, GOOD, BAD, ABSENT), 0, "First bad version: v4 "),
        ((GOOD, ABSENT, BAD), 3, "one of v1, v2"),
        ((GOOD, "crash", GOOD, BAD), 0, "First bad version: v3 "),
        ((GOOD, GOOD, "crash", BAD), 3, "fails in another way"),
        ((GOOD, "exit", "lost"), 3, "fails in another way"),
        ((GOOD, "error,call=/opt/1/k.cl", "error,call=/opt/2/k.cl"), 0, "First bad version: v1 "),
    ],
)
def test_ends_and_skips(bisect, faults, code, words):
    done = bisect(entries(*faults))
    assert done.code == code
    assert words in done.stdout


def test_a_cpu_runtime_cannot_clear_a_version_that_lost_its_gpu(bisect):
    versions = entries(GOOD, GOOD, BAD)
    for entry in versions[0], versions[2]:
        entry["env"]["FFTCHECK_FAULT"] = entry["env"]["FFTCHECK_FAULT"].replace(
            "device", "device,gpu=1"
        )
    done = bisect(versions)
    assert (done.code, "v1: skipped: it sees no GPU" in done.stdout) == (3, True)


def test_two_entries_that_load_the_same_code_stop_it(bisect):
    done = bisect(
        [{"name": "old", "env": {"MISSPELT": "1"}}, {"name": "new", "env": {"FFTCHECK_FAULT": BAD}}]
    )
    assert done.code == 3
    assert "very same code" in done.stderr


def test_a_flaky_failure_is_repeated_until_a_pass_means_something(bisect, tmp_path):
    done = bisect(entries(GOOD, f"noise,once={tmp_path / 'once'}"))
    assert "in 1 of 12 runs" in done.stdout
    assert "v0: good: passed 100 times" in done.stdout


def test_it_resumes_after_a_set_up_that_reboots(bisect, tmp_path):
    versions = entries(GOOD, GOOD, BAD)
    # The harness is the parent of the guard, which is this shell's parent.
    versions[1]["setup"] = "echo ran >> setups; kill -9 $(cut -d' ' -f4 /proc/$PPID/stat)"
    assert bisect(versions, "--out", "out").code == -9
    state = tmp_path / "out" / "bisect.json"
    state.write_text(json.dumps({**json.loads(state.read_text()), "boot_id": "before"}))
    assert "--resume" in bisect(versions, "--out", "out").stderr
    assert "First bad version: v2 " in bisect(versions, "--out", "out", "--resume").stdout
    assert (tmp_path / "setups").read_text() == "ran\n"


def test_resuming_tries_a_mended_version_again(bisect):
    assert bisect(entries(GOOD, ABSENT, BAD), "--out", "out").code == 3
    done = bisect(entries(GOOD, BAD, BAD), "--out", "out", "--resume")
    assert (done.code, "First bad version: v1 " in done.stdout) == (0, True)


@pytest.mark.parametrize("option", [["--repeat", 9], ["--strict"], ["--max-ulp", 0.1]])
def test_verdicts_are_not_reused_under_other_options(bisect, option):
    assert bisect(entries(GOOD, GOOD), "--out", "out").code == 3
    done = bisect(entries(GOOD, GOOD), "--out", "out", "--resume", *option)
    assert (done.code, option[0] in done.stderr) == (2, True)


def test_a_set_up_that_fails_skips_its_version(bisect):
    versions = entries(GOOD, GOOD, BAD)
    versions[0]["setup"] = "echo no such package; exit 100"
    assert (
        "v0: skipped: its set-up exited with status 100: no such package" in bisect(versions).stdout
    )


def test_each_version_gets_its_own_empty_kernel_cache(fftcheck, tmp_path):
    (tmp_path / "versions.json").write_text(json.dumps(entries(GOOD, BAD)))
    program = BUILD / "libexec/fftcheck/fftcheck-worker-fault"
    worker = f'echo "$POCL_KERNEL_CACHE $POCL_CACHE_DIR" >> caches; {program}'
    assert (
        fftcheck("bisect", "c2c/f32/64", "--versions", "versions.json", "--worker", worker).code
        == 0
    )
    caches = set((tmp_path / "caches").read_text().splitlines())
    assert len(caches) == 2 and all(cache.startswith("0 /") for cache in caches)


def test_the_files_of_format_1_still_open(bisect, tmp_path):
    fixtures = ROOT / "tests" / "fixtures"
    (tmp_path / "out").mkdir()
    shutil.copy(fixtures / "bisect-v1.json", tmp_path / "out" / "bisect.json")
    saved = "\ufeff" + (fixtures / "versions-v1.json").read_text().replace("\n", "\r\n")
    done = bisect(saved, "--out", "out", "--resume")
    assert "First bad version: v1 " in done.stdout


@pytest.mark.parametrize(
    "versions, words",
    [
        (
            [{"name": "a"}, {"name": "b", "evn": {}}],
            "versions.json, version 2: unknown key 'evn'; did you mean 'env'?",
        ),
        ([{"name": "a"}], "at least two"),
        ([{"name": "a"}, {"name": "a"}], "used twice"),
        ('{"version": 2, "versions": []}', "newer fftcheck"),
    ],
)
def test_a_mistake_in_the_list_is_named(bisect, versions, words):
    done = bisect(versions)
    assert done.code == 2
    assert words in done.stderr


def test_pocl_7_1_is_the_first_bad_one(fftcheck, tmp_path):
    versions = [{"name": "3.1"}] + [
        {"name": v, "env": pocl_environment(v)} for v in ("5.0", "6.0", "7.1")
    ]
    (tmp_path / "pocl.json").write_text(json.dumps(versions))
    env = {"FFTCHECK_PREFIX": str(other_version("fftcheck-vkfft-1.3.4"))}
    done = fftcheck(
        "bisect",
        "c2c/f64/808/inplace/batch=4",
        "--versions",
        "pocl.json",
        "--backend",
        "vkfft-opencl",
        env=env,
    )
    assert "First bad version: 7.1 (the last good one is 6.0)" in done.stdout
    assert "libpocl" in done.stdout
