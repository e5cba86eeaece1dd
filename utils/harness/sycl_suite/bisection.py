"""Finds the first of an ordered list of candidates at which a state changes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Boundary:
    #: The last candidate in the first state, and the first in the other.
    before: str
    after: str
    #: Those between them, which could not be tested.
    untested: Sequence[str]


def first_change(candidates: Sequence[str], state: Callable[[str], bool | None]) -> Boundary | None:
    """`state` is None for a candidate that cannot be tested, and may be asked twice for one."""
    usable = list(candidates)
    for end in (0, -1):
        while usable and state(usable[end]) is None:
            del usable[end]
    if len(usable) < 2:
        return None
    first = state(usable[0])
    if state(usable[-1]) == first:
        # The ends agree, so halving has nothing to go by. The state may have come and gone.
        others = (index for index, name in enumerate(usable) if state(name) == (not first))
        usable = usable[: next(others, -1) + 1]
        usable = [name for name in usable if state(name) is not None][-2:]
    while len(usable) > 2:
        middle = len(usable) // 2
        found = state(usable[middle])
        if found is None:
            del usable[middle]
        else:
            usable = usable[middle:] if found == first else usable[: middle + 1]
    if not usable:
        return None
    before, after = usable
    between = candidates[candidates.index(before) + 1 : candidates.index(after)]
    return Boundary(before, after, between)
