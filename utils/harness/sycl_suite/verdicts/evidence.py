"""What the attempts so far show, and whether another would change the verdict."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from sycl_suite.model import Attempt, Failure, Outcome
from sycl_suite.statistics import Rate, chance_of_so_many
from sycl_suite.tracker.history import History
from sycl_suite.verdicts.known_issues import KnownIssue

#: Attempts before a failure with no flaky past counts as steady. A hang gets fewer, since each
#: costs a whole time limit; a quick failure gets more, since they cost next to nothing.
_ATTEMPTS_FOR_HANG = 2
_ATTEMPTS_FOR_FAILURE = 3
_ATTEMPTS_FOR_QUICK_FAILURE = 8
_QUICK_SECONDS = 3.0
#: Passes in a row before an expected failure counts as fixed.
_ATTEMPTS_FOR_FIXED = 3
#: A flake may be blamed on the change this often, by each of the two rules that can block it.
#: That leaves room, within a promise of 1%, for testing again after every attempt.
_FALSE_ALARM = 0.001
#: Few real flakes have a spotless history, so less evidence will do against a test that has one.
_FALSE_ALARM_IF_NEVER_FLAKED = 0.005
#: "Far more often" is at least this many times as often.
_FAR_MORE = 2
#: A shorter history cannot show that a test has become flakier, so nothing is spent on trying.
_SHORTEST_HISTORY = 5
#: Retries that measure the present rate: always the first number; up to the second while the
#: test looks worse than its history, by a chance below the third.
_FEWEST_SAMPLES = 10
_MOST_ATTEMPTS = 40
_SUSPICIOUS = 0.3
_SAMPLING_SECONDS = 60.0
#: What a shell returns for a program that it cannot run.
_NOT_EXECUTED = (126, 127)


@dataclass
class Evidence:
    attempts: Sequence[Attempt]
    history: History
    #: The entries for this test, device and toolchain.
    issues: Sequence[KnownIssue] = ()
    xfail: bool = False
    #: False when only one case ran, so that a pass says nothing of the others.
    whole_test: bool = True

    @cached_property
    def sound(self) -> list[Attempt]:
        """The attempts that say something of the test rather than of the machine."""
        return [a for a in self.attempts if a.outcome.ran and a.outcome is not Outcome.DEVICE_LOST]

    def unexcused(self, attempt: Attempt) -> list[Failure]:
        if (
            self.xfail
            and attempt.outcome is Outcome.FAIL
            and attempt.exit_code not in _NOT_EXECUTED
        ):
            return []
        return [f for f in attempt.failures if not any(i.excuses(f) for i in self.issues)]

    @cached_property
    def failed(self) -> list[Attempt]:
        return [attempt for attempt in self.sound if self.unexcused(attempt)]

    @cached_property
    def replays(self) -> list[Attempt]:
        """The attempts on the seed that first failed. Only a pass among these excuses it."""
        return [attempt for attempt in self.sound if attempt.seed == self.failed[0].seed]

    @cached_property
    def steady(self) -> list[Failure]:
        """The failures of a test that never passed, whether or not it always failed alike."""
        if all(map(self.unexcused, self.replays)):
            return self.unexcused(self.failed[0])
        return []

    @cached_property
    def retries(self) -> Rate:
        """The first failure is left out: it is why there were retries, so it would bias them."""
        first = self.sound.index(self.failed[0])
        return Rate(len(self.failed) - 1, len(self.sound) - first - 1)

    @cached_property
    def usual(self) -> Rate:
        """How often a retry fails according to the history."""
        rates = self.history.rates
        bursts = rates.failing_again.value > rates.failing.value
        if bursts and chance_of_so_many(rates.failing_again, rates.failing) < _SUSPICIOUS:
            return rates.failing_again
        return rates.failing + rates.failing_again

    @property
    def flakier(self) -> bool:
        alarm = _FALSE_ALARM if self.usual.events else _FALSE_ALARM_IF_NEVER_FLAKED
        return (
            self.retries.value >= _FAR_MORE * self.usual.value
            and chance_of_so_many(self.retries, self.usual) < alarm
        )

    @cached_property
    def cured(self) -> list[KnownIssue]:
        """The steady known issues that did not show."""
        steady = [issue for issue in self.issues if issue.rate == 1 and self.whole_test]
        return [issue for issue in steady if all(map(issue.passed_in, self.sound))]

    @property
    def unexpected_pass(self) -> bool:
        passed = all(attempt.outcome is Outcome.PASS for attempt in self.sound)
        return bool(self.cured) or (self.xfail and passed and self.whole_test)

    def wants_another(self) -> bool:
        last = self.attempts[-1].outcome
        if not last.ran or last in (Outcome.BUILD_ERROR, Outcome.DEVICE_LOST):
            return False
        if self.failed and self.retries.trials + 1 >= _MOST_ATTEMPTS:
            return False
        if not self.failed:
            return self.unexpected_pass and len(self.sound) < _ATTEMPTS_FOR_FIXED
        return self._could_be_a_flake() if self.steady else self._could_be_flakier()

    def _could_be_a_flake(self) -> bool:
        count = len(self.replays)
        hung = sum(attempt.outcome is Outcome.HANG for attempt in self.replays)
        rates = self.history.rates
        # An old flake is retried until bad luck no longer explains the failures. A test that has
        # flaked but never hung does not get that many time limits.
        flaked_so = rates.hanging.events if hung == count else rates.failing.events
        if flaked_so and self._chance_of_bad_luck() >= _FALSE_ALARM:
            return True
        if hung:
            return count < (_ATTEMPTS_FOR_HANG if hung == count else _ATTEMPTS_FOR_FAILURE)
        quick = self._seconds < _QUICK_SECONDS
        return count < (_ATTEMPTS_FOR_QUICK_FAILURE if quick else _ATTEMPTS_FOR_FAILURE)

    def _chance_of_bad_luck(self) -> float:
        if self._seconds < _SAMPLING_SECONDS:
            return chance_of_so_many(self.retries, self.usual)
        # The exact test never rules out luck against a short history, and these retries are dear.
        return ((self.usual.events + 1) / (self.usual.trials + 2)) ** self.retries.trials

    def _could_be_flakier(self) -> bool:
        if self.usual.trials < _SHORTEST_HISTORY or self._seconds > _SAMPLING_SECONDS:
            return False
        if self.retries.trials < _FEWEST_SAMPLES:
            return True
        return not self.flakier and chance_of_so_many(self.retries, self.usual) < _SUSPICIOUS

    @property
    def _seconds(self) -> float:
        return sum(attempt.duration for attempt in self.attempts)
