"""The examples in examples/ci."""

import os
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
import yaml
from support import PROGRAM, ROOT, VERSIONS, other_version, read_reports

EXAMPLES = ROOT / "examples/ci"
NAMESPACES = ["unshare", "--net", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc"]


def github_commands():
    jobs = yaml.safe_load((EXAMPLES / "github-actions.yml").read_text())["jobs"]
    return [[step["run"] for step in job["steps"] if "run" in step] for job in jobs.values()]


def gitlab_commands():
    jobs = yaml.safe_load((EXAMPLES / "gitlab-ci.yml").read_text())
    return [job["script"] + job.get("after_script", []) for job in jobs.values() if "script" in job]


@pytest.mark.parametrize("commands", [github_commands, gitlab_commands])
def test_a_pipelines_commands_work_in_order(fftcheck, tmp_path, commands):
    (shard,), verdict = commands()
    assert "--suite nightly --device gpu" in shard
    shard = shard.replace("--suite nightly --device gpu", "--suite smoke --backend fftw")
    first = fftcheck.run("--backend", "fftw")
    fftcheck("baseline", first.folder, "--out", "fftcheck-baseline.json")

    def shell(command, number=0):
        env = {**os.environ, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
        env.update(SHARD=str(number), CI_NODE_INDEX=str(number), CI_NODE_TOTAL="4")
        env.update(GITHUB_STEP_SUMMARY="summary.md")
        subprocess.run(["bash", "-ec", command], cwd=tmp_path, env=env, check=True)

    for number in range(1, 5):
        shell(shard, number)
    shell("\n".join(verdict))
    (junit,), (summary,) = tmp_path.rglob("junit.xml"), tmp_path.rglob("summary.md")
    assert ElementTree.parse(junit).getroot().get("tests") == str(len(first.results))
    assert summary.read_text().startswith("## PASS")


def test_actionlint_accepts_the_workflow():
    actionlint = other_version("actionlint") / "bin/actionlint"
    assert subprocess.run([actionlint, EXAMPLES / "github-actions.yml"]).returncode == 0


def run_on_slurm(tmp_path, *arguments, **variables):
    if not VERSIONS or not all(
        map(shutil.which, ["munged", "slurmctld", "slurmd", "sbatch", "ip"])
    ):
        pytest.skip("needs slurm-wlm and iproute2: run scripts/test --all")
    if subprocess.run([*NAMESPACES, "true"], capture_output=True).returncode != 0:
        pytest.skip("needs root, for a private network")
    command = [*NAMESPACES, ROOT / "tests/reports/one_node_slurm.sh", tmp_path / "slurm"]
    command += [EXAMPLES / "slurm-array.sh", "night", "--backend", "fftw", *arguments]
    env = {**os.environ, "FFTCHECK": str(PROGRAM), "FFTCHECK_DEVICE": "cpu", "SBATCH_GRES": "none"}
    env.update(variables)
    assert subprocess.run(command, cwd=tmp_path, env=env, timeout=300).returncode == 0
    (merged,) = read_reports(tmp_path / "night/merged")
    assert len(list(tmp_path.glob("night/task-*.log"))) == 4
    return merged


def test_the_job_array_runs_on_a_real_slurm(fftcheck, tmp_path):
    merged = run_on_slurm(tmp_path, "--suite", "smoke")
    outcomes = {result["case"]: result["outcome"] for result in merged["results"]}
    assert outcomes == fftcheck.run("--backend", "fftw").outcomes
    assert (tmp_path / "night/junit.xml").exists()


def test_the_job_array_hunts_with_one_corpus(tmp_path):
    arguments = ["--budget", "3s", "--filter", "r2c/*", "--corpus", "corpus"]
    merged = run_on_slurm(tmp_path, *arguments, FFTCHECK_COMMAND="hunt")
    assert merged["run"]["hunt"]
    assert {result["index"] % 4 for result in merged["results"]} == {0, 1, 2, 3}
    assert (tmp_path / "night/merged/found.json").exists()
    assert list(tmp_path.glob("corpus/fftw.paths.*.json"))
