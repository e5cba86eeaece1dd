"""Finished compilations, each valid while every file that went into it is unchanged."""

import contextlib
import json
import os
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from sycl_suite import locations
from sycl_suite.building import digests
from sycl_suite.errors import UsageError
from sycl_suite.files import write_atomically

_DEFAULT_MEGABYTES = 2048
#: The cache is trimmed each time that a process has added this share of its size.
_TRIM_SHARE = 0.02
_TOUCH_SECONDS = 3600

_added_since_trim = float("inf")


@dataclass
class Entry:
    #: Each file and folder that mattered, and its digest.
    inputs: dict[str, str]
    #: What the compiler printed.
    messages: str
    #: The digest of what it wrote, if anything, and that file's permissions.
    product: str = ""
    mode: int = 0

    @property
    def product_file(self) -> Path:
        return folder() / f"{self.product}.product"


def folder() -> Path:
    return locations.cache_dir() / "compiled"


def look_up(key: str) -> Entry | None:
    """None if the entry is missing, damaged or out of date."""
    path = folder() / f"{key}.entry"
    try:
        seal, _, text = path.read_text().partition("\n")
        if seal != digests.of_text(key, text):
            return None
        entry = Entry(**json.loads(text))
        if any(digests.of_path(name) != digest for name, digest in entry.inputs.items()):
            return None
        if entry.product and digests.of_path(str(entry.product_file)) != entry.product:
            return None
        for used in (path, entry.product_file) if entry.product else (path,):
            if time.time() - used.stat().st_mtime > _TOUCH_SECONDS:
                used.touch()
    except (OSError, ValueError, TypeError):
        return None
    return entry


def store(
    key: str, inputs: Iterable[str], started: float, messages: str, product: Path | None
) -> Entry | None:
    """Stores nothing if a file changed after the compiler `started`, or if the disk is full."""
    entry = Entry({name: digests.of_path(name) for name in inputs}, messages)
    try:
        if any(os.path.isfile(name) and os.path.getctime(name) > started for name in entry.inputs):
            return None
        size = 0
        if product:
            entry.product, entry.mode = digests.of_path(str(product)), product.stat().st_mode
            size = product.stat().st_size
            write_atomically(entry.product_file, product.read_bytes())
        text = json.dumps(vars(entry))
        sealed = f"{digests.of_text(key, text)}\n{text}"
        write_atomically(folder() / f"{key}.entry", sealed.encode())
        _trim_after_adding(size + len(text))
    except OSError:
        return None
    return entry


def _most_bytes() -> float:
    text = os.environ.get("SYCL_SUITE_CACHE_MB") or str(_DEFAULT_MEGABYTES)
    try:
        return float(text) * 2**20
    except ValueError as error:
        raise UsageError(f"SYCL_SUITE_CACHE_MB is '{text}', not a number") from error


def _trim_after_adding(size: int) -> None:
    """Drops what has gone unused the longest."""
    global _added_since_trim
    room = _most_bytes()
    _added_since_trim += size
    if _added_since_trim < room * _TRIM_SHARE:
        return
    _added_since_trim = 0
    files = []
    for file in os.scandir(folder()):
        with contextlib.suppress(FileNotFoundError):
            files.append((file.stat().st_mtime, file.stat().st_size, file.path))
    for _, length, path in sorted(files, reverse=True):
        room -= length
        if room < 0:
            Path(path).unlink(missing_ok=True)
