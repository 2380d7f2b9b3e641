"""What this process has loaded, as proof of which driver was tested. Empty except on Linux."""

import struct
import sys
from pathlib import Path

_PT_NOTE = 4
_NT_GNU_BUILD_ID = 3


def _build_id_in(notes: bytes) -> str:
    at = 0
    while at + 12 <= len(notes):
        name_bytes, id_bytes, kind = struct.unpack_from("=III", notes, at)
        start = at + 12 + (name_bytes + 3) // 4 * 4
        if kind == _NT_GNU_BUILD_ID:
            return notes[start : start + id_bytes].hex()
        at = start + (id_bytes + 3) // 4 * 4
    return ""


def _build_id(path: Path) -> str:
    """Where the linker left none, the file's size stands in."""
    with path.open("rb") as file:
        header = file.read(64)
        if header.startswith(b"\x7fELF\x02"):
            table, entry_bytes, entries = struct.unpack_from("=32xQ14xHH", header)
            for entry in range(entries):
                file.seek(table + entry * entry_bytes)
                kind, offset, size = struct.unpack("=I4xQ16xQ", file.read(40))
                file.seek(offset)
                if kind == _PT_NOTE and (found := _build_id_in(file.read(size))):
                    return found
    return f"bytes:{path.stat().st_size}"


def loaded_files() -> list[Path]:
    if sys.platform != "linux":
        return []
    mappings = (line.split(None, 5) for line in Path("/proc/self/maps").read_text().splitlines())
    code = {Path(fields[5]) for fields in mappings if len(fields) == 6 and "x" in fields[1]}
    return [path for path in sorted(code) if path.is_file() and path.parent.name != "lib-dynload"]


def loaded_build_ids() -> dict[str, str]:
    return {path.name: _build_id(path) for path in loaded_files()}


def resource_limits() -> dict[str, str]:
    if sys.platform != "linux":
        return {}
    import resource

    stack = resource.getrlimit(resource.RLIMIT_STACK)[0]
    return {"stack": "unlimited" if stack == resource.RLIM_INFINITY else f"{stack // 1024} KiB"}
