"""One case on a back end: whether it applies, its buffers and its transforms."""

import time
from typing import Any

from fftcheck.backend import Backend
from fftcheck.case import Step, steps_of
from fftcheck.errors import WrongShape, decline_if

_COPIED = "copied from the library's own array, so stray writes around that array go unseen"


def check_step(backend: Backend, step: Step) -> None:
    lacks = f"the {backend.name} back end has no"
    decline_if(step.kind not in backend.kinds, f"{lacks} {step.kind}")
    decline_if(step.precision not in backend.precisions, f"{lacks} {step.precision}")
    sides = (step.input, step.output)
    decline_if(
        backend.needs_dtype and not all(side.has_dtype for side in sides),
        f"NumPy has no type for this {step.precision}",
    )
    for feature, needed, words in [
        ("inplace", step.inplace, "transform in place"),
        ("strides", not all(step.padded(side).packed for side in sides), "strides or offsets"),
        ("normalize", step.normalize, "scaling of its own"),
        ("fastmath", step.fastmath, "switch for fast math"),
    ]:
        decline_if(needed and feature not in backend.features, f"{lacks} {words}")
    for option in step.options:
        decline_if(option not in backend.options, f"{lacks} option {option}")
    backend.check(step)


def checked_steps(backend: Backend, case: dict[str, Any]) -> list[Step]:
    steps = steps_of(case)
    for step in steps:
        check_step(backend, step)
    return steps


class Plan:
    def __init__(self, backend: Backend, case: dict[str, Any]) -> None:
        self.steps = steps = checked_steps(backend, case)
        self._backend = backend
        self.buffer_bytes: list[int] = case["buffer_bytes"]
        self.buffers = [backend.allocate(size, case["guard_bytes"]) for size in self.buffer_bytes]
        self._arrays = [self._views(step) for step in steps]
        self.transforms = [backend.plan(step, *self._arrays[step.index]) for step in steps]
        backend.finish()

    def _views(self, step: Step) -> tuple[Any, ...]:
        return tuple(
            self.buffers[side.buffer].view(step.padded(side) if self._backend.padded_rows else side)
            for side in (step.input, step.output)
        )

    def settings(self) -> dict[str, str]:
        settings = {}
        for transform in self.transforms:
            settings.update({name: str(value) for name, value in transform.settings.items()})
            if transform.returns:
                settings["output"] = _COPIED
        return settings

    def execute(self, index: int) -> dict[str, Any]:
        """The reply to the request."""
        transform = self.transforms[index]
        if transform.load:
            transform.load()
        start = time.perf_counter()
        result = transform.run()
        self._backend.finish()
        seconds = time.perf_counter() - start
        try:
            if transform.store:
                transform.store(result)
            elif transform.returns:
                self._store(result, self._arrays[index][1])
        except WrongShape as error:
            return {"seconds": seconds, "wrong_shape": str(error)}
        return {"seconds": seconds}

    def _store(self, result: Any, output: Any) -> None:
        # Assignment would broadcast a wrong shape and round away a wrong precision.
        if (result.shape, result.dtype) != (output.shape, output.dtype):
            raise WrongShape((result.dtype, result.shape), (output.dtype, output.shape))
        output[...] = result
        self._backend.finish()
