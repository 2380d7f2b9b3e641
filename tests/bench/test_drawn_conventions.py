"""A small sample of bench/conventions.py."""

import numpy as np
import pytest
from conventions import are_one_transform, call_named, measure
from support import PROGRAM


@pytest.mark.parametrize("library", ["numpy", "scipy"])
def test_drawn_calls_are_named_and_no_fault_passes(library):
    counts = measure(PROGRAM, library, count=60, faults=3, seed=1)
    assert counts.mistakes == []
    assert counts.calls["named"] > 50
    assert sum(seen["none fits"] for seen in counts.faults.values()) > 120


@pytest.mark.parametrize(
    "other", ["c2c/f64/4/inverse", "c2c/f64/4/norm=ortho", "c2c/f64/4/axes=0", "c2c/f32/4"]
)
def test_the_benchmark_would_notice_a_wrong_name(other):
    meant, dice = call_named("c2c/f64/4", (4, 4)), np.random.default_rng(1)
    assert are_one_transform(meant, call_named("c2c/f64/4/axes=1", (4, 4)), dice)
    assert not are_one_transform(meant, call_named(other, (4, 4)), dice)
