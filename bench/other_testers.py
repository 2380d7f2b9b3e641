"""The thresholds of other FFT testers, applied to errors that fftcheck measured.

docs/benchmarks.md says what this leaves out. Each rule tells whether its tester would object.
"""

import math
from collections.abc import Callable

from reading import FAILURES, Case, Json, parse_case


def rocfft(case: Case, l2: float, linf: float) -> bool:
    epsilon = {"f32": 3.75e-5, "f64": 1e-15}[case.precision]
    n = max(2, case.points)
    return l2 >= epsilon * math.sqrt(math.log2(n)) or linf > epsilon * math.log(n)


def pyvkfft(case: Case, _l2: float, linf: float) -> bool:
    base, slope = {"f32": (2e-6, 5e-7), "f64": (5e-15, 5e-16)}[case.precision]
    bluestein = case.largest_factor > 13
    return linf >= (base + slope * math.log10(case.points)) * (2 if bluestein else 1)


def fftw_bench(case: Case, _l2: float, linf: float) -> bool:
    return linf >= {"f32": 1e-3, "f64": 1e-10}[case.precision]


RULES: dict[str, Callable[[Case, float, float], bool]] = {
    "pyvkfft": pyvkfft,
    "rocFFT": rocfft,
    "FFTW": fftw_bench,
}


def objects(tester: str, result: Json) -> bool:
    """Every tester is credited with seeing a crash, a hang, an error status and a NaN."""
    if result["outcome"] not in ("pass", "wrong") or result["l2"] is None:
        return result["outcome"] in FAILURES
    return RULES[tester](parse_case(result["case"]), result["l2"], result["linf"])


def on_their_input(name: str) -> str:
    """The same case with uniform random data, which all three use."""
    return "/".join(part for part in name.split("/") if not part.startswith("input="))
