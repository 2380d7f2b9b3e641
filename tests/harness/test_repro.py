"""`fftcheck repro`: what a bundle holds and says for each outcome, and how it is written."""

import json
import shutil
import zipfile

import numpy as np
import pytest
from bundles import Bundle, offline
from support import BUILD, ROOT

FIXTURE = ROOT / "tests" / "fixtures" / "bundle-v1"


def repro(fftcheck, fault, case, *arguments, out="bundle", env=None):
    env = {"FFTCHECK_FAULT": fault, **(env or {})}
    return fftcheck("repro", case, "--backend", "fault", "--out", out, *arguments, env=env)


def faulty(fftcheck, fault, case, *arguments, env=None):
    done = repro(fftcheck, fault, case, *arguments, env=env)
    assert done.code == 0, done.stderr
    return Bundle(fftcheck.folder / "bundle")


def test_wrong_result_has_its_data_and_pattern(fftcheck):
    bundle = faulty(fftcheck, "scale,by=2", "r2c/f32/6x8/batch=3")
    x, expected, actual = (
        np.load(bundle.folder / f"{name}.npy") for name in ("input", "expected", "actual")
    )
    assert x.shape == (3, 6, 8)
    np.testing.assert_allclose(expected, np.fft.rfft2(x.astype(float)), atol=1e-13)
    np.testing.assert_allclose(actual, 2 * expected, atol=1e-4)
    assert bundle.issue.startswith("## Wrong result: r2c/f32/6x8/batch=3")
    for words in ("pattern: ", "Why the input is valid", "Build IDs", "no standalone program"):
        assert words in bundle.issue
    assert (bundle.folder / "values.png").read_bytes().startswith(b"\x89PNG")
    present = {str(p.relative_to(bundle.folder)) for p in bundle.folder.rglob("*") if p.is_file()}
    assert present == {*bundle.manifest["files"], "manifest.json"}


@pytest.mark.parametrize(
    ("fault", "outcome", "headline"),
    [
        ("crash", "crash", "Crash"),
        ("hang", "timeout", "No answer in time"),
        ("error,stage=plan", "error", "A call fails"),
    ],
)
def test_no_output_still_gives_input_and_expected(fftcheck, fault, outcome, headline):
    bundle = faulty(fftcheck, fault, "c2c/f64/12/roundtrip", "--timeout", "2")
    assert bundle.manifest["outcome"] == outcome
    assert bundle.issue.startswith(f"## {headline}")
    x, back = (np.load(bundle.folder / name) for name in ("input.npy", "expected-back.npy"))
    np.testing.assert_allclose(back, 12 * x, atol=1e-13)
    assert not (bundle.folder / "actual.npy").exists()


def test_out_of_contract_input_is_said_first(fftcheck):
    bundle = faulty(fftcheck, "noise,on=*hermitian=no*", "c2r/f32/8x8/hermitian=no")
    assert bundle.manifest["outcome"] == "out-of-contract"
    title, _, first, *_ = bundle.issue.splitlines()
    assert "outside the library's contract" in title
    assert "not Hermitian" in first
    assert "bug" not in bundle.issue.lower()
    assert "input is valid" not in bundle.issue


def test_imprecise_is_no_violation(tmp_path):
    case = "c2c/f32/64/fastmath"
    issue = offline(tmp_path / "b", case, "vkfft-opencl", "VkFFT 1.3.4", "GPU", "imprecise").issue
    prose = issue.partition("<details>")[0].lower()
    assert "permit this error" in prose
    assert not any(word in prose for word in ("wrong", "violat", "bug"))


def test_the_users_own_limit_is_not_called_a_wrong_result(fftcheck):
    issue = faulty(fftcheck, "", "c2c/f32/64", "--max-ulp", 0.5).issue
    assert issue.startswith("## Error above a chosen limit")
    assert "does not show a fault" in issue


def test_a_pass_is_said_plainly(fftcheck):
    done = repro(fftcheck, "", "c2c/f32/8")
    assert (done.code, "passes here" in done.stdout) == (0, True)
    assert "The case passes here" in Bundle(fftcheck.folder / "bundle").issue


@pytest.mark.parametrize("case", ["c2c/f16/8", "c2c/f64/1048576x1048576"])
def test_unjudged_case_writes_nothing(fftcheck, case):
    assert fftcheck("repro", case, "--backend", "fftw", "--out", "b").code == 3
    assert not (fftcheck.folder / "b").exists()


def test_takes_the_first_target_that_fails(fftcheck):
    worker = f"FFTCHECK_FAULT=nan {BUILD}/libexec/fftcheck/fftcheck-worker-fault"
    done = fftcheck("repro", "c2c/f32/8", "--backend", "fftw", "--worker", worker, "--out", "b")
    assert "the first of 2 targets to fail" in done.stdout
    assert "given by --worker" in Bundle(fftcheck.folder / "b").issue


def test_too_large_for_its_data_points_at_explain(tmp_path):
    bundle = offline(tmp_path / "b", "c2c/f32/4096/batch=65536", "cufft", "cuFFT", "GPU", "crash")
    assert sorted(bundle.manifest["files"]) == ["ISSUE.md", "report.json"]
    assert "too large for its data" in bundle.issue
    assert "fftcheck explain c2c/f32/4096/batch=65536" in bundle.issue


def test_driver_text_stays_text(tmp_path):
    device = 'GPU"); system("x */ \\\n```\n<b>@team {{case}}' + "x" * 70_000
    bundle = offline(tmp_path / "b", "c2c/f32/8", "clfft", "clFFT", device, "inaccurate")
    prose, _, program = bundle.issue.partition("<details>")
    assert "<b>" not in prose
    assert program.count("```") == 2
    assert r'"GPU\042); system(\042x */ \134\012\140\140\140\012<b>@team {{case}}x' in program
    assert len(bundle.issue) < 30_000


def test_holds_no_home_path(fftcheck, tmp_path):
    home = tmp_path / "home_of_someone"
    env = {"HOME": str(home), "LD_LIBRARY_PATH": f"{home}/lib"}
    bundle = faulty(fftcheck, f"crash,while={home}/none;nan", "c2c/f32/8", env=env)
    assert "LD_LIBRARY_PATH: ~/lib" in bundle.issue
    for file in bundle.folder.iterdir():
        assert b"of_someone" not in file.read_bytes(), file


def test_zip_opens_with_report(fftcheck):
    assert repro(fftcheck, "nan", "c2c/f32/8", out="new/b.ZIP").code == 0
    with zipfile.ZipFile(fftcheck.folder / "new" / "b.ZIP") as archive:
        assert archive.testzip() is None
        archive.extractall(fftcheck.folder / "unpacked")
    assert Bundle(fftcheck.folder / "unpacked").manifest["outcome"] == "wrong"
    for path in ("new/b.ZIP", "unpacked"):
        shown = fftcheck("report", path)
        assert (shown.code, "NaN or infinity" in shown.stdout) == (0, True), shown.stderr
    assert fftcheck("report", "new/b.ZIP", "--out", "new/b.ZIP").code == 2


@pytest.mark.parametrize("out", ["taken.zip", "taken", "."])
def test_never_overwrites(fftcheck, out):
    kept = fftcheck.folder / ("notes" if out == "." else out)
    kept.write_text("mine")
    done = repro(fftcheck, "nan", "c2c/f32/8", out=out)
    assert (done.code, "already exists" in done.stderr) == (2, True)
    assert [p.read_text() for p in fftcheck.folder.iterdir()] == ["mine"]


@pytest.mark.parametrize("out", ["b", "b.zip"])
def test_a_full_disk_leaves_no_half_bundle(fftcheck, out):
    resource = pytest.importorskip("resource")
    limit = 1 << 20

    def cramped():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    done = fftcheck(
        "repro", "c2c/f32/100000", "--backend", "fftw", "--out", out, preexec_fn=cramped
    )
    assert done.code == 4, done.stderr
    assert not [p for p in fftcheck.folder.rglob("*") if p.is_file()]


def test_version_1_opens_and_newer_is_refused(fftcheck):
    for path in (FIXTURE, shutil.make_archive(str(fftcheck.folder / "v1"), "zip", FIXTURE)):
        assert "the output is the right one times 2" in fftcheck("report", path).stdout
    newer = shutil.copytree(FIXTURE, fftcheck.folder / "newer")
    manifest = json.loads((newer / "manifest.json").read_text())
    (newer / "manifest.json").write_text(json.dumps(manifest | {"version": 2}))
    for path in (newer, shutil.make_archive(str(newer), "zip", newer)):
        done = fftcheck("report", path)
        assert (done.code, "use a newer fftcheck" in done.stderr) == (2, True)


def test_damaged_zip_is_refused(fftcheck):
    (fftcheck.folder / "b.zip").write_bytes(b"PK\3\4 cut off")
    done = fftcheck("report", "b.zip")
    assert (done.code, "damaged" in done.stderr) == (2, True)
