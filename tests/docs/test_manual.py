"""Holds the README and docs/ to the program: their commands run, and their links lead somewhere.

A block fenced `sh` is run. One that needs a GPU, a network or minutes is fenced `sh skip`, and only
its commands, flags and case names are checked.
"""

import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt
from support import PROGRAM, ROOT, SANITIZED

PAGES = [ROOT / "README.md", ROOT / "THIRD-PARTY.md", *sorted((ROOT / "docs").glob("*.md"))]
# fftcheck where a command can start: after any variables, and by any path.
COMMAND = re.compile(r"(?:^|[|();&])\s*(?:\w+=\S*\s+)*(?:\S*/)?fftcheck ([^|;&#)\n]+)", re.M)
CASE = re.compile(r"(?:c2c|r2c|c2r|d[cs]t\d)/b?f\d+/\d\S*")


def tokens(page):
    for token in MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8")):
        yield token
        yield from token.children or []


def blocks(page, *fences):
    return [t.content for t in tokens(page) if t.type == "fence" and t.info.strip() in fences]


def commands(page):
    """The words after each `fftcheck` in a page's blocks and code spans, less any quoted text."""
    spans = [t.content for t in tokens(page) if t.type == "code_inline"]
    for text in blocks(page, "sh", "sh skip") + spans:
        for arguments in COMMAND.findall(text.replace("\\\n", " ")):
            yield re.sub(r"\"[^\"]*\"|'[^']*'", "TEXT", arguments).rstrip("'").split()


def anchors(page):
    """The ids that GitHub gives a page's headings."""
    found = list(tokens(page))
    titles = [found[i + 1].content for i, t in enumerate(found) if t.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    targets = (t.attrs.get("href") or t.attrs.get("src") for t in tokens(page))
    return [urlsplit(target) for target in targets if target and not urlsplit(target).scheme]


def pages_with(content):
    return pytest.mark.parametrize("page", [p for p in PAGES if content(p)], ids=lambda p: p.name)


@pages_with(lambda page: blocks(page, "sh"))
def test_the_examples_run(page, tmp_path):
    if SANITIZED and "replan=" in "".join(blocks(page, "sh")):
        pytest.skip("a sanitizer replaces the allocator")
    path = [str(PROGRAM.parent), str(Path(sys.executable).parent), os.environ["PATH"]]
    done = subprocess.run(
        ["bash", "-euxo", "pipefail", "-c", "".join(blocks(page, "sh"))],
        cwd=tmp_path,
        env={**os.environ, "PATH": os.pathsep.join(path), "GITHUB_STEP_SUMMARY": "summary.md"},
        capture_output=True,
        text=True,
        timeout=600,
        check=False,
    )
    assert done.returncode == 0, done.stderr + done.stdout[-2000:]


@pages_with(lambda page: any(commands(page)))
def test_commands_flags_and_cases_exist(page, fftcheck):
    for words in commands(page):
        command = [] if words[0].startswith("-") else words[:1]
        described = fftcheck(*command, "--help")
        assert described.code == 0, described.stderr
        known = re.findall(r"^  (?:-h,)?(--[\w-]+)", described.stdout, re.MULTILINE)
        ours = words[: words.index("--")] if "--" in words else words
        unknown = {word.split("=")[0] for word in ours if word.startswith("--")} - set(known)
        assert not unknown, " ".join(words)
        if cases := [word for word in words if CASE.fullmatch(word)]:
            listed = fftcheck("list", *cases)
            assert listed.code == 0, listed.stderr


@pages_with(links)
def test_links_resolve(page):
    for link in links(page):
        target = page.parent / unquote(link.path) if link.path else page
        assert target.exists(), link.geturl()
        assert not link.fragment or link.fragment in anchors(target), link.geturl()


def test_the_readme_lists_every_page():
    listed = {ROOT / link.path for link in links(ROOT / "README.md")}
    assert set(PAGES[1:]) <= listed


def test_the_sample_suite_is_read(fftcheck, tmp_path):
    (sample,) = blocks(ROOT / "docs/suites.md", "jsonc")
    (tmp_path / "mine.json").write_text(sample)
    names = fftcheck("list", "--suite", "mine.json").stdout.split()
    assert {"c2c/f32/48000", "c2c/f64/128/inplace", "c2r/f32/513"} <= set(names)
    assert "c2r/f64/513" not in names


def test_the_sample_baseline_is_read(fftcheck, tmp_path):
    (sample,) = blocks(ROOT / "docs/nightly.md", "json")
    (tmp_path / "known.json").write_text(sample)
    run = fftcheck.run("c2c/f32/16", "--backend", "fftw")
    assert fftcheck("baseline", run.folder, "--out", "known.json").code == 0
    assert "Bluestein's chirp loses bits" in (tmp_path / "known.json").read_text()


def test_the_table_of_suites_has_their_sizes(fftcheck):
    text = (ROOT / "docs/suites.md").read_text(encoding="utf-8")
    sizes = dict(re.findall(r"^\| `(\w+)` \| ([\d,]+) \| ", text, re.MULTILINE))
    assert set(sizes) == {file.stem for file in (ROOT / "cases/suites").glob("*.json")}
    for suite, size in sizes.items():
        assert f"{len(fftcheck('list', '--suite', suite).stdout.split()):,}" == size, suite
