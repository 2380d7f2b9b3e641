"""Each outcome and finding, and the exit code that goes with it."""

import json
import signal
import subprocess

import pytest
from support import ROOT, VERSIONS


def only(finished):
    (result,) = finished.results.values()
    return result


def test_the_control_passes_the_standard_suite(fftcheck):
    run = fftcheck.run("--suite", "standard", "--backend", "fftw")
    assert run.code == 0
    declined = {name for name, outcome in run.outcomes.items() if outcome != "pass"}
    assert declined == {name for name in run.outcomes if "fastmath" in name}
    assert len(run.outcomes) - len(declined) > 200


def fftw_crashes_by_itself(folder, *arguments):
    source, program = ROOT / "docs/findings/fftw_odd_distance.cpp", folder / "odd_distance"
    subprocess.run(["c++", source, "-o", program, "-lfftw3f"], check=True)
    return subprocess.run([program, *arguments], check=False).returncode == -signal.SIGSEGV


def test_the_control_passes_random_cases_from_all_of_the_grammar(fftcheck, tmp_path):
    run = fftcheck.run(
        "--suite",
        "random",
        "--seed",
        7,
        "--count",
        26_000 if VERSIONS else 1500,
        "--backend",
        "fftw",
    )
    # This one must crash exactly where FFTW does so with none of our code; see docs/findings.md.
    odd = "c2c/f32/8/inverse/batch=96/istride=96/idist=1/odist=13/seed=8302"
    outcomes = run.outcomes
    crashes = odd in outcomes and fftw_crashes_by_itself(tmp_path, "13", "8", "96")
    failed = {name: o for name, o in outcomes.items() if o not in ("pass", "unsupported")}
    assert (run.code, failed) == ((1, {odd: "crash"}) if crashes else (0, {})), run.stdout
    passed = " ".join(name for name, outcome in outcomes.items() if outcome == "pass")
    assert passed.count(" ") > (20_000 if VERSIONS else 1000)
    for part in "dst4 istride odist ioffset inplace roundtrip repeat hermitian=no shell".split():
        assert part in passed


@pytest.mark.parametrize(
    "fault, case, findings, words",
    [
        ("noise,size=1e-5", "c2c/f32/64", ["inaccurate"], "above its bound"),
        ("nan,first=5,last=5", "r2c/f64/30", ["non-finite"], "1 element"),
        ("unwritten,first=63", "c2c/f32/64", ["unwritten"], "from element [63]"),
        ("unwritten,first=60", "c2c/f32/64", ["unwritten"], "4 of 64 output elements"),
        (
            "unwritten,first=60;nan,last=2",
            "c2c/f32/64",
            ["non-finite", "unwritten"],
            "infinity in 3 elements",
        ),
        ("unwritten,run=2", "c2c/f32/64/repeat=3", ["unwritten", "unrepeatable"], "run 2 of 3"),
        ("noise,size=1e-7,fresh=1", "c2c/f32/64/repeat=2", ["unrepeatable"], "first run"),
        ("touch,end=1", "c2c/f32/64", ["out-of-bounds"], "0 bytes past the end of the output"),
        ("touch,at=-4,buffer=input", "c2r/f32/64", ["out-of-bounds"], "4 bytes before the start"),
        (
            "touch,at=8",
            "c2c/f32/64/ostride=2",
            ["out-of-bounds"],
            "gap of the layout, at element 1",
        ),
        (
            "touch,at=3200008",
            "c2c/f32/262144/ostride=2",
            ["out-of-bounds"],
            "gap of the layout, at element 400001",
        ),
        ("touch,at=8,buffer=input", "c2c/f32/64", ["input-modified"], "promises to keep"),
        ("scale,by=1.001", "r2c/f32/16/roundtrip", ["inaccurate"], "going forward"),
    ],
)
def test_findings(fftcheck, fault, case, findings, words):
    run = fftcheck.run_faulty(fault, case)
    result = only(run)
    assert (run.code, result["outcome"], result["findings"]) == (1, "wrong", findings)
    assert words in result["message"]
    assert "pattern" in result
    assert f"fftcheck run {case} --backend fault" in run.stdout


def test_documented_scratch_is_no_finding(fftcheck):
    assert fftcheck.run_faulty("touch,at=8,buffer=input", "c2r/f32/64").code == 0
    assert fftcheck.run_faulty("touch,at=256", "c2r/f32/64/inplace").code == 0


def test_gaps_in_the_input_are_kept_only_where_the_input_is(fftcheck):
    fault = "touch,at=8,buffer=input"
    assert fftcheck.run_faulty(fault, "c2r/f32/64/istride=2").code == 0
    assert only(fftcheck.run_faulty(fault, "c2c/f32/64/istride=2"))["findings"] == ["out-of-bounds"]


@pytest.mark.parametrize(
    ("fault", "kind", "outcome"),
    [
        ("leak;device,paired=1", "c2r", "pass"),
        ("leak", "c2r", "wrong"),
        ("leak;device,paired=1", "c2c", "wrong"),
        ("leak,flip=2;device,paired=1", "c2r", "wrong"),
        ("leak,size=1e-5;device,paired=1", "c2r", "wrong"),
    ],
)
def test_pairing_excuses_only_the_rounding_of_a_real_partner(fftcheck, fault, kind, outcome):
    result = only(fftcheck.run_faulty(fault, f"{kind}/f32/5/batch=55/input=wide-range,bits=50"))
    assert result["outcome"] == outcome
    assert result["l2"] > 1e-5
    assert ("norm of the pair" in result["message"]) == (outcome == "pass")


def test_a_metric_that_is_not_a_number_is_null(fftcheck):
    assert only(fftcheck.run_faulty("nan", "c2c/f32/8"))["l2"] is None


@pytest.mark.parametrize("stage", ["plan", "upload", "execute", "download", "release"])
def test_a_crash_has_a_place_and_costs_one_case(fftcheck, stage):
    run = fftcheck.run_faulty(f"crash,on=*/9,stage={stage}", "c2c/f32/9", "c2c/f32/10", "--jobs", 1)
    crashed = run.results["c2c/f32/9"]
    assert (crashed["outcome"], crashed["stage"], crashed["signal"]) == ("crash", stage, "SIGSEGV")
    assert crashed["log"] == "injected fault"
    assert (run.code, run.outcomes["c2c/f32/10"]) == (1, "pass")


@pytest.mark.parametrize(
    "fault, outcome",
    [
        ("error", "error"),
        ("lost", "crash"),
        ("exit", "crash"),
        ("oom", "error"),
        ("decline", "error"),
    ],
)
def test_failures_while_executing(fftcheck, fault, outcome):
    run = fftcheck.run_faulty(f"{fault},on=*/9", "c2c/f32/9")
    assert (run.code, only(run)["outcome"], only(run)["stage"]) == (1, outcome, "execute")


def test_what_a_library_prints_cannot_reach_the_channel(fftcheck):
    assert fftcheck.run_faulty("chatter", "c2c/f32/8").code == 0


def test_invalid_input_excuses_only_what_valid_input_does_not_show(fftcheck):
    case = "c2r/f32/8x8/hermitian=no"
    run = fftcheck.run_faulty("noise,on=*hermitian=no", case)
    assert (run.code, only(run)["outcome"]) == (0, "out-of-contract")
    assert fftcheck.run_faulty("noise,on=*hermitian=no", case, "--strict").code == 1
    assert only(fftcheck.run_faulty("noise", case))["outcome"] == "wrong"
    assert only(fftcheck.run_faulty("touch,end=1,on=*hermitian=no", case))["outcome"] == "wrong"
    assert only(fftcheck.run_faulty("crash,on=*hermitian=no", case))["outcome"] == "crash"


def test_a_loose_promise_makes_it_imprecise_only_if_fast_math_is_the_cause(fftcheck):
    def findings(fault):
        return only(fftcheck.run_faulty(f"device,trig_error=5e-4;{fault}", "c2c/f32/64/fastmath"))[
            "findings"
        ]

    assert findings("noise,size=1e-4,on=*fastmath") == ["imprecise"]
    assert findings("noise,size=1e-4") == ["inaccurate"]
    assert findings("noise,size=0.5,on=*fastmath") == ["inaccurate"]


def test_max_ulp_gates(fftcheck):
    assert fftcheck.run("c2c/f32/1024", "--backend", "fftw", "--max-ulp", 20).code == 0
    assert fftcheck.run("c2c/f32/1024", "--backend", "fftw", "--max-ulp", 1).code == 1


def test_a_run_that_judges_nothing_is_not_green(fftcheck):
    for case, outcome in [
        ("c2c/f16/8", "unsupported"),
        ("c2c/f64/100000x100000x100000", "too-large"),
    ]:
        run = fftcheck.run(case, "--backend", "fftw")
        assert (run.code, only(run)["outcome"]) == (3, outcome)
    assert fftcheck.run("--backend", "fftw", "--filter", "nothing*").code == 3
    assert fftcheck.run("--backend", "fftw", "--device", "gpu").code == 3


def test_a_missing_back_end_is_exit_3_unless_something_failed(fftcheck):
    both = ["c2c/f32/8", "--backend", "fftw"]
    run = fftcheck.run_faulty("missing,stage=start", *both)
    assert run.code == 3
    assert "the injected device is missing" in run.stdout
    assert fftcheck.run_faulty("missing,stage=start", *both, "--max-ulp", 0).code == 1


@pytest.mark.parametrize("same_card, code", [(True, 3), (False, 0)])
def test_a_back_end_that_has_gone_from_a_card_in_the_baseline_is_not_green(
    fftcheck, tmp_path, same_card, code
):
    arguments = ["c2c/f32/4", "--device", "lavapipe"]
    first = fftcheck.run(*arguments)
    assert fftcheck("baseline", first.folder, "--out", "known.json").code == 0
    known = json.loads(
        "".join(
            line for line in (tmp_path / "known.json").open() if not line.lstrip().startswith("//")
        )
    )
    gone = {**known["targets"][0], "backend": "cufft"}
    known["targets"].append(gone if same_card else {**gone, "model": "another-card"})
    (tmp_path / "known.json").write_text(json.dumps(known))
    run = fftcheck.run(*arguments, "--baseline", "known.json")
    assert (run.code, "no longer runs" in run.stdout) == (code, same_card)


def test_running_out_of_memory_is_too_large_only_without_room_to_spare(fftcheck):
    run = fftcheck.run_faulty(
        "device,gpu=1,memory=1e6;oom,stage=plan,on=*00",
        "c2c/f32/100",
        "c2c/f32/40000",
        "c2c/f32/99999",
    )
    assert list(run.outcomes.values()) == ["error", "too-large", "too-large"]


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["c2c/f32/64/inplce"], "did you mean 'inplace'?"),
        (["--backend", "cuft"], "did you mean 'cufft'?"),
        (["c2c/f32/4294967296x4294967296"], "overflows"),
        (["c2c/f32/8/batch=2/idist=4"], "overlaps itself"),
        (["c2c/f32/8/opt.noSuchThing=1"], "no library has the option"),
        (["c2c/f32/8/input=file"], "--input"),
        (["--out", "/proc/nowhere"], "cannot write"),
        (["--suite", "random"], "--budget"),
        (["--jobs", "0"], "--jobs"),
        (["--budget", "soon"], "such as 90s"),
        (["--shard", "0/4"], "such as 1/4"),
        (["--device", " "], "--device is blank"),
        (["--baseline", ""], "--baseline: it is empty"),
        (["--resume", "--out", "mistyped"], "holds no run"),
        (["--basline", "x"], "did you mean '--baseline'?"),
    ],
)
def test_bad_usage_gets_one_clear_line(fftcheck, tmp_path, arguments, words):
    done = fftcheck("run", *arguments)
    assert (done.code, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert words in done.stderr
    assert not list(tmp_path.iterdir())


def test_git_bisect_exit_codes(fftcheck):
    def code(fault, case="c2c/f32/8"):
        return fftcheck.run_faulty(fault, case, "--git-bisect").code

    assert [code(""), code("noise"), code("missing,stage=start"), code("", "c2c/f32")] == [
        0,
        1,
        125,
        128,
    ]
    assert code("", "c2c/f16/8") == 125


def test_a_long_batch_is_streamed_and_every_piece_is_checked(fftcheck):
    case = "r2c/f32/1000/inplace/batch=2200"
    assert fftcheck.run(case, "--backend", "fftw", "--max-memory", "200M").code == 0
    result = only(fftcheck.run_faulty(f"noise,first={501 * 2199},size=1e-3", case))
    assert "only batch item 2199 of 2200" in result["pattern"]["description"]


def test_a_closed_form_takes_over_where_the_reference_would_not_fit(fftcheck):
    case = "c2c/f32/2097152/inplace/input=chirp"
    small = ["--max-memory", "220M"]
    assert (
        only(fftcheck.run("c2c/f32/2097152/inplace", "--backend", "fftw", *small))["outcome"]
        == "too-large"
    )
    good = only(fftcheck.run(case, "--backend", "fftw", *small))
    assert (good["outcome"], good["reference"]) == ("pass", "closed-form")
    bad = only(fftcheck.run_faulty("noise,first=2097151,size=1e-3", case, *small))
    assert (bad["outcome"], bad["input_hash"]) == ("wrong", good["input_hash"])
    assert "element [2097151]" in bad["message"]


def test_a_reference_from_a_helper_process_is_the_same(fftcheck):
    cases = ["c2c/f64/10007/roundtrip", "r2c/f32/3x5000", "dct4/f64/4096", "c2r/f32/1200006"]
    alone, helped = (fftcheck.run("--backend", "fftw", *cases, "--jobs", n) for n in (1, 2))
    for case in cases:
        assert helped.results[case]["outcome"] == "pass"
        for field in ("l2", "linf", "linf_index", "ulp"):
            assert helped.results[case][field] == alone.results[case][field]


def test_timing_is_marked_only_when_asked_for(fftcheck):
    plain = only(fftcheck.run("c2c/f32/4096", "--backend", "fftw"))
    timed = only(fftcheck.run("c2c/f32/4096", "--backend", "fftw", "--time"))
    assert timed["timed"] and timed["execute_seconds"] > 0 and timed["plan_seconds"] > 0
    assert "timed" not in plain


def test_identical_cards_get_a_report_each(fftcheck):
    run = fftcheck.run_faulty("device,gpu=1,count=2", "c2c/f32/8")
    assert [report["key"]["instance"] for report in run.reports] == [0, 1]
    run = fftcheck.run_faulty("device,gpu=1,count=2", "c2c/f32/8", "--device", "faulty#1")
    assert [report["key"]["instance"] for report in run.reports] == [1]


def test_a_spent_budget_is_green_and_lists_the_rest(fftcheck):
    run = fftcheck.run_faulty("slow,seconds=0.2", "--suite", "standard", "--budget", "0.5s")
    assert run.code == 0
    assert set(run.outcomes.values()) == {"pass", "not-run"}
