"""The little statistics that verdicts rest on."""

import functools
import math
from dataclasses import dataclass

#: The confidence of every interval, and of "the flake is gone" unless the user asks for another.
CONFIDENCE = 0.95
_Z = 1.959964  # The normal quantile for a two-sided interval of that confidence.


@dataclass(frozen=True)
class Rate:
    """`events` out of `trials`."""

    events: int = 0
    trials: int = 0

    def __add__(self, other: "Rate") -> "Rate":
        return Rate(self.events + other.events, self.trials + other.trials)

    @property
    def value(self) -> float:
        return self.events / self.trials if self.trials else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's score interval, which stays sound for few trials and for no events."""
        if not self.trials:
            return 0.0, 1.0
        centre = self.events + _Z**2 / 2
        spread = _Z * math.sqrt(self.events * (1 - self.value) + _Z**2 / 4)
        scale = self.trials + _Z**2
        low = (centre - spread) / scale if self.events else 0.0
        return low, min(1.0, (centre + spread) / scale)

    def __str__(self) -> str:
        if not self.trials:
            return "no data"
        low, high = map(percent, self.interval)
        return f"{self.events}/{self.trials} = {percent(self.value)} ({low} to {high})"


def percent(share: float) -> str:
    return f"{100 * share:.2g}%" if share < 0.1 else f"{100 * share:.3g}%"


@functools.lru_cache(maxsize=4096)
def chance_of_so_many(now: Rate, before: Rate) -> float:
    """Fisher's one-sided exact test: the chance that `now` is this bad if nothing changed."""
    events, trials = now.events + before.events, now.trials + before.trials
    ways = sum(
        math.comb(events, here) * math.comb(trials - events, now.trials - here)
        for here in range(now.events, min(events, now.trials) + 1)
    )
    return ways / math.comb(trials, now.trials)


def chance_at_rate(found: Rate, rate: float) -> float:
    """The binomial tail: the chance of so many events or more, if each trial has this rate."""
    if not found.events or rate >= 1:
        return 1.0
    hit, miss, trials = math.log(rate), math.log1p(-rate), found.trials
    return sum(
        math.exp(math.log(math.comb(trials, events)) + events * hit + (trials - events) * miss)
        for events in range(found.events, trials + 1)
    )


def runs_needed(rate: float, confidence: float = CONFIDENCE) -> int:
    """How many clean runs in a row rule out a flake that strikes at `rate`."""
    return 1 if rate >= 1 else math.ceil(math.log1p(-confidence) / math.log1p(-rate))


def rate_ruled_out(clean_runs: int, confidence: float = CONFIDENCE) -> float:
    """The lowest flake rate that so many clean runs in a row rule out."""
    return 1 - math.pow(1 - confidence, 1 / clean_runs) if clean_runs else 1.0


def what_clean_runs_prove(clean_runs: int, confidence: float = CONFIDENCE) -> str:
    lowest = percent(rate_ruled_out(clean_runs, confidence))
    return (
        f"{clean_runs} clean runs rule out only a flake of {lowest} or more, at "
        f"{percent(confidence)} confidence; {runs_needed(0.1, confidence)} are needed for a 10% "
        f"flake, {runs_needed(0.01, confidence)} for 1%"
    )
