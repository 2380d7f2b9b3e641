"""fftcheck diff."""

import json

import pytest
from reports.made_up import ended, passed, save, validate, wrong

CASE = "c2c/f32/1024/inplace"
OTHER = passed("c2c/f32/8")


@pytest.fixture
def diff(fftcheck, tmp_path):
    """The exit code, and each changed case's change."""

    def compare(old, new, *flags, **new_run):
        save(tmp_path / "old", old)
        save(tmp_path / "new", new, **new_run)
        done = fftcheck("diff", "old", "new", "--format", "json", *flags)
        document = json.loads(done.stdout)
        validate(document)
        assert document["exit_code"] == done.code
        changes = [change for target in document["targets"] for change in target["changes"]]
        return done.code, {change["case"]: change["change"] for change in changes}

    return compare


@pytest.mark.parametrize(
    ("old", "new", "code", "change"),
    [
        (passed(CASE), passed(CASE), 0, None),
        (passed(CASE), wrong(CASE), 1, "new-failure"),
        (ended(CASE, "unsupported"), wrong(CASE), 1, "new-failure"),
        (wrong(CASE), ended(CASE, "crash"), 1, "new-failure"),
        (wrong(CASE, 100), wrong(CASE, 300), 1, "new-failure"),
        (passed(CASE), wrong(CASE, baseline={"standing": "known"}), 1, "new-failure"),
        (wrong(CASE, 100), wrong(CASE, 150), 0, "still-failing"),
        (wrong(CASE), passed(CASE), 0, "fixed"),
        (passed(CASE), ended(CASE, "unsupported"), 1, "lost-coverage"),
        (passed(CASE), ended(CASE, "too-large"), 1, "lost-coverage"),
        (passed(CASE), ended(CASE, "out-of-contract"), 1, "lost-coverage"),
        (passed(CASE), ended(CASE, "not-run"), 3, None),
        (passed(CASE, 3.18), passed(CASE, 4.89), 0, "drift"),
        (passed(CASE, 4.89), passed(CASE, 3.18), 0, "improved"),
        (passed(CASE, 3.18), passed(CASE, 3.3), 0, "changed-bits"),
        (passed(CASE, 3.18), passed(CASE, 4.89, input_hash="other"), 0, None),
    ],
)
def test_what_became_of_a_case(diff, old, new, code, change):
    assert diff([OTHER, old], [OTHER, new]) == (code, {CASE: change} if change else {})


def test_drift_fails_only_when_asked(diff):
    assert diff([passed(CASE, 3.18)], [passed(CASE, 4.89)], "--fail-on-drift")[0] == 1
    assert diff([passed(CASE, 4.89)], [passed(CASE, 3.18)], "--fail-on-drift")[0] == 0


def test_runs_with_nothing_in_common_prove_nothing(diff):
    assert diff([OTHER], [passed(CASE)])[0] == 3
    assert diff([OTHER], [wrong(CASE)])[0] == 3
    assert diff([ended(CASE, "unsupported")], [ended(CASE, "unsupported")])[0] == 3
    assert diff([OTHER], [OTHER], ending="interrupted")[0] == 3


def test_a_target_that_vanished_or_came_with_failures_is_no_pass(fftcheck, tmp_path):
    save(tmp_path / "one", [OTHER])
    for name, result in [("two", OTHER), ("red", wrong(CASE))]:
        save(tmp_path / name, [OTHER])
        save(tmp_path / name, [result], {"backend": "clfft"}, file="clfft.json")
    done = fftcheck("diff", "two", "one")
    assert done.code == 3 and "clfft on Card 9 is in the old run" in done.stdout
    assert fftcheck("diff", "one", "two").code == 0
    assert fftcheck("diff", "one", "red").code == 3


def test_twin_cards_are_each_compared_with_themselves(fftcheck, tmp_path):
    for card, result in enumerate([wrong(CASE), passed(CASE)]):
        save(tmp_path / "old", [result], {"instance": card}, file=f"{card}.json")
        save(
            tmp_path / "new", [wrong(CASE)], {"instance": card, "driver": "2"}, file=f"{card}.json"
        )
    assert fftcheck("diff", "old", "new").stdout.startswith("FAIL: 1 new failure")
    assert fftcheck("diff", "old", "old").stdout.startswith("PASS: no result changed")


def test_other_devices_are_compared_only_when_told(fftcheck, diff):
    other = {"backend": "cufft", "model": "card-10"}
    assert diff([passed(CASE)], [wrong(CASE)], "--across", key=other) == (1, {CASE: "new-failure"})
    done = fftcheck("diff", "old", "new")
    assert done.code == 2 and "--across" in done.stderr


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_the_environment_comes_first_and_drift_last(fftcheck, tmp_path, form):
    names = [f"c2c/f32/{n}" for n in range(1024, 1029)]
    extensions = " ".join(f"ext{i}" for i in range(99))
    old = [passed(names[0]), wrong(names[1]), *(passed(name, 3.18) for name in names[2:])]
    new = [wrong(names[0]), passed(names[1]), ended(names[2], "too-large")]
    new += [passed(names[3], 3.2), passed(names[4], 4.89)]
    save(tmp_path / "old", old, environment={"device": {"extensions": extensions + " fp16"}})
    save(tmp_path / "new", new, {"driver": "2.0"}, {"device": {"extensions": extensions}})
    assert fftcheck("diff", "old", "new", "--format", form, "--out", "d/diff").code == 1
    text = (tmp_path / "d/diff").read_text().split("Environment")[1]
    order = ["driver: 1.0 -", "gained nothing; lost fp16", *names, "3.18u", "4.89u", "1.54"]
    places = [text.index(words) for words in order]
    assert places == sorted(places)


def test_loaded_libraries_are_summed_up(fftcheck, tmp_path):
    save(tmp_path / "old", [OTHER], environment={"libraries": {"a": "1", "b": "1", "c": "1"}})
    save(tmp_path / "new", [OTHER], environment={"libraries": {"a": "1", "b": "2", "d": "1"}})
    lines = [line.strip() for line in fftcheck("diff", "old", "new").stdout.splitlines()]
    assert lines[-3:] == ["another build of: b", "newly loaded: d", "no longer loaded: c"]


def changed_paths(fftcheck, *flags):
    document = json.loads(fftcheck("diff", "old", "new", "--format", "json", *flags).stdout)
    validate(document)
    return document["targets"][0]["changed_paths"]


def test_a_changed_path_is_told_and_is_no_regression(fftcheck, tmp_path):
    save(tmp_path / "old", [passed(CASE, paths=["a", "b"]), {**OTHER, "paths": ["a"]}])
    save(tmp_path / "new", [passed(CASE, paths=["b", "c"]), {**OTHER, "paths": ["a"]}])
    assert changed_paths(fftcheck) == [{"case": CASE, "lost": ["a"], "gained": ["c"]}]
    done = fftcheck("diff", "old", "new")
    assert done.code == 0
    assert "1 with a changed path" in done.stdout
    assert [line.strip() for line in done.stdout.splitlines()[-3:]] == [
        CASE,
        "no longer uses a",
        "now uses c",
    ]


@pytest.mark.parametrize(
    ("new", "key"),
    [
        (passed(CASE), {}),
        (ended(CASE, "crash", stage="execute", paths=["a"]), {}),
        (passed(CASE, paths=["c"]), {"backend": "clfft"}),
    ],
)
def test_paths_that_cannot_be_compared_have_not_changed(fftcheck, tmp_path, new, key):
    save(tmp_path / "old", [passed(CASE, paths=["a", "b"])])
    save(tmp_path / "new", [new], key=key)
    assert changed_paths(fftcheck, "--across") == []
