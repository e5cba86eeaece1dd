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


def suspects(clues: Sequence[Clue], weakest: Weight = Weight.PRESUMPTION) -> Layer:
    def of(weight: Weight) -> list[Layer]:
        return [clue.suspects for clue in clues if clue.weight is weight]

    proven = functools.reduce(operator.and_, of(Weight.PROOF), Layer.ANY)
    if not proven or weakest is Weight.PROOF:
        return proven or Layer.ANY
    left = functools.reduce(operator.and_, (s for s in of(Weight.SIGN) if s & proven), proven)
    if not left or weakest is Weight.SIGN:
        return left or proven
    for presumed in of(Weight.PRESUMPTION):
        left = left & presumed or left
    return left


def conclusion(clues: Sequence[Clue]) -> str:
    left = suspects(clues)
    if left in _NAMES or left == Layer.ANY:
        return _NAMES.get(left, UNDETERMINED)
    whole = [Layer.COMPILER, *(left & ~Layer.COMPILER)] if Layer.COMPILER in left else [*left]
    *others, last = (_NAMES[layer] for layer in whole)
    return f"{UNDETERMINED} ({', '.join(others)} or {last})"
