"""Runs one command to its end or to its limit."""

import os
import select
import subprocess
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from sycl_suite.supervision import stacks, tree
from sycl_suite.supervision.clock import FairClock
from sycl_suite.supervision.output import CappedOutput, WholeOutput

#: The shell's statuses for a program that cannot be started.
NOT_EXECUTABLE, NOT_FOUND = 126, 127

_SAMPLE_SECONDS = 0.25
# However busy the machine, a command ends after this many times its limit, plus the seconds below.
_MOST_STRETCH = 20
_KERNEL_COMPILE_SECONDS = 300
_STATE_DUMP_SECONDS = 0.5


@dataclass
class Completed:
    #: Negative for a signal; None if the command reached its limit.
    exit_code: int | None
    output: str = ""
    duration: float = 0.0
    #: The part of `duration` that counts against the limit.
    charged: float = 0.0
    diagnostics: str = ""
    #: What was printed, if `output` leaves some of it out; None if it was too much to keep.
    whole_output: str | None = ""

    @property
    def succeeded(self) -> bool:
        return self.exit_code == 0


def supervise(argv: Sequence[str], cwd: Path, env: Mapping[str, str], limit: float) -> Completed:
    """Call it only in a worker: it ends every descendant of this process before it returns."""
    tree.become_supervisor()
    try:
        process = subprocess.Popen(
            argv,
            cwd=cwd,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    except OSError as error:
        status = NOT_FOUND if isinstance(error, FileNotFoundError) else NOT_EXECUTABLE
        return Completed(status, f"error: cannot run {argv[0]}: {error.strerror}\n")
    assert process.stdout
    with process.stdout:
        pipe, output, clock = _Pipe(process.stdout.fileno()), WholeOutput(), FairClock()
        try:
            _wait(process, pipe, output, clock, limit)
            done = Completed(process.returncode, "", clock.elapsed, clock.charged)
            if done.exit_code is None:
                done.diagnostics = _diagnose(pipe)
        finally:
            tree.end_descendants()
            process.poll()
        pipe.drain(output, 0)
    done.output, done.whole_output = output.text(), output.uncut()
    return done


class _Pipe:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._poller = select.poll()
        self._poller.register(descriptor, select.POLLIN)
        self.closed = False

    def read(self, output: CappedOutput, seconds: float) -> bool:
        """Returns whether anything came in that time."""
        if self.closed or not self._poller.poll(seconds * 1000):
            return False
        chunk = os.read(self._descriptor, 1 << 16)
        output.add(chunk)
        self.closed = not chunk
        return bool(chunk)

    def drain(self, output: CappedOutput, silence: float) -> None:
        """Reads until a silence of that many seconds; a writer that never pauses is cut off."""
        deadline = time.monotonic() + 2
        while self.read(output, silence) and time.monotonic() < deadline:
            pass


def _wait(
    process: subprocess.Popen[bytes],
    pipe: _Pipe,
    output: CappedOutput,
    clock: FairClock,
    limit: float,
) -> None:
    pause = 0.00005
    # The end of the output says nothing: a daemon keeps the pipe open, and a program may close it.
    while process.poll() is None:
        if pipe.closed:
            time.sleep(pause)
            pause = min(2 * pause, 0.02)
        else:
            pipe.read(output, 0.05)
        if clock.since_sample >= _SAMPLE_SECONDS:
            clock.sample()
            last_moment = limit * _MOST_STRETCH + _KERNEL_COMPILE_SECONDS
            if clock.charged >= limit or clock.elapsed >= last_moment:
                process.poll()
                return


def _diagnose(pipe: _Pipe) -> str:
    processes = tree.descendants()
    report = stacks.describe(processes)
    if stacks.ask_runtime_for_state(processes):
        state = CappedOutput()
        pipe.drain(state, _STATE_DUMP_SECONDS)
        report += f"\n\nState of the reference runtime:\n{state.text()}"
    return report
