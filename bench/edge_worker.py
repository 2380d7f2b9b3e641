"""A worker with a made-up planner, which is wrong at the first or the last length of one path.

edge_worker.py SEED          serves fftcheck; the transforms themselves are NumPy's
edge_worker.py SEED --show   prints the case that is wrong, and its path
"""

import bisect
import random
import sys
from collections.abc import Callable
from typing import Any

from fftcheck import Step, Transform, serve
from fftcheck.backends.numpy import NumPy

LONGEST = 100_000
KINDS = ("c2c", "r2c", "c2r")
PRECISIONS = ("f32", "f64")


def is_smooth(n: int, radix: int) -> bool:
    for factor in (2, 3, 5, 7, 11, 13):
        while factor <= radix and n % factor == 0:
            n //= factor
    return n == 1


# Besides its size, a planner may choose by the factors of a length.
ALGORITHMS: list[Callable[[int], str]] = [
    lambda n: "any",
    lambda n: "radix" if is_smooth(n, 7) else "chirp",
    lambda n: "radix 2" if is_smooth(n, 2) else "radix" if is_smooth(n, 13) else "chirp",
    lambda n: "even" if n % 2 == 0 else "odd",
]


class Planner:
    def __init__(self, seed: int) -> None:
        dice = random.Random(seed)
        self.algorithm = ALGORITHMS[seed % len(ALGORITHMS)]
        count = dice.choice([3, 8, 20])
        self.limits = {
            precision: sorted(
                dice.choice([dice.randint(8, LONGEST), round(8 * (LONGEST / 8) ** dice.random())])
                for _ in range(count)
            )
            for precision in PRECISIONS
        }
        self.kind, self.precision = dice.choice(KINDS), dice.choice(PRECISIONS)
        lengths: dict[str, list[int]] = {}
        for n in range(2, LONGEST + 1):
            lengths.setdefault(self.path(self.kind, self.precision, n), []).append(n)
        self.faulty_path = dice.choice(sorted(lengths))
        self.length = lengths[self.faulty_path][dice.choice([0, -1])]

    def path(self, kind: str, precision: str, n: int) -> str:
        size = bisect.bisect(self.limits[precision], n) if n <= LONGEST else "long"
        return f"{kind} {precision} {self.algorithm(n)} {size}"


class EdgeFault(NumPy):
    name = "edge"

    def __init__(self, planner: Planner) -> None:
        super().__init__()
        self._planner = planner

    def plan(self, step: Step, x: Any, y: Any) -> Transform:
        right = super().plan(step, x, y)
        fault = self._planner
        faulty = (step.kind, step.precision, tuple(step.shape)) == (
            fault.kind,
            fault.precision,
            (fault.length,),
        )

        def run() -> None:
            right.run()
            if faulty:
                y[..., -1] += 1

        paths = [fault.path(step.kind, step.precision, n) for n in step.shape]
        return Transform(run, paths=paths)


if __name__ == "__main__":
    made_up = Planner(int(sys.argv[1]))
    if "--show" in sys.argv:
        print(f"{made_up.kind}/{made_up.precision}/{made_up.length}", made_up.faulty_path)
    else:
        serve(lambda: EdgeFault(made_up))
