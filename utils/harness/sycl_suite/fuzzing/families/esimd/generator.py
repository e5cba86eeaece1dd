"""Proposes ESIMD statements. The model refuses those that are unsound."""

import functools
from collections.abc import Callable

from sycl_suite.fuzzing import tree
from sycl_suite.fuzzing.dice import Dice
from sycl_suite.fuzzing.families.esimd import accesses, values
from sycl_suite.fuzzing.families.esimd.accesses import Atomic, Gather, Memory, Scatter
from sycl_suite.fuzzing.families.esimd.kernel import Kernel
from sycl_suite.fuzzing.families.esimd.places import Cast, Place, Register, Select, Tile, Value
from sycl_suite.fuzzing.families.esimd.statements import Assign, Control, Merge, Statement
from sycl_suite.fuzzing.families.esimd.values import Mask
from sycl_suite.fuzzing.scalars import BFLOAT16, FLOAT, HALF, INTEGERS, U32, Scalar
from sycl_suite.fuzzing.tree import Case, require

_SCALARS = (*INTEGERS, HALF, BFLOAT16, FLOAT)
_WIDTHS = (2, 3, 4, 8, 8, 12, 16, 16, 32, 32)
_MOST_LANES = 96
#: Each atomic on each size of element. They are dealt, so that few programs reach them all.
_ATOMICS = tuple(
    dict.fromkeys(
        (operation, scalar.size, bool(scalar.real))
        for operation in (*accesses.ATOMICS, *accesses.MOVES)
        for scalar in _SCALARS
        if accesses.suits(operation, scalar)
    )
)


def generate(dice: Dice) -> Case | None:
    case = Kernel()
    for kind in dice.sample(("atomic", "atomic", "atomic", "move", "register", "register"), 6):
        proposer = _Proposer(dice, tree.distinct(Register, case))
        propose: Callable[[], Statement]
        if kind == "atomic":
            propose = functools.partial(proposer.atomic, *dice.deal(_ATOMICS))
        else:
            propose = proposer.move if kind == "move" else proposer.assignment
        case = dice.extended(case, functools.partial(proposer.guarded, propose))
    return case if case.body else None


class _Proposer:
    def __init__(self, dice: Dice, registers: list[Register]) -> None:
        self._dice, self._registers = dice, registers

    def guarded(self, propose: Callable[[], Statement]) -> Statement:
        dice, statement = self._dice, propose()
        if dice.chance(0.25):
            return Control(dice.choice(("branch", "loop")), self._mask(4, 1), (statement,))
        return statement

    def assignment(self) -> Statement:
        dice = self._dice
        scalar, n = dice.choice(_SCALARS), dice.choice(_WIDTHS)
        place = self._place(scalar, n, 2)
        if dice.chance(0.25):
            return Merge(place, self._value(scalar, n, 2), self._mask(n, 2))
        operation = dice.choice(list(values.ARITHMETIC)) * dice.chance(0.3)
        return Assign(place, self._value(self._near(scalar), n, 2), operation)

    def move(self) -> Statement:
        dice = self._dice
        scalar, n = dice.choice(_SCALARS), dice.choice(_WIDTHS)
        access = self._access(Memory(dice.choice(accesses.KINDS), scalar), n, "apart")
        if dice.chance(0.4):
            return Scatter(*access, self._value(scalar, n, 1))
        return Gather(*access, self._place(scalar, n, 1), dice.chance(0.6))

    def atomic(self, operation: str, size: int, real: bool) -> Statement:
        dice, n = self._dice, self._dice.choice(_WIDTHS)
        scalar = dice.choice([s for s in _SCALARS if (s.size, bool(s.real)) == (size, real)])
        spread = dice.choice(("apart", "apart", "apart", "close", "common"))
        memory = Memory(dice.choice(accesses.KINDS), scalar, operation * (spread == "common"))
        count = 0 if operation in ("load", "inc", "dec") else 1 + operation.endswith("cmpxchg")
        operands = tuple(self._value(scalar, n, int(dice.chance(0.4))) for _ in range(count))
        if (operation, scalar) == ("store", FLOAT):
            operands = (Register(scalar, n, content="special"),)
        kept = spread == "apart" and operation != "store"
        results = (self._place(scalar, n, 1),) if kept else ()
        return Atomic(*self._access(memory, n, spread), operation, operands, results)

    def _access(self, memory: Memory, n: int, spread: str) -> tuple[Memory, str, Value, Mask]:
        dice, size = self._dice, memory.scalar.size
        offsets: Value = Register(U32, n, 0, spread, size)
        if n <= 16 and dice.chance(0.3):
            offsets = Select(U32, n, Register(U32, 2 * n, 0, spread, size), 2, 0, dice.chance(0.5))
        return memory, dice.choice(("", *accesses.APIS)), offsets, self._mask(n, 1)

    def _near(self, scalar: Scalar) -> Scalar:
        return self._dice.choice(_SCALARS) if self._dice.chance(0.3) else scalar

    def _register(self, scalar: Scalar, n: int) -> Register:
        dice = self._dice
        require(n <= _MOST_LANES)
        alike = [r for r in self._registers if (r.scalar, r.n, r.cell_size) == (scalar, n, 0)]
        if alike and dice.chance(0.7):
            return dice.choice(alike)
        return Register(scalar, n, dice.randrange(1000), "small" * dice.chance(0.3))

    def _span(self, n: int) -> tuple[int, int, int]:
        """A stride, an offset, and a length that holds n such elements."""
        dice = self._dice
        stride, offset = dice.choice((0, 1, 1, 2, 2, 3)) if n > 1 else 1, dice.randrange(4)
        length = offset + (n - 1) * stride + 1 + dice.randrange(3)
        return stride, offset, max(length, n)

    def _place(self, scalar: Scalar, n: int, depth: int) -> Place:
        dice = self._dice
        kind = (
            dice.choice(("register", "select", "select", "cast", "tile")) if depth else "register"
        )
        if kind == "select":
            stride, offset, length = self._span(n)
            base = self._place(scalar, length, depth - 1)
            return Select(scalar, n, base, stride, offset, dice.chance(0.3))
        if kind == "cast":
            other = dice.choice(INTEGERS) if not scalar.real else scalar
            count, rest = divmod(n * scalar.size, other.size)
            require(not rest and count > 1)
            return Cast(scalar, n, self._place(other, count, depth - 1))
        if kind == "tile":
            rows = dice.choice([each for each in range(1, n + 1) if n % each == 0])
            axes = [(count, dice.randint(1, 2), dice.randrange(2)) for count in (rows, n // rows)]
            height, width = (at + (count - 1) * step + 1 for count, step, at in axes)
            base = self._place(scalar, height * width, depth - 1)
            return Tile(scalar, n, base, width, axes[0], axes[1])
        return self._register(scalar, n)

    def _value(self, scalar: Scalar, n: int, depth: int) -> Value:
        dice = self._dice
        kinds = ("place", "binary", "unary", "unary", "region", "broadcast", "merged")
        kind = dice.choice(kinds) if depth else "place"

        def operand(of: Scalar = scalar, lanes: int = n) -> Value:
            return self._value(of, lanes, depth - 1)

        if kind == "binary":
            operation = dice.choice(list(values.ARITHMETIC))
            return values.Binary(scalar, n, operation, operand(), operand(self._near(scalar)))
        if kind == "unary":
            function = dice.choice(list(values.FUNCTIONS))
            return values.Unary(scalar, n, function, operand(self._near(scalar)))
        if kind == "broadcast":
            how, other = dice.choice(("element", "single-lane", "hmax")), self._near(scalar)
            lanes = dice.choice(_WIDTHS)
            return values.Broadcast(scalar, n, operand(other, lanes), how, dice.randrange(lanes))
        if kind == "merged":
            return values.Merged(scalar, n, self._mask(n, depth - 1), operand(), operand())
        if kind == "place":
            return self._place(scalar, n, dice.randrange(3))
        how = dice.choice(("select-of-temporary", "iselect", "replicate", "replicate-region"))
        width = dice.choice([each for each in range(2, n + 1) if n % each == 0] or [1])
        if how == "replicate":
            return values.Region(scalar, n, operand(scalar, width), how, width, 0, 1, 0)
        width, row_stride = (width, dice.randrange(5)) if how == "replicate-region" else (n, 0)
        stride, offset, length = self._span(width)
        source = operand(scalar, length + row_stride * (n // width - 1))
        return values.Region(
            scalar, n, source, how, width, row_stride, stride, offset, dice.chance(0.3)
        )

    def _mask(self, n: int, depth: int) -> Mask:
        dice = self._dice
        bits = dice.getrandbits(n)
        if dice.chance(0.5):
            scalar, operation = dice.choice(_SCALARS), dice.choice(list(values.COMPARISONS))
            sides = (self._value(each, n, 0) for each in (scalar, self._near(scalar)))
            return values.Comparison(n, 0, operation, *sides)
        if depth and dice.chance(0.4):
            masks = (self._mask(n, depth - 1) for _ in range(2))
            return values.Logic(n, bits, dice.choice(list(values.LOGIC)), *masks)
        return Mask(n, bits)
