"""Runs the steps of one attempt, each as a command of its own."""

import functools
import os
import shlex
import shutil
import signal
from collections.abc import Mapping
from pathlib import Path

from sycl_suite.dialect import slots
from sycl_suite.dialect.steps import Step
from sycl_suite.supervision.process import Completed, supervise

_SIGNALLED = range(128 + 1, 128 + signal.SIGRTMIN)
# pipefail reports the last failure, so FileCheck would hide the crash of the program before it.
_REPORT_CRASH = f"""
for status in $? "${{PIPESTATUS[@]}}"; do
  : "${{result:=$status}}"
  ((result && status > 128 && status < {_SIGNALLED.stop} && status != {128 + signal.SIGPIPE})) &&
    exit $status
done
exit $result"""


class Shell:
    """Carries the folder and the variables from one step to the next."""

    def __init__(self, folder: Path, env: Mapping[str, str], values: slots.Values) -> None:
        self.env = {**env, "PWD": str(folder)}
        #: The variables that the latest step set or (as None) removed.
        self.last_changes: dict[str, str | None] = {}
        self._values = values
        self._state_file = folder / ".shell-state"

    @property
    def folder(self) -> Path:
        return Path(self.env["PWD"])

    def change(self, variables: Mapping[str, str | None]) -> None:
        self.env = {name: v for name, v in {**self.env, **variables}.items() if v is not None}

    def command(self, step: Step) -> str:
        return slots.fill(step.line, self._values)

    def run(self, step: Step, limit: float, extra: Mapping[str, str] | None = None) -> Completed:
        """The `extra` variables are for this step alone."""
        env = {**self.env, **(extra or {})}
        done = supervise(self._argv(step), self.folder, env, limit)
        if done.exit_code in _SIGNALLED:
            assert done.exit_code
            done.exit_code = 128 - done.exit_code
        self.last_changes = self._read_changes(env) if step.changes_shell else {}
        if self.last_changes:
            self.change(self.last_changes)
        return done

    def _argv(self, step: Step) -> list[str]:
        command = self.command(step)
        if step.is_plain:
            program, *arguments = shlex.split(command)
            if program.startswith("/") or (program := _find(program, self.env["PATH"])):
                return [program, *arguments]
        start = "set -o pipefail\n"
        if step.changes_shell:
            save = f"env -0 >{shlex.quote(str(self._state_file))}"
            start += f"set -a\ntrap {shlex.quote(save)} EXIT\n"
        return ["bash", "-c", start + command + _REPORT_CRASH]

    def _read_changes(self, before: Mapping[str, str]) -> dict[str, str | None]:
        if not self._state_file.exists():
            return {}  # The shell was killed, or replaced itself through `exec`.
        entries = os.fsdecode(self._state_file.read_bytes()).split("\0")[:-1]
        after = {name: value for entry in entries for name, _, value in [entry.partition("=")]}
        self._state_file.unlink()
        names = after.keys() | before.keys() if after else ()
        return {name: after.get(name) for name in names if after.get(name) != before.get(name)}


@functools.cache
def _find(program: str, path: str) -> str:
    """Empty leaves the search to the shell, as for a program that the test has yet to make."""
    return "" if "/" in program else shutil.which(program, path=path) or ""
