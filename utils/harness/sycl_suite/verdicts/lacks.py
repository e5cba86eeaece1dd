"""Tells a test that needs what the emulator lacks from one that fails."""

import re
from collections.abc import Sequence

from sycl_suite.model import FINDING_START, LACKS, Attempt, Failure, Outcome

_FINDING = f"{FINDING_START}: "
_UNSUPPORTED = f"{_FINDING}unsupported: "


def is_lack(failure: Failure) -> bool:
    return failure.signature.startswith(_UNSUPPORTED)


def without_consequences(failures: Sequence[Failure]) -> list[Failure]:
    """Of one command. A program that has been refused a feature goes on to fail, or to abort."""
    cases = {failure.case for failure in failures if is_lack(failure)}
    return [
        failure
        for failure in failures
        if failure.case not in cases
        or failure.signature.startswith(_FINDING)
        or failure.outcome is Outcome.HANG
    ]


def as_skipped(attempt: Attempt) -> Attempt | None:
    """None unless all that went wrong is that the emulator lacks something."""
    if not attempt.failures or not all(map(is_lack, attempt.failures)):
        return None
    messages = (failure.message.removeprefix(_UNSUPPORTED) for failure in attempt.failures)
    features = sorted({re.sub(r"^ze\w+: ", "", message) for message in messages})
    output = f"{LACKS}{'; '.join(features)}\n{attempt.output}"
    return Attempt(Outcome.SKIPPED, seed=attempt.seed, output=output)
