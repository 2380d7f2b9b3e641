"""An installed tree, moved elsewhere: the program, its man page, completions and C++ package."""

import re
import shutil
import subprocess

import pytest
from support import BUILD, ROOT

CACHE = (BUILD / "CMakeCache.txt").read_text()
pytestmark = pytest.mark.skipif(
    re.search(r"^(FFTCHECK_SANITIZE|CMAKE_TOOLCHAIN_FILE):\w+=.", CACHE, re.M) is not None,
    reason="sanitizer and cross builds are not for installing here",
)


def call(*words, check=True, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == 0 or not check, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    call("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


@pytest.fixture(scope="module")
def example(prefix):
    source = shutil.copytree(ROOT / "examples/cpp-driver", prefix.parent / "example")
    call("cmake", "-S", source, "-B", source / "build", "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}")
    call("cmake", "--build", source / "build")
    return source


def test_the_program_finds_its_workers_and_suites(prefix, tmp_path):
    assert "PASS" in call(prefix / "bin/fftcheck", "run", "--backend", "fftw", cwd=tmp_path).stdout
    assert not list(prefix.rglob("fftcheck-worker-fault*"))


def test_the_man_page_has_every_command_and_option(prefix):
    page = (prefix / "share/man/man1/fftcheck.1").read_text().replace("\\-", "-")
    listing = call(prefix / "bin/fftcheck", "--help").stdout.partition("Subcommands:")[2]
    commands = re.findall(r"^  ([\w-]+)", listing, re.M)
    assert "run" in commands
    for command in commands:
        section = page.partition(f".SS fftcheck {command}\n")[2].partition("\n.S")[0]
        options = re.findall(
            r"^  (--[\w-]+)", call(prefix / "bin/fftcheck", command, "-h").stdout, re.M
        )
        assert section and all(option in section for option in options)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("conf", ["conform"]),
        ("run --back", ["--backend"]),
        ("run --suite smo", ["smoke"]),
        ("run --backend cuf", ["cufft", "cufftdx"]),
        ("run --out resu", []),
        ("run r2c/f64/4x6/inplace/sc", ["r2c/f64/4x6/inplace/scale="]),
    ],
)
def test_bash_completes(prefix, typed, offered):
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_LINE="$*"; COMP_POINT=${#COMP_LINE}'
    script += '; _fftcheck "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"'
    file = prefix / "share/bash-completion/completions/fftcheck"
    assert call("bash", "-c", script, file, "fftcheck", *typed.split()).stdout.split() == offered


def test_fish_completes(prefix):
    if not shutil.which("fish"):
        pytest.skip("needs fish")
    file = prefix / "share/fish/vendor_completions.d/fftcheck.fish"
    done = call("fish", "-c", f"source '{file}'; complete -C 'fftcheck run --backend cuf'")
    assert done.stdout.startswith("cufft")
    done = call("fish", "-c", f"source '{file}'; complete -C 'fftcheck run c2c/f32/8/batch=2/rou'")
    assert done.stdout.split() == ["c2c/f32/8/batch=2/roundtrip"]


def test_zsh_completes(prefix):
    if not shutil.which("zsh"):
        pytest.skip("needs zsh")
    # compadd works only at a prompt, so a function shows what it is offered.
    script = "compadd() { print -l -- $@ }; words=(fftcheck run --backend c); CURRENT=4; _fftcheck"
    load = "fpath=($0 $fpath); autoload _fftcheck; "
    done = call("zsh", "-c", load + script, prefix / "share/zsh/vendor-completions")
    assert "cufft" in done.stdout.split()


def test_the_headers_need_no_other_package(prefix):
    text = "".join(path.read_text() for path in (prefix / "include").rglob("*.hpp"))
    assert set(re.findall(r'#include [<"](\w+)/', text)) == {"fftcheck", "gtest"}
    assert "fftw_" not in call("nm", prefix / "lib/libfftcheck-driver.a").stdout


def test_the_example_driver_conforms(prefix, example):
    call(prefix / "bin/fftcheck", "conform", "--worker", example / "build/naive-worker")


def test_a_suite_runs_as_googletest_cases(example):
    printed = call(example / "build/naive-test").stdout
    assert "[       OK ] Smoke.c2c_f32_13_batch_5" in printed
    assert "[  SKIPPED ] Smoke.r2c_f32_256" in printed
    assert "[       OK ] Smoke.JudgesSomething" in printed


def test_a_declined_case_fails_where_a_baseline_expects_it_judged(prefix, example, tmp_path):
    program, worker = prefix / "bin/fftcheck", example / "build/naive-worker"
    known = tmp_path / "known.json"
    call(program, "run", "c2c/f32/8", "r2c/f32/256", "--worker", worker, "--out", tmp_path / "run")
    call(program, "baseline", tmp_path / "run", "--out", known)
    original = (example / "naive_test.cpp").read_text()
    changed = original.replace("WORKER}", f'WORKER, "--baseline", "{known}"}}')
    (example / "naive_test.cpp").write_text(changed)
    try:
        call("cmake", "--build", example / "build")
    finally:
        (example / "naive_test.cpp").write_text(original)
    printed = call(example / "build/naive-test", "--gtest_filter=*.r2c*", check=False).stdout
    assert "[  SKIPPED ] Smoke.r2c_f32_256" in printed
    assert "[  FAILED  ] Smoke.r2c_f64_12x30_inplace" in printed


@pytest.mark.parametrize(
    ("right", "wrong", "failing", "words"),
    [
        ("? 1 : -1", "? -1 : 1", "c2c_f32_13_batch_5", "above its bound"),
        ("return std::nullopt", 'return "never"', "JudgesSomething", "declined every case"),
        ("return {cpu}", "return {}", "c2c_f32_13_batch_5", "nothing was judged"),
    ],
)
def test_a_wrong_driver_fails_them(example, right, wrong, failing, words):
    original = (ROOT / "examples/cpp-driver/naive_worker.cpp").read_text()
    assert right in original
    (example / "naive_worker.cpp").write_text(original.replace(right, wrong))
    call("cmake", "--build", example / "build")
    done = call(example / "build/naive-test", f"--gtest_filter=*.{failing}", check=False)
    assert done.returncode == 1
    assert words in done.stdout
