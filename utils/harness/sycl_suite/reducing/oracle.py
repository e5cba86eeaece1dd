"""Decides whether a smaller program still shows the same fault. Use it only in a worker."""

import dataclasses
import re
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from sycl_suite.devices.device import Device
from sycl_suite.diagnosis.incident import Incident, kind_of_finding
from sycl_suite.diagnosis.lab import Lab, Variant
from sycl_suite.dialect.script import Script
from sycl_suite.model import EXCEPTION_START, Attempt, Failure, Outcome
from sycl_suite.reducing.recipe import Recipe
from sycl_suite.reducing.syntax_check import SyntaxCheck
from sycl_suite.verdicts import signatures

NAME = "reduced.cpp"
#: A kernel's name is made of those of the functions around it, which a cut changes.
_KERNEL = re.compile(r" \| in .*")


@dataclass
class Oracle:
    incident: Incident
    recipe: Recipe
    #: Holds the folders of the candidates.
    scratch: Path
    #: Where the test passes. So must each candidate, or it has become wrong by itself.
    control: Variant | None = None
    #: To check a candidate that fails on another device.
    emulator: Device | None = None
    syntax: SyntaxCheck | None = None
    #: With no control, the line that has to be printed, values and all.
    exact_line: str = ""
    #: The kinds of finding that the test has, too.
    findings: set[str] = field(default_factory=set)

    def line_of(self, text: str) -> str | None:
        """The words with which the program fails in the same way; None if it does not."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        try:
            return self._examine(text, folder)
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def _examine(self, text: str, folder: Path) -> str | None:
        (folder / NAME).write_text(text + self.recipe.checks)
        script = dataclasses.replace(self.incident.script, path=folder / NAME)
        session = dataclasses.replace(self.incident.session, scratch=folder)
        lab = Lab(dataclasses.replace(self.incident, session=session))
        for seed in self.incident.seeds():
            attempt = lab.run(Variant(seed=seed), script, self.recipe.steps)
            line = self._same_failure(attempt)
            if line is not None or attempt.outcome is Outcome.BUILD_ERROR:
                break
        if line is None or self._has_new_finding(attempt) or self.exact_line not in ("", line):
            return None
        return line if self._is_still_right(lab, script) else None

    def _is_still_right(self, lab: Lab, script: Script) -> bool:
        steps, control = self.recipe.steps, self.control
        if control and lab.run(control, script, steps).outcome is not Outcome.PASS:
            return False
        if not self.emulator or (control and control.device == self.emulator):
            return True
        return not self._has_new_finding(lab.run(Variant(device=self.emulator), script, steps))

    def _has_new_finding(self, attempt: Attempt) -> bool:
        return not {*map(kind_of_finding, attempt.failures)} <= {"", *self.findings}

    def _same_failure(self, attempt: Attempt) -> str | None:
        wanted = self.incident.failure
        for failure in attempt.failures:
            if _essence(failure) == _essence(wanted) and not wanted.is_message:
                return ""
        # Without the suite's cases, a message is a line of output, and an exception a crash.
        endings = (Outcome.FAIL, *[Outcome.CRASH] * wanted.is_exception)
        if wanted.is_message and attempt.outcome in endings:
            ending = wanted.signature.removeprefix(EXCEPTION_START)
            lines = signatures.without_echoes(attempt.output)
            return next(
                (line for line in lines if signatures.identity(line).endswith(ending)), None
            )
        return None


def _essence(failure: Failure) -> tuple[Outcome, str]:
    named = kind_of_finding(failure)
    return failure.outcome, _KERNEL.sub("", failure.signature) if named else failure.signature
