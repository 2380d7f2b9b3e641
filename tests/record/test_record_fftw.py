"""Each of FFTW's planning calls gets the right case. That --check passes shows the layout too."""

import pytest
from record.recorded import record, record_script
from support import BUILD, read_reports

# x and y are noise, s is a Hermitian spectrum, and z is a second plane.
IN_C = {
    "'dft_1d', 12, x, y, -1": "c2c/f64/12",
    "'dft_2d', 3, 4, x, x, 1": "c2c/f64/3x4/inverse/inplace",
    "'dft_3d', 2, 3, 4, x, y, -1": "c2c/f64/2x3x4",
    "'dft', 4, [2, 3, 4, 5], x, y, 1": "c2c/f64/2x3x4x5/inverse",
    "'dft_r2c_1d', 9, x, y": "r2c/f64/9",
    "'dft_r2c_2d', 3, 6, x, x": "r2c/f64/3x6/inplace",
    "'dft_r2c_3d', 2, 3, 5, x, y": "r2c/f64/2x3x5",
    "'dft_r2c', 2, [4, 7], x, x": "r2c/f64/4x7/inplace",
    "'dft_c2r_1d', 10, s, y": "c2r/f64/10",
    "'dft_c2r_2d', 3, 6, s, s": "c2r/f64/3x6/inplace",
    "'dft_c2r_3d', 2, 3, 5, s, y": "c2r/f64/2x3x5",
    "'dft_c2r', 2, [4, 7], s, y": "c2r/f64/4x7",
    "'r2r_1d', 8, x, y, DCT1": "dct1/f64/8",
    "'r2r_1d', 8, x, y, DCT3": "dct3/f64/8",
    "'r2r_1d', 8, x, y, DCT4": "dct4/f64/8",
    "'r2r_1d', 8, x, y, DST1": "dst1/f64/8",
    "'r2r_1d', 8, x, y, DST2": "dst2/f64/8",
    "'r2r_2d', 3, 4, x, x, DCT2, DCT2": "dct2/f64/3x4/inplace",
    "'r2r_3d', 2, 3, 4, x, y, DST3, DST3, DST3": "dst3/f64/2x3x4",
    "'r2r', 2, [5, 6], x, y, [DST4, DST4]": "dst4/f64/5x6",
    "'many_dft', 1, [8], 3, x, None, 3, 1, y, None, 1, 9, -1": (
        "c2c/f64/8/batch=3/istride=3/idist=1/odist=9"
    ),
    "'many_dft', 2, [3, 4], 1, x, [9, 6], 2, 0, y, None, 1, 0, -1": "c2c/f64/3x4/istride=12x2",
    "'many_dft_r2c', 2, [3, 6], 2, x, None, 1, 24, x, None, 1, 12": "r2c/f64/3x6/inplace/batch=2",
    "'many_dft_c2r', 1, [6], 2, s, None, 1, 4, y, None, 2, 13": (
        "c2r/f64/6/batch=2/ostride=2/odist=13"
    ),
    "'many_r2r', 1, [7], 2, x, None, 1, 7, y, None, 1, 7, [DCT2]": "dct2/f64/7/batch=2",
    "'guru_dft', 2, [3, 1, 5, 5, 3, 1], 0, None, x, y, -1": "c2c/f64/3x5/istride=1x3",
    "'guru64_dft', 1, wide(6, 1, 1), 2, wide(2, 6, 6, 3, 12, 12), x, y, 1": (
        "c2c/f64/6/inverse/batch=6"
    ),
    "'guru_dft_r2c', 1, [14, 1, 1], 1, [2, 14, 8], x, y": "r2c/f64/14/batch=2",
    "'guru64_dft_c2r', 1, wide(14, 1, 1), 0, None, s, y": "c2r/f64/14",
    "'guru64_r2r', 1, wide(11, 2, 1), 0, None, x, y, [DCT2]": "dct2/f64/11/istride=2",
    "'guru_split_dft', 1, [16, 1, 1], 0, None, x, z, y, s": "c2c/f64/16/planar",
    "'guru64_split_dft_r2c', 1, wide(18, 1, 1), 0, None, x, y, z": "r2c/f64/18/planar",
    "'guru_split_dft_c2r', 1, [20, 1, 1], 0, None, x, np.multiply(z, 0, out=z), y": (
        "c2r/f64/20/planar"
    ),
    # Nothing steps along an axis of length 1.
    "'guru_dft', 2, [1, 0, 0, 22, 1, 1], 0, None, x, y, -1": "c2c/f64/1x22/istride=1x1/ostride=1x1",
}
IN_FORTRAN = {
    "'dft_1d', 12, x, y, -1": "c2c/f64/12",
    "'dft_3d', 2, 3, 4, x, y, 1": "c2c/f64/4x3x2/inverse",
    "'dft_r2c_2d', 6, 3, x, x": "r2c/f64/3x6/inplace",
    "'dft_c2r', 2, [7, 4], s, y": "c2r/f64/4x7",
    "'r2r_2d', 3, 4, x, y, DCT2, DCT2": "dct2/f64/4x3",
    "'many_dft', 2, [4, 3], 2, x, [6, 9], 2, 40, y, [4, 3], 1, 12, -1": (
        "c2c/f64/3x4/batch=2/istride=12x2/idist=40"
    ),
    "'guru_dft', 2, [3, 5], [1, 3], [5, 1], 1, [2], [15], [15], x, y, -1": (
        "c2c/f64/3x5/batch=2/istride=1x3"
    ),
    "'guru_split_dft_r2c', 1, [18], [1], [1], 0, [1], [1], [1], x, y, z": "r2c/f64/18/planar",
}


@pytest.mark.parametrize(("precision", "dtype"), [("", "f8"), ("f", "f4")])
@pytest.mark.parametrize(("function", "calls"), [("once", IN_C), ("once_in_fortran", IN_FORTRAN)])
def test_every_planner(fftcheck, function, calls, precision, dtype):
    fresh = f"x, y, z, s = *(noise('{dtype}') for _ in 'xyz'), spectrum('{dtype}')"
    script = "\n".join(f"{fresh}; {function}({call}, precision='{precision}')" for call in calls)
    run = record_script(fftcheck, "fftw_calls", script)
    names = [name.replace("f64", "f32" if precision else "f64") for name in calls.values()]
    assert (run.code, run.counts, run.unexpressed) == (0, dict.fromkeys(names, 1), {})
    assert f"Checked {len(names)} of {len(names)} executions: {len(names)} passed" in run.stderr
    replay = fftcheck.run("--suite", run.suite, "--backend", "fftw")
    assert replay.outcomes == dict.fromkeys(names, "pass")


def test_new_arrays_are_the_ones_that_are_judged(fftcheck):
    script = """
        zeros = [np.zeros(4096) for _ in range(4)]
        for name, form, rest in [("dft", 2, [-1]), ("dft_r2c", 2, []), ("r2r", 2, [[DCT2]]),
                                 ("split_dft_r2c", 3, [])]:
            plan = fftw(f"plan_guru_{name}", 1, [8, 1, 1], 0, None, *zeros[:form], *rest, 66)
            fftw(f"execute_{name}", plan, *(noise() for _ in range(form)))
            fortran(f"execute_{name}", plan, *(noise() for _ in range(form)))
    """
    run = record_script(fftcheck, "fftw_calls", script)
    names = ["c2c/f64/8", "r2c/f64/8", "dct2/f64/8", "r2c/f64/8/planar"]
    assert (run.code, run.counts) == (0, dict.fromkeys(names, 2))
    assert "Checked 8 of 8 executions: 8 passed" in run.stderr


def test_a_batch_of_two_axes_and_a_negative_stride_are_calls_on_arrays(fftcheck):
    script = """
        once("guru_dft", 1, [5, 3, 3], 2, [3, 1, 1, 2, 15, 15], noise(), noise(), -1)
        once("guru_r2r", 1, [6, -1, 1], 0, None, noise()[5:], noise(), [DCT2])
    """
    run = record_script(fftcheck, "fftw_calls", script)
    assert list(run.counts) == [
        "c2c/f64/5/array=2x5x3/axes=1",
        "dct2/f64/6/array=6/axes=0/istride=-1",
    ]
    assert "2 passed" in run.stderr


def test_what_no_case_can_express_is_listed_and_judged_where_it_can_be(fftcheck):
    script = """
        x = noise()
        once("r2r_1d", 8, x, noise(), R2HC)
        once("r2r_2d", 3, 4, x, noise(), DCT2, DST1)
        once("dft_1d", 8, noise(np.longdouble), noise(np.longdouble), -1, precision="l")
        once("guru_r2r", 0, None, 2, [3, 1, 4, 4, 3, 1], x, noise(), None)
        once("dft", 9, [2] * 9, x, noise(), -1)
        once("guru_dft", 2, [4, 4, 1, 4, 1, 4], 0, None, x, x, -1)
        fftw("plan_dft_1d", 100, x, x, -1, ESTIMATE)  # never executed
    """
    run = record_script(fftcheck, "fftw_calls", script)
    assert run.counts == {}
    words = {
        call.split(" with ")[0].split(", batch")[0]: why for call, why in run.unexpressed.items()
    }
    assert words == {
        "r2hc in f64, shape 8": "no case is a halfcomplex or a Hartley transform",
        "dct2,dst1 in f64, shape 3x4": "a case has the same kind on every axis",
        "c2c in long-double, shape 8": "no case has a precision above f64",
        "r2r in f64": "it has no axis, so it only copies",
        "c2c in f64, shape 2x2x2x2x2x2x2x2 (of 9 axes)": "it has more than 8 axes",
        "c2c in f64, shape 4x4": "in place, both sides describe one array and must agree",
    }
    assert "No case can express 6 calls" in run.stderr
    assert "Checked 1 of 6 executions: 1 passed" in run.stderr
    assert run.stderr.count("Never checked") == 5


@pytest.mark.parametrize(("backend", "count"), [("fftw", 300), ("clfft", 4)])
def test_drawn_cases_come_back_from_a_recording_of_their_worker(fftcheck, backend, count):
    """The name of each case that ran must come back, apart from what no call shows."""
    listed = fftcheck("list", "--suite", "random", "--seed", 5, "--count", 400).stdout.split()
    unseen = ("input=", "seed=", "ioffset=", "ooffset=", "repeat=", "roundtrip", "hermitian=")
    # The distance of a single item is no part of a call either.
    listed = [name for name in listed if "batch=" in name or "dist=" not in name]
    listed = [name for name in listed if "normalize" not in name]
    names = ["/".join(p for p in name.split("/") if not p.startswith(unseen)) for name in listed]
    if backend == "clfft":
        names = [
            "c2c/f64/6x10/inverse/batch=2/istride=20x2/normalize",
            "r2c/f32/12/inplace/batch=3",
            "c2r/f32/10/scale=0.25/planar",
            "c2c/f32/1x8",
        ]
    worker = BUILD / f"libexec/fftcheck/fftcheck-worker-{backend}"
    inner = [BUILD / "bin/fftcheck", "run", *names[:count], "--worker", worker, "--out", "inner"]
    run = record(fftcheck, *inner, flags=["--check", "--every", "1"])
    (report,) = read_reports(fftcheck.folder / "inner")
    passed = {each["case"] for each in report["results"] if each["outcome"] == "pass"}
    assert len(passed) > count / 2
    assert passed <= set(run.counts), run.stderr
    assert run.code == 0, run.stderr
