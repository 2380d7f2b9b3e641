"""The HTML pages, in headless Chromium. Every test also fails on a console error or a request."""

import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect, sync_playwright
from reports.made_up import ended, passed, save, timed, wrong
from support import Program

STRIPED = "c2r/f32/8x16x32/hermitian=no"
LENGTHS = [16, 17, 19, 23, 30, 32, 64, 97, 100]
SWEEP = [f"c2c/f64/{n}" for n in LENGTHS]
HOSTILE = "</script><img src=x onerror=alert(1)>\"'`**b** [a](b) <!-- {{data}} \udcff"
AS_TEXT = HOSTILE.replace("\udcff", "\ufffd")


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        pytest.skip("needs chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser, fftcheck):
    """Has a command write a page, and opens that."""
    page = browser.new_page(viewport={"width": 1400, "height": 1000})
    file = fftcheck.folder / "page.html"
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error.stack))
    page.on("dialog", lambda dialog: complaints.append("an alert"))
    page.on("request", lambda r: r.url.startswith(file.as_uri()) or complaints.append(r.url))

    def opened(*command, address="", code=0):
        done = fftcheck(*command, "--format", "html", "--out", file)
        assert done.code == code, done.stderr
        page.goto(file.as_uri() + address)
        page.wait_for_selector("body.ready")
        return page

    yield opened
    page.evaluate("drawWaitingPlots()")
    page.close()
    assert complaints == []


@pytest.fixture(scope="module")
def mixed_run(tmp_path_factory):
    faults = "stripes,on=*hermitian=no;scale,on=c2c/f64/97;nan,on=r2c*,first=3,last=3"
    cases = [*SWEEP, STRIPED, "r2c/f32/12x10", "dct2/f32/1"]
    return Program(tmp_path_factory.mktemp("mixed")).run_faulty(faults, *cases, "--time").folder


def listed(page):
    return page.locator("#cases tbody td:first-child")


def plotted(page, label):
    """The points of each series in a plot."""
    return page.get_by_role("img", name=label).evaluate(
        "c => (drawWaitingPlots(), Chart.getChart(c).data.datasets.map(d => d.data))"
    )


def test_first_screen_has_the_verdict_and_what_was_not_tested(show, mixed_run):
    page = show("report", mixed_run)
    expect(page.locator("header")).to_contain_text("FAIL2 failures, 9 passed, 1 out of contract")
    expect(page.locator("header")).to_contain_text("Faulty device")
    expect(page.get_by_title("dst4 in f16: not tested")).to_be_visible()
    page.get_by_title("c2c in f64: 1 failure, 8 passed").click()
    expect(listed(page)).to_have_text([SWEEP[7], *SWEEP[:7], SWEEP[8]])


def test_plots_hold_every_case_and_the_bound(show, mixed_run):
    page = show("report", mixed_run)
    *marks, smooth, rough = plotted(page, "Error against length: f64")
    assert sorted(point["x"] for series in marks for point in series) == LENGTHS
    assert [{"x": 97, "y": 1000, "row": 7}] in marks
    assert smooth[0]["x"] == 16
    assert rough[0]["y"] > smooth[0]["y"] > max(point["y"] for point in marks[0])
    assert sum(plotted(page, "Histogram of errors in ULP: f64")[0]) == pytest.approx(100, abs=0.1)
    assert sum(map(len, plotted(page, "Time against length"))) == 12


def test_search_sort_and_open_by_keyboard(show, mixed_run):
    page = show("report", mixed_run)
    page.keyboard.press("/")
    page.keyboard.type("F64/1* c2c")
    expect(listed(page)).to_have_text(["c2c/f64/16", "c2c/f64/17", "c2c/f64/19", "c2c/f64/100"])
    page.get_by_role("button", name="Points").press("Enter")
    expect(listed(page).first).to_have_text("c2c/f64/100")
    listed(page).first.get_by_role("link").press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("fftcheck run c2c/f64/100 --backend fault")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(listed(page).first.get_by_role("link")).to_be_focused()
    expect(page).to_have_url(re.compile("#q=F64"))
    page.reload()
    expect(listed(page)).to_have_count(4)


def test_filter_and_open_a_failure(show, mixed_run):
    page = show("report", mixed_run)
    page.get_by_label("Result", exact=True).select_option("topic:failure")
    expect(listed(page)).to_have_text(["c2c/f64/97", "r2c/f32/12x10"])
    listed(page).last.get_by_role("link").click()
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("row").nth(1)).to_contain_text("[0, 3]")
    expect(dialog).to_contain_text("Green: NaN")
    expect(dialog).to_contain_text("fftcheck repro r2c/f32/12x10")


def test_a_link_opens_the_artefact_and_its_place_in_the_spectrum(show, mixed_run):
    page = show("report", mixed_run, address=f"#case={STRIPED}")
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text(
        "100% of the error's energy is at frequency 16 of axis 2, the last axis's Nyquist plane"
    )
    assert plotted(page, "Share of the error at each frequency")[2][16] == {"x": 16, "y": 100}
    blues = dialog.get_by_role("img", name="Difference (actual").first.evaluate(
        "c => [...c.getContext('2d').getImageData(0, 0, 32, 16).data].filter((v, i) => i % 4 == 2)"
    )
    assert blues[0::32] == blues[2::32] != blues[1::32]


def test_the_page_has_a_look_for_every_word_of_the_program(show, mixed_run):
    page = show("report", mixed_run)
    words = page.evaluate("loadBlock('main')")["words"]
    looks = page.evaluate("({outcome: OUTCOMES, topic: TOPICS, change: CHANGES, family: FAMILIES})")
    for name, known in looks.items():
        assert set(words[name][1:]) <= set(known)


def test_theme_follows_the_system_and_the_button(show, mixed_run):
    page = show("report", mixed_run)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    page.get_by_role("button", name="Light / dark").click()
    expect(page.locator("html")).to_have_css("color-scheme", "light")


def test_foreign_text_stays_text(show, fftcheck):
    env = {"FFTCHECK_FAULT_DEVICE": HOSTILE, "FFTCHECK_FAULT_LOG": HOSTILE}
    run = fftcheck.run_faulty("crash,on=*/8", "c2c/f32/8", env=env).folder
    page = show("report", run, address="#case=c2c/f32/8")
    expect(page.locator("header")).to_contain_text(AS_TEXT)
    expect(page.locator("pre.log")).to_contain_text(AS_TEXT)
    expect(page.locator("img")).to_have_count(0)
    junit = ElementTree.fromstring(fftcheck("report", run, "--format", "junit").stdout)
    assert AS_TEXT in "".join(junit.itertext())
    assert junit.find(".//img") is None


def test_a_baseline_sets_new_apart_from_known(show, fftcheck):
    old = fftcheck.run_faulty("scale,on=*/17", *SWEEP)
    new = fftcheck.run_faulty("scale,on=*/17;scale,on=*/97", *SWEEP, "--baseline", old.folder)
    groups = show("report", new.folder).locator("#problems summary")
    expect(groups).to_contain_text(["new failure", "known failure"])


def test_diff_shows_which_lengths_broke(show, fftcheck):
    old = fftcheck.run_faulty("scale,on=*/30", *SWEEP).folder
    new = fftcheck.run_faulty("scale,on=*/19;scale,on=*/97", *SWEEP).folder
    page = show("diff", old, new, code=1)
    expect(page.locator("#lengths a.bad")).to_have_text(["✗19", "✗97"])
    expect(page.locator("#lengths a.good")).to_have_text(["✓30"])
    page.locator("#lengths a.bad").first.click()
    page.get_by_role("link", name="In the old run").click()
    expect(page.get_by_role("dialog").locator(".badge").first).to_have_text("✓ pass")


def night(fftcheck, day, driver, fault, cases=SWEEP):
    folder = fftcheck.run_faulty(fault, *cases).folder
    (file,) = folder.glob("*/*/*.json")
    report = json.loads(file.read_text())
    report["run"]["started"] = f"2026-03-0{day}T02:00:00Z"
    report["key"]["driver"] = driver
    file.write_text(json.dumps(report))
    return folder


def test_history_finds_the_first_bad_night(show, fftcheck):
    nights = [
        night(fftcheck, 4, "2.0", "scale,on=*/97"),
        night(fftcheck, 1, "1.0", "scale,on=*/17"),
        night(fftcheck, 3, "2.0", "", cases=SWEEP[:2]),
        night(fftcheck, 2, "1.0", ""),
    ]
    text = " ".join(fftcheck("history", *nights, nights[0]).stdout.split())
    assert "1 failure not fixed, 1 fixed, over 4 runs on 1 target" in text
    assert (
        "first bad 2026-03-04T02:00:00Z, last good 2026-03-02T02:00:00Z; still failing"
        " in between: driver 1.0 -> 2.0 c2c/f64/97"
    ) in text
    assert "never seen to pass before; passing again on 2026-03-02T02:00:00Z c2c/f64/17" in text

    page = show("history", *nights)
    expect(page.locator(".problem").first).to_contain_text("first bad 2026-03-04 02:00 UTC")
    assert plotted(page, "Outcomes") == [[1, None, None, 1], [8, 9, 2, 8]]
    page.get_by_label("Search").fill("/17")
    expect(page.locator(".problem")).to_contain_text(["fixed"])


def test_the_page_of_a_diff_gives_advice_and_shows_times(show, fftcheck):
    old = [timed(name, 100, paths=["kept"]) for name in SWEEP[:3]] + [passed(SWEEP[3])]
    new = [timed(SWEEP[0], 103), timed(SWEEP[1], 120, paths=["kept", HOSTILE[:-2]])]
    new += [timed(SWEEP[2], 50, paths=["kept"]), timed(SWEEP[3], 9)]
    runs = save(fftcheck.folder / "old", old), save(fftcheck.folder / "new", new, {"driver": "2.0"})
    page = show("diff", *runs, "--fail-on-slowdown", code=1)
    advice = page.locator("header .advice.warn")
    expect(advice).to_contain_text("there is a cost: 4 cases passed, with 1 slower")
    expect(advice).to_contain_text("driver 1.0 -> 2.0")
    series = plotted(page, "New time divided by old time")
    points = [[(point["x"], round(point["y"], 2)) for point in each] for each in series]
    assert points == [[(16, 1.03)], [(17, 1.2)], [(19, 0.5)]]
    slower, faster = page.locator("#speed tbody tr").all()
    expect(slower).to_contain_text("slower100 µs120 µs1.201.10now uses " + HOSTILE[:-2])
    expect(faster).to_contain_text("faster100 µs50 µs0.500.91the same")
    slower.get_by_role("link").click()
    expect(page.get_by_role("dialog").get_by_role("heading").first).to_have_text(SWEEP[1])


def test_history_plots_time_and_tells_going_back_from_a_fix(show, fftcheck):
    a, b, c = SWEEP[:3]
    nights = [
        ("1.0", [timed(a, 100), timed(b, 900), passed(c)]),
        ("1.0", [passed(a)]),
        ("2.0", [timed(a, 144), timed(b, 900), wrong(c)]),
        ("1.0", [timed(b, 909), passed(c)]),
    ]
    runs = [
        save(fftcheck.folder / str(day), results, {"driver": driver}, started=f"2026-03-0{day}T")
        for day, (driver, results) in enumerate(nights, 1)
    ]
    assert f"first timed: 1 case, most of all {a}, by 44%" in fftcheck("history", *runs).stdout
    page = show("history", *runs)
    assert plotted(page, "Time") == [[1, None, 1.2, 1.01], [None, None, 1.44, None]]
    expect(page.locator(".problem .badge")).to_have_text("✓ avoided by going back")
    expect(page.locator("main")).to_contain_text("driver 2.0 → 1.0 (an older version)")


def test_a_red_page_says_what_changed_and_what_the_suite_says(show, fftcheck):
    results = [wrong(SWEEP[0], source="our tracker", note=HOSTILE[:-2])]
    results += [passed(SWEEP[1], baseline={"standing": "fixed"})]
    setup = {"versions": {"driver": "2.0"}}
    run = save(fftcheck.folder / "run", results, with_baseline=True, baseline_setup=setup)
    page = show("report", run)
    expect(page.locator("header li")).to_have_text(
        ["driver 2.0 -> 1.0 (an older version)", f"wrong (inaccurate) in {SWEEP[0]}"]
    )
    expect(page.locator(".problem").last).to_contain_text("avoided by going back")
    expect(page.locator(".problem").first).to_contain_text("Source in its suite: our tracker")
    page.locator(".problem").first.get_by_role("link").click()
    expect(page.get_by_role("dialog")).to_contain_text("Note in its suite: " + HOSTILE[:-2])


def test_many_failures_keep_a_bounded_number_of_sketches(show, fftcheck):
    cases = [f"c2c/f32/64x64/seed={seed}" for seed in range(1, 70)] + ["r2c/f32/64x64"]
    run = fftcheck.run_faulty("scale", *cases, "--jobs", "1")
    sketches = {name: r["sketch"] for name, r in run.results.items() if "sketch" in r}
    assert 20 < len(sketches) < 60
    assert "r2c/f32/64x64" in sketches
    page = show("report", run.folder, address=f"#case={cases[-2]}")
    expect(page.get_by_role("dialog")).to_contain_text("The run kept no picture")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_role("status")).to_have_text("51 to 70 of 70 cases")


def test_a_probe_has_only_its_error_in_ulp(show, fftcheck):
    folder = fftcheck.run_faulty("", "c2c/f32/8").folder
    (file,) = folder.glob("*/*/*.json")
    report = json.loads(file.read_text())
    probe = {"case": "probe/sin/f32", "outcome": "pass", "ulp": {"max": 1.25, "mean": None}}
    probe["message"] = "denormals are flushed"
    file.write_text(json.dumps({**report, "results": [probe]}))
    page = show("report", folder, address="#case=probe/sin/f32")
    expect(page.locator("#problems")).to_contain_text("denormals are flushed")
    expect(page.locator(".measures b")).to_have_text(["1.25"])
    expect(page.locator(".command pre")).to_contain_text(["fftcheck probe probe/sin/f32"])


def test_the_page_shows_the_path_of_each_length_and_where_failures_lie(show, fftcheck):
    results = [passed(f"c2c/f32/{n}", paths=["one pass"]) for n in (8, 16)]
    results += [wrong("c2c/f32/64", paths=["one pass", AS_TEXT])]
    results += [ended("c2c/f32/99", "crash", stage="plan"), passed("c2c/f32/4", paths=["one pass"])]
    page = show("report", save(fftcheck.folder / "run", results))
    failures, passes = plotted(page, "The route of each length")
    assert [(point["x"], point["y"]) for point in passes] == [(4, 1), (8, 1), (16, 1)]
    assert [(point["x"], point["y"]) for point in failures] == [(64, 2), (99, 0)]
    (growth,) = plotted(page, "Paths found so far")
    assert [(point["x"], point["y"]) for point in growth] == [(0, 0), (1, 1), (3, 2), (5, 2)]
    page.get_by_label("Shape").select_option("several axes")
    expect(page.locator("#paths")).to_contain_text("No such case was judged.")
    page.get_by_role("link", name="c2c/f32/64").first.click()
    expect(page.get_by_role("dialog")).to_contain_text(AS_TEXT)


def test_the_index_of_a_triage_leads_to_each_bundle_and_keeps_text_text(browser, fftcheck):
    env = {"FFTCHECK_FAULT_DEVICE": HOSTILE, "OCL_ICD_VENDORS": "/none", "VK_DRIVER_FILES": "/none"}
    faults = "noise,on=c2c*;crash,on=r2c*;noise,on=dct2*,once=marks"
    cases = ["c2c/f32/8", "c2c/f32/30", "r2c/f32/8", "dct2/f32/8"]
    run = fftcheck.run_faulty(faults, *cases, env=env)
    assert fftcheck("triage", run.folder, "--out", "t", env=env).code == 3
    index = (fftcheck.folder / "t/index.html").as_uri()
    page, complaints = browser.new_page(viewport={"width": 400, "height": 800}), []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda complaint: complaints.append(str(complaint)))
    page.on("request", lambda r: r.url.startswith("file:") or complaints.append(r.url))
    page.goto(index)
    page.wait_for_selector("body.ready")
    expect(page.locator("h1")).to_have_text("2 faults in 3 failures; 1 failure not sorted")
    expect(page.locator("header")).to_contain_text(AS_TEXT)
    expect(page.locator("header tbody code")).to_have_text(["c2c/f32/1", "r2c/f32/1"])
    assert page.evaluate("document.documentElement.scrollWidth") <= 400
    page.get_by_role("link", name="2", exact=True).click()
    expect(page.locator("#part-2")).to_be_in_viewport()
    expect(page.locator("#part-2")).to_contain_text("Next: ")
    expect(page.locator("#part-3")).to_contain_text("dct2/f32/8")
    links = page.locator("main a[href^='./']").evaluate_all("all => all.map(a => a.pathname)")
    assert [Path(link).name for link in links] == [*["cases.txt", "ISSUE.md"] * 2, "left.txt"]
    assert all(Path(link).is_file() for link in links)
    page.close()
    assert complaints == []


def test_the_page_of_a_diff_marks_a_changed_path(show, fftcheck):
    old = save(fftcheck.folder / "old", [passed("c2c/f32/8", paths=["kept", "lost"])])
    new = save(fftcheck.folder / "new", [passed("c2c/f32/8", paths=["gained", "kept"])])
    dialog = show("diff", old, new, address="#case=c2c/f32/8").get_by_role("dialog")
    expect(dialog).to_contain_text("only in the new run gained")
    expect(dialog).to_contain_text("only in the old run lost")


def test_the_page_of_a_hunt_has_one_card_for_each_fault(show, fftcheck):
    names = ["c2c/f32/400", "c2c/f32/10", "c2c/f64/30"]
    results = [wrong(name, fault="c2c/f32/10") for name in names]
    results += [wrong("c2c/f32/7", fault="c2c/f32/7")]
    page = show("report", save(fftcheck.folder / "run", results, hunt=True))
    cards = page.locator("#problems details")
    expect(cards.locator("summary")).to_contain_text(["c2c/f32/103 cases", "c2c/f32/71 case"])
    expect(cards.first).to_contain_text("The smallest is c2c/f32/10")


def test_a_known_bug_is_named_in_its_group_and_its_case(show, tmp_path):
    results = [wrong("c2c/f64/97", known_bug="pocl-2069"), wrong("c2c/f64/64")]
    results.append(wrong("c2c/f64/19", known_bug=HOSTILE))
    page = show("report", save(tmp_path / "run", results))
    expect(page.locator(".problem")).to_have_count(3)
    group = page.locator(".problem", has_text="known bug pocl-2069")
    group.evaluate("(node) => node.open = true")
    expect(group.locator(".known-bug")).to_contain_text("POCL_WORK_GROUP_METHOD=cbs")
    group.get_by_role("link", name="c2c/f64/97").click()
    link = page.locator("dialog .known-bug a")
    expect(link).to_have_attribute("href", "https://github.com/pocl/pocl/issues/2069")
