"""The layers of the stack, and how clues about them add up."""

import functools
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, Flag, auto

UNDETERMINED = "undetermined"


class Layer(Flag):
    #: All of the compiler that also runs at -O0.
    FRONT_END = auto()
    OPTIMISER = auto()
    #: With its headers, its device libraries and Unified Runtime's loader.
    LIBSYCL = auto()
    ADAPTER = auto()
    DRIVER = auto()
    TEST = auto()

    COMPILER = FRONT_END | OPTIMISER
    #: What differs when one binary runs on another device.
    BACK_END = ADAPTER | DRIVER
    ANY = COMPILER | LIBSYCL | BACK_END | TEST


_NAMES = {
    Layer.FRONT_END: "compiler front end",
    Layer.OPTIMISER: "compiler optimiser",
    Layer.COMPILER: "compiler",
    Layer.LIBSYCL: "libsycl",
    Layer.ADAPTER: "adapter",
    Layer.DRIVER: "driver",
    Layer.TEST: "test",
}


class Weight(Enum):
    #: Exchanging these layers ends the failure, or no others took part.
    PROOF = auto()
    #: Usually right. Signs that contradict each other count for nothing.
    SIGN = auto()
    #: Only decides among what the others leave.
    PRESUMPTION = auto()


@dataclass(frozen=True)
class Clue:
    text: str
    #: The layers that it leaves under suspicion.
    suspects: Layer = Layer.ANY
    weight: Weight = Weight.SIGN


def proven(clues: Sequence[Clue]) -> Layer:
    """What the proofs leave; nothing, if they contradict each other."""
    return functools.reduce(operator.and_, _of(clues, Weight.PROOF), Layer.ANY)


def suspects(clues: Sequence[Clue]) -> Layer:
    if not (possible := proven(clues)):
        return Layer.ANY
    signs = (sign for sign in _of(clues, Weight.SIGN) if sign & possible)
    if not (left := functools.reduce(operator.and_, signs, possible)):
        return possible
    for presumed in _of(clues, Weight.PRESUMPTION):
        left = left & presumed or left
    return left


def _of(clues: Sequence[Clue], weight: Weight) -> list[Layer]:
    return [clue.suspects for clue in clues if clue.weight is weight]


def conclusion(clues: Sequence[Clue]) -> str:
    left = suspects(clues)
    if left in _NAMES or left == Layer.ANY:
        return _NAMES.get(left, UNDETERMINED)
    whole = [Layer.COMPILER, *(left & ~Layer.COMPILER)] if Layer.COMPILER in left else [*left]
    *others, last = (_NAMES[layer] for layer in whole)
    return f"{UNDETERMINED} ({', '.join(others)} or {last})"
