"""An assertion for test suites, in place of allclose() with a guessed tolerance."""

from typing import Any

from fftcheck.checking import CheckResult, Misfit, check


def assert_fft(
    x: Any, y: Any, case: str, *, max_ulp: float | None = None, paired_items: bool = False
) -> CheckResult:
    """Raises AssertionError unless y is the transform `case` of x, within fftcheck's bounds."""
    __tracebackhide__ = True  # pytest then shows the caller's line
    if case is None:
        raise TypeError(
            "assert_fft needs the case, since a wrong result may be right for another one; "
            "print(fftcheck.check(x, y)) shows its name"
        )
    try:
        result = check(x, y, case, max_ulp=max_ulp, paired_items=paired_items)
    except Misfit as misfit:
        raise AssertionError(str(misfit)) from None
    if not result.passed:
        raise AssertionError(str(result))
    return result
