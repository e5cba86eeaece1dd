"""What the attempts so far show, and which attempt could still change the verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sycl_suite.model import Attempt, Excuse, Outcome
from sycl_suite.verdicts import sampling, signatures
from sycl_suite.verdicts.background import Background
from sycl_suite.verdicts.excuses import Excuses
from sycl_suite.verdicts.known_issues import KnownIssue
from sycl_suite.verdicts.replays import Replays

#: Seeds that an expected failure has to pass on to count as fixed.
_ATTEMPTS_FOR_FIXED = 3
#: Other seeds that a steady failure is tried on, to learn whether it depends on the seed: up to
#: the first number while all fail, and to the second otherwise, for so many seconds.
_SEEDS_FOR_STEADY, _MOST_SEEDS, _EXPLORING_SECONDS = 5, 12, 6.0


@dataclass
class Evidence:
    attempts: Sequence[Attempt]
    background: Background

    @cached_property
    def sound(self) -> list[Attempt]:
        """The attempts that say something of the test rather than of the machine."""
        return [a for a in self.attempts if a.outcome.ran and a.outcome is not Outcome.DEVICE_LOST]

    @cached_property
    def excuses(self) -> Excuses:
        return Excuses(self.sound, self.background)

    @cached_property
    def trouble(self) -> list[Replays]:
        """For each seed that showed a failure with no excuse. One that blocks comes first."""
        unexcused = (
            replace(a, failures=[f for f in a.failures if self.excuses.of(f) is Excuse.NONE])
            for a in self.sound
        )
        found = [
            Replays(group, self.background.history, self._is_strict(group))
            for group in sampling.by_seed(unexcused).values()
            if any(attempt.failures for attempt in group)
        ]
        return sorted(found, key=lambda replays: not replays.blocks)

    @cached_property
    def missing_cases(self) -> list[str]:
        """Those that ran on the baseline, and in none of these attempts."""
        expected = self.background.cases_on_base
        return sorted(expected - self.cases_run) if expected else []

    @cached_property
    def cases_run(self) -> set[str]:
        return {name for attempt in self.sound for name in attempt.cases_run}

    @cached_property
    def cured(self) -> list[KnownIssue]:
        """The steady known issues that did not show."""
        return [issue for issue in self.absent if issue.lists(self.background.run.toolchain)]

    @cached_property
    def absent(self) -> list[KnownIssue]:
        """As `cured`, but with those that are only presumed of this toolchain."""
        background = self.background
        steady = [i for i in background.issues if i.always_shows and background.whole_test]
        return [issue for issue in steady if all(map(issue.passed_in, self.sound))]

    @property
    def unexpected_pass(self) -> bool:
        passed = all(attempt.outcome is Outcome.PASS for attempt in self.sound)
        subject, whole = self.background.subject, self.background.whole_test
        return bool(self.cured) or (subject.xfail and not subject.may_pass and passed and whole)

    def seeds_to_try(self) -> Iterator[int | None]:
        """The first is that of the next attempt. With none, this evidence needs no more."""
        if not self.sound or self.attempts[-1] is not self.sound[-1]:
            return
        if self.trouble and not self.trouble[0].builds:
            return
        yield from self.excuses.seeds_to_try()
        for replays in self.trouble:
            allowed = replays.steady and len(replays.attempts) <= self.background.subject.retries
            if allowed or replays.wants_another():
                yield replays.attempts[0].seed
            if replays.blocks:
                yield from self._other_seeds(replays)
                return
        tried, background = {attempt.seed for attempt in self.sound}, self.background
        # The names of cases may come from the seed.
        if self.missing_cases and background.on_base[0].seed not in tried:
            yield background.on_base[0].seed
        if self.unexpected_pass and not self.trouble:
            # The failure may show only on some seeds, such as the one that it last showed on.
            seeds = [*(issue.seed for issue in self.cured), background.history.last_failing_seed()]
            yield from (seed for seed in seeds if seed is not None and seed not in tried)
            if len(self.sound) < _ATTEMPTS_FOR_FIXED:
                yield sampling.new_seed(self.sound, self.sound[0].seed)

    def _is_strict(self, attempts: Sequence[Attempt]) -> bool:
        broken = (self.excuses.broken_terms(f) for attempt in attempts for f in attempt.failures)
        return self.background.on_probation or any(broken)

    def _other_seeds(self, replays: Replays) -> Iterator[int]:
        """They cannot excuse the failure now, but `track` and later runs need to know."""
        background, first = self.background, replays.failed[0]
        seen_before = any(map(background.precedent_for, first.failures))
        if not (replays.steady and background.run.is_history and first.seed is not None):
            return
        costly = any(failure.signature == signatures.TIMED_OUT for failure in first.failures)
        if costly or not (background.subject.seeded or seen_before):
            return
        others = [a for a in self.sound if a.seed != first.seed]
        others = [a for a in others if sampling.is_free(a.seed) == sampling.is_free(first.seed)]
        always = all(replays.commonest in attempt.failure_set for attempt in others)
        in_time = sampling.seconds(others) < _EXPLORING_SECONDS
        if len(others) < (_SEEDS_FOR_STEADY if always else _MOST_SEEDS) and in_time:
            yield sampling.new_seed(self.sound, first.seed)
