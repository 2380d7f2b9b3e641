#!/usr/bin/env python3
"""Writes the entries of the catalogue of known bugs into docs/findings.md, between its two marks.

Usage: make_findings.py [--check] PROGRAM, where PROGRAM is a fresh build of fftcheck. With
--check it changes nothing, and exits 1 if the page is stale.
"""

import argparse
import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any

PAGE = Path(__file__).resolve().parents[2] / "docs/findings.md"
BEGIN = "<!-- From here on, reports/catalogue/make_findings.py writes this page. -->\n"
END = "<!-- That script writes no further. -->\n"

Bug = dict[str, Any]


def wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(
        text, 100, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )


def entry(bug: Bug) -> str:
    facts = [("ID", f"`{bug['id']}`")]
    for example in bug["examples"]:
        facts.append((", ".join(filter(None, ["Case", example["needs"]])), f"`{example['case']}`"))
    for standalone in bug["standalone"]:
        built = f", built with `{' '.join(standalone['build'])}`" if standalone["build"] else ""
        facts.append((f"Standalone{built}", f"`{standalone['command']}`"))
    facts += [
        ("Controls" if len(bug["controls"]) > 1 else "Control", "; ".join(bug["controls"])),
        ("Fixed in", bug["fixed_in"]),
        ("Workaround", bug["workaround"]),
        ("Link", bug["link"] and f"<{bug['link']}>"),
    ]
    items = "\n".join(wrapped(f"- {label}: {fact}", "  ") for label, fact in facts if fact)
    lead = wrapped(f"**{bug['title']}** {bug['description']}")
    return f"{lead}\n\n{items}\n"


def chapter(heading: str, bugs: list[Bug]) -> list[str]:
    parts = [f"## {heading}\n"]
    for subject in dict.fromkeys(bug["subject"] for bug in bugs):
        parts += [f"### {subject}\n", *(entry(bug) for bug in bugs if bug["subject"] == subject)]
    return parts


def current_page(program: str) -> str:
    listed = subprocess.run(
        [program, "known-bugs", "--format", "json"],
        env={**os.environ, "FFTCHECK_KNOWN_BUGS": ""},
        stdout=subprocess.PIPE,
        check=True,
    )
    bugs = json.loads(listed.stdout)["bugs"]
    parts = chapter("Wrong results and crashes", [bug for bug in bugs if bug["reproduced"]])
    others = [bug for bug in bugs if not bug["reproduced"]]
    parts += chapter("Reported by others, and not reproduced", others)
    head, rest = PAGE.read_text(encoding="utf-8").split(BEGIN)
    return "\n".join([head + BEGIN, *parts, END + rest.split(END)[1]])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("program")
    arguments = parser.parse_args()
    page = current_page(arguments.program)
    if not arguments.check:
        PAGE.write_text(page, encoding="utf-8", newline="\n")
    elif page != PAGE.read_text(encoding="utf-8"):
        print(f"{PAGE} is stale; run {sys.argv[0]} {arguments.program}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
