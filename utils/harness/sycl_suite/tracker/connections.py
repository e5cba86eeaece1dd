"""A connection for each thread, kept open between results but never across a fork."""

import atexit
import contextlib
import os
import threading
from pathlib import Path

from sycl_suite.tracker.database import Database, TrackerError

_open: dict[tuple[int, Path], Database] = {}
_used: set[Path] = set()


def to(path: Path) -> Database:
    key = (threading.get_ident(), path)
    if key not in _open:
        _open[key] = Database(path, create=True)
        _used.add(path)
    return _open[key]


def _close() -> None:
    """A child would believe that it holds its parent's locks, which SQLite warns corrupts files."""
    for key in [key for key in _open if key[0] == threading.get_ident()]:
        _open.pop(key).close()


@atexit.register
def _fold_logs() -> None:
    """Workers end without closing. The last close leaves one file, which is safe to copy."""
    _close()
    for path in _used:
        with contextlib.suppress(TrackerError):
            Database(path).close()


os.register_at_fork(before=_close)
