"""Results that stand for what a log lacks, so that it is never green."""

from collections.abc import Sequence

from sycl_suite.logs.log import Log
from sycl_suite.model import UNKNOWN_DEVICE, Attempt, Outcome, Result, Verdict, day
from sycl_suite.tracker import survey
from sycl_suite.tracker.database import Database
from sycl_suite.verdicts.failures import examine
from sycl_suite.verdicts.known_issues import KnownIssue, matches

_SUSPECTS = 5


def results(log: Log, tracker: Database, issues: Sequence[KnownIssue]) -> list[Result]:
    if log.killed_by:
        return [_silent_hang(log, tracker, issues)]
    found = []
    if log.fatal:
        reason = f"an error that no failing test explains: {log.fatal}"
        found.append(_gap("(the job)", reason, "Mend that, then run the job again."))
    if log.unreported or log.truncated:
        how_many = f"{log.unreported} tests" if log.unreported else "tests"
        reason = "a part of the run is not in the log, or cannot be read"
        advice = "Get the whole log, or run again if the job was stopped."
        found.append(_gap(f"({how_many} that never reported)", reason, advice))
    return found


def _gap(name: str, reason: str, advice: str) -> Result:
    attempts = [Attempt(Outcome.NOT_RUN)]
    return Result(name, UNKNOWN_DEVICE, Verdict.INFRASTRUCTURE, attempts, reason, advice=advice)


def _silent_hang(log: Log, tracker: Database, issues: Sequence[KnownIssue]) -> Result:
    """The log has only the tests that ended, so the one that hung is among the others."""
    name = f"(one of the {log.unreported} tests that never reported)"
    attempt = examine(Attempt(Outcome.HANG, output=log.killed_by))
    result = Result(name, UNKNOWN_DEVICE, Verdict.HANG, [attempt], causes=attempt.failures)
    result.reason = "the CI service ended the job while tests were still running"
    result.advice = "Run again with a limit for each test (lit --timeout), which names it."
    hung = {test: day(time) for test, time in survey.tests_that_hung(tracker).items()}
    hung |= {issue.test: issue.since for issue in issues if issue.outcome is Outcome.HANG}
    catalogue = survey.Catalogue(tracker)
    ended = {test for test, _ in log.sightings}
    ended |= {history.test for test in ended for history in catalogue.find(test)}
    suspects = [name for name in hung if not any(matches(test, [name]) for test in ended)]
    if suspects := suspects[:_SUSPECTS]:
        result.tracked = True
        result.since = min(filter(None, (hung[test] for test in suspects)), default="")
        result.reason += f"; these have hung before and did not report: {', '.join(suspects)}"
    return result
