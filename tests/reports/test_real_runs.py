"""The commands on saved runs, fed by real back ends."""

import json
import re
import shlex

from reports.made_up import validate
from support import other_version, pocl_environment, read_reports

FFTW = ["--backend", "fftw", "--jobs", "1"]


def sweep(folder, **group):
    (folder / "sweep.json").write_text(json.dumps({"groups": [{"kind": "c2c", **group}]}))
    return ["--suite", "sweep.json"]


def without_times(report):
    return [{k: v for k, v in r.items() if not k.endswith("_seconds")} for r in report["results"]]


def test_four_shards_merge_into_the_results_of_one_run(fftcheck, tmp_path):
    suite = sweep(tmp_path, precision=["f16", "f32", "f64"], length="2..40")
    whole = fftcheck.run(*FFTW, *suite)
    shards = [fftcheck.run(*FFTW, *suite, "--shard", f"{i}/4").folder for i in (4, 2, 1, 3)]
    assert fftcheck("merge", *shards, "--out", "all").code == whole.code == 0
    (merged,), (single,) = read_reports(tmp_path / "all"), whole.reports
    validate(single)
    validate(merged)
    assert merged["summary"] == {"pass": 78, "unsupported": 39}
    assert without_times(merged) == without_times(single)
    assert fftcheck("diff", whole.folder, "all").stdout.startswith("PASS: no result changed")
    assert fftcheck("merge", *shards[1:], "--out", "part").code == 3
    done = fftcheck("run", "--resume", "--out", "all")
    assert done.code == 2 and "cannot be resumed" in done.stderr


def test_the_printed_command_fails_again_and_a_baseline_accepts_it(fftcheck):
    cases = ["c2c/f32/1024", "c2c/f32/1", "--max-ulp", "1"]
    red = fftcheck.run(*FFTW, *cases)
    validate(red.reports[0])
    (command,) = re.findall(r"rerun: fftcheck (.*)", red.stdout)
    assert red.code == fftcheck(*shlex.split(command)).code == 1
    assert fftcheck("baseline", red.folder, "--out", "known.json").code == 0
    for baseline in (red.folder, "known.json"):
        done = fftcheck.run(*FFTW, *cases, "--baseline", baseline)
        assert done.code == 0 and "1 known failure" in done.stdout


def test_fresh_rounding_errors_are_not_drift(fftcheck, tmp_path):
    """Another seed draws every rounding error anew, as another algorithm of equal quality would."""
    inputs = ["uniform", "normal", "tone", "impulse", "power-law"]
    suite = sweep(tmp_path, precision="f32", length=["4..40", "250..260", 1024], input=inputs)
    for seed in (1, 2):
        (report,) = fftcheck.run(*FFTW, *suite, "--seed", seed).reports
        for result in report["results"]:
            result.update(case=result["case"].split("/seed=")[0], input_hash="same")
        (tmp_path / f"{seed}.json").write_text(json.dumps(report))
    summary = json.loads(fftcheck("diff", "1.json", "2.json", "--format", "json").stdout)["summary"]
    assert summary["changed-bits"] > 200
    assert summary["drift"] == summary["improved"] == 0


def test_a_baseline_from_pocl_6_shows_what_pocl_7_broke(fftcheck, tmp_path):
    workers = {"FFTCHECK_PREFIX": str(other_version("fftcheck-vkfft-1.3.4"))}
    suite = [*sweep(tmp_path, precision="f64", length="2..128", inplace=True)]
    suite += ["--backend", "vkfft-opencl"]
    pocl6, pocl7 = ({**workers, **pocl_environment(version)} for version in ("6.0", "7.1"))
    old = fftcheck.run(*suite, env=pocl6, out="pocl6")
    assert old.code == 0 and len(old.results) == 127

    new = fftcheck.run(*suite, "--baseline", old.folder, env=pocl7, out="pocl7")
    broken = {name for name, outcome in new.outcomes.items() if outcome != "pass"}
    assert new.code == 1 and "c2c/f64/97/inplace" in broken
    assert set(re.findall(r"c2c/f64/\d+/inplace", new.stdout)) == broken
    assert fftcheck("diff", old.folder, new.folder).code == 1

    for run in (old, new):
        assert fftcheck("baseline", run.folder, "--out", "known.json").code == 0
    again = fftcheck.run(
        *broken, "--backend", "vkfft-opencl", "--baseline", "known.json", env=pocl7
    )
    assert again.code == 0 and f"{len(broken)} known failures" in again.stdout
    assert fftcheck("merge", new.folder, "--out", "all", "--baseline", "known.json").code == 0
