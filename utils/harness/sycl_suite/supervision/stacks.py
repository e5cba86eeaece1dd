"""What the processes of a hung command are doing."""

import re
import shutil
import signal
import subprocess

from sycl_suite.supervision import tree

_MOST_PROCESSES = 16
_MOST_DEBUGGED = 3
_GDB_SECONDS = 10
_GDB_OPTIONS = ["-nx", "-batch", "--readnever", "-iex", "set debuginfod enabled off"]
_STACK_LINE = re.compile(r"^(?:Thread \d.*|#\d.{0,300})", re.M)


def describe(processes: list[int]) -> str:
    """Each process's command and threads, and the stacks of the innermost ones."""
    shown = processes[-_MOST_PROCESSES:]
    lines = [_summary(pid) for pid in shown]
    gdb = shutil.which("gdb")
    if not gdb:
        return "\n".join([*lines, "Install gdb to see host stacks."])
    sycl_programs = [pid for pid in shown if "/libsycl.so" in tree.read(pid, "maps")]
    for pid in (sycl_programs or shown[-1:])[:_MOST_DEBUGGED]:
        lines += [f"\nHost stacks of process {pid}:", _stacks(gdb, pid)]
    return "\n".join(lines)


def ask_runtime_for_state(processes: list[int]) -> bool:
    """Makes the reference runtime print its queues and work-items; returns whether it could."""
    users = [pid for pid in processes if "/libze_sycl_emu.so" in tree.read(pid, "maps")]
    for pid in users:
        tree.send(pid, signal.SIGQUIT)
    return bool(users)


def _summary(pid: int) -> str:
    command = tree.read(pid, "cmdline").replace("\0", " ")[:300].strip()
    waits = [tree.read(pid, f"task/{thread}/wchan").strip("0") for thread in tree.threads(pid)]
    states = (f"{waits.count(wait)} {f'in {wait}' if wait else 'running'}" for wait in set(waits))
    return f"Process {pid}: {command} (threads: {', '.join(sorted(states))})"


def _stacks(gdb: str, pid: int) -> str:
    command = [gdb, *_GDB_OPTIONS, "-p", str(pid), "-ex", "thread apply all -ascending bt 24"]
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=_GDB_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return f"gdb gave no answer in {_GDB_SECONDS} s"
    return "\n".join(_STACK_LINE.findall(done.stdout)[:400]) or done.stderr.strip()
