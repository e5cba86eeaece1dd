"""The attempts on one seed, of which some failed with no excuse: a steady fault, or a flake?"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from sycl_suite.model import Attempt, Failure, Outcome
from sycl_suite.statistics import Rate, chance_at_rate, chance_of_so_many
from sycl_suite.tracker.history import History
from sycl_suite.verdicts import sampling
from sycl_suite.verdicts.sampling import FALSE_ALARM, FAR_MORE, SUSPICIOUS

#: Attempts before a failure with no flaky past counts as steady. A hang gets fewer, since each
#: costs a whole time limit; a quick failure gets more, since they cost next to nothing.
_ATTEMPTS_FOR_HANG = 2
_ATTEMPTS_FOR_FAILURE = 3
_ATTEMPTS_FOR_QUICK_FAILURE = 8
_QUICK_SECONDS = 3.0
#: Few real flakes have a spotless history, so less evidence will do against a failure that has one.
_FALSE_ALARM_IF_NEVER_SEEN = 0.005
#: A shorter history cannot show that a test has become flakier.
_SHORTEST_HISTORY = 5
#: A test passes more often than it fails once a coin would do so well less often than this: after
#: five passes in a row, say. A test that fails four times in five gets there once in 2,000 runs.
_MINORITY = 0.04
#: A history of this many attempts can vouch that a test fails no more than half the time.
_LONG_HISTORY = 20


@dataclass
class Replays:
    #: Each with only those of its failures that have no excuse.
    attempts: Sequence[Attempt]
    history: History
    #: Whether any failure blocks, as in a test that is new.
    strict: bool = False

    @cached_property
    def failed(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.failures]

    @property
    def steady(self) -> bool:
        """Whether it never passed, whether or not it always failed alike."""
        return len(self.failed) == len(self.attempts)

    @cached_property
    def commonest(self) -> Failure:
        return self._counts.most_common(1)[0][0]

    @property
    def hangs(self) -> bool:
        return all(any(f.outcome is Outcome.HANG for f in a.failures) for a in self.attempts)

    @property
    def builds(self) -> bool:
        return not any(f.outcome is Outcome.BUILD_ERROR for f in self.failed[0].failures)

    @property
    def blocks(self) -> bool:
        return self.steady or self.strict or self.mostly_fails or bool(self.flakier)

    @cached_property
    def has_flaked_so(self) -> bool:
        """Whether each of these failures is an old flake."""
        return all(failure in self.history.flakes for failure in self._counts)

    @cached_property
    def retries(self) -> Rate:
        later = sampling.after_first(self.attempts, lambda attempt: attempt.failures)
        return sampling.rate(later, lambda attempt: attempt.failures)

    @cached_property
    def usual(self) -> Rate:
        """How often a retry fails according to the history."""
        rates = self.history.rates
        bursts = rates.failing_again.value > rates.failing.value
        if bursts and chance_of_so_many(rates.failing_again, rates.failing) < SUSPICIOUS:
            return rates.failing_again
        return rates.failing + rates.failing_again

    @property
    def mostly_fails(self) -> bool:
        """Near one half, a long history that agrees with the retries tips the scale."""
        if self.retries.value <= 0.5:
            return False
        usual = self.usual
        vouched = usual.trials >= _LONG_HISTORY and usual.interval[0] <= 0.5
        vouched = vouched and chance_of_so_many(self.retries, usual) >= 10 * FALSE_ALARM
        return not vouched or chance_at_rate(self.retries, 0.5) < FALSE_ALARM

    @cached_property
    def flakier(self) -> tuple[Failure | None, Rate] | None:
        """The failure that has become far more frequent (None: all together), and its old rate."""
        for failure, now, before in self._comparisons:
            alarm = FALSE_ALARM if before.events else _FALSE_ALARM_IF_NEVER_SEEN
            alarm /= 1 if failure is None else len(self._comparisons) - 1
            if now.value >= FAR_MORE * before.value and chance_of_so_many(now, before) < alarm:
                return failure, before
        return None

    def wants_another(self) -> bool:
        if not self.builds or len(self.attempts) >= sampling.MOST_ATTEMPTS:
            return False
        if self.steady:
            return self._could_be_a_flake()
        if self.strict or self.flakier or chance_at_rate(self.retries, 0.5) < FALSE_ALARM:
            return False
        passes = Rate(self.retries.trials - self.retries.events, self.retries.trials)
        unsettled = chance_at_rate(passes, 0.5) >= _MINORITY
        # However slow the test, a majority of failures is not taken on the word of a few.
        if self.retries.value >= 0.5 and self.retries.trials < sampling.FEWEST_SAMPLES:
            return True
        return (unsettled or self._could_be_flakier()) and sampling.affordable(self.attempts[1:])

    @cached_property
    def _counts(self) -> Counter[Failure]:
        return Counter(failure for attempt in self.failed for failure in attempt.failures)

    @cached_property
    def _comparisons(self) -> list[tuple[Failure | None, Rate, Rate]]:
        """An old flake vouches only for its own failure, so each is also held to its own past."""
        found: dict[tuple[Rate, Rate], Failure | None] = {(self.retries, self.usual): None}
        for failure, count in self._counts.items():
            first = next(n for n, a in enumerate(self.attempts, 1) if failure in a.failure_set)
            now = Rate(count - 1, len(self.attempts) - first)
            found.setdefault((now, self._usual_of(failure)), failure)
        return [(failure, *rates) for rates, failure in found.items()]

    def _usual_of(self, failure: Failure) -> Rate:
        rates = self.history.rates
        if not (shown := self.history.flakes.get(failure)):
            return Rate(0, rates.failing.trials + rates.failing_again.trials)
        share = min(1.0, shown / max(1, rates.failing.events + rates.failing_again.events))
        return Rate(max(1, round(self.usual.events * share)), self.usual.trials)

    def _could_be_a_flake(self) -> bool:
        count = len(self.attempts)
        # An old flake is retried until bad luck no longer explains the failures.
        if self.has_flaked_so and not self.strict and self._chance_of_bad_luck() >= FALSE_ALARM:
            return True
        if any(attempt.outcome is Outcome.HANG for attempt in self.attempts):
            return count < (_ATTEMPTS_FOR_HANG if self.hangs else _ATTEMPTS_FOR_FAILURE)
        quick = sampling.seconds(self.attempts) < _QUICK_SECONDS
        return count < (_ATTEMPTS_FOR_QUICK_FAILURE if quick else _ATTEMPTS_FOR_FAILURE)

    def _chance_of_bad_luck(self) -> float:
        if sampling.seconds(self.attempts) < sampling.SAMPLING_SECONDS:
            # No flake that is let pass fails more than half the time.
            coin = chance_at_rate(self.retries, 0.5)
            return min(coin, chance_of_so_many(self.retries, self.usual))
        # The exact test never rules out luck against a short history, and these retries are dear.
        return min(0.5, (self.usual.events + 1) / (self.usual.trials + 2)) ** self.retries.trials

    def _could_be_flakier(self) -> bool:
        if self.usual.trials < _SHORTEST_HISTORY:
            return False
        if self.retries.trials < sampling.FEWEST_SAMPLES:
            return True
        return any(
            now.trials < sampling.FEWEST_SAMPLES or chance_of_so_many(now, before) < SUSPICIOUS
            for _, now, before in self._comparisons
        )
