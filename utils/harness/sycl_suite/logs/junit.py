"""Reads JUnit XML, from lit, sycl-suite or anything else, without building its tree."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from xml.parsers import expat

from sycl_suite.errors import UsageError
from sycl_suite.logs import attempts
from sycl_suite.logs.log import Log, Sighting
from sycl_suite.model import Outcome, Verdict
from sycl_suite.reports.summary import printable
from sycl_suite.supervision.output import CappedOutput

_FAILURES = ("failure", "error", "rerunFailure", "rerunError", "flakyFailure", "flakyError")
_DEEPEST = 100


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
    def __init__(self) -> None:
        self._log = Log()
        self._open: list[str] = []
        self._suite = ""
        self._case: _Case | None = None

    def read(self, pieces: Iterable[str]) -> Log:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        try:
            for piece in pieces:
                # Many writers leave colour codes in, although XML forbids them.
                parser.Parse(printable(piece))
            parser.Parse("", True)
        except expat.ExpatError:
            self._log.truncated = bool(self._open)
            if self._case and self._case.failures:
                self._finish(self._case)
        return self._log

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._open.append(tag)
        if len(self._open) > _DEEPEST:
            raise UsageError(f"the XML is nested more than {_DEEPEST} deep")
        if tag == "testsuite":
            self._suite = attributes.get("name", "")
        elif tag == "testcase":
            seconds = attributes.get("time", "")
            is_number = seconds.replace(".", "", 1).isdecimal()
            self._case = _Case(self._name(attributes), float(seconds) if is_number else 0.0)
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
        if owner in ("", self._suite, f"{self._suite}.{self._suite}"):
            return name
        folder = owner.removeprefix(f"{self._suite}.")
        return f"{folder}/{name}" if folder != owner else f"{owner}.{name}"

    def _text(self, text: str) -> None:
        case = self._case
        if case and case.failures <= 1 and self._open[-1] not in ("testcase", "properties"):
            case.output.add(text.encode())

    def _end(self, tag: str) -> None:
        self._open.pop()
        if tag == "testcase" and self._case:
            self._finish(self._case)

    def _finish(self, case: _Case) -> None:
        self._case = None
        output = case.output.text().strip() or case.message
        stated = case.properties
        if stated.get("verdict") in list(Verdict) and stated.get("outcome") in list(Outcome):
            claim, outcome = Verdict(stated["verdict"]), Outcome(stated["outcome"])
            found = attempts.from_output(claim, output, outcome)
            device, *account = (stated.get(name, "") for name in ("device", "reproduce", "reason"))
            self._log.add_own(Sighting(case.name, device, claim, found, *account))
        elif case.message == "User interrupt":
            self._log.unreported += 1
        else:
            self._log.add(case.name, _claim(case, output), output, seconds=case.seconds)


def _claim(case: _Case, output: str) -> Verdict:
    if case.tags & {"failure", "error"}:
        # lit writes an unexpected pass as a failure whose commands all succeeded.
        return Verdict.FIXED if "Exit Code: 0\n" in f"{output}\n" else Verdict.REGRESSION
    if case.failures:
        return Verdict.FLAKY
    return Verdict.SKIPPED if "skipped" in case.tags else Verdict.PASS
