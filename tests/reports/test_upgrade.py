"""The verdict that opens a diff, speed, and going back to an older version."""

import json

import pytest
from reports.made_up import ended, passed, save, timed, validate, wrong

CASE = "c2c/f32/1024"
OTHER = passed("c2c/f32/8")
NEWER = {"library": "VkFFT 1.3.10"}


@pytest.fixture
def compare(fftcheck, tmp_path):
    """The exit code, and the one target of the diff."""

    def both(old, new, *flags, key=NEWER, **new_run):
        save(tmp_path / "old", old)
        save(tmp_path / "new", new, key, **new_run)
        done = fftcheck("diff", "old", "new", "--format", "json", *flags)
        document = json.loads(done.stdout)
        validate(document)
        return done.code, document["targets"][0]

    return both


@pytest.mark.parametrize(
    ("old", "new", "safety", "words"),
    [
        ([passed(CASE)], [passed(CASE)], "safe", "but speed was not compared"),
        ([wrong(CASE)], [passed(CASE)], "safe", f"Fixes: 1 case, such as {CASE}."),
        ([wrong(CASE)], [wrong(CASE)], "safe", "Safe for the 1 case that passed"),
        ([wrong(CASE)], [wrong(CASE)], "safe", f"Both runs fail in 1 case, such as {CASE}"),
        ([passed(CASE)], [], "safe", "Not compared: 1 case judged only in the old run"),
        ([], [passed(CASE)], "safe", "Safe for the 1 case that passed"),
        ([passed(CASE)], [wrong(CASE)], "unsafe", f"New faults: wrong (inaccurate) in {CASE}."),
        ([passed(CASE)], [ended(CASE, "unsupported")], "unsafe", "1 can no longer be checked"),
        ([], [wrong(CASE)], "unproven", "the old run did not judge 1 of the failing cases"),
        ([passed(CASE)], [ended(CASE, "not-run")], "unproven", "1 case did not run"),
        ([passed(CASE, 3)], [passed(CASE, 6)], "costly", "to 2 times what it was"),
        ([timed(CASE, 100)], [timed(CASE, 120)], "costly", "by 20% (100 us -> 120 us)"),
        ([timed(CASE, 100)], [timed(CASE, 50)], "safe", "1 faster in 1 timed case"),
        ([timed(CASE, 5)], [timed(CASE, 6)], "safe", "20% would not show in 1"),
        ([timed(CASE, 5)], [timed(CASE, 6)], "safe", "but the times show only large changes"),
        ([timed(CASE, 100, None)], [timed(CASE, 100)], "safe", "noise of 1 case was not measured"),
    ],
)
def test_the_verdict(compare, old, new, safety, words):
    verdict = compare([OTHER, *old], [OTHER, *new])[1]["verdict"]
    assert verdict["safety"] == safety
    assert words in " ".join([verdict["advice"], *verdict["reasons"]])


def test_a_case_that_fails_in_a_new_way_is_not_safe_and_changes_no_exit_code(fftcheck, compare):
    reversed_ = wrong(CASE, 1e7, pattern={"name": "reversed", "description": "reversed"})
    code, target = compare([OTHER, wrong(CASE, 1e7)], [OTHER, reversed_])
    assert (code, target["verdict"]["safety"]) == (0, "unsafe")
    (change,) = target["changes"]
    assert change["change"] == "still-failing"
    assert change["new_failure"] == change["old_failure"] + ", reversed"
    text = fftcheck("diff", "old", "new").stdout
    assert "1 failing in a new way" in text.splitlines()[0]
    assert f"New faults: 1 case failing in a new way, such as {CASE}" in text


def test_nothing_is_safe_if_nothing_passes(compare):
    assert compare([wrong(CASE)], [wrong(CASE)])[1]["verdict"]["safety"] == "unproven"


def test_the_advice_does_not_vouch_for_errors_on_other_input(compare):
    verdict = compare([passed(CASE, 3)], [passed(CASE, 9, input_hash="other")])[1]["verdict"]
    assert "neither accuracy nor speed was compared" in verdict["advice"]


def test_the_verdict_opens_the_text_and_says_what_was_loaded(fftcheck, compare):
    compare([OTHER], [OTHER])
    lines = [line.strip() for line in fftcheck("diff", "old", "new").stdout.splitlines()]
    assert lines[1].startswith("vkfft-opencl on Card 9: Safe for the 1 case")
    assert lines[2] == "Changed: library VkFFT 1.3.4 -> VkFFT 1.3.10."
    assert [line.split(":")[0] for line in lines[3:7]] == [
        "New faults",
        "Fixes",
        "Accuracy",
        "Speed",
    ]
    assert "test an upgrade, check that it was loaded" in fftcheck("diff", "old", "old").stdout


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        (timed(CASE, 100), timed(CASE, 120), "slower"),
        (timed(CASE, 120), timed(CASE, 100), "faster"),
        (timed(CASE, 100, 0), timed(CASE, 108, 0), None),
        (timed(CASE, 100, 0.08), timed(CASE, 120), None),
        (timed(CASE, 100), timed(CASE, 120, 0.08), None),
        (timed(CASE, 100, 0.08), timed(CASE, 200, 0.08), "slower"),
        (timed(CASE, 4, 0), timed(CASE, 5.5, 0), None),
        (timed(CASE, 4, 0), timed(CASE, 8, 0), "slower"),
        (timed(CASE, 100, None), timed(CASE, 130, None), None),
        (timed(CASE, 100, None), timed(CASE, 200, None), "slower"),
        (timed(CASE, 0), timed(CASE, 200), None),
        (timed(CASE, 100, timed=False), timed(CASE, 200), None),
        (timed(CASE, 100, outcome="wrong", findings=["inaccurate"]), timed(CASE, 200), None),
        (timed(CASE, 100), timed(CASE, 200, settings={"figures_of_second_case": "yes"}), None),
    ],
)
def test_a_time_is_weighed_against_its_noise(compare, old, new, change):
    steady = timed("c2c/f32/8", 50)
    code, target = compare([steady, old], [steady, new], "--fail-on-slowdown")
    changes = {each["case"]: each["change"] for each in target["speed"]["changes"]}
    assert (code, changes) == (int(change == "slower"), {CASE: change} if change else {})
    assert compare([steady, old], [steady, new])[0] == 0


def test_the_flag_is_not_green_without_times(fftcheck, compare, tmp_path):
    for old, new in [(OTHER, OTHER), (OTHER, timed("c2c/f32/8", 9))]:
        code, target = compare([old], [new], "--fail-on-slowdown")
        assert (code, target["verdict"]["safety"]) == (3, "unproven")
    assert compare([wrong(CASE)], [wrong(CASE)], "--fail-on-slowdown")[0] == 3
    assert compare([timed(CASE, 9)], [timed(CASE, 9)], "--fail-on-slowdown")[0] == 0
    for run in ("old", "new"):
        save(tmp_path / run, [OTHER], {"backend": "clfft"}, file="clfft.json")
    done = fftcheck("diff", "old", "new", "--fail-on-slowdown")
    assert done.code == 3 and "clfft on Card 9: --fail-on-slowdown has no times" in done.stdout


def test_changed_paths_stand_beside_a_slowdown(fftcheck, compare):
    old = [timed("c2c/f32/8", 100, paths=["a"]), timed(CASE, 100, paths=["a", "b"])]
    new = [timed("c2c/f32/8", 150, paths=["a"]), timed(CASE, 3000, paths=["a", "c"])]
    compare(old, new)
    text = " ".join(fftcheck("diff", "old", "new").stdout.split())
    assert (
        f"{CASE} 100 us 3 ms 30.00 1.10 now uses c; no longer uses b "
        "c2c/f32/8 100 us 150 us 1.50 1.10 the same"
    ) in text


@pytest.mark.parametrize(
    ("key", "back"),
    [
        ({"library": "VkFFT 1.2.26"}, True),
        ({"library": "VkFFT 1.3"}, True),
        ({"library": "VkFFT 1.3.10"}, False),
        ({"library": "VkFFT 1.3.4+debian"}, False),
        ({"library": "Other 1.0.0"}, False),
        ({"driver": "0.9"}, True),
        ({"driver": "0abc"}, False),
        ({"toolkit": "OpenCL 1.2", "driver": "2.0"}, True),
        ({}, False),
    ],
)
def test_going_back_is_not_called_a_fix(fftcheck, tmp_path, key, back):
    save(tmp_path / "old", [wrong(CASE)], started="2026-03-01T00:00:00Z")
    save(tmp_path / "new", [passed(CASE)], key, started="2026-03-02T00:00:00Z")
    fftcheck("baseline", "old", "--out", "known.json")
    for command in (
        ("diff", "old", "new"),
        ("history", "new", "old"),
        ("merge", "new", "--baseline", "known.json", "--out", "judged"),
    ):
        done = fftcheck(*command)
        assert done.code == 0
        assert ("1 avoided by going back to an older version" in done.stdout) == back
        assert ("(an older version)" in done.stdout) == back
        assert ("fixed" in done.stdout.lower()) != back
    assert ("going back" in fftcheck("report", "judged", "--format", "junit").stdout) == back
    note = fftcheck("baseline", "new", "--out", "known.json").stderr
    assert ("has gone back from" in note, "outdated" in note) == (back, not back)
