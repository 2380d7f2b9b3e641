"""Applies a baseline file to results that were saved without it, by the program's own rules."""

import json
import re
from fnmatch import fnmatchcase
from pathlib import Path

from reading import Json, Unusable

BASELINE_VERSION = 1
TEXT = r'("(?:\\.|[^"\\])*")'
WORD = r"""[^\s"'`()\[\]{}<>,;:=]+"""
# What fftcheck adds to a worker's message, as listed in reports/store/failure_cause.hpp.
ADDITIONS = re.compile(
    "; (?:before that,|it did not recur|in a fresh worker|it was not rerun|with its scratch) "
    "|, and cannot be killed"
)


def read_sections(file: Path) -> list[Json]:
    try:
        text = file.read_text(encoding="utf-8-sig")
        for leniency in (r"//[^\n]*|/\*.*?\*/", r",(?=\s*[\]}])"):  # comments, trailing commas
            text = re.sub(f"{TEXT}|{leniency}", lambda match: match[1] or "", text, flags=re.S)
        baseline = json.loads(text)
    except (OSError, ValueError) as error:
        raise Unusable(f"cannot read {file}: {error}") from error
    if not isinstance(baseline, dict) or baseline.get("format") != "fftcheck-baseline":
        raise Unusable(f"{file} is not a baseline file; 'fftcheck baseline' writes one")
    if baseline.get("version", 1) > BASELINE_VERSION:
        raise Unusable(f"{file} has a newer format; use the benchmark of its own release")
    return list(baseline["targets"])


def matches(glob: str, text: str) -> bool:
    return fnmatchcase(text.lower(), glob.lower().replace("[", "[[]"))


def has_cause(message: str, cause: str) -> bool:
    pattern = re.escape(cause).replace(r"\*\*", ".*").replace(r"\*", WORD)
    return re.fullmatch(pattern, message, flags=re.S) is not None


def is_steady(result: Json) -> bool:
    was_rerun = result.get("baseline", {}).get("standing") != "known"
    return not result.get("flaky") and bool(result.get("steady", was_rerun))


def accepts(entry: Json, result: Json) -> bool:
    errors = {
        "max_l2": result.get("l2"),
        "max_linf": result.get("linf"),
        "max_ulp": result.get("ulp", {}).get("max"),
    }
    message = result.get("message", "")
    return (
        matches(entry["case"], result["case"])
        and entry["outcome"] == result["outcome"]
        and set(result["findings"]) <= set(entry.get("findings", []))
        and all(matches(entry.get(k) or "*", result.get(k, "")) for k in ("stage", "signal"))
        and not (entry.get("flaky") and is_steady(result))
        and (not entry.get("cause") or has_cause(ADDITIONS.split(message)[0], entry["cause"]))
        and any(
            matches(entry.get("message") or "*", text)
            for text in (message, ADDITIONS.split(message)[0])
        )
        and all(
            entry.get(ceiling) is None or (error is not None and error <= entry[ceiling])
            for ceiling, error in errors.items()
        )
    )


def explanation(sections: list[Json], key: Json, result: Json) -> str:
    """Why a failure is real: a baseline's reason or else its known bug. Empty if it has none."""
    for section in sections:
        if all(matches(section.get(k, "*"), key[k]) for k in ("backend", "model", "driver_family")):
            for entry in section.get("known", []):
                if entry.get("reason") and accepts(entry, result):
                    return str(entry["reason"])
    mark = result.get("baseline", {})
    if mark.get("standing") == "known" and mark.get("reason"):
        return str(mark["reason"])
    return f"Known bug `{result['known_bug']}`" if "known_bug" in result else ""
