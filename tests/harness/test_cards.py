"""Identical cards, played by the frozen worker."""

import shlex
import sys

from support import ROOT

CARDS = f"""
import os, runpy
frozen = runpy.run_path({str(ROOT / "tests/fixtures/worker-v1.py")!r})
class Cards(frozen["Worker"]):
    def hello(self, request):
        keys = [dict(frozen["KEY"], instance=i) for i in range(int(os.environ["CARDS"]))]
        return dict(protocol=1, devices=[dict(key=key, gpu=True) for key in keys])
    def open(self, request):
        return dict()
Cards().serve()
"""


def test_a_run_that_has_lost_one_of_two_cards_is_not_green(fftcheck, tmp_path):
    (tmp_path / "cards.py").write_text(CARDS)

    def run(cards, *more):
        worker = f"{shlex.quote(sys.executable)} cards.py"
        return fftcheck.run("c2c/f32/4", "--worker", worker, *more, env={"CARDS": str(cards)})

    both = run(2).folder
    assert fftcheck("baseline", both, "--out", "known.json").code == 0
    for baseline in (both, "known.json"):
        assert run(2, "--baseline", baseline).code == 0
        assert run(2, "--baseline", baseline, "--device", 1).code == 0
        lost = run(1, "--baseline", baseline, "--device", "gpu")
        assert (lost.code, "2 such cards, and this run 1" in lost.stdout) == (3, True)
