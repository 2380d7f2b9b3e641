"""Brings the array of any framework to the host as a NumPy array, without changing a value."""

import sys
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class HostArray(NamedTuple):
    values: NDArray[Any]
    # "f16" or "bf16" for a type that a .npy file cannot hold, and that was widened to f32.
    widened_from: str | None = None


def to_host(array: Any, role: str) -> HostArray:
    """A framework is never imported here: whoever holds one of its arrays has done that."""
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    if torch is not None and isinstance(array, torch.Tensor):
        return from_torch(torch, array)
    if cupy is not None and isinstance(array, cupy.ndarray):
        array = array.get()
    values = np.asarray(array)
    if values.dtype.name == "bfloat16":
        return HostArray(values.astype(np.float32), "bf16")
    if values.dtype.kind not in "biufc":
        raise TypeError(
            f"the {role} is a {type(array).__name__} that holds {values.dtype}; "
            "give a NumPy, PyTorch, JAX or CuPy array of numbers"
        )
    return HostArray(values)


def from_torch(torch: Any, tensor: Any) -> HostArray:
    widened_from = {torch.bfloat16: "bf16", torch.complex32: "f16"}.get(tensor.dtype)
    if widened_from:
        tensor = tensor.detach().cpu().to(torch.complex64 if tensor.is_complex() else torch.float32)
    # `force` leaves the graph and the device, and applies a pending conjugation or negation.
    return HostArray(tensor.numpy(force=True), widened_from)


def promoted_for(case: str, x: NDArray[Any]) -> NDArray[Any]:
    """The input in the type that the case reads, as a framework promotes it, if that is exact."""
    kind, precision, *options = [*(part.strip() for part in case.lower().split("/")), ""]
    takes_real = any(option.startswith("realinput") for option in options)
    is_complex = x.dtype.kind == "c" or (kind in ("c2c", "c2r", "hfft") and not takes_real)
    real = {"f64": np.float64, "f16": np.float16}.get(precision, np.float32)
    wanted = np.result_type(real, np.complex64) if is_complex else np.dtype(real)
    with np.errstate(over="ignore"):
        promoted = x.astype(wanted, copy=False)
    # NumPy's own transforms round the integers that are too long for a double in the same way.
    return promoted if promoted is x or np.array_equal(promoted, x, equal_nan=True) else x
