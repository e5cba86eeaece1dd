"""Gives each test in a log a verdict, from the log, the known issues and the tracker."""

from collections.abc import Sequence

from sycl_suite.logs.log import Log, Sighting
from sycl_suite.model import UNKNOWN_DEVICE, Attempt, Outcome, Result, Run, Verdict, day
from sycl_suite.tracker import survey
from sycl_suite.tracker.database import Database
from sycl_suite.tracker.history import History
from sycl_suite.verdicts import rules
from sycl_suite.verdicts.commands import Commands
from sycl_suite.verdicts.evidence import Evidence
from sycl_suite.verdicts.failures import examine
from sycl_suite.verdicts.known_issues import KnownIssue, matches

_SUSPECTS = 5
_CLAIMS = {
    Verdict.KNOWN: ("the log marks it as expected", ""),
    Verdict.PREEXISTING: ("the log says that it fails on the baseline too", ""),
    Verdict.FIXED: ("expected to fail, and passed", "Remove its XFAIL or known issue."),
    Verdict.INFRASTRUCTURE: ("the log blames the machine", "Check it, then run the test again."),
}


class Triage:
    def __init__(
        self, run: Run, tracker: Database, issues: Sequence[KnownIssue], commands: Commands
    ) -> None:
        self._run, self._tracker, self._issues = run, tracker, issues
        self._commands = commands
        self._catalogue = survey.Catalogue(tracker)

    def results(self, log: Log) -> list[Result]:
        results = [self._result(sighting) for sighting in log.sightings.values()]
        if log.unnamed_passes:
            name = f"({log.unnamed_passes} more tests)"
            results.append(Result(name, UNKNOWN_DEVICE, Verdict.PASS, [Attempt(Outcome.PASS)]))
        if log.killed_by:
            results.append(self._silent_hang(log))
        elif log.unreported or log.truncated:
            results.append(_cut_short(log))
        return results

    def _result(self, sighting: Sighting) -> Result:
        result = Result(sighting.test, sighting.device, sighting.claim, sighting.attempts)
        result.reproduce = sighting.command
        if sighting.claim in _CLAIMS:
            result.reason, result.advice = _CLAIMS[sighting.claim]
            result.tracked = sighting.claim in (Verdict.KNOWN, Verdict.PREEXISTING)
        elif sighting.claim.noteworthy:
            self._judge(result, sighting.reason)
        return result

    def _judge(self, result: Result, own_reason: str) -> None:
        device = None if result.device == UNKNOWN_DEVICE else result.device
        failures = [failure for attempt in result.attempts for failure in attempt.failures]
        histories = self._catalogue.find(result.test, device)
        histories = histories or self._catalogue.find(result.test, UNKNOWN_DEVICE)
        history = next((h for h in histories if h.sightings(failures)), None)
        history = history or History(self._tracker, result.test, result.device)
        issues = [
            issue
            for issue in self._issues
            if any(issue.applies(name, device, None) for name in (result.test, history.test))
        ]
        claim = result.verdict
        evidence = Evidence(result.attempts, history, issues, whole_test=False)
        rules.decide(result, evidence, self._run.baseline, self._commands)
        if result.verdict is Verdict.INFRASTRUCTURE:
            result.reason = "the device or the machine failed under it"
        elif result.verdict.blocks and claim is not Verdict.FLAKY:
            _weigh_history(result, history, self._commands)
        if own_reason and (result.verdict.blocks or result.verdict is Verdict.FLAKY):
            result.advice = result.advice if result.verdict is claim else ""
            result.verdict, result.reason = claim, own_reason

    def _silent_hang(self, log: Log) -> Result:
        """The log has only the tests that ended, so the one that hung is among the others."""
        name = f"(one of the {log.unreported} tests that never reported)"
        attempt = examine(Attempt(Outcome.HANG, output=log.killed_by))
        result = Result(name, UNKNOWN_DEVICE, Verdict.HANG, [attempt], causes=attempt.failures)
        result.reason = "the CI service ended the job while tests were still running"
        result.advice = "Run again with a limit for each test (lit --timeout), which names it."
        hung = {test: day(time) for test, time in survey.tests_that_hung(self._tracker).items()}
        hung |= {i.test: i.since for i in self._issues if i.outcome is Outcome.HANG}
        ended = {test for test, _ in log.sightings}
        ended |= {history.test for test in ended for history in self._catalogue.find(test)}
        suspects = [name for name in hung if not any(matches(test, [name]) for test in ended)]
        if suspects := suspects[:_SUSPECTS]:
            result.tracked = True
            result.since = min(filter(None, (hung[test] for test in suspects)), default="")
            result.reason += f"; these have hung before and did not report: {', '.join(suspects)}"
        return result


def _weigh_history(result: Result, history: History, commands: Commands) -> None:
    """A log rarely has a retry, so the tracker has to say what one would have shown."""
    seen = history.sightings(result.causes)
    if not seen:
        if len(result.attempts) == 1 and result.outcome is not Outcome.BUILD_ERROR:
            result.reason += "; nothing says that it is a flake"
        result.advice = (
            "Run it without the change. If it passes there, fix the change; if not, triage this "
            f"log with --record, then run: {commands.line('track', result)}"
        )
    elif seen[1].verdict is Verdict.FLAKY and len(result.attempts) == 1:
        result.verdict = Verdict.FLAKY
        result.reason = f"has flaked in this way before: it fails {history.rates.failing}"
        result.advice = "Run it again. If it fails every time now, it is a regression."
    elif not seen[1].works and history.latest(1) == [seen[1]]:
        result.advice = (
            "Not a flake, so a rerun will not help; a change made after it began is not to blame. "
            f"Fix it, or run: {commands.line('track', result)}"
        )


def _cut_short(log: Log) -> Result:
    how_many = f"{log.unreported} tests" if log.unreported else "tests"
    return Result(
        f"({how_many} that never reported)",
        UNKNOWN_DEVICE,
        Verdict.INFRASTRUCTURE,
        [Attempt(Outcome.NOT_RUN)],
        reason="a part of the run is not in the log",
        advice="Get the whole log, or run again if the job was cancelled.",
    )
