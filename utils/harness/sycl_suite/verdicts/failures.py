"""Reads an attempt's cases and failures from its output."""

import re

from sycl_suite.model import Attempt, Case, CaseOutcome, Failure, Outcome
from sycl_suite.verdicts import signatures

_CASE = re.compile(
    r"^(?:# \| )?CASE (?P<name>.+?): (?P<outcome>pass|fail|skip)(?: \((?P<reason>.*)\))?\r?$",
    re.MULTILINE,
)


def examine(attempt: Attempt) -> Attempt:
    """Fills in `cases` and `failures`. An attempt with a failed case did not pass."""
    output = signatures.ESCAPES.sub("", attempt.output)
    attempt.cases = _cases(output) or attempt.cases
    failed = [case for case in attempt.cases if case.outcome is CaseOutcome.FAIL]
    if failed and attempt.outcome is Outcome.PASS:
        attempt.outcome = Outcome.FAIL
    attempt.failures = []
    if not attempt.outcome.failed:
        return attempt
    # A crash or a finding stands beside the failed cases, so that excusing those cannot hide it.
    if not failed or attempt.outcome is not Outcome.FAIL or signatures.FINDING.search(output):
        rest = _without_cases(output, failed)
        signature = signatures.signature(attempt.outcome, rest, attempt.exit_code)
        attempt.failures.append(Failure(attempt.outcome, signature))
    for case in failed:
        first_line = case.detail.partition("\n")[0]
        signature = signatures.normalise(first_line) or "no output"
        attempt.failures.append(Failure(Outcome.FAIL, signature, case.name))
    return attempt


def _cases(output: str) -> list[Case]:
    cases: dict[str, Case] = {}
    start = 0
    for line in _CASE.finditer(output):
        case = Case(line["name"], CaseOutcome(line["outcome"]), line["reason"] or "")
        if case.outcome is CaseOutcome.FAIL:
            case.detail = _detail(case.name, output[start : line.start()]) or case.detail
        start = line.end()
        # Several RUN lines may run the same case. One failure is enough.
        earlier = cases.get(case.name)
        if not earlier or _WEIGHT[case.outcome] > _WEIGHT[earlier.outcome]:
            cases[case.name] = case
    return list(cases.values())


_WEIGHT = {CaseOutcome.SKIP: 0, CaseOutcome.PASS: 1, CaseOutcome.FAIL: 2}


def _detail(name: str, printed: str) -> str:
    prefix = f"{name}: "
    lines = (line.removeprefix("# | ") for line in printed.splitlines())
    own = [line.removeprefix(prefix) for line in lines if line.startswith(prefix)]
    return "\n".join(own) or signatures.cause(signatures.telling_lines(printed))


def _without_cases(output: str, failed: list[Case]) -> str:
    names = {case.name for case in failed}
    lines = output.splitlines()
    return "\n".join(
        line for line in lines if line.removeprefix("# | ").partition(": ")[0] not in names
    )
