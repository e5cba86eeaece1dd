"""A log rarely has a retry, so the tracker has to say what one would have shown."""

import itertools
from dataclasses import replace
from functools import cached_property

from sycl_suite import git
from sycl_suite.model import Attempt, Outcome, Result, Run, Verdict
from sycl_suite.tracker.entries import Entry
from sycl_suite.tracker.history import History
from sycl_suite.verdicts.commands import Commands

#: A flake is excused this many times in a row. A 10% flake gets past it once in 100 failures.
_FAILURES_IN_A_ROW = 2
#: Whether a test fails more often than it passes is asked of this many of its latest results, if
#: it has at least half as many.
_RECENT = 10
_SEARCHED_FOR_FLAKES = 1000


class Past:
    """The recorded results of one test on one device."""

    def __init__(self, history: History, run: Run) -> None:
        self._history, self._run = history, run

    def weigh(self, result: Result, commands: Commands) -> None:
        """Revises the blocking verdict on a test that never passed in the log."""
        track = commands.line("track", result)
        seen = self._history.sightings(result.causes)
        passed_here = any(e.failed < e.attempts for e in self._same_code(result))
        flaked_so = bool(seen) and self._has_flaked_like(result)
        if (passed_here or flaked_so) and (worse := self._worse_than_a_flake(result)):
            result.reason = f"{worse}, so it is no flake now"
            result.advice = f"Fix it, or if the fault is not this change's: {track}"
        elif passed_here:
            result.verdict, result.advice = Verdict.FLAKY, ""
            result.reason = "passed in another log of this revision"
        elif flaked_so:
            result.verdict = Verdict.FLAKY
            result.reason = f"has flaked in this way before: it fails {self._history.rates.failing}"
            result.advice = "Run it again. If it fails every time now, it is a regression."
        elif not seen:
            if len(result.attempts) == 1 and result.outcome is not Outcome.BUILD_ERROR:
                result.reason += "; nothing says that it is a flake"
            result.advice = (
                f"Run it without the change. If it passes there, fix the change; if not: {track}"
            )
        elif self._is_failing_steadily(seen[1]):
            result.advice = (
                "Not a flake, so a rerun will not help; a change made after it began is not to "
                f"blame. Fix it, or run: {track}"
            )

    def restarted(self, result: Result) -> Result | None:
        """The flake that a pass makes of the latest result, if that failed on the same code."""
        entry = next(iter(self._same_code(result)), None)
        if not entry or not entry.verdict.blocks or entry.failed < entry.attempts:
            return None
        failed = Attempt(entry.outcome, output=self._history.output(entry))
        failed.failures = self._history.failures(entry)
        return replace(result, verdict=Verdict.FLAKY, attempts=[failed, *result.attempts])

    def _same_code(self, result: Result) -> list[Entry]:
        """The results of this revision and toolchain, on this kind of machine. Newest first."""
        revision = self._run.revision
        if not revision or revision.endswith(git.CHANGED) or self._history.device != result.device:
            return []
        return [
            entry
            for entry in self._history.at(revision)
            if entry.toolchain == self._run.toolchain
            and (entry.driver == result.driver or not (entry.driver and result.driver))
        ]

    @cached_property
    def _latest(self) -> list[Entry]:
        entries = self._history.latest(_SEARCHED_FOR_FLAKES)
        return [entry for entry in entries if entry.verdict is not Verdict.INFRASTRUCTURE]

    def _has_flaked_like(self, result: Result) -> bool:
        """Each failure has to have been seen to come and go: an excused log proves nothing."""
        unexplained = set(result.causes)
        for entry in self._latest:
            if unexplained and entry.verdict is Verdict.FLAKY and entry.failed < entry.attempts:
                unexplained -= set(self._history.failures(entry))
        return not unexplained

    def _worse_than_a_flake(self, result: Result) -> str:
        entries = self._latest[:_RECENT]
        row = itertools.takewhile(lambda entry: entry.failed == entry.attempts, entries)
        in_a_row = len(result.attempts) + sum(entry.attempts for entry in row)
        if in_a_row > _FAILURES_IN_A_ROW:
            return f"has failed {in_a_row} times in a row"
        # A restart's result repeats the failure that is recorded before it.
        restarts = {entry.revision for entry in entries if entry.verdict is Verdict.FLAKY}
        entries = [e for e in entries if not (e.verdict.blocks and e.revision in restarts)]
        failed, attempts = sum(e.failed for e in entries), sum(e.attempts for e in entries)
        if 2 * len(entries) >= _RECENT and 2 * failed > attempts:
            return f"has failed {failed} of its last {attempts} attempts"
        return ""

    def _is_failing_steadily(self, last_seen: Entry) -> bool:
        """One failure in one log may yet turn out to be a flake."""
        latest = self._latest[:2]
        steady = last_seen.attempts > 1 or (len(latest) == 2 and not latest[1].works)
        return steady and not last_seen.works and latest[:1] == [last_seen]
