"""The worker's end of the protocol."""

import faulthandler
import io
import json
import os
import sys
import time
import traceback
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np

from fftcheck import channel
from fftcheck.backend import Backend
from fftcheck.case import PROTOCOL_FEATURES
from fftcheck.device import Device
from fftcheck.errors import LibraryError, OutOfMemory, Refusal, Unavailable, Unsupported
from fftcheck.plan import Plan, checked_steps
from fftcheck.process_facts import loaded_build_ids, resource_limits

PROTOCOL = 1

Message = dict[str, Any]

_SLIPS = (
    AssertionError,
    AttributeError,
    ImportError,
    LookupError,
    NameError,
    TypeError,
    ValueError,
)


def _arose_in_glue(error: Exception, backend: Backend) -> bool:
    """Whether it comes from this package or the back end, perhaps through the standard library."""
    own = {each.__module__ for each in type(backend).__mro__}
    for frame, _ in reversed(list(traceback.walk_tb(error.__traceback__))):
        module = frame.f_globals.get("__name__", "")
        package = module.partition(".")[0]
        if package not in sys.stdlib_module_names:
            return package == __package__ or module in own
    return False


def _plain(value: object) -> object:
    """Promises and limits are often computed with NumPy, whose scalars JSON does not know."""
    if isinstance(value, np.generic):
        return value.item()
    raise Refusal(f"a reply cannot hold a {type(value).__name__}")


def _describe_devices(backend: Backend, devices: list[Device]) -> list[Message]:
    seen: Counter[tuple[str, str]] = Counter()
    described = []
    for device in devices:
        entry = asdict(device)
        beneath = entry.pop("beneath")
        entry["key"] = {
            "backend": backend.name,
            "device": entry.pop("name"),
            "model": device.model,
            "instance": seen[device.model, device.driver_family],
            "library": backend.library + (f", {beneath['library']}" if beneath else ""),
            **{part: entry.pop(part) for part in ("driver_family", "driver", "toolkit")},
        }
        seen[device.model, device.driver_family] += 1
        described.append(entry)
    if not described:
        raise Unavailable(f"{backend.library} finds no device")
    return described


class _Session:
    def __init__(self, make_backend: Callable[[], Backend], window: memoryview) -> None:
        self._make_backend = make_backend
        self._window = window
        # Taken now, since a library may add to it when it is imported.
        self._variables = dict(os.environ)
        self._backend: Backend | None = None
        self._plan: Plan | None = None
        self._devices: list[Device] = []

    def answer(self, line: bytes) -> str:
        try:
            return json.dumps({**self._dispatch(json.loads(line)), "status": "ok"}, default=_plain)
        except Refusal as refusal:
            status, message = refusal.status, str(refusal) or type(refusal).__name__
        except Exception as error:
            traceback.print_exc()
            status, message = self._classify(error).status, f"{type(error).__name__}: {error}"
        return json.dumps({"status": status, "message": message})

    def _classify(self, error: Exception) -> type[Refusal]:
        if isinstance(error, MemoryError):
            return OutOfMemory
        if self._backend is None:
            return Refusal
        # A slip in this package or in the back end's own lines is not charged to the library.
        if isinstance(error, _SLIPS) and _arose_in_glue(error, self._backend):
            return Refusal
        return self._backend.classify(error) or LibraryError

    def _dispatch(self, request: Message) -> Message:
        op = request["op"]
        if op == "hello":
            self._backend = self._backend or self._make_backend()
            self._devices = self._backend.devices()
            devices = _describe_devices(self._backend, self._devices)
            listed = {*self._backend.features, *self._backend.kinds}
            features = [name for name in PROTOCOL_FEATURES if name in listed]
            return {"protocol": PROTOCOL, "devices": devices, "features": features}
        if self._backend is None:
            raise Refusal("'hello' must come first")
        if op == "open":
            return self._open(self._backend, request)
        if op == "plan":
            return self._make_plan(
                self._backend, request["case"], request.get("keep_kernels", False)
            )
        if op == "supports":
            checked_steps(self._backend, request["case"])
        elif op == "release":
            self.release()
        elif op == "execute":
            return self._current_plan().execute(request["step"])
        elif op in ("upload", "download"):
            self._transfer(request)
        else:
            raise Unsupported(f"this worker does not know the request '{op}'")
        return {}

    def _open(self, backend: Backend, request: Message) -> Message:
        if not 0 <= request["device"] < len(self._devices):
            raise Unavailable("there is no such device")
        backend.open(request["device"])
        wanted = request.get("variables", [])
        beneath = self._devices[request["device"]].beneath
        return {
            **({"beneath": asdict(beneath)} if beneath else {}),
            "libraries": loaded_build_ids(),
            "variables": {
                name: self._variables[name] for name in wanted if name in self._variables
            },
            "limits": resource_limits(),
        }

    def _make_plan(self, backend: Backend, case: Message, for_report: bool) -> Message:
        self.release()
        start = time.perf_counter()
        self._plan = Plan(backend, case)
        return {
            "seconds": time.perf_counter() - start,
            "settings": self._plan.settings(),
            "promises": [asdict(transform.promises) for transform in self._plan.transforms],
            "paths": sorted({path for each in self._plan.transforms for path in each.paths}),
            "script": backend.script(self._plan.steps) if for_report else "",
        }

    def _current_plan(self) -> Plan:
        if self._plan is None:
            raise Refusal("this request needs a plan")
        return self._plan

    def _transfer(self, request: Message) -> None:
        plan, offset, size = self._current_plan(), request["offset"], request["bytes"]
        if size > len(self._window) or offset + size > plan.buffer_bytes[request["buffer"]]:
            raise Refusal("a transfer must fit in the window and in its buffer")
        buffer = plan.buffers[request["buffer"]]
        (buffer.write if request["op"] == "upload" else buffer.read)(offset, self._window[:size])

    def release(self) -> None:
        if self._backend is not None and self._plan is not None:
            self._plan = None
            self._backend.release()


def serve(make_backend: Callable[[], Backend]) -> None:
    """Answers the harness until it hangs up. The back end is made on the first request."""
    try:
        requests, replies, window = channel.inherit()
    except (KeyError, OSError, ValueError):
        print("this is a worker: give its command to 'fftcheck run --worker'", file=sys.stderr)
        raise SystemExit(2) from None
    # What was printed just before a crash, and the line it happened in, are often the only clues.
    faulthandler.enable()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)
    session = _Session(make_backend, window)
    for line in requests:
        replies.write(session.answer(line).encode() + b"\n")
        replies.flush()
