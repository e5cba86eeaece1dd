"""Reads a program's cases, and their messages, from its output."""

import re
from collections.abc import Iterator

from sycl_suite.model import Case, CaseOutcome, Failure, Outcome
from sycl_suite.verdicts import messages
from sycl_suite.verdicts.signatures import identity

_CASE = re.compile(
    r"^(?:# \| )?CASE (?P<name>.+?): (?P<outcome>pass|fail|skip)(?: \((?P<reason>.*)\))?\r?$",
    re.MULTILINE,
)
_MORE = re.compile(r"and (\d{1,18}) more(?: like: (.*))?")


def read(output: str, running: str) -> tuple[list[Case], list[Failure], str]:
    """The cases, their messages, and the output that belongs to none of them."""
    cases, stray, start = [], [], 0
    failures: list[Failure] = []
    for line in _CASE.finditer(output):
        case = Case(line["name"], CaseOutcome(line["outcome"]), line["reason"] or "")
        printed, start = output[start : line.start()], line.end()
        if case.outcome is CaseOutcome.FAIL:
            own, others = _own_lines(case.name, printed)
            # That a child threw is said by its crash, which is a failure of its own.
            stray_errors = (
                m for m in messages.troubles(others) if not m.startswith("terminate called")
            )
            said = [*own, *stray_errors] or [case.detail or "no output"]
            case.detail = "\n".join(said)
            failures += failures_of(case, said)
        elif "Sanitizer" in printed or "runtime error" in printed:
            stray += messages.SANITIZER.findall(printed)
        cases.append(case)
    rest = output[start:]
    if running:
        own, rest = _own_lines(running, rest)
        cases.append(Case(running, CaseOutcome.FAIL, "\n".join(own)))
        failures += failures_of(cases[-1], own)
    return cases, failures, "\n".join([*stray, rest])


def _own_lines(name: str, printed: str) -> tuple[list[str], str]:
    """The lines that start with the case's name, without it; and the others."""
    prefix = f"{name}: "
    lines = [line.removeprefix("# | ") for line in printed.splitlines()]
    own = [line.removeprefix(prefix) for line in lines if line.startswith(prefix)]
    return own, "\n".join(line for line in lines if not line.startswith(prefix))


def failures_of(case: Case, said: list[str]) -> Iterator[Failure]:
    previous = "no output"
    for message in said if case.outcome is CaseOutcome.FAIL else ():
        count = messages.extent(message)
        if more := _MORE.fullmatch(message):
            message, count = more[2] or previous, int(more[1])
        previous, reported = message, not messages.SANITIZER.search(message)
        signature = identity(message) or "no output"
        yield Failure(Outcome.FAIL, signature, case.name, message, count, reported=reported)
