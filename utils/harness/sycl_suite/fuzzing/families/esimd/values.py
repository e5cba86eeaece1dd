"""Expressions on simd objects and masks, and the lanes that they give."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from sycl_suite.fuzzing import tree
from sycl_suite.fuzzing.families.esimd.places import Place, Thread, Value, View, offset_code
from sycl_suite.fuzzing.scalars import Number, Scalar, common
from sycl_suite.fuzzing.tree import Node, require

ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
}
COMPARISONS = {"<": operator.lt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne}


def converted(value: Value, scalar: Scalar, thread: Thread) -> list[Number]:
    return [scalar.decode(scalar.encode(number)) for number in value.numbers(thread)]


def _clamped(number: Number, scalar: Scalar) -> Number:
    lowest, highest = (0, 1) if scalar.real else (scalar.lowest, scalar.highest)
    return min(max(number, lowest), highest)


@dataclass(frozen=True)
class Binary(Value):
    operation: str
    left: Value
    right: Value

    def code(self) -> str:
        return f"{self.type}({self.left.code()} {self.operation} {self.right.code()})"

    def patterns(self, thread: Thread) -> list[int]:
        scalar = common(self.left.scalar, self.right.scalar)
        require(not scalar.real or self.operation in "+-*")
        sides = (converted(side, scalar, thread) for side in (self.left, self.right))
        results = map(scalar.result, map(ARITHMETIC[self.operation], *sides))
        return [self.scalar.encode(scalar.decode(each)) for each in results]

    def traits(self) -> Iterable[str]:
        return ["arithmetic"]


@dataclass(frozen=True)
class Function:
    #: In terms of the result's type T, and the operand x: as it is, or as a `simd`.
    code: str
    #: Of a lane's number, and the result's type.
    model: Callable[[Any, Scalar], Number]
    takes: Callable[[Scalar, Scalar], bool]


def _integers(result: Scalar, operand: Scalar) -> bool:
    return not (result.real or operand.real)


def _negatable(result: Scalar, operand: Scalar) -> bool:
    return result == operand and result.signed


FUNCTIONS = {
    "convert": Function("esimd::convert<{T}>({simd})", lambda x, _: x, lambda *_: True),
    "negate": Function("(-{x})", lambda x, _: -x, _negatable),
    "invert": Function("(~{x})", lambda x, to: to.wrap(~x), lambda r, o: r == o and not r.real),
    "abs": Function("esimd::abs({simd})", lambda x, _: abs(x), operator.eq),
    "max": Function("esimd::max({simd}, simd<{T}, {n}>(3))", lambda x, _: max(x, 3), operator.eq),
    "saturate": Function(
        "esimd::saturate<{T}>({simd})", _clamped, lambda r, o: not r.real or r == o
    ),
    "shift-right": Function("esimd::shr<{T}>({simd}, 3)", lambda x, to: to.wrap(x >> 3), _integers),
    "saturating-shift": Function(
        "esimd::shl<{T}>({simd}, 2, esimd::saturation_on)",
        lambda x, to: _clamped(x << 2, to),
        lambda r, o: _integers(r, o) and max(r.size, o.size) <= 4,
    ),
}


@dataclass(frozen=True)
class Unary(Value):
    function: str
    operand: Value

    def code(self) -> str:
        operand = self.operand
        code = FUNCTIONS[self.function].code
        return code.format(T=self.scalar, n=self.n, x=operand.code(), simd=operand.simd())

    def patterns(self, thread: Thread) -> list[int]:
        function = FUNCTIONS[self.function]
        require(function.takes(self.scalar, self.operand.scalar))
        results = [function.model(x, self.scalar) for x in self.operand.numbers(thread)]
        # A GPU's shift has 33 bits to saturate from.
        shifted = (abs(x) < 2**29 for x in self.operand.numbers(thread))
        require(self.function != "saturating-shift" or all(shifted))
        encode = self.scalar.result if self.function in ("negate", "abs") else self.scalar.encode
        return list(map(encode, results))

    def traits(self) -> Iterable[str]:
        scalar = self.operand.scalar
        of_view = "-view" * (
            isinstance(self.operand, View) and "{x}" in FUNCTIONS[self.function].code
        )
        kind = str(scalar) if scalar.real else "signed" if scalar.signed else "unsigned"
        return [f"{self.function}-{kind}{of_view}"]


@dataclass(frozen=True)
class Region(Value):
    """A copy of rows of `width` lanes."""

    source: Value
    #: The function that takes it.
    how: str
    width: int
    row_stride: int
    stride: int
    offset: int
    varies: bool = False

    def code(self) -> str:
        rows, offset = self.n // self.width, offset_code(self.offset, self.varies)
        temporary = f"{self.source.type}({self.source.simd()})"
        if self.how == "select-of-temporary":
            return f"{temporary}.select<{self.n}, {self.stride}>({offset})"
        if self.how == "iselect":
            indices = f"simd<uint16_t, {self.n}>({offset}, {self.stride})"
            return f"{temporary}.iselect({indices})"
        if self.how == "replicate":
            return f"{self.source.code()}.replicate<{rows}>()"
        shape = f"{rows}, {self.row_stride}, {self.width}, {self.stride}"
        return f"{self.source.code()}.replicate_vs_w_hs<{shape}>({offset})"

    def patterns(self, thread: Thread) -> list[int]:
        source, start = self.source.patterns(thread), self.offset + thread.number % 2 * self.varies
        places = (divmod(lane, self.width) for lane in range(self.n))
        lanes = [start + row * self.row_stride + column * self.stride for row, column in places]
        require(max(lanes) < len(source))
        return [source[lane] for lane in lanes]

    def traits(self) -> Iterable[str]:
        of_view = self.how.startswith("replicate") and isinstance(self.source, View)
        return [self.how + "-of-view" * of_view]


@dataclass(frozen=True)
class Broadcast(Value):
    """One number in every lane."""

    source: Value
    how: str
    lane: int

    def code(self) -> str:
        source, scalar = self.source, self.source.scalar
        single = f"{source.simd()}.replicate_w<1, 1>({self.lane})"
        one = {
            "element": f"static_cast<{scalar}>({source.code()}[{self.lane}])",
            "single-lane": f"static_cast<{self.scalar}>({single})",
            "hmax": f"esimd::hmax<{scalar}>({source.simd()})",
        }[self.how]
        return f"{self.type}({one})"

    def patterns(self, thread: Thread) -> list[int]:
        numbers = self.source.numbers(thread)
        require(self.how != "hmax" or 0 not in numbers or not self.source.scalar.real)
        return [
            self.scalar.encode(max(numbers) if self.how == "hmax" else numbers[self.lane])
        ] * self.n

    def traits(self) -> Iterable[str]:
        scalar = self.source.scalar
        return [self.how + f"-{scalar}" * bool(scalar.real)]


@dataclass(frozen=True)
class Mask(Node):
    """Unless it is a subclass, a constant with a bit for each lane."""

    n: int
    bits: int

    def code(self) -> str:
        lanes = ", ".join(str(self.bits >> lane & 1) for lane in range(self.n))
        return f"simd_mask<{self.n}>({{{lanes}}})" if self.n > 1 else f"simd_mask<1>({lanes})"

    def lanes(self, thread: Thread) -> list[bool]:
        return [bool(self.bits >> lane & 1) for lane in range(self.n)]

    def simpler(self) -> Iterator[Node]:
        yield from (Mask(self.n, bits % (1 << self.n)) for bits in (-1, 0x55555555, 0x33333333))
        yield from (each for each in tree.distinct(Mask, self) if each.n == self.n)


@dataclass(frozen=True)
class Comparison(Mask):
    operation: str
    left: Value
    right: Value

    def code(self) -> str:
        return f"({self.left.code()} {self.operation} {self.right.code()})"

    def lanes(self, thread: Thread) -> list[bool]:
        scalar = common(self.left.scalar, self.right.scalar)
        sides = (converted(side, scalar, thread) for side in (self.left, self.right))
        return list(map(COMPARISONS[self.operation], *sides))

    def traits(self) -> Iterable[str]:
        return ["comparison"]


#: C++, and the lane from those of the two masks and the constant.
LOGIC: dict[str, tuple[str, Callable[[bool, bool, bool], bool]]] = {
    "mask-and": ("({a} && !{b})", lambda a, b, _: a and not b),
    "mask-xor": ("({a} ^ {b})", lambda a, b, _: a != b),
    "mask-merge": ("esimd::merge({a}, {b}, {constant})", lambda a, b, first: a if first else b),
    "mask-pack": (
        "(esimd::unpack_mask<{n}>(esimd::pack_mask({a})) || {b})",
        lambda a, b, _: a or b,
    ),
}


@dataclass(frozen=True)
class Logic(Mask):
    how: str
    first: Mask
    second: Mask

    def code(self) -> str:
        require(self.how != "mask-pack" or self.n in (8, 16, 32))
        parts = {"a": self.first.code(), "b": self.second.code(), "constant": super().code()}
        return LOGIC[self.how][0].format(n=self.n, **parts)

    def lanes(self, thread: Thread) -> list[bool]:
        masks = self.first.lanes(thread), self.second.lanes(thread), super().lanes(thread)
        return list(map(LOGIC[self.how][1], *masks))

    def traits(self) -> Iterable[str]:
        return [self.how]


@dataclass(frozen=True)
class Merged(Value):
    mask: Mask
    first: Value
    second: Value

    def code(self) -> str:
        return f"esimd::merge({self.first.simd()}, {self.second.simd()}, {self.mask.code()})"

    def patterns(self, thread: Thread) -> list[int]:
        sides = self.mask.lanes(thread), self.first.patterns(thread), self.second.patterns(thread)
        return [first if chosen else second for chosen, first, second in zip(*sides, strict=True)]

    def traits(self) -> Iterable[str]:
        return ["merge"]


def write_masked(place: Place, thread: Thread, patterns: Iterable[int], lanes: list[bool]) -> None:
    require(isinstance(place, Place))
    place.write(thread, [new if on else None for new, on in zip(patterns, lanes, strict=True)])
