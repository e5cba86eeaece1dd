"""Says whether a failure that is new on one device is known on another."""

from collections.abc import Iterator, Sequence

from sycl_suite.model import Failure, day
from sycl_suite.verdicts.background import Background

_MOST_CAUSES, _MOST_SHOWN = 20, 3


def describe(causes: Sequence[Failure], background: Background) -> str:
    causes = [cause for cause in causes if not background.issue_for(cause)][:_MOST_CAUSES]
    found = dict.fromkeys([*_known(causes, background), *_seen(causes, background)])
    return "; ".join(list(found)[:_MOST_SHOWN])


def _known(causes: Sequence[Failure], background: Background) -> Iterator[str]:
    subject = background.subject
    for issue in background.issues_anywhere:
        if not issue.applies(subject.test, subject.device, None) and any(
            map(issue.is_about, causes)
        ):
            yield f"a known issue on {' and '.join(issue.devices)}: {issue}"


def _seen(causes: Sequence[Failure], background: Background) -> Iterator[str]:
    """In earlier runs: what this run finds on other devices is in its own report."""
    for history in background.history.siblings():
        seen = history.device != background.subject.device and history.sightings(causes)
        if seen and seen[0].finished < background.run.started:
            yield f"seen on {history.device} since {day(seen[0].finished)}"
