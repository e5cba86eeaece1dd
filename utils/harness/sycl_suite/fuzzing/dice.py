"""The random choices of one program."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from sycl_suite.fuzzing import tree
from sycl_suite.fuzzing.tree import Case, InvalidError, Node

T = TypeVar("T")
C = TypeVar("C", bound=Case)
_TRIES = 60


class Dice(random.Random):
    def __init__(self, seed: str, avoided: Sequence[frozenset[str]] = ()) -> None:
        """No case gets all the traits of a set in `avoided`."""
        super().__init__(seed)
        self._avoided = avoided
        self._decks: dict[tuple[Any, ...], list[Any]] = {}

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def deal(self, options: Sequence[T]) -> T:
        """Like `choice`, but no option comes again until all have come."""
        deck: list[T] = self._decks.setdefault(tuple(options), [])
        deck += [] if deck else self.sample(options, len(options))
        return deck.pop()

    def first_sound(self, propose: Callable[[], C]) -> C | None:
        """A proposal that is valid and has no avoided traits, if one soon comes."""
        for _ in range(_TRIES):
            try:
                case = propose()
            except InvalidError:
                continue
            traits = tree.traits(case)
            if not any(each <= traits for each in self._avoided) and tree.is_valid(case):
                return case
        return None

    def extended(self, case: C, propose: Callable[[], Node]) -> C:
        """The case with one more statement in its `body`, if a sound one soon comes."""
        grown: Any = case
        return self.first_sound(lambda: replace(grown, body=(*grown.body, propose()))) or case
