"""The processes below this one."""

import contextlib
import ctypes
import os
import signal
import time
from collections import defaultdict
from pathlib import Path
from types import FrameType

_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36
# A process stuck inside a driver ignores even SIGKILL, and must not stop the run.
_SECONDS_TO_DIE = 5.0

_supervisor = 0


def become_supervisor() -> None:
    """Makes this worker the parent of every orphan below it, and ends them all when it is ended.

    The process must have no children but the commands that it supervises.
    """
    global _supervisor
    if _supervisor == os.getpid():
        return
    _supervisor = os.getpid()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, _leave)
    libc = ctypes.CDLL(None)
    libc.prctl(_PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1))
    libc.prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGTERM))
    # Outside its parent's group, it outlives a `kill -9` of that group long enough to clean up.
    os.setpgid(0, 0)


def _leave(number: int, _frame: FrameType | None) -> None:
    end_descendants()
    os._exit(128 + number)


def read(pid: int, name: str) -> str:
    """A file of /proc/PID; empty once the process has gone."""
    try:
        return Path(f"/proc/{pid}/{name}").read_text(errors="replace")
    except OSError:
        return ""


def threads(pid: int) -> list[str]:
    try:
        return os.listdir(f"/proc/{pid}/task")
    except OSError:
        return []


def _status(pid: int, name: str = "stat") -> list[str]:
    """The state, the parent and so on. They follow the program's name, which may hold anything."""
    return read(pid, name).rpartition(")")[2].split()


def wants_a_core(pid: int) -> bool:
    return any(_status(pid, f"task/{thread}/stat")[:1] == ["R"] for thread in threads(pid))


def descendants() -> list[int]:
    """Parents come before their children."""
    children = defaultdict(list)
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
        if fields := _status(pid):
            children[int(fields[1])].append(pid)
    found = [os.getpid()]
    for pid in found:
        found += children.pop(pid, [])
    return found[1:]


def send(pid: int, number: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.kill(pid, number)


def end_descendants() -> None:
    deadline = time.monotonic() + _SECONDS_TO_DIE
    while _reap() and time.monotonic() < deadline:
        for pid in descendants():
            send(pid, signal.SIGKILL)
        time.sleep(0.002)


def _reap() -> bool:
    """Collects the children that have ended; returns whether any is left."""
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True
