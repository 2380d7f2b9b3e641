"""Saved runs with chosen results, for situations that no real driver gives on demand."""

import json
from collections import Counter

import jsonschema
from support import BUILD

U = 2.0**-24
KEY = {
    "backend": "vkfft-opencl",
    "device": "Card 9",
    "model": "card-9",
    "instance": 0,
    "driver_family": "acme",
    "driver": "1.0",
    "toolkit": "OpenCL 3.0",
    "library": "VkFFT 1.3.4",
}


def passed(case, roundoffs=2.0, **more):
    return {
        "case": case,
        "outcome": "pass",
        "findings": [],
        "l2": roundoffs * U,
        "linf": roundoffs * U,
        "ulp": {"max": 3, "mean": 1},
        "bound": {"l2": 19 * U, "linf": 38 * U},
        "input_hash": "in",
        "output_hash": str(roundoffs),
        **more,
    }


def timed(case, microseconds, noise=0.01, **more):
    """Without a `noise`, it is what an older release saved."""
    noise = {} if noise is None else {"execute_noise": noise}
    return passed(case, **{"execute_seconds": microseconds / 1e6, "timed": True, **noise, **more})


def wrong(case, roundoffs=100.0, **more):
    return passed(case, roundoffs, **{"outcome": "wrong", "findings": ["inaccurate"], **more})


def ended(case, outcome, message="a reason", **more):
    return {"case": case, "outcome": outcome, "findings": [], "message": message, **more}


def save(folder, results, key=None, environment=None, file="report.json", **run):
    """Writes one target's report into `folder`, and returns the folder."""
    shard, shards = run.get("shard", 1), run.get("shards", 1)
    report = {
        "format": "fftcheck-report",
        "version": 1,
        "key": {**KEY, **(key or {})},
        "environment": environment or {},
        "run": {"selection": "abc", "selected": len(results), **run},
        "summary": Counter(result["outcome"] for result in results),
        "results": [{"index": i * shards + shard - 1, **r} for i, r in enumerate(results)],
    }
    folder.mkdir(exist_ok=True)
    (folder / file).write_text(json.dumps(report))
    return folder


def validate(document):
    """Against the schema that the build installs for the document's format."""
    name = document["format"].removeprefix("fftcheck-")
    schema = json.loads((BUILD / f"share/fftcheck/schema/{name}.schema.json").read_text())
    jsonschema.validate(document, schema)
