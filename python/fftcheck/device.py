"""A device's identity. Baselines match on it, so it is spelled as the C++ workers spell it."""

import re
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Beneath:
    """The FFT library to which a framework hands its plans on one device."""

    library: str  # its name and the version that is loaded
    backend: str = ""  # the back end that calls it directly, if there is one
    variables: dict[str, str] = field(default_factory=dict)  # that make it load the same copy


@dataclass(frozen=True)
class Device:
    name: str
    driver_family: str  # such as "nvidia" or "pocl"
    driver: str  # its release, as loaded
    toolkit: str
    gpu: bool = False
    uuid: str = ""
    memory_bytes: int = 0  # 0: only the host's memory limits it
    max_buffer_bytes: int = 0  # 0: no limit of its own
    details: dict[str, str] = field(default_factory=dict)
    beneath: Beneath | None = None  # for a framework

    @property
    def model(self) -> str:
        # A library that needs no driver keeps its baseline from one processor to the next.
        return "cpu" if self.driver_family == "cpu" else model_of(self.name)


def slug(text: str) -> str:
    words = re.findall(r"[a-z0-9]+(?:\.[a-z0-9]+)*\.?", text.lower())
    return "-".join(words).rstrip(".")


def model_of(name: str) -> str:
    """The name without PoCL's prefix and Mesa's brackets, which change with their versions."""
    name = name.strip()
    if name.startswith(("pthread", "basic", "cpu")):
        if re.fullmatch(r"[a-z0-9_-]*", name):
            return "cpu"
        name = re.sub(r"^[a-z0-9_-]*-", "", name)
    removed = 1
    while removed:
        name, removed = re.subn(r"\([^()]*\)", " ", name)
    return slug(name.partition("(")[0])
