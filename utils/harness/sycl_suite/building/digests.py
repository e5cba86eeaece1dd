"""Short names for the contents of files and folders."""

import hashlib
import os
import stat
import time

from sycl_suite import locations
from sycl_suite.files import write_atomically

ABSENT = "absent"
#: The digest of a file this large is kept on disk, so that a compiler is read once, not each run.
_LARGE_BYTES = 1 << 20
#: A file may change twice within one tick of its clock, so a stamp this young proves nothing.
_SETTLING_SECONDS = 2
_HEADER_SUFFIXES = {"", ".h", ".hh", ".hpp", ".hxx", ".def", ".inc", ".inl", ".ipp", ".tcc"}

_known: dict[tuple[int, ...], str] = {}


def of_path(path: str) -> str:
    """A folder stands for the headers that it offers, so that a new one is seen to shadow."""
    try:
        status = os.stat(path)
        stamp = (status.st_dev, status.st_ino, status.st_size, status.st_ctime_ns)
        if digest := _known.get(stamp):
            return digest
        if time.time() - status.st_ctime < _SETTLING_SECONDS:
            return _read(path, status)
        large = status.st_size >= _LARGE_BYTES
        _known[stamp] = _remembered(path, status, stamp) if large else _read(path, status)
    except OSError:
        return ABSENT
    return _known[stamp]


def of_text(*parts: object) -> str:
    return _of_bytes(repr(parts).encode(errors="backslashreplace"))


def _of_bytes(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def _read(path: str, status: os.stat_result) -> str:
    if stat.S_ISDIR(status.st_mode):
        names = (name for name in os.listdir(path) if not name.startswith((".", "__pycache__")))
        return of_text(sorted(n for n in names if os.path.splitext(n)[1] in _HEADER_SUFFIXES))
    if not stat.S_ISREG(status.st_mode):
        return "special"
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def _remembered(path: str, status: os.stat_result, stamp: tuple[int, ...]) -> str:
    note = locations.cache_dir() / "compiled" / f"{of_text(stamp)}.digest"
    digest, _, seal = (note.read_text(errors="replace") if note.exists() else "").partition(" ")
    if seal != of_text(digest):
        digest = _read(path, status)
        write_atomically(note, f"{digest} {of_text(digest)}".encode())
    return digest
