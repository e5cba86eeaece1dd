"""Finds the excuse of each failure. An excuse covers one failure, never a test."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sycl_suite.model import Attempt, Excuse, Failure
from sycl_suite.statistics import Rate, chance_at_rate, percent
from sycl_suite.verdicts import sampling
from sycl_suite.verdicts.background import Background
from sycl_suite.verdicts.known_issues import KnownIssue
from sycl_suite.verdicts.precedent import Precedent

#: A known flake that has not passed yet is tried this often, however long that takes.
_UNBROKEN_RUN = 20


@dataclass
class Excuses:
    #: Those that say something of the test rather than of the machine.
    attempts: Sequence[Attempt]
    background: Background

    def of(self, failure: Failure) -> Excuse:
        if self._is_covered(failure):
            issue = self.background.issue_for(failure)
            return Excuse.KNOWN_FLAKE if issue and issue.rate < 1 else Excuse.KNOWN
        return Excuse.PREEXISTING if failure in self._preexisting else Excuse.NONE

    def marked(self, attempt: Attempt) -> list[Failure]:
        return [replace(failure, excuse=self.of(failure)) for failure in attempt.failures]

    def broken_terms(self, failure: Failure) -> str:
        """How a failure that was expected has gone beyond what was expected, if it has."""
        issue = self.background.issue_for(failure)
        if issue in self._too_frequent:
            assert issue
            found, stated = self._retries(issue), percent(issue.rate)
            return (
                f"{found.events} of {found.trials} retries failed, "
                f"far more often than the {stated} of its known issue"
            )
        before = self.background.extent_on_base(failure) if self._is_expected(failure) else None
        if before and sampling.is_much_more(self._least_extent[failure], before):
            return f"an expected failure has grown from {before} to {self._least_extent[failure]}"
        return ""

    def seeds_to_try(self) -> Iterator[int | None]:
        """Of attempts that could upset an excuse, or establish one."""
        for issue in self._struck:
            if self._is_unsettled(issue):
                first = next(filter(issue.shows_in, self.attempts))
                yield sampling.new_seed(self.attempts, first.seed)
        for precedent in self._precedents:
            yield from precedent.seeds_to_try(self.attempts)

    def _is_expected(self, failure: Failure) -> bool:
        by_xfail = self.background.subject.xfail and failure.reported
        return by_xfail or bool(self.background.issue_for(failure))

    def _is_covered(self, failure: Failure) -> bool:
        return self._is_expected(failure) and not self.broken_terms(failure)

    @cached_property
    def _least_extent(self) -> dict[Failure, int]:
        least: dict[Failure, int] = {}
        for failure in (failure for attempt in self.attempts for failure in attempt.failures):
            least[failure] = min(failure.extent, least.get(failure, failure.extent))
        return least

    @cached_property
    def _precedents(self) -> list[Precedent]:
        """Of the failures that nothing else covers."""
        failures = (failure for attempt in self.attempts for failure in attempt.failures)
        open_failures = dict.fromkeys(f for f in failures if not self._is_covered(f))
        return list(filter(None, map(self.background.precedent_for, open_failures)))

    @cached_property
    def _preexisting(self) -> set[Failure]:
        return {each.failure for each in self._precedents if each.holds(self.attempts)}

    @cached_property
    def _struck(self) -> list[KnownIssue]:
        """The known flakes that showed."""
        issues = {self.background.issue_for(f) for a in self.attempts for f in a.failures}
        return [issue for issue in self.background.issues if issue in issues and issue.rate < 1]

    @cached_property
    def _too_frequent(self) -> list[KnownIssue]:
        return [
            issue
            for issue in self._struck
            for found in [self._retries(issue)]
            if found.value >= min(sampling.FAR_MORE * issue.rate, (1 + issue.rate) / 2)
            and chance_at_rate(found, issue.rate) < sampling.FALSE_ALARM
        ]

    def _later(self, issue: KnownIssue) -> list[Attempt]:
        """One attempt for each seed, since a replay of the same one is no new draw."""
        first = next(filter(issue.shows_in, self.attempts))
        groups = sampling.by_seed(sampling.after_first(self.attempts, issue.shows_in))
        if None in groups:
            return groups[None]
        same_kind = (s for s in groups if sampling.is_free(s) == sampling.is_free(first.seed))
        return [groups[seed][0] for seed in same_kind if seed != first.seed]

    def _retries(self, issue: KnownIssue) -> Rate:
        return sampling.rate(self._later(issue), issue.shows_in)

    def _is_unsettled(self, issue: KnownIssue) -> bool:
        found, later = self._retries(issue), self._later(issue)
        if issue in self._too_frequent:
            return False
        if found.events == found.trials < _UNBROKEN_RUN:
            return True
        suspicious = chance_at_rate(found, issue.rate) < sampling.SUSPICIOUS
        more = suspicious or found.trials < sampling.FEWEST_SAMPLES or found.events == found.trials
        return more and sampling.affordable(later)
