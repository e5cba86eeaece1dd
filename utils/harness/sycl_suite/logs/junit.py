"""Reads JUnit XML, from lit, sycl-suite or anything else, without building its tree."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from xml.parsers import expat

from sycl_suite.errors import UsageError
from sycl_suite.logs import attempts
from sycl_suite.logs.log import Log
from sycl_suite.logs.sighting import Sighting
from sycl_suite.model import Outcome, Verdict
from sycl_suite.reports.summary import printable
from sycl_suite.supervision.output import CappedOutput

_FAILURES = ("failure", "error", "rerunFailure", "rerunError", "flakyFailure", "flakyError")
_DEEPEST = 100
# What may only stand at the start of a file, and so has to go when several are joined.
_PROLOGUE = re.compile(r"<\?xml\s[^>]*>|<!DOCTYPE[^>\[]*>|\ufeff")
#: CTest writes "skipped" also for a test that it could not start, and then fails.
_NOT_STARTED = ("Unable to find executable", "Required Files Missing", "Fixture dependency failed")
#: CTest's words for how a test ended, as lit would have shown it.
_ENDINGS = {"SEGFAULT": "-11", "Subprocess aborted": "-6", "ILLEGAL": "-4", "NUMERICAL": "-8"}


@dataclass
class _Case:
    name: str
    seconds: float
    properties: dict[str, str] = field(default_factory=dict)
    tags: set[str] = field(default_factory=set)
    #: What is said of its first failure.
    message: str = ""
    output: CappedOutput = field(default_factory=CappedOutput)
    failures: int = 0


class JunitReader:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._open: list[str] = []
        self._suite = ""
        self._case: _Case | None = None
        #: For each element that is open, the failures that it announces and has not shown yet.
        self._owed: list[int] = []

    def read(self, pieces: Iterable[str]) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        try:
            parser.Parse("<documents>")
            for piece in pieces:
                # Many writers leave colour codes in, although XML forbids them.
                parser.Parse(printable(_PROLOGUE.sub("", piece)))
            parser.Parse("</documents>", True)
        except expat.ExpatError:
            self._log.truncated = True
            if self._case and self._case.failures:
                self._finish(self._case)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._open.append(tag)
        announced = (attributes.get(name, "") for name in ("failures", "errors"))
        self._owed.append(sum(int(n) for n in announced if n.isdecimal() and len(n) < 10))
        if len(self._open) > _DEEPEST:
            raise UsageError(f"the XML is nested more than {_DEEPEST} deep")
        if len(self._open) == 2:
            self._log.start_document()
        if tag in ("failure", "error"):
            self._owed = [owed - 1 for owed in self._owed]
        if tag == "testsuite":
            self._suite = attributes.get("name", "")
        elif tag in ("failure", "error") and not self._case:
            self._log.fatal = attributes.get("message") or f"an <{tag}> outside any test"
        elif tag == "testcase":
            seconds = attributes.get("time", "")
            is_number = seconds.replace(".", "", 1).isdecimal()
            self._case = _Case(self._name(attributes), float(seconds) if is_number else 0.0)
        elif tag == "property" and attributes.get("name") == "toolchain":
            self._log.toolchains.update(filter(None, [attributes.get("value")]))
        elif self._case and tag == "property":
            self._case.properties[attributes.get("name", "")] = attributes.get("value", "")
        elif self._case:
            self._case.tags.add(tag)
            self._case.failures += tag in _FAILURES
            if tag == "skipped" or (tag in _FAILURES and self._case.failures == 1):
                self._case.message = attributes.get("message", "")

    def _name(self, attributes: dict[str, str]) -> str:
        """lit's class name is "suite.folder", or "suite.suite" for a test at the top."""
        name, owner = attributes.get("name", ""), attributes.get("classname", "")
        if owner in ("", name, self._suite, f"{self._suite}.{self._suite}"):
            return name
        folder = owner.removeprefix(f"{self._suite}.")
        return f"{folder}/{name}" if folder != owner else f"{owner}.{name}"

    def _text(self, text: str) -> None:
        case = self._case
        if len(self._open) == 1 and text.strip():
            self._log.truncated = True
        elif case and case.failures <= 1 and self._open[-1] not in ("testcase", "properties"):
            case.output.add(text.encode())

    def _end(self, tag: str) -> None:
        self._open.pop()
        self._log.truncated |= self._owed.pop() > 0
        if len(self._open) == 1:
            self._log.end_run()
        if tag == "testcase" and self._case:
            self._finish(self._case)

    def _finish(self, case: _Case) -> None:
        self._case = None
        output = case.output.text().strip() or case.message
        stated = case.properties
        if stated.get("verdict") in list(Verdict) and stated.get("outcome") in list(Outcome):
            claim, outcome = Verdict(stated["verdict"]), Outcome(stated["outcome"])
            found = attempts.from_output(claim, output, outcome)
            device, command, reason = (stated.get(n, "") for n in ("device", "reproduce", "reason"))
            self._log.add_own(Sighting(case.name, device, claim, found, command, reason))
        elif case.message == "User interrupt":
            self._log.unreported += 1
        else:
            if case.message in _ENDINGS:
                output = f"Exit Code: {_ENDINGS[case.message]}\n{case.output.text()}"
            self._log.add(case.name, _claim(case, output), output, seconds=case.seconds)


def _claim(case: _Case, output: str) -> Verdict:
    if case.message in _NOT_STARTED:
        return Verdict.REGRESSION
    if case.failures and case.message == "Timeout":
        return Verdict.HANG
    if case.tags & {"failure", "error"}:
        # lit writes an unexpected pass as a failure whose commands all succeeded.
        return Verdict.FIXED if "Exit Code: 0\n" in f"{output}\n" else Verdict.REGRESSION
    if case.failures:
        return Verdict.FLAKY
    return Verdict.SKIPPED if "skipped" in case.tags else Verdict.PASS
