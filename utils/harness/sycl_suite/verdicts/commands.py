"""The commands that advice names, spelt so that they can be pasted."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from sycl_suite import child, locations
from sycl_suite.model import NO_DEVICE, UNKNOWN_DEVICE, Result


@dataclass(frozen=True)
class Commands:
    #: The files that the user named, which the next command has to name too.
    db: Path | None = None
    known_issues: Path | None = None

    def line(self, name: str, result: Result) -> str:
        device = None if result.device in (NO_DEVICE, UNKNOWN_DEVICE) else result.device
        options = child.options(device=device, db=self.db, known_issues=self.known_issues)
        start = locations.entry_point()
        return shlex.join([start[0] if start[1:] else "sycl-suite", name, result.test, *options])
