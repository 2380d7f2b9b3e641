"""The verdict on a saved run, as text, Markdown and JUnit."""

from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from reports.made_up import ended, passed, save, wrong
from support import ROOT

FIXTURE = ROOT / "tests/fixtures/report-v1.json"
GOOD = passed("c2c/f32/8")
PAST_BUDGET = ended("c2c/f32/9", "not-run", "the budget was spent")
OUTSIDE = passed("c2r/f32/8x8/hermitian=no", 1e6, outcome="out-of-contract")
MARKUP = (
    "</script><b>\"'&amp; ]]> *a* _b_ `c` ``` [d](http://e) ![f](g) | ~~h~~ www.i.org \\ <!-- #1"
)


def junit(fftcheck, run):
    """Also checks each count against the elements that it counts."""
    root = ElementTree.fromstring(fftcheck("report", run, "--format", "junit").stdout)
    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for suite in [root, *root]:
        for count, tag in tags.items():
            assert int(suite.get(count)) == len(suite.findall(f".//{tag}"))
    return root


@pytest.mark.parametrize(
    ("results", "run", "code"),
    [
        ([GOOD, OUTSIDE, ended("c2c/f32/9", "unsupported")], {}, 0),
        ([GOOD, PAST_BUDGET], {"ending": "budget", "selected": 900}, 0),
        ([wrong("c2c/f32/9", baseline={"standing": "known"})], {}, 0),
        ([passed("c2c/f32/9", baseline={"standing": "fixed"})], {}, 0),
        ([GOOD, OUTSIDE], {"strict": True}, 1),
        ([GOOD, ended("c2c/f32/9", "too-large", baseline={"standing": "lost-coverage"})], {}, 1),
        ([ended("c2c/f32/9", "timeout")], {"ending": "interrupted"}, 1),
        ([], {}, 3),
        ([ended("c2c/f32/9", "unsupported")], {}, 3),
        ([PAST_BUDGET], {"ending": "budget"}, 3),
        ([GOOD], {"ending": "interrupted"}, 3),
        ([GOOD], {"ending": "device-lost"}, 3),
        ([GOOD], {"selected": 2}, 3),
        ([GOOD], {"gaps": ["cufft is missing"]}, 3),
        ([GOOD, ended("c2c/f32/9", "not-run")], {}, 3),
        ([GOOD, ended("c2c/f32/9", "not-run", "no memory budget")], {"ending": "budget"}, 3),
    ],
)
def test_every_format_gives_the_same_verdict(fftcheck, tmp_path, results, run, code):
    folder = save(tmp_path / "run", results, with_baseline=True, **run)
    word = {0: "PASS", 1: "FAIL", 3: "INCONCLUSIVE"}[code]
    assert fftcheck("merge", folder, "--out", "merged").code == code
    assert fftcheck("report", folder).stdout.startswith(word)
    assert fftcheck("report", folder, "--format", "Markdown").stdout.startswith(f"## {word}")
    root = junit(fftcheck, folder)
    assert (root.get("failures") != "0") == (code == 1)
    assert (root.get("failures") == root.get("errors") == "0") == (code == 0)


@pytest.mark.parametrize(("named", "word"), [(False, "PASS"), (True, "INCONCLUSIVE")])
def test_only_a_named_target_must_judge_something(fftcheck, tmp_path, named, word):
    run = save(tmp_path / "run", [GOOD])
    save(run, [ended("c2c/f32/8", "unsupported")], {"backend": "clfft"}, file="b.json", named=named)
    assert fftcheck("report", run).stdout.startswith(word)


def test_the_summary_says_all_that_is_known_of_a_failure(fftcheck):
    text = fftcheck("report", FIXTURE).stdout
    assert "CPU runtimes stood in" in text.splitlines()[0]
    for words in [
        "driver pocl 3.1, OpenCL 3.0, VkFFT 1.2.26",
        "crash in execute (SIGSEGV)",
        "flaky",
        "it first ran after c2c/f32/19",
        "L2 error not finite",
        "fftcheck run c2c/f32/19 --backend vkfft-opencl --device 'example#1' --max-ulp 64",
        "twiddles lose bits - https://example.org/1",
        "c2r/f32/8x8/hermitian=no",
        "this version has no DST",
    ]:
        assert words in text
    assert "\x1b" not in text


def test_errors_are_shown_in_roundoffs_and_imprecise_is_no_accusation(fftcheck, tmp_path):
    run = save(tmp_path / "run", [wrong("c2c/f32/8", 50, findings=["imprecise"])])
    text = fftcheck("report", run).stdout
    assert "L2 error 2.98e-06 (50u), bound 1.13e-06 (19u)" in text
    assert "within what the API promises" in text and "wrong:" not in text.lower()


def test_a_thousand_failures_read_as_one_problem(fftcheck, tmp_path):
    results = [passed(f"c2c/f32/{n}") for n in range(2, 1002)]
    results += [wrong(f"c2c/f64/{n}") for n in range(2, 1002)]
    run = save(tmp_path / "run", results)
    for form in ("text", "markdown"):
        text = fftcheck("report", run, "--format", form).stdout
        assert "1000 cases, all in f64" in text and len(text.splitlines()) < 40
    assert junit(fftcheck, run).get("failures") == "1000"


def test_markdown_fits_a_ci_summary_whatever_happened(fftcheck, tmp_path):
    crashes = [ended(f"c2c/f32/{n}", "crash", "m" * 9999, signal=str(n)) for n in range(2, 50)]
    for card in range(30):
        save(tmp_path / "run", crashes, {"instance": card}, file=f"{card}.json")
    text = fftcheck("report", "run", "--format", "markdown").stdout
    assert len(text.encode()) <= 60_000
    assert "1440 failures" in text and "left out" in text.splitlines()[-1]


@pytest.fixture
def odd_run(tmp_path):
    odd = MARKUP + "\x1b[31m\x00BYTES"
    mark = {"standing": "known", "reason": odd, "link": "javascript:alert(1)"}
    results = [
        ended("c2c/f32/8", "crash", "# " + odd, log=f"```\n{odd}\n::error::x", signal=odd),
        ended("probe/" + odd, "error", "1. a list"),
        wrong("c2c/f32/9", baseline=mark),
    ]
    run = save(tmp_path / "run", results, {"device": odd, "model": odd, "driver": odd})
    file = run / "report.json"
    file.write_bytes(file.read_bytes().replace(b"BYTES", b"\xff\xc0"))
    return run


def test_a_drivers_words_stay_text_in_junit(fftcheck, odd_run):
    root = junit(fftcheck, odd_run)
    assert MARKUP in root.find("testsuite").get("name")
    assert MARKUP in root.find(".//system-err").text
    assert MARKUP in root.find(".//skipped").get("message")


@pytest.mark.parametrize("command", ["report", "diff"])
def test_a_drivers_words_stay_text_in_markdown_and_logs(fftcheck, tmp_path, odd_run, command):
    old = save(tmp_path / "old", [passed("c2c/f32/8")])
    arguments = ["report", odd_run] if command == "report" else ["diff", old, odd_run, "--across"]
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    blocks = parser.parse(fftcheck(*arguments, "--format", "markdown").stdout)
    spans = [span for block in blocks for span in block.children or []]
    assert {span.type for span in spans} == {"text", "code_inline"}
    assert {block.tag for block in blocks} == {"", "h2", "h3", "p", "ul", "li", "code"}
    assert any(span.content.startswith("vkfft-opencl on " + MARKUP) for span in spans)
    assert [MARKUP in block.content for block in blocks if block.type == "fence"] == [True]

    text = fftcheck(*arguments).stdout
    assert MARKUP in text and "\x1b" not in text and "\0" not in text
    assert not any(line.lstrip().startswith("::") for line in text.splitlines())
