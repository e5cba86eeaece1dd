"""Reads the file to which a command's processes append what happens to them.

The emulator writes findings, as JSON. suite/events.hpp writes the progress of cases, and the crash
library writes stacks. Unlike the output, the file is out of reach of pipes and exit statuses.
"""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path

from sycl_suite.supervision.backtrace import Crash, Frame

VARIABLES = ("SYCL_EMU_FINDINGS", "SYCL_SUITE_EVENTS")


@dataclass(frozen=True)
class Finding:
    kind: str
    message: str
    kernel: str = ""
    #: The case that was running.
    case: str = ""


@dataclass
class Program:
    """A process that runs cases."""

    running_case: str = ""
    #: How many cases it has begun or passed over.
    position: int = 0
    finished: bool = False


@dataclass
class Events:
    findings: list[Finding] = field(default_factory=list)
    crashes: dict[str, Crash] = field(default_factory=dict)
    programs: dict[str, Program] = field(default_factory=dict)
    #: At the end. A child process shares the case of its parent.
    running_case: str = ""

    @property
    def stopped_early(self) -> bool:
        return not all(program.finished for program in self.programs.values())


def take(path: Path) -> Events:
    """Reads the file, if anything wrote one, and removes it."""
    events = Events()
    try:
        with path.open("rb") as file:
            for line in file:
                # A process that was killed may leave half a line.
                if line.endswith(b"\n"):
                    _add(events, line[:-1])
    except FileNotFoundError:
        return events
    path.unlink()
    return events


def _add(events: Events, line: bytes) -> None:
    match line.split(b" ", 3):
        case [b"start", pid, _]:
            events.programs[pid.decode()] = Program()
        case [b"case", pid, position, name] if program := events.programs.get(pid.decode()):
            program.running_case = events.running_case = name.decode(errors="replace")
            program.position = int(position)
        case [b"done" | b"finish" as word, pid, _] if program := events.programs.get(pid.decode()):
            program.running_case, program.finished = "", word == b"finish"
            others = (other.running_case for other in events.programs.values())
            events.running_case = next(filter(None, others), "")
        case [b"crash", pid, number]:
            events.crashes[pid.decode()] = Crash(int(number), events.running_case)
        case [b"frame", pid, offset, module] if crash := events.crashes.get(pid.decode()):
            crash.frames.append(Frame(os.fsdecode(module), int(offset, 16)))
        case _ if line.startswith(b'{"'):
            fields = json.loads(line)
            if fields["severity"] == "error":
                words = fields["kind"], fields["message"], fields.get("kernel", "")
                events.findings.append(Finding(*words, events.running_case))
