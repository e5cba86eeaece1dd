"""Leads one test on one device from its first attempt to its verdict."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from sycl_suite.model import Attempt, Excuse, Failure, Outcome, Result, Role, Verdict
from sycl_suite.verdicts import rules, sampling
from sycl_suite.verdicts.background import Background
from sycl_suite.verdicts.commands import Commands
from sycl_suite.verdicts.evidence import Evidence

#: Runs of a test that has to show that it does not flake: the first number if they take under so
#: many seconds, and at least the second. Twenty catch a 20% flake 99 times in 100.
_PROBATION_RUNS, _PROBATION_SECONDS, _FEWEST_PROBATION_RUNS = 20, 20.0, 5


class Trial:
    def __init__(
        self, background: Background, commands: Commands, *, repeat: int, own_seed: bool
    ) -> None:
        """Without `own_seed`, a change runs on its baseline's."""
        self.background, self._commands = background, commands
        self._repeat, self._own_seed = repeat, own_seed
        #: Once an attempt has had more than steady known failures, the evidence has to be weighed.
        self._eventful = False

    @cached_property
    def first_seed(self) -> int:
        """On its baseline's seed, an old fault that shows on some seeds is the same on both."""
        background = self.background
        if self._own_seed or background.run.role is Role.BASE or not background.on_base:
            return background.run.seed
        excuses = (Excuse.NONE, Excuse.PREEXISTING)
        broken = [a for a in background.on_base if any(f.excuse in excuses for f in a.failures)]
        seed = (broken or background.on_base)[0].seed
        return background.run.seed if seed is None else abs(seed)

    def durations(self) -> list[float]:
        """Seconds that this edition of the test took on the device lately, newest first."""
        return self.background.history.durations(self.background.subject.edition)

    def is_known(self, failure: Failure) -> bool:
        return bool(self.background.issue_for(failure))

    def hung_on_base(self) -> bool:
        return any(attempt.outcome is Outcome.HANG for attempt in self.background.on_base)

    def seeds(self, attempts: Sequence[Attempt]) -> Iterator[int | None]:
        """The seed of each attempt to make. The caller adds that attempt before it asks again."""
        planned = self._planned_seeds(attempts)
        yield next(planned)
        while attempts[-1].outcome.ran and attempts[-1].outcome is not Outcome.DEVICE_LOST:
            issues = map(self.background.issue_for, attempts[-1].failures)
            self._eventful |= not all(issue and issue.rate == 1 for issue in issues)
            evidence = Evidence(attempts, self.background)
            wanted = _first(evidence.seeds_to_try()) if self._eventful else []
            trouble = evidence.trouble if self._eventful and not wanted else []
            if not wanted and not (trouble and trouble[0].blocks):
                # A flake ends the repeats, but must not keep the free schedule from running.
                wanted = _first(s for s in planned if not trouble or sampling.is_free(s))
            if not (wanted := wanted or _first(evidence.seeds_to_try())):
                return
            yield wanted[0]

    def decide(self, attempts: Sequence[Attempt]) -> Result:
        subject = self.background.subject
        result = Result(subject.test, subject.device, Verdict.PASS, list(attempts))
        result.machine, result.edition = self.background.run.machine, subject.edition
        rules.decide(result, Evidence(result.attempts, self.background), self._commands)
        return result

    def _planned_seeds(self, attempts: Sequence[Attempt]) -> Iterator[int]:
        """The attempts that a test gets although it passes. A repeat takes a new seed."""
        yield self.first_seed
        if self.background.subject.free_schedule and self.first_seed >= 0:
            yield -self.first_seed or -1
        sign, runs = -1 if self.first_seed < 0 else 1, 1
        while runs < self._repeat or self._has_more_to_prove(runs, attempts):
            yield sign * ((abs(self.first_seed) + runs) % 2**64)
            runs += 1

    def _has_more_to_prove(self, runs: int, attempts: Sequence[Attempt]) -> bool:
        if not (self.background.on_probation or self._blocked_as_a_flake):
            return False
        quick = sampling.seconds(attempts) < _PROBATION_SECONDS
        return runs < (_PROBATION_RUNS if quick else _FEWEST_PROBATION_RUNS)

    @cached_property
    def _blocked_as_a_flake(self) -> bool:
        """Starting the job again until the first attempt passes must not turn it green."""
        history = self.background.history
        for entry in history.latest(1):
            if entry.verdict is Verdict.REGRESSION and entry.failed < entry.attempts:
                groups = sampling.by_seed(history.attempts(entry)).values()
                return any(len({bool(a.failures) for a in group}) > 1 for group in groups)
        return False


def _first(seeds: Iterator[int | None]) -> list[int | None]:
    """None is a seed too: that of an attempt in a log."""
    for seed in seeds:
        return [seed]
    return []
