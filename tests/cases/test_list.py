"""`fftcheck list`, as a user runs it."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from support import PROGRAM, ROOT, VERSIONS

MANUAL = (ROOT / "docs" / "suites.md").read_text()


def listed(fftcheck, *arguments):
    done = fftcheck("list", *arguments)
    assert done.code == 0, done.stderr
    return done.stdout.splitlines()


def test_names_are_printed_in_canonical_form(fftcheck):
    names = listed(fftcheck, "C2C/F32/8/batch=2/inverse", "c2c/f32/8/inverse/batch=2", "r2c/f64/9")
    assert names == ["c2c/f32/8/inverse/batch=2", "r2c/f64/9"]
    assert listed(fftcheck) == listed(fftcheck, "--suite", "smoke")


def test_an_empty_prefix_counts_as_none(fftcheck):
    assert fftcheck("list", env={"FFTCHECK_PREFIX": ""}).stdout.splitlines() == listed(fftcheck)


def test_the_manual_gives_the_true_size_of_each_suite(fftcheck):
    table = MANUAL.split("## Built-in suites")[1].split("\n## ")[0]
    sizes = dict(re.findall(r"^\| `(\w+)` \| ([\d,]+) \|", table, re.MULTILINE))
    assert set(sizes) == {path.stem for path in (ROOT / "cases" / "suites").glob("*.json")}
    for suite, size in sizes.items():
        assert f"{len(listed(fftcheck, '--suite', suite)):,}" == size, suite


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_manuals_example_works_however_it_is_saved(fftcheck, tmp_path, encoding):
    example = MANUAL.split("```jsonc\n")[1].split("```")[0]
    (tmp_path / "my suite.json").write_text(example, encoding=encoding, newline="\r\n")
    names = listed(fftcheck, "--suite", "my suite.json")
    assert len(names) == len(listed(fftcheck)) + 3 + 96 + 8 - 2
    assert names[-1] == "c2c/f32/9x64/ostride=1x9"


def test_shards_of_the_random_suite_add_up(fftcheck):
    random = ["--suite", "random", "--seed", 3, "--count", 200, "--filter", "*/f64/*"]
    whole = listed(fftcheck, *random)
    shards = [listed(fftcheck, *random, "--shard", f"{i}/3") for i in (1, 2, 3)]
    assert len(whole) == 200
    assert all(shards)
    assert sorted(name for shard in shards for name in shard) == sorted(whole)
    assert listed(fftcheck, *whole) == whole


def test_mistakes_exit_2_and_name_the_way_out(fftcheck, tmp_path):
    (tmp_path / "a.json").write_text('{"groups": [{"kind": "c2c", "precison": "f32"}]}')
    for arguments, words in [
        (["--suite", "a.json"], "a.json, at groups[0]: unknown key 'precison'; did you mean"),
        (["--suite", "standrad"], "did you mean 'standard'?"),
        (["--suite", "."], "is a folder"),
        (["--shard", "0/2"], "--shard"),
        (["c2c/f32/8/inpalce"], "did you mean 'inplace'?"),
    ]:
        done = fftcheck("list", *arguments)
        assert (done.code, done.stdout) == (2, ""), arguments
        assert words in done.stderr


def peak_kib(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1])


@pytest.mark.skipif(not VERSIONS, reason="slow: run scripts/test --all")
def test_ten_million_names_stream_in_constant_memory(tmp_path):
    group = {"kind": "c2c", "precision": "f32", "length": "1..1000000000"}
    (tmp_path / "a.json").write_text(json.dumps({"groups": [group]}))
    command = [PROGRAM, "list", "--suite", tmp_path / "a.json"]
    peaks = {}
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        for count, name in zip(range(1, 10_000_001), process.stdout, strict=False):
            if count % 1_000_000 == 0:
                assert name == b"c2c/f32/%d\n" % count
                peaks[count] = peak_kib(process)
        process.kill()
    assert peaks[10_000_000] < peaks[1_000_000] + 1024
