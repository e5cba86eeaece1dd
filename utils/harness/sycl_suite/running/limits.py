"""How long a test may take. Only time in which it could have run counts: see FairClock."""

from collections.abc import Sequence

from sycl_suite.model import Attempt, Outcome

BUILD_SECONDS = 600.0
FULL_BUILD_SECONDS = 3600.0

_WITHOUT_HISTORY = 60.0
_FULL_WITHOUT_HISTORY = 1800.0
#: Covers what no history predicts: cold disks, and a driver's first start.
_FLOOR = 5.0
#: The limit is the floor plus this many times the slowest recent run.
_HEADROOM = 4.0
#: Ten times the limit without a history.
_CAP_FACTOR = 10.0


def for_attempt(
    durations: Sequence[float], earlier: Sequence[Attempt], *, full: bool, known_hang: bool = False
) -> float:
    default = _FULL_WITHOUT_HISTORY if full else _WITHOUT_HISTORY
    hung = any(attempt.outcome is Outcome.HANG for attempt in earlier)
    if hung:
        # Measuring how often it hangs would otherwise cost the whole default each time.
        durations = [*durations, *(a.duration for a in earlier if a.outcome is Outcome.PASS)]
    limit = _FLOOR + _HEADROOM * max(durations) if durations else default
    # A test that has only become slower gets the room to show that, and so a new history.
    return min(limit * (2 if hung and not known_hang else 1), default * _CAP_FACTOR)
