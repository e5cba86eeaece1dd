"""Gives each test in a log a verdict, from the log, the known issues and the tracker."""

from collections.abc import Sequence

from sycl_suite.logs import gaps
from sycl_suite.logs.log import Log
from sycl_suite.logs.past import Past
from sycl_suite.logs.sighting import Sighting
from sycl_suite.model import UNKNOWN_DEVICE, Attempt, Outcome, Result, Run, Verdict
from sycl_suite.tracker import survey
from sycl_suite.tracker.baseline import Baseline
from sycl_suite.tracker.database import Database
from sycl_suite.tracker.history import History
from sycl_suite.verdicts import rules
from sycl_suite.verdicts.background import Background, Subject
from sycl_suite.verdicts.commands import Commands
from sycl_suite.verdicts.evidence import Evidence
from sycl_suite.verdicts.known_issues import KnownIssue

_CLAIMS = {
    Verdict.KNOWN: ("the log marks it as expected", ""),
    Verdict.PREEXISTING: ("the log says that it fails on the baseline too", ""),
    Verdict.FIXED: ("expected to fail, and passed", "Remove its XFAIL or known issue."),
    Verdict.INFRASTRUCTURE: ("the log blames the machine", "Check it, then run the test again."),
}


class Triage:
    def __init__(
        self,
        run: Run,
        tracker: Database,
        issues: Sequence[KnownIssue],
        commands: Commands,
        baseline: Baseline,
    ) -> None:
        self._run, self._tracker, self._issues = run, tracker, issues
        self._commands, self._baseline = commands, baseline
        self._catalogue = survey.Catalogue(tracker)

    def results(self, log: Log) -> list[Result]:
        results = [self._result(sighting) for sighting in log.sightings.values()]
        if log.unnamed_passes:
            name = f"({log.unnamed_passes} more tests)"
            results.append(Result(name, UNKNOWN_DEVICE, Verdict.PASS, [Attempt(Outcome.PASS)]))
        return results + gaps.results(log, self._tracker, self._issues)

    def as_recorded(self, result: Result) -> Result:
        """A restart that passes is stored together with the failure that it made a flake."""
        history = History(self._tracker, result.test, result.device)
        restart = result.verdict is Verdict.PASS and Past(history, self._run).restarted(result)
        return restart or result

    def _result(self, sighting: Sighting) -> Result:
        result = Result(sighting.test, sighting.device, sighting.claim, sighting.attempts)
        result.reproduce, result.driver = sighting.command, sighting.platform
        if sighting.claim in _CLAIMS:
            result.reason, result.advice = _CLAIMS[sighting.claim]
            result.tracked = sighting.claim in (Verdict.KNOWN, Verdict.PREEXISTING)
        elif sighting.reason:
            self._review(result, sighting)
        elif sighting.claim.noteworthy:
            self._judge(result, sighting)
        elif self.as_recorded(result) is not result:
            result.advice = "It failed in an earlier log of this revision, so it is a flake."
        return result

    def _judge(self, result: Result, sighting: Sighting) -> None:
        history = self._history(result)
        self._decide(result, history, self._issues)
        if result.verdict is Verdict.INFRASTRUCTURE:
            result.reason = "the device or the machine failed under it"
        elif any(attempt.outcome is Outcome.PASS for attempt in result.attempts):
            return
        elif result.verdict is Verdict.FLAKY:
            result.verdict = Verdict.REGRESSION
            result.reason = "failed each time, and in more than one way"
            result.advice = f"Fix it, or run: {self._commands.line('track', result)}"
        elif result.verdict.blocks:
            if sighting.took_the_device_down:
                result.reason = "lost the device, which was sound for the other tests"
            Past(history, self._run).weigh(result, self._commands)
            self._point_to_other_issues(result)

    def _review(self, result: Result, sighting: Sighting) -> None:
        """sycl-suite knew more than its log shows, so only a later excuse overrules it."""
        steady = [issue for issue in self._issues if issue.rate == 1]
        self._decide(result, self._history(result), steady)
        if sighting.abridged or result.verdict not in (Verdict.KNOWN, Verdict.PREEXISTING):
            result.advice = result.advice if result.verdict is sighting.claim else ""
            result.verdict, result.reason = sighting.claim, sighting.reason

    def _decide(self, result: Result, history: History, issues: Sequence[KnownIssue]) -> None:
        where = (result.device, self._run.toolchain)
        names = (result.test, history.test)
        issues = [i for i in issues if any(i.applies(name, *where) for name in names)]
        subject = Subject(result.test, result.device)
        background = Background(subject, self._run, history, issues, self._baseline, False)
        rules.decide(result, Evidence(result.attempts, background), self._commands)

    def _history(self, result: Result) -> History:
        """On this device. One that has no name is taken for the test's only device."""
        found = [history for history in self._catalogue.find(result.test) if not history.full]
        same = [history for history in found if history.device == result.device]
        if not same and len(found) == 1 and UNKNOWN_DEVICE in (result.device, found[0].device):
            same = found
        return same[0] if len(same) == 1 else History(self._tracker, result.test, result.device)

    def _point_to_other_issues(self, result: Result) -> None:
        """An entry for one device or toolchain excuses nothing in a log that does not name it."""
        device = None if result.device == UNKNOWN_DEVICE else result.device
        for issue in self._issues:
            if (
                issue.applies(result.test, device, self._run.toolchain or None)
                and not issue.applies(result.test, result.device, self._run.toolchain)
                and any(map(issue.excuses, result.causes))
            ):
                result.reason += (
                    f"; it looks like the known issue '{issue}', of toolchain "
                    f"{', '.join(issue.toolchains)} on {', '.join(issue.devices)}, but the log "
                    "does not say what it tested: give --toolchain or --device"
                )
                return
