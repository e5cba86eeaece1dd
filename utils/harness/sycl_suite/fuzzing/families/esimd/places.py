"""A thread's registers, and the views through which it reads and writes parts of them."""

from __future__ import annotations

import functools
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from sycl_suite import locations
from sycl_suite.fuzzing import tree
from sycl_suite.fuzzing.scalars import FLOAT, Number, Scalar
from sycl_suite.fuzzing.tree import Node, require

THREADS = 4
#: The elements that each thread has in a memory.
CELLS = 34
_MINUS_ZERO, _NAN_WITH_PAYLOAD = 0x80000000, 0x7FC12345


@dataclass
class Thread:
    number: int
    #: Shared by all threads.
    memories: dict[Node, list[int]]
    registers: dict[Register, bytearray] = field(default_factory=dict)

    def copy(self) -> Thread:
        memories = {memory: cells.copy() for memory, cells in self.memories.items()}
        return Thread(self.number, memories, {r: b.copy() for r, b in self.registers.items()})

    def bytes_of(self, register: Register) -> bytearray:
        if register not in self.registers:
            elements = register.initial(self.number)
            size = register.scalar.size
            self.registers[register] = bytearray().join(
                e.to_bytes(size, "little") for e in elements
            )
        return self.registers[register]


def sample(dice: random.Random, scalar: Scalar, content: str = "") -> int:
    """A few values come often, so that comparisons come out equal too."""
    if content == "special":
        return dice.choice((_MINUS_ZERO, _NAN_WITH_PAYLOAD, FLOAT.encode(1.5)))
    if scalar.real:
        return scalar.encode(dice.choice((-3, -1.5, 2, dice.randrange(-15, 16, 2) / 2)))
    if content == "small":
        return scalar.encode(dice.randint(-9 * scalar.signed, 9))
    often = (-2, scalar.highest // 3, 5)
    return scalar.encode(dice.choice(often) if dice.random() < 0.5 else dice.getrandbits(64))


@dataclass(frozen=True)
class Value(Node):
    """An expression of type simd<scalar, n>, or a view that reads as one."""

    scalar: Scalar
    n: int

    def code(self) -> str:
        raise NotImplementedError

    def patterns(self, thread: Thread) -> list[int]:
        raise NotImplementedError

    def numbers(self, thread: Thread) -> list[Number]:
        return [self.scalar.decode(pattern) for pattern in self.patterns(thread)]

    def simd(self) -> str:
        """Code that is no view."""
        return self.code()

    @property
    def type(self) -> str:
        return f"simd<{self.scalar}, {self.n}>"

    def simpler(self) -> Iterator[Node]:
        yield Register(self.scalar, self.n)
        inner = (each for each in tree.distinct(Value, self) if each is not self)
        yield from (each for each in inner if each.type == self.type)


@dataclass(frozen=True)
class Place(Value):
    def addresses(self, thread: Thread) -> tuple[Register, list[int]]:
        """The place of each of its bytes."""
        raise NotImplementedError

    def patterns(self, thread: Thread) -> list[int]:
        register, addresses = self.addresses(thread)
        whole, size = thread.bytes_of(register), self.scalar.size
        own = bytes(whole[address] for address in addresses)
        found = [int.from_bytes(own[n : n + size], "little") for n in range(0, len(own), size)]
        # Even a move may change a NaN, unless it is a quiet one.
        for pattern in found if self.scalar.real and register.content != "special" else ():
            self.scalar.decode(pattern)
        return found

    def write(self, thread: Thread, patterns: Iterable[int | None]) -> None:
        """None leaves an element as it is."""
        (register, addresses), size = self.addresses(thread), self.scalar.size
        require(len(set(addresses)) == len(addresses))
        for lane, pattern in enumerate(patterns):
            for n, byte in enumerate(b"" if pattern is None else pattern.to_bytes(size, "little")):
                thread.bytes_of(register)[addresses[lane * size + n]] = byte

    def simd(self) -> str:
        return f"{self.code()}.read()"


@dataclass(frozen=True)
class Register(Place):
    """It is loaded as the kernel starts, and stored as it ends."""

    number: int = 0
    #: Its first values: any, "small" or "special"; or offsets that are "apart", "close" (so that
    #: lanes share cells) or "common" (so that threads do).
    content: str = ""
    #: Of the cells that such offsets name.
    cell_size: int = 0

    def code(self) -> str:
        return f"v{locations.short_hash(repr(self))[:5]}"

    def simd(self) -> str:
        return self.code()

    def addresses(self, thread: Thread) -> tuple[Register, list[int]]:
        return self, list(range(self.n * self.scalar.size))

    @functools.lru_cache(maxsize=4096)  # noqa: B019
    def initial(self, thread: int) -> list[int]:
        dice = random.Random(f"{self.code()}/{thread}")
        if not self.cell_size:
            return [sample(dice, self.scalar, self.content) for _ in range(self.n)]
        cells = dice.sample(range(CELLS), CELLS) if self.content == "apart" else [0, 1, 1, 3, 3, 3]
        start = 0 if self.content == "common" else thread * CELLS
        return [(start + cells[lane % len(cells)]) * self.cell_size for lane in range(self.n)]

    def traits(self) -> Iterable[str]:
        return [str(self.scalar) * bool(self.scalar.real)]

    def simpler(self) -> Iterator[Node]:
        return iter(())


def offset_code(offset: int, varies: bool) -> str:
    return f"{offset} + t % 2" if varies else str(offset)


@dataclass(frozen=True)
class View(Place):
    base: Place

    def elements(self, thread: Thread) -> Iterable[int]:
        """Of the base, once it is cast to this view's type."""
        raise NotImplementedError

    def addresses(self, thread: Thread) -> tuple[Register, list[int]]:
        require(isinstance(self.base, Place))
        (register, all_bytes), size = self.base.addresses(thread), self.scalar.size
        elements = list(self.elements(thread))
        require(len(all_bytes) % size == 0 and (max(elements) + 1) * size <= len(all_bytes))
        return register, [all_bytes[each * size + n] for each in elements for n in range(size)]

    def traits(self) -> Iterable[str]:
        return ["nested-view" * isinstance(self.base, View)]

    def simpler(self) -> Iterator[Node]:
        yield from super().simpler()
        if isinstance(self.base, View):
            yield replace(self, base=Register(self.base.scalar, self.base.n, content="small"))


@dataclass(frozen=True)
class Select(View):
    stride: int
    offset: int
    #: Whether odd threads begin one element later.
    varies: bool = False

    def code(self) -> str:
        offset = offset_code(self.offset, self.varies)
        return f"{self.base.code()}.select<{self.n}, {self.stride}>({offset})"

    def elements(self, thread: Thread) -> Iterable[int]:
        start = self.offset + thread.number % 2 * self.varies
        return (start + lane * self.stride for lane in range(self.n))

    def traits(self) -> Iterable[str]:
        whole = self.stride == 0 and self.n == self.base.n
        return [*super().traits(), "broadcast-of-whole" * whole]


@dataclass(frozen=True)
class Cast(View):
    def code(self) -> str:
        return f"{self.base.code()}.bit_cast_view<{self.scalar}>()"

    def elements(self, thread: Thread) -> Iterable[int]:
        return range(self.n)


@dataclass(frozen=True)
class Tile(View):
    """A part of the base, seen as a matrix of `width` columns."""

    width: int
    #: Each as its count, its stride and its offset.
    rows: tuple[int, int, int]
    columns: tuple[int, int, int]

    def code(self) -> str:
        height = self.base.n // self.width
        matrix = f"{self.base.code()}.bit_cast_view<{self.scalar}, {height}, {self.width}>()"
        (rows, row_stride, top), (columns, column_stride, left) = self.rows, self.columns
        if rows == 1 and columns == self.width:
            return f"{matrix}.row({top})"
        shape = f"{rows}, {row_stride}, {columns}, {column_stride}"
        part = (
            f"column({left})"
            if rows == height and columns == 1
            else f"select<{shape}>({top}, {left})"
        )
        return f"{matrix}.{part}.bit_cast_view<{self.scalar}>()"

    def elements(self, thread: Thread) -> Iterable[int]:
        rows, columns = (
            range(at, at + n * step, step) for n, step, at in (self.rows, self.columns)
        )
        require(columns[-1] < self.width)
        return (row * self.width + column for row in rows for column in columns)

    def traits(self) -> Iterable[str]:
        # Its elements would not fit in the base if they were all in one row.
        tight = (self.n - 1) * self.columns[1] >= self.base.n
        return ["nested-view", "tile", "tight-tile" * tight]
