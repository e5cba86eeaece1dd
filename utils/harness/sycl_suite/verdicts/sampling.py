"""Counts failures among attempts, and says how many more attempts are affordable."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from sycl_suite.model import Attempt
from sycl_suite.statistics import Rate

#: No question gets more attempts than this, or starts another after this many seconds of them.
MOST_ATTEMPTS = 100
SAMPLING_SECONDS = 60.0
#: A fault that is no worse than before may be blamed on the change this often, by each rule that
#: can block it. That leaves room, within a promise of 1%, for testing again after every attempt.
FALSE_ALARM = 0.001
#: Retries that measure a rate: always the first number, and more while chance explains them less
#: often than the second.
FEWEST_SAMPLES = 10
SUSPICIOUS = 0.3
#: "Far more" is at least this many times as often, or as much.
FAR_MORE = 2


def seconds(attempts: Iterable[Attempt]) -> float:
    return sum(attempt.duration for attempt in attempts)


def affordable(attempts: Sequence[Attempt]) -> bool:
    return len(attempts) < MOST_ATTEMPTS and seconds(attempts) < SAMPLING_SECONDS


def rate(attempts: Sequence[Attempt], shows: Callable[[Attempt], object]) -> Rate:
    return Rate(sum(bool(shows(attempt)) for attempt in attempts), len(attempts))


def after_first(attempts: Sequence[Attempt], shows: Callable[[Attempt], object]) -> list[Attempt]:
    """The first failure is left out: it is why there were retries, so it would bias them."""
    first = next((n for n, attempt in enumerate(attempts, 1) if shows(attempt)), len(attempts))
    return list(attempts[first:])


def by_seed(attempts: Iterable[Attempt]) -> dict[int | None, list[Attempt]]:
    groups = defaultdict(list)
    for attempt in attempts:
        groups[attempt.seed].append(attempt)
    return dict(groups)


def is_free(seed: int | None) -> bool:
    """Whether the seed leaves the emulator's schedule free."""
    return seed is not None and seed < 0


def new_seed(attempts: Sequence[Attempt], like: int | None) -> int:
    """One that none of the attempts had, with the same kind of schedule as `like`."""
    used = {abs(attempt.seed or 0) for attempt in attempts}
    seed = abs(like or 0)
    while seed in used or not seed:
        seed = (seed + 1) % 2**64
    return -seed if is_free(like) else seed


def is_much_more(now: int, before: int) -> bool:
    """Of two extents. From one wrong value to two is no news."""
    return now >= FAR_MORE * before and now - before > 2
