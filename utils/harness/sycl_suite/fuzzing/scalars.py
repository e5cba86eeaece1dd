"""C++'s arithmetic types, and what their bit patterns mean."""

import math
import struct
from collections.abc import Iterable
from dataclasses import dataclass

from sycl_suite.fuzzing.tree import InvalidError, require

Number = int | float


@dataclass(frozen=True)
class Scalar:
    name: str
    size: int
    signed: bool = True
    #: The struct module's letter for a floating-point type whose upper bytes this one has.
    real: str = ""

    def __str__(self) -> str:
        return self.name

    @property
    def bits(self) -> int:
        return 8 * self.size

    @property
    def lowest(self) -> int:
        return -(1 << self.bits - 1) * self.signed

    @property
    def highest(self) -> int:
        return self.lowest + (1 << self.bits) - 1

    def wrap(self, number: int) -> int:
        return (number - self.lowest) % (1 << self.bits) + self.lowest

    def decode(self, pattern: int) -> Number:
        """Devices differ over infinities, NaNs and denormals, so those are invalid."""
        if not self.real:
            return self.wrap(pattern)
        raw = pattern.to_bytes(self.size).ljust(struct.calcsize(self.real), b"\0")
        number: float = struct.unpack(f">{self.real}", raw)[0]
        require(math.isfinite(number) and (number == 0 or abs(number) >= 2**-14))
        return number

    def encode(self, number: Number) -> int:
        """As a conversion does it. One that rounds or overflows is invalid."""
        if not self.real:
            require(isinstance(number, int) or self.lowest <= number <= self.highest)
            return int(number) % (1 << self.bits)
        try:
            pattern = int.from_bytes(struct.pack(f">{self.real}", float(number))[: self.size])
        except OverflowError:
            raise InvalidError from None
        require(self.decode(pattern) == number)
        return pattern

    def result(self, number: Number) -> int:
        """Of arithmetic in this type, where only an unsigned one may wrap around."""
        require(self.real or not self.signed or self.lowest <= number <= self.highest)
        return self.encode(number)


I8, I16, I32, I64 = (Scalar(f"int{8 * size}_t", size) for size in (1, 2, 4, 8))
U8, U16, U32, U64 = (Scalar(f"uint{8 * size}_t", size, signed=False) for size in (1, 2, 4, 8))
HALF, BFLOAT16, FLOAT = (
    Scalar("half", 2, real="e"),
    Scalar("bfloat16", 2, real="f"),
    Scalar("float", 4, real="f"),
)
INTEGERS = (I8, U8, I16, U16, I32, U32, I64, U64)


def common(left: Scalar, right: Scalar) -> Scalar:
    """The usual arithmetic conversions."""
    if left.real or right.real:
        require(left == right)
        return left
    return max(I32, *(t for t in (left, right, I32) if t.size >= 4), key=_rank)


def _rank(scalar: Scalar) -> tuple[int, bool]:
    return scalar.size, not scalar.signed


def words(patterns: Iterable[int]) -> str:
    """As text, which compiles far more quickly than a list does."""
    return 'words(R"(' + " ".join(f"{pattern:x}" for pattern in patterns) + ')")'
