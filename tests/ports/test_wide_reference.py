"""The reference of platforms whose long double is only double, forced on this one."""

WIDE = {"FFTCHECK_REFERENCE": "double-double"}
KINDS = ["c2c", "r2c", "c2r"] + [f"{t}{n}" for t in ("dct", "dst") for n in (1, 2, 3, 4)]
CASES = [f"{kind}/{rest}" for kind in KINDS for rest in ("f64/256", "f64/11x30", "f32/97")]


def test_fftw_passes_with_the_same_errors_under_either_reference(fftcheck):
    wide = fftcheck.run("--backend", "fftw", *CASES, env=WIDE)
    usual = fftcheck.run("--backend", "fftw", *CASES).results
    assert wide.code == 0, wide.stdout + wide.stderr
    assert wide.outcomes == dict.fromkeys(CASES, "pass")
    for name, result in wide.results.items():
        assert result["reference"] == "double-double"
        assert abs(result["l2"] / usual[name]["l2"] - 1) < 0.01, name


def test_an_unknown_reference_is_refused_before_anything_runs(fftcheck):
    done = fftcheck.run(
        "--backend", "fftw", "c2c/f32/8", env={"FFTCHECK_REFERENCE": "double-doble"}
    )
    assert done.code == 2
    assert "did you mean 'double-double'" in done.stderr
    assert done.reports == []
