"""The ways in which a back end says no. Each is a status of the worker protocol."""

import importlib
from typing import Any


class Refusal(Exception):
    status = "internal"


class Unavailable(Refusal):
    """The library or the device is not there. The message says what to install."""

    status = "unavailable"


class Unsupported(Refusal):
    """Declined for a documented reason. An unexplained failure is a LibraryError."""

    status = "unsupported"


class LibraryError(Refusal):
    """A call failed. Any exception that comes out of the library counts as this."""

    status = "error"


class OutOfMemory(LibraryError):
    """The harness decides whether the case is too large or there was room to spare."""

    status = "out-of-memory"


class DeviceLost(LibraryError):
    """Every later call in this process would fail."""

    status = "device-lost"


class WrongShape(Exception):
    """The library returned an array of another shape or type than the case has."""

    def __init__(self, got: tuple[object, object], wanted: tuple[object, object]) -> None:
        super().__init__(
            f"the library returned {got[0]} of shape {got[1]}, "
            f"where the case has {wanted[0]} of shape {wanted[1]}"
        )


def decline_if(condition: bool, reason: str) -> None:
    if condition:
        raise Unsupported(reason)


def load(module: str, package: str) -> Any:
    """Imports a library. Call it in a back end's constructor, so that its absence is explained."""
    try:
        return importlib.import_module(module)
    except (ImportError, OSError) as error:
        raise Unavailable(f"{module} cannot be imported ({error}); install {package}") from error
