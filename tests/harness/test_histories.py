"""Random histories of faults, kills, resumes, shards, merges, upgrades, baselines and budgets.

FFTCHECK_HISTORIES=FIRST:END plays other seeds, or one that failed.
"""

import os
import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from harness.history import History
from support import VERSIONS

CHOSEN = os.environ.get("FFTCHECK_HISTORIES")
SEEDS = range(*map(int, CHOSEN.split(":"))) if CHOSEN else range(10_000 if VERSIONS else 300)

# A history that stops reaching one of these would leave a rule unchecked.
EXPECTED = {
    **dict.fromkeys(["run", "resume", "merge", "diff"], (0, 1, 3)),
    # Exit 3 is rare after these two, and whether it comes depends on the machine's speed.
    **dict.fromkeys(["budget", "worker killed"], (0, 1)),
    **dict.fromkeys(["job cancelled", "library replaced"], (1, 3)),
    **dict.fromkeys(["resume after an upgrade", "merge of two builds", "own baseline"], (2,)),
    "merge of a killed job": (2,),
    "baseline": (0, 3),
}


def test_every_exit_code_is_that_of_the_model(tmp_path):
    def play(seed):
        folder = tmp_path / str(seed)
        folder.mkdir()
        history = History(seed, folder)
        try:
            history.play()
        except AssertionError as mismatch:
            return set(), "\n".join(
                [f"FFTCHECK_HISTORIES={seed}:{seed + 1}", *history.log, str(mismatch)]
            )
        shutil.rmtree(folder)
        return history.events, None

    # Twice the cores, since a history spends much of its time waiting.
    with ThreadPoolExecutor(2 * len(os.sched_getaffinity(0))) as pool:
        played = list(pool.map(play, SEEDS))
    failures = [story for _, story in played if story]
    seeds = [story.split()[0] for story in failures[:20]]
    assert not failures, f"{len(failures)} differ: {seeds}. The shortest:\n{min(failures, key=len)}"
    reached = Counter(event for events, _ in played for event in events)
    print(dict(sorted(reached.items())))
    if not CHOSEN:
        assert {f"{event}: {code}" for event in EXPECTED for code in EXPECTED[event]} <= set(
            reached
        )
