"""Gathers, scatters and atomics. What a masked lane returns is unspecified, and never kept."""

from __future__ import annotations

import operator
import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from sycl_suite import locations
from sycl_suite.fuzzing.families.esimd.places import (
    CELLS,
    THREADS,
    Place,
    Thread,
    Value,
    View,
    sample,
)
from sycl_suite.fuzzing.families.esimd.statements import Statement
from sycl_suite.fuzzing.families.esimd.values import Mask, write_masked
from sycl_suite.fuzzing.scalars import Scalar
from sycl_suite.fuzzing.tree import Node, require

KINDS = ("usm", "accessor", "slm", "local-accessor")
APIS = ("", "hinted", "lsc")
#: The new number from the old one and the operand.
ATOMICS: dict[str, Callable[[Any, Any], Any]] = {
    **dict.fromkeys(("add", "fadd"), operator.add),
    **dict.fromkeys(("sub", "fsub"), operator.sub),
    **dict.fromkeys(("smin", "umin", "fmin"), min),
    **dict.fromkeys(("smax", "umax", "fmax"), max),
    "inc": lambda old, _: old + 1,
    "dec": lambda old, _: old - 1,
    "bit_and": operator.and_,
    "bit_or": operator.or_,
    "bit_xor": operator.xor,
}
_EXCHANGES = ("cmpxchg", "fcmpxchg")
MOVES = ("load", "store", "xchg", *_EXCHANGES)


def suits(operation: str, scalar: Scalar) -> bool:
    """Whether ESIMD has this atomic."""
    if scalar.size == 1 or scalar.name == "bfloat16":
        return False
    if operation[1:] in ("min", "max") and not scalar.real:
        return operation[0] == "us"[scalar.signed]
    return operation in ("load", "store") or operation.startswith("f") == bool(scalar.real)


@dataclass(frozen=True)
class Memory(Node):
    kind: str
    scalar: Scalar
    #: The one atomic that all threads apply to the same cells. Otherwise each has its own.
    contended: str = ""

    def __str__(self) -> str:
        return f"m{locations.short_hash(repr(self))[:5]}"

    @property
    def is_local(self) -> bool:
        return self.kind in ("slm", "local-accessor")

    def initial(self) -> list[int]:
        dice = random.Random(repr(self.scalar))
        return [sample(dice, self.scalar) for _ in range(THREADS * CELLS)]

    def traits(self) -> Iterable[str]:
        return [self.kind * (self.kind != "usm"), "contended" * bool(self.contended)]

    def simpler(self) -> Iterable[Node]:
        return self.reset(kind="usm")


@dataclass(frozen=True)
class Access(Statement):
    memory: Memory
    api: str
    offsets: Value
    mask: Mask

    def call(self, function: str, parameters: str, *operands: str, passed: str = "") -> str:
        slm, lsc = self.memory.kind == "slm", self.api == "lsc"
        require(self.api != "hinted" or not self.memory.is_local)
        name = ("lsc::lsc_" if lsc else "esimd::") + "slm_" * slm + function
        offsets = self.offsets.simd() if lsc else self.offsets.code()
        arguments = [str(self.memory) * (not slm), offsets, *operands, self.mask.code(), passed]
        arguments.append("hints" * (self.api == "hinted"))
        return f"{name}<{parameters}>({', '.join(filter(None, arguments))})"

    @property
    def shape(self) -> str:
        return f"{self.memory.scalar}" + f", {self.offsets.n}" * (self.api != "lsc")

    def cells(self, thread: Thread) -> tuple[list[int], dict[int, int]]:
        """The memory, and the cell of each active lane."""
        memory, first = self.memory, 0 if self.memory.contended else thread.number * CELLS
        lanes = zip(self.offsets.patterns(thread), self.mask.lanes(thread), strict=True)
        offsets = {lane: offset for lane, (offset, on) in enumerate(lanes) if on}
        size = memory.scalar.size
        require(all(o % size == 0 and first <= o // size < first + CELLS for o in offsets.values()))
        if memory not in thread.memories:
            thread.memories[memory] = memory.initial()
        return thread.memories[memory], {lane: offset // size for lane, offset in offsets.items()}

    def traits(self) -> Iterable[str]:
        viewed = isinstance(self.offsets, View) and self.api != "lsc"
        return [self.api, f"{type(self).__name__.lower()}-{self.memory.kind}-offset-view" * viewed]

    def simpler(self) -> Iterable[Node | tuple[Node, ...]]:
        return [*super().simpler(), *self.reset(api="")]


@dataclass(frozen=True)
class Gather(Access):
    place: Place
    passes_through: bool

    def code(self) -> list[str]:
        place = self.place
        if self.passes_through:
            return [f"{place.code()} = {self.call('gather', self.shape, passed=place.simd())};"]
        return [f"{place.code()}.merge({self.call('gather', self.shape)}, {self.mask.code()});"]

    def run(self, thread: Thread) -> None:
        require(not self.memory.contended)
        (memory, cells), lanes = self.cells(thread), range(self.place.n)
        self.place.patterns(thread)
        found = [memory[cells.get(lane, 0)] for lane in lanes]
        write_masked(self.place, thread, found, [lane in cells for lane in lanes])

    def traits(self) -> Iterable[str]:
        return [*super().traits(), "gather"]


@dataclass(frozen=True)
class Scatter(Access):
    value: Value

    def code(self) -> list[str]:
        return [f"{self.call('scatter', self.shape, self.value.simd())};", "fence();"]

    def run(self, thread: Thread) -> None:
        (memory, cells), patterns = self.cells(thread), self.value.patterns(thread)
        require(not self.memory.contended and len(set(cells.values())) == len(cells))
        for lane, cell in cells.items():
            memory[cell] = patterns[lane]

    def traits(self) -> Iterable[str]:
        return [*super().traits(), "scatter"]


@dataclass(frozen=True)
class Atomic(Access):
    operation: str
    #: As many as it takes, the new value first.
    operands: tuple[Value, ...]
    #: Gets the old values, if there is one.
    results: tuple[Place, ...]

    def code(self) -> list[str]:
        operands = [each.simd() for each in self.operands][:: -1 if self.api == "lsc" else 1]
        parameters = f"atomic_op::{self.operation}, {self.memory.scalar}, {self.offsets.n}"
        call = self.call("atomic_update", parameters, *operands)
        kept = (f"{place.code()}.merge({call}, {self.mask.code()});" for place in self.results)
        return [next(kept, f"{call};"), "fence();"]

    def run(self, thread: Thread) -> None:
        (memory, cells), operation, scalar = self.cells(thread), self.operation, self.memory.scalar
        count = 0 if operation in ("load", "inc", "dec") else 1 + (operation in _EXCHANGES)
        require(len(self.operands) == count and suits(operation, scalar))
        require(not (self.results and operation == "store"))
        # No one GPU has these.
        real_sum = operation in ("fadd", "fsub")
        require(
            not (self.memory.is_local and (real_sum or scalar.size == 8 or self.memory.contended))
        )
        require(not (real_sum and scalar.size == 2))
        # Lanes and threads take their turns in any order.
        if self.memory.contended or len(set(cells.values())) < len(cells):
            require(operation in ATOMICS and not self.results)
            require(self.memory.contended in ("", operation))
        operands = [each.patterns(thread) for each in self.operands]
        olds = [memory[cells.get(lane, 0)] for lane in range(self.offsets.n)]
        for lane, cell in cells.items():
            memory[cell] = self._updated(memory[cell], *(each[lane] for each in operands))
        for place in self.results:
            place.patterns(thread)
            write_masked(place, thread, olds, [lane in cells for lane in range(place.n)])

    def _updated(self, old: int, new: int = 0, expected: int = 0) -> int:
        scalar, operation = self.memory.scalar, self.operation
        if operation in _EXCHANGES:
            return new if scalar.decode(old) == scalar.decode(expected) else old
        if operation in MOVES:
            return old if operation == "load" else new
        result = ATOMICS[operation](scalar.decode(old), scalar.decode(new))
        # The sign of a zero may depend on the order.
        require(result or not scalar.real or operation in ("fadd", "fsub"))
        return scalar.encode(result)

    def traits(self) -> Iterable[str]:
        n, size = self.offsets.n, self.memory.scalar.size
        # These go through the newer kind of message.
        lsc = "lsc-" * bool(self.api or n & (n - 1) or size == 2)
        return [*super().traits(), f"{lsc}atomic-{self.operation.replace('_', '-')}"]
