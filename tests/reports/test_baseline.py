"""Baselines. `merge --baseline` judges a saved run exactly as `run --baseline` does."""

import json
import resource
import shutil

import pytest
from reports.made_up import KEY, U, ended, passed, save, validate, wrong
from support import SANITIZED, read_reports

CASE = "c2c/f32/97"
OTHER = passed("c2c/f32/8")
KNOWN = {"standing": "known", "reason": "flaky"}
LINEAGE = {name: KEY[name] for name in ("backend", "model", "driver_family")}


def crashed(**changes):
    return ended(CASE, "crash", **{"stage": "plan", "signal": "SIGSEGV", **changes})


def hung(stage, message="no answer in 60 s"):
    return ended(CASE, "timeout", message, stage=stage)


def erred(message):
    return ended(CASE, "error", message, stage="plan")


@pytest.fixture
def judge(fftcheck, tmp_path):
    """The exit code, and the standing of each result that has one."""

    def against(baseline, results, **run):
        shutil.rmtree(tmp_path / "judged", ignore_errors=True)
        tonight = save(tmp_path / "tonight", results, **run)
        done = fftcheck("merge", tonight, "--out", "judged", "--baseline", baseline)
        results = [r for report in read_reports(tmp_path / "judged") for r in report["results"]]
        return done.code, {r["case"]: r["baseline"]["standing"] for r in results if "baseline" in r}

    return against


@pytest.fixture
def accept(fftcheck, tmp_path):
    """Accepts a run into known.json, and returns that file's first target."""

    def into_file(results, **run):
        done = fftcheck("baseline", save(tmp_path / "old", results, **run), "--out", "known.json")
        assert done.code == 0, done.stderr
        document = json.loads((tmp_path / "known.json").read_text())
        validate(document)
        return document["targets"][-1]

    return into_file


def write_baseline(folder, *targets):
    document = {"format": "fftcheck-baseline", "version": 1, "targets": targets}
    (folder / "known.json").write_text(json.dumps(document))


@pytest.mark.parametrize("baseline", ["old", "known.json"])
@pytest.mark.parametrize(
    ("old", "new", "code", "standing"),
    [
        (wrong(CASE), wrong(CASE), 0, "known"),
        (wrong(CASE, 100), wrong(CASE, 190), 0, "known"),
        (wrong(CASE, 0.5 / U), wrong(CASE, 40 / U), 0, "known"),
        (wrong(CASE, 100), wrong(CASE, 300), 1, "new"),
        (wrong(CASE), wrong(CASE, l2=None), 1, "new"),
        (wrong(CASE), wrong(CASE, findings=["inaccurate", "out-of-bounds"]), 1, "new"),
        (wrong(CASE), ended(CASE, "crash"), 1, "new"),
        (passed(CASE), wrong(CASE), 1, "new"),
        (wrong(CASE), passed(CASE), 0, "fixed"),
        (passed(CASE), ended(CASE, "unsupported"), 1, "lost-coverage"),
        (passed(CASE), ended(CASE, "too-large"), 1, "lost-coverage"),
        (passed(CASE), ended(CASE, "out-of-contract"), 1, "lost-coverage"),
        (wrong(CASE), ended(CASE, "unsupported"), 1, "lost-coverage"),
        (crashed(), ended(CASE, "too-large"), 1, "lost-coverage"),
        (ended(CASE, "out-of-contract"), ended(CASE, "unsupported"), 1, "lost-coverage"),
        (ended(CASE, "unsupported"), ended(CASE, "too-large"), 0, None),
        (ended(CASE, "not-run"), ended(CASE, "unsupported"), 1, "lost-coverage"),
        (ended(CASE, "unsupported"), ended(CASE, "error"), 1, "new"),
        (crashed(), crashed(), 0, "known"),
        (crashed(), crashed(stage="execute"), 1, "new"),
        (crashed(), crashed(signal="SIGABRT"), 1, "new"),
        (crashed(), crashed(findings=["inaccurate"]), 1, "new"),
        (hung("plan"), hung("plan", "no answer in 9 s"), 0, "known"),
        (hung("plan"), hung("execute"), 1, "new"),
        (erred("init returned E (4031)"), erred("init returned E (4031)"), 0, "known"),
        (erred("init returned E (4031)"), erred("init returned E (4039)"), 1, "new"),
        (erred("init returned E (4031)"), erred("append returned E (4031)"), 1, "new"),
        (erred("init returned 0xC0000005"), erred("init returned 0xC00000FD"), 1, "new"),
        (erred("exec failed: 40310"), erred("exec failed: 50001"), 1, "new"),
        (erred("failed after 9 bytes"), erred("failed after launch returned BAD"), 1, "new"),
        (erred("cannot open /a/k.cl"), erred("cannot open /a/k.cl: status 5"), 1, "new"),
        (erred("tid 7 at 0x7ffd12 in tmpa8.cl"), erred("tid 9 at 0x7ffe34 in tmpb.cl"), 0, "known"),
        (erred("a ** b " + "word " * 190), erred("a ** b " + "word " * 180), 0, "known"),
        (erred("a ** b"), erred("a ** c"), 1, "new"),
        (erred("no 12 MiB at 0x7f01aa22bb33"), erred("no 1 GiB at 0x7fe5cc44dd55"), 0, "known"),
        (erred("bad /tmp/a1/k.cl, pid 7"), erred("bad /tmp/b2/k.cl, pid 81"), 0, "known"),
        (wrong(CASE, flaky=True), wrong(CASE, flaky=True), 0, "known"),
        (wrong(CASE, flaky=True), wrong(CASE), 1, "new"),
        (wrong(CASE, flaky=True), wrong(CASE, steady=False), 0, "known"),
        (wrong(CASE, flaky=True), wrong(CASE, baseline=KNOWN), 0, "known"),
        (wrong(CASE, flaky=True), wrong(CASE, baseline=KNOWN, steady=True), 1, "new"),
        (wrong(CASE), wrong(CASE, flaky=True), 0, "known"),
    ],
)
def test_a_run_its_file_and_diff_judge_alike(
    fftcheck, accept, judge, baseline, old, new, code, standing
):
    accept([OTHER, old])
    upgraded = {"device": "Renamed", "driver": "2.0", "library": "VkFFT 2"}
    expected = (code, {CASE: standing} if standing else {})
    assert judge(baseline, [OTHER, new], key=upgraded) == expected
    assert fftcheck("diff", "old", "tonight").code == code


@pytest.mark.parametrize("baseline", ["old", "known.json"])
def test_strict_runs_accept_only_what_was_out_of_contract(accept, judge, baseline):
    accept([OTHER, ended(CASE, "out-of-contract"), ended("c2c/f32/9", "unsupported")])
    results = [ended(CASE, "out-of-contract"), ended("c2c/f32/9", "out-of-contract")]
    assert judge(baseline, results, strict=True) == (1, {CASE: "known", "c2c/f32/9": "new"})


@pytest.mark.parametrize("baseline", ["old", "known.json"])
def test_a_baseline_for_another_driver_family_is_an_error(fftcheck, accept, tmp_path, baseline):
    accept([OTHER])
    save(tmp_path / "new", [OTHER], {"driver_family": "other"})
    done = fftcheck("merge", "new", "--out", "judged", "--baseline", baseline)
    assert done.code == 2 and "matches no target" in done.stderr and "(acme)" in done.stderr


def test_only_cases_that_the_run_had_are_excused(accept, judge):
    declined = [ended(f"{kind}/f16/8192", "unsupported") for kind in ("c2c", "c2r", "r2c")]
    assert accept([OTHER, *declined])["not_judged"] == {
        "unsupported": [result["case"] for result in declined]
    }
    assert judge("known.json", [OTHER, *declined]) == (0, {})
    never_had = ended("dct2/f16/8192", "unsupported")
    assert judge("known.json", [OTHER, never_had]) == (1, {"dct2/f16/8192": "lost-coverage"})


def test_a_glob_gives_way_once_it_covers_a_judged_case(accept, judge, tmp_path):
    write_baseline(tmp_path, {**LINEAGE, "not_judged": {"unsupported": ["*/f16/*"]}})
    learnt, declined = "c2c/f16/2", ended("c2c/f16/3", "unsupported")
    assert accept([OTHER, declined])["not_judged"] == {"unsupported": ["*/f16/*"]}
    assert accept([passed(learnt), declined])["not_judged"] == {"unsupported": ["c2c/f16/3"]}
    lost = [OTHER, ended(learnt, "unsupported"), declined]
    assert judge("known.json", lost) == (1, {learnt: "lost-coverage"})


def test_the_generated_globs_of_the_first_release_become_names(accept, tmp_path):
    stored = {**LINEAGE, "selection": "abc", "not_judged": {"unsupported": ["*/8192/*"]}}
    write_baseline(tmp_path, stored)
    declined = [ended(f"{kind}/f32/8192/inplace", "unsupported") for kind in ("c2c", "r2c")]
    # A run that left cases out cannot name all that the glob stood for.
    part = accept([OTHER, declined[0], ended(declined[1]["case"], "not-run")], ending="budget")
    assert part["not_judged"] == stored["not_judged"]
    # Nor can another selection, whose own cases must outlast the glob.
    foreign = ended("r2c/f64/8192/inplace", "unsupported")
    other = accept([OTHER, foreign], selection="another")
    assert set(other["not_judged"]["unsupported"]) == {"*/8192/*", foreign["case"]}
    whole = accept([OTHER, *declined])
    assert whole["not_judged"] == {"unsupported": [r["case"] for r in (*declined, foreign)]}


@pytest.mark.parametrize("baseline", ["old", "known.json", "stored.json"])
def test_a_case_that_a_built_in_suite_has_gained_may_be_unsupported(
    accept, judge, tmp_path, baseline
):
    old, gained = "c2c/f32/17/inplace", "c2c/f32/17/inplace/opt.buffersAtPlan=1"
    write_baseline(tmp_path, {"not_judged": {}})
    (tmp_path / "known.json").rename(tmp_path / "stored.json")
    accept([OTHER, passed(old)], suites=["regressions"])

    def tonight(case, outcome):
        return judge(baseline, [OTHER, ended(case, outcome, suite="regressions")])

    assert tonight(gained, "unsupported") == (0, {})
    assert tonight(gained, "crash") == (1, {gained: "new"})
    assert tonight(old, "unsupported") == (1, {old: "lost-coverage"})
    if baseline != "stored.json":
        accept([OTHER, passed(gained, suite="regressions")], suites=["regressions"])
        assert tonight(gained, "unsupported") == (1, {gained: "lost-coverage"})


def test_stored_entries_keep_their_meaning_until_an_update_tightens_them(accept, judge, tmp_path):
    sometimes = "c2c/f32/19"
    known = [
        {"case": CASE, "outcome": "crash", "reason": "stack"},
        {"case": sometimes, "outcome": "wrong", "findings": ["inaccurate"], "reason": "flaky"},
    ]
    write_baseline(tmp_path, {**LINEAGE, "known": known})
    others = [crashed(stage="execute", signal="SIGBUS"), wrong(sometimes)]
    assert judge("known.json", others) == (0, {CASE: "known", sometimes: "known"})

    usual = [crashed(), wrong(sometimes, flaky=True)]
    assert accept(usual)["known"] == [
        {**known[1], "flaky": True, "link": ""},
        {**known[0], "stage": "plan", "signal": "SIGSEGV", "link": ""},
    ]
    assert judge("known.json", usual)[0] == 0
    assert judge("known.json", others) == (1, {CASE: "new", sometimes: "new"})


@pytest.mark.parametrize("reason", ["flaky", "Flaky, see ticket 12"])
def test_a_flaky_failure_that_was_not_rerun_does_not_loosen_a_file(accept, judge, tmp_path, reason):
    entry = {"case": CASE, "outcome": "wrong", "findings": ["inaccurate"], "reason": reason}
    write_baseline(tmp_path, {**LINEAGE, "known": [entry]})
    stored = wrong(CASE, baseline={**KNOWN, "reason": reason})
    assert accept([stored])["known"] == [{**entry, "flaky": True, "link": ""}]
    assert judge("known.json", [wrong(CASE)]) == (1, {CASE: "new"})


def test_a_star_keeps_an_entry_wide(accept, judge, tmp_path):
    entry = {"case": CASE, "outcome": "crash", "stage": "*", "signal": "*"}
    write_baseline(tmp_path, {**LINEAGE, "known": [entry]})
    assert accept([crashed()])["known"] == [{**entry, "reason": "", "link": ""}]
    assert judge("known.json", [crashed(stage="release", signal="SIGBUS")])[0] == 0


def test_accepting_part_of_a_suite_excuses_nothing_else(accept, judge):
    accept([OTHER, passed(CASE), passed("r2c/f32/8")])
    part = [passed("r2c/f32/8"), *(ended(f"c2c/f32/{n}", "too-large") for n in (50, 51, 52))]
    accept([*part, ended(CASE, "not-run")], selection="another")
    assert judge("known.json", [*part, ended(CASE, "too-large")]) == (1, {CASE: "lost-coverage"})


def test_accepting_raises_the_count_of_cards_and_never_lowers_it(accept, tmp_path):
    twin = tmp_path / "old" / "twin.json"
    assert accept([OTHER])["cards"] == 1
    assert accept([OTHER], key={"instance": 1}, file=twin.name)["cards"] == 2
    twin.unlink()
    target = accept([OTHER])
    assert target.pop("cards") == 2
    write_baseline(tmp_path, target)
    assert "cards" not in accept([OTHER])


def test_accepting_keeps_what_people_wrote(accept, judge, tmp_path):
    accept([wrong(f"c2c/f32/{n}") for n in (101, 19, 23, 29)])
    (target,) = json.loads((tmp_path / "known.json").read_text())["targets"]
    assert [entry["case"][8:] for entry in target["known"]] == ["19", "23", "29", "101"]
    target["known"][0].update(reason="twiddles", link="https://example.org/1")
    target["known"][1].update(reason="comes and goes")
    glob = {"case": "r2c/*", "outcome": "crash", "reason": "stack", "link": ""}
    write_baseline(tmp_path, target, {"backend": "vkfft-*", "known": [glob]})

    results = [wrong("c2c/f32/19", 900), passed("c2c/f32/23"), passed("c2c/f32/29")]
    results += [ended("r2c/f32/8", "crash"), ended("c2c/f32/31", "timeout")]
    assert judge("known.json", results)[0] == 1
    known = {entry["case"][8:]: entry for entry in accept(results)["known"]}
    assert judge("known.json", results)[0] == 0
    assert list(known) == ["19", "23", "31", "101"]
    assert (known["19"]["reason"], known["19"]["link"]) == ("twiddles", "https://example.org/1")
    text = (tmp_path / "known.json").read_text()
    assert json.loads(text)["targets"][0]["known"] == [glob]
    accept(results)
    assert (tmp_path / "known.json").read_text() == text


def test_a_file_is_read_as_people_save_it_and_comments_are_not_lost(accept, judge, tmp_path):
    text = """\ufeff// ours\r\n{"format": "fftcheck-baseline", "version": 1, "targets": [{"known": [
      {"case": "C2C/F32/97/batch=2/inplace", "Outcome": "Wrong", "findings": ["inaccurate"],},
      {"case": "*", "outcome": "error", "message": "*status 4031*"},\r\n]}]}""".encode()
    (tmp_path / "known.json").write_bytes(text)
    results = [wrong(CASE + "/inplace/batch=2"), ended(CASE, "error", "plan: status 4031")]
    assert judge("known.json", [*results, ended("c2c/f32/9", "unsupported")])[0] == 0
    assert judge("known.json", [ended(CASE, "error", "plan: status 4039")])[0] == 1
    accept(results)
    assert (tmp_path / "known.json.bak").read_bytes() == text


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"case": CASE, "outcome": "crash", "max_12": 1}, "did you mean 'max_l2'"),
        ({"case": CASE, "outcome": "crahs"}, "did you mean 'crash'"),
        ({"case": CASE, "outcome": "wrong"}, '"findings"'),
        ({"case": CASE, "outcome": "pass"}, "needs no entry"),
        ({"case": CASE, "outcome": "crash", "max_l2": "1"}, "should be a number"),
        ({"case": CASE + "/inplce", "outcome": "crash"}, "did you mean 'inplace'"),
        ({"case": CASE, "outcome": "crash", "stage": "plna"}, "did you mean 'plan'"),
        ({"case": CASE, "outcome": "crash", "flaky": "yes"}, "true or false"),
        ({"outcome": "crash"}, 'needs "case"'),
        (CASE, "should be an object"),
    ],
)
def test_a_mistake_is_named_and_the_file_is_left_alone(fftcheck, tmp_path, entry, cause):
    write_baseline(tmp_path, {"known": [entry]})
    before = (tmp_path / "known.json").read_text()
    done = fftcheck("baseline", save(tmp_path / "run", [OTHER]), "--out", "known.json")
    assert done.code == 2
    assert "'known.json': target 1: entry 1: " in done.stderr and cause in done.stderr
    assert (tmp_path / "known.json").read_text() == before


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"format": "fftcheck-baseline", "version": 2, "later": 1}', "newer fftcheck"),
        ('{"format": "fftcheck-baseline", "version": 1, "targets": [', "not valid JSON"),
        ('{"format": "fftcheck-suite"}', "not a baseline"),
        ("[]", "not a baseline"),
        ("", "is empty"),
    ],
)
def test_other_files_are_refused(fftcheck, tmp_path, text, cause):
    (tmp_path / "known.json").write_text(text)
    run = save(tmp_path / "run", [OTHER])
    done = fftcheck("merge", run, "--out", "judged", "--baseline", "known.json")
    assert done.code == 2 and "known.json" in done.stderr and cause in done.stderr


def test_a_run_that_judged_nothing_makes_no_baseline(fftcheck, tmp_path):
    run = save(tmp_path / "run", [ended(CASE, "unsupported")])
    assert fftcheck("baseline", run, "--out", "known.json").code == 3
    assert not (tmp_path / "known.json").exists()


@pytest.mark.parametrize("member", ["known", "not_judged"])
def test_a_file_near_the_limit_is_read_in_a_few_times_its_size(fftcheck, tmp_path, member):
    if SANITIZED:
        pytest.skip("a sanitizer needs more address space than this allows")
    if member == "known":
        target = [{"case": f"c2c/f32/{n}", "outcome": "crash"} for n in range(9, 1_250_000)]
    else:
        target = {"unsupported": [f"c2c/f32/{n}" for n in range(9, 3_300_000)]}
    write_baseline(tmp_path, {member: target})
    size = (tmp_path / "known.json").stat().st_size
    assert 55 << 20 < size < 64 << 20

    def little_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (12 * size, 12 * size))

    arguments = [save(tmp_path / "run", [OTHER]), "--baseline", "known.json", "--out", "judged"]
    done = fftcheck("merge", *arguments, preexec_fn=little_memory)
    assert done.code == 0, done.stderr
