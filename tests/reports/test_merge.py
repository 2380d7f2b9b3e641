"""fftcheck merge, on shards that do not fit together."""

import pytest
from reports.made_up import ended, passed, save, validate, wrong
from support import read_reports


@pytest.fixture
def shard(tmp_path):
    def make(number, results=None, **run):
        results = results or [passed(f"c2c/f32/{10 * number + i}") for i in range(2)]
        return save(tmp_path / f"s{number}", results, **{"shard": number, "shards": 3, **run})

    return make


def test_shards_are_interleaved_and_keep_their_standing(fftcheck, shard, tmp_path):
    known = [wrong("c2c/f32/20", baseline={"standing": "known"})]
    unsupported = [ended("c2c/f32/30", "unsupported")]
    shards = [shard(3, unsupported, named=True), shard(1), shard(2, known, with_baseline=True)]
    assert fftcheck("merge", *shards, "--out", "all").code == 0
    (report,) = read_reports(tmp_path / "all")
    validate(report)
    assert [result["case"][8:] for result in report["results"]] == ["10", "20", "30", "11"]
    assert (report["run"]["shards"], report["run"]["selected"]) == (1, 4)


def test_a_missing_shard_stays_on_record(fftcheck, shard):
    done = fftcheck("merge", shard(1), shard(3), "--out", "all")
    assert done.code == 3 and "missing 1 shard: 2/3" in done.stdout
    assert fftcheck("report", "all").stdout == done.stdout
    assert fftcheck("merge", "all", "--out", "again").code == 3


@pytest.mark.parametrize(
    ("odd", "code", "words"),
    [
        ({"selection": "other"}, 2, "s3' is foreign"),
        ({"shards": 4}, 2, "one of 4 shards"),
        ({"strict": True}, 2, "--strict"),
        ({"shard": 2}, 2, "shard 2/3 of vkfft-opencl on Card 9 is repeated"),
        ({"results": [passed("c2c/f32/5", index=0)]}, 2, "takes the place"),
        ({"ending": "interrupted"}, 3, "shard 3/3 is unfinished"),
        ({"selected": 9}, 3, "shard 3/3 is unfinished"),
        ({"key": {"driver": "2.0"}}, 3, "under another key: vkfft-opencl on Card 9, driver acme 2"),
        ({"key": {"instance": 1}}, 0, "6 passed, on 1 target"),
        ({"ending": "budget", "selected": 9}, 0, "the budget was spent"),
    ],
)
def test_an_odd_shard_is_noticed(fftcheck, shard, odd, code, words):
    done = fftcheck("merge", shard(1), shard(2), shard(3, **odd), "--out", "all")
    assert done.code == code and words in done.stdout + done.stderr
    # A refusal leaves the folder free, and a merged run is never overwritten.
    again = fftcheck("merge", shard(1), shard(2), shard(3), "--out", "all")
    assert again.code == (0 if code == 2 else 2)


@pytest.mark.parametrize(
    ("libraries", "code"),
    [
        ({"libpocl.so.2": "bb", "libLLVM-15.so": "cc"}, 2),
        ({"libpocl.so.2": "aa", "libLLVM-16.so": "dd"}, 2),
        ({"libpocl.so.2": "aa", "libLLVM-15.so": "cc", "libc.so.6": "2", "libz.so.1": "2"}, 0),
        ({"libpocl.so.2": "aa", "libLLVM-15.so": "cc", "libanother-icd.so": "ee"}, 0),
    ],
)
def test_shards_must_be_of_one_build_of_the_library_and_driver(fftcheck, shard, libraries, code):
    usual = {"libpocl.so.2": "aa", "libLLVM-15.so": "cc", "libc.so.6": "1", "libz.so.1": "1"}
    shards = [shard(n, environment={"libraries": usual}) for n in (1, 2)]
    odd = shard(3, environment={"libraries": libraries})
    done = fftcheck("merge", *shards, odd, "--out", "all")
    assert (done.code, "different builds" in done.stderr) == (code, code == 2)


def test_a_back_end_that_one_shard_lacks_is_noticed(fftcheck, shard):
    for number in (1, 2):
        shard(number, key={"backend": "clfft"}, file="clfft.json")
    done = fftcheck("merge", shard(1), shard(2), shard(3), "--out", "all")
    assert done.code == 3 and "clfft on Card 9 with" in done.stdout
