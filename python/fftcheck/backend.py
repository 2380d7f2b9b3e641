"""What a back end implements.

The worker calls devices(), then open() once; then for each case check() for every step,
allocate() for every buffer, plan() for every step, the transforms, and release().

A back end only translates. It never repacks, rescales or repairs data, which would hide the very
bugs that fftcheck looks for: what the library cannot do is declined.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any, Protocol

from fftcheck.case import Layout, Step
from fftcheck.device import Device
from fftcheck.errors import Refusal


class Buffer(Protocol):
    """Memory that holds a guard, the data and a guard. Offsets count from the first guard."""

    def write(self, offset: int, data: memoryview) -> None: ...

    def read(self, offset: int, data: memoryview) -> None: ...

    def view(self, layout: Layout) -> Any:
        """The library's kind of array over the data, never a copy of it."""


@dataclass(frozen=True)
class Promises:
    """What the library and its API document. The defaults are what most of them promise."""

    input_preserved: bool = True
    gaps_preserved: bool = True
    repeatable: bool = True
    denormals_kept: bool = True
    rounds_to_nearest: bool = True
    trig_error: float = 0.0  # absolute error allowed to the sine in use; 0 for tables
    paired_items: bool = False  # real batch items 2k and 2k + 1 may share a complex transform
    ignores_asymmetry: bool = False  # the part of a spectrum that is not Hermitian has no effect


@dataclass(frozen=True)
class Transform:
    """A planned step. `run` writes into the output array that plan() was given.

    For a library that only returns arrays of its own, set `returns`. The result is then copied
    to the output, and each result in the report says that the output's guards watched nothing.
    """

    run: Callable[[], Any]
    returns: bool = False
    promises: Promises = Promises()
    settings: dict[str, str] = field(default_factory=dict)  # those that really took effect
    paths: Collection[str] = ()  # names of the library's kernels or branches that it uses
    # For a library that cannot work in the buffers themselves. Neither is timed.
    load: Callable[[], None] | None = None  # before `run`
    store: Callable[[Any], None] | None = None  # after it, with what it returned


class Backend(ABC):
    name: str  # in reports and baselines
    library: str  # its name and the version that is loaded

    # Whatever is not listed here is declined, so that no part of a case is silently ignored.
    kinds: Collection[str] = ("c2c",)
    precisions: Collection[str] = ("f32", "f64")
    features: Collection[
        str
    ] = ()  # "inplace", "strides", "normalize", "fastmath", or the protocol's
    options: Collection[str] = ()  # the NAMEs of opt.NAME=V

    # Whether the real array of a transform in place includes its rows' padding.
    padded_rows = False
    # Whether its buffers' views need a NumPy type, which complex f16 and all of bf16 lack.
    needs_dtype = True

    @abstractmethod
    def devices(self) -> list[Device]: ...

    def open(self, index: int) -> None:  # noqa: B027
        """Makes devices()[index] the current device."""

    @abstractmethod
    def allocate(self, total_bytes: int, guard_bytes: int) -> Buffer: ...

    def check(self, step: Step) -> None:  # noqa: B027
        """Raises Unsupported for the library's other documented limits."""

    @abstractmethod
    def plan(self, step: Step, x: Any, y: Any) -> Transform:
        """Prepares to transform `x` into `y`. Neither holds its data yet."""

    def script(self, steps: list[Step]) -> str:
        """For a built-in framework: its calls as Python source, for a reproducer."""
        return ""

    def finish(self) -> None:  # noqa: B027
        """Waits for the device."""

    def release(self) -> None:  # noqa: B027
        """Empties the library's caches, so that the next case gets a fresh plan."""

    def classify(self, error: Exception) -> type[Refusal] | None:
        """What one of the library's exceptions means, if it is more than a LibraryError."""
        return None
