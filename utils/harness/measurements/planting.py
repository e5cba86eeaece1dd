"""A folder of tests that all run planted.cpp, and a tracker for them."""

import shlex
import subprocess
from pathlib import Path

from sycl_suite import child
from sycl_suite.model import Run


class Plot:
    def __init__(self, folder: Path) -> None:
        self.tests, self.db = folder / "tests", folder / "tracker.db"
        self._program = folder / "planted"
        self.tests.mkdir()
        source = Path(__file__).with_name("planted.cpp")
        subprocess.run(["icpx", "-fsycl", source, "-o", self._program], check=True)

    def plant(self, name: str, fault: str, rate: float, marker: Path | None = None) -> None:
        words = [self._program, fault, rate, *filter(None, [marker])]
        (self.tests / name).write_text(f"RUN: %{{run}} {shlex.join(map(str, words))}\n")

    def run(self, device: str, *options: str, db: Path | None = None) -> Run:
        return child.run(
            [str(self.tests), f"--devices={device}", f"--db={db or self.db}", *options]
        )
