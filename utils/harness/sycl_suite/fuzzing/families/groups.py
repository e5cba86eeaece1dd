"""Group code: barriers, collectives, atomics and local memory (SYCL 2020, "Group functions" and
"Memory consistency model"). Each work-item folds what it learns into one number, x."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from sycl_suite.fuzzing.dice import Dice
from sycl_suite.fuzzing.families.collectives import ALGORITHMS, OPERATIONS, Call
from sycl_suite.fuzzing.scalars import I32, I64, INTEGERS, U32, U64, Scalar, common, words
from sycl_suite.fuzzing.tree import Case, Node, require

_GROUPS = 2
_WHOLE_BARRIER = "sycl::group_barrier(item.get_group());"
_BARRIERS = {
    "": "sycl::group_barrier(g);",
    "item-barrier": "item.barrier();",
    "device-barrier": "sycl::group_barrier(g, memory_scope::device);",
}
_ATOMICS = {"add": "plus", "sub": "plus", "min": "minimum", "max": "maximum", "xor": "bit_xor"}
_FOLD = "x = x * 5 + static_cast<uint64_t>({}) + id;"


def _fold(x: list[int], learnt: Iterable[int]) -> list[int]:
    return [
        U64.encode(old * 5 + new + n) for n, (old, new) in enumerate(zip(x, learnt, strict=True))
    ]


@dataclass(frozen=True)
class Statement(Node):
    def code(self) -> list[str]:
        raise NotImplementedError

    def run(self, x: list[int], sub_group: int) -> list[int]:
        """On the numbers of one work-group."""
        raise NotImplementedError


@dataclass(frozen=True)
class Together(Statement):
    """What the work-items of a group or a sub-group do with a value each."""

    in_sub_group: bool
    scalar: Scalar
    memory: str

    def steps(self) -> list[str]:
        raise NotImplementedError

    def learnt(self, values: list[int]) -> list[int]:
        raise NotImplementedError

    def code(self) -> list[str]:
        steps = self.steps()
        shares = any("first" in step for step in steps)
        return [
            "{",
            f"const auto g = item.get_{'sub_' * self.in_sub_group}group();",
            "const int lane = g.get_local_linear_id(), lanes = g.get_local_linear_range();",
            f"const auto v = static_cast<{self.scalar}>(static_cast<int64_t>(x) >> {self._shift});",
            *[
                f"auto *first = reinterpret_cast<{self.scalar} *>({self.memory} + id - lane);",
                "first[lane] = v;",
            ]
            * shares,
            *steps,
            # The next statement may use the same memory with another type or group.
            *[_WHOLE_BARRIER] * shares,
            "}",
        ]

    @property
    def _shift(self) -> int:
        """Leaves signed numbers small enough to add up."""
        return {I32: 40, I64: 8}.get(self.scalar, 0)

    def run(self, x: list[int], sub_group: int) -> list[int]:
        values = [self.scalar.wrap(I64.wrap(each) >> self._shift) for each in x]
        size = sub_group if self.in_sub_group else len(x)
        groups = (values[start : start + size] for start in range(0, len(x), size))
        return _fold(x, (each for group in groups for each in self.learnt(group)))

    def traits(self) -> Iterable[str]:
        unusual = str(self.scalar).removesuffix("_t") * (self.scalar != U32)
        return ["sub-group" * self.in_sub_group, unusual, "global" * (self.memory == "global")]

    def simpler(self) -> Iterable[Node]:
        return self.reset(in_sub_group=False, scalar=U32, memory="local")


@dataclass(frozen=True)
class Exchange(Together):
    barrier: str
    distance: int

    def steps(self) -> list[str]:
        require(not (self.in_sub_group and self.barrier == "item-barrier"))
        return [_BARRIERS[self.barrier], _FOLD.format(f"first[(lane + {self.distance}) % lanes]")]

    def learnt(self, values: list[int]) -> list[int]:
        return [values[(lane + self.distance) % len(values)] for lane in range(len(values))]

    def traits(self) -> Iterable[str]:
        return [*super().traits(), "exchange", self.barrier]

    def simpler(self) -> Iterable[Node]:
        return [*super().simpler(), *self.reset(barrier="")]


@dataclass(frozen=True)
class Collective(Together):
    algorithm: str
    operation: str
    k: int
    #: Whether the initial value, and so the result, has 64 bits.
    widens: bool = False
    transparent: bool = False

    @property
    def _result(self) -> Scalar:
        return (I64 if self.scalar.signed else U64) if self.widens else self.scalar

    def steps(self) -> list[str]:
        algorithm, result = ALGORITHMS[self.algorithm], self._result
        require(self.in_sub_group or not algorithm.sub_group_only)
        require("{init}" in algorithm.code or not self.widens)
        require(not self.transparent or common(result, self.scalar) == result == self.scalar)
        operation = f"sycl::{self.operation}<{'' if self.transparent else result}>()"
        call = algorithm.code.format(op=operation, init=f"{result}({self.k})", k=self.k)
        results = f"auto *const results = reinterpret_cast<{result} *>(spare + id - lane);"
        joint = [
            "auto *const last = first + lanes;",
            *[results] * ("results" in call),
            _BARRIERS[""],
        ]
        return [*joint * ("first" in call), _FOLD.format(call)]

    def learnt(self, values: list[int]) -> list[int]:
        return ALGORITHMS[self.algorithm].model(Call(values, self._result, self.operation, self.k))

    def traits(self) -> Iterable[str]:
        operation = self.operation.replace("_", "-") * (self.operation != "plus")
        flags = ["wider-init" * self.widens, "transparent" * self.transparent]
        return [*super().traits(), self.algorithm, operation, *flags]

    def simpler(self) -> Iterable[Node]:
        return [*super().simpler(), *self.reset(operation="plus", widens=False, transparent=False)]


@dataclass(frozen=True)
class Tally(Together):
    operation: str

    def steps(self) -> list[str]:
        require(self.scalar.size >= 4)
        total = f"Atomic<{self.scalar}, memory_scope::work_group>(first[0])"
        update = f"if (lane > 0) {total}.fetch_{self.operation}(v);"
        return [_BARRIERS[""], update, _BARRIERS[""], _FOLD.format("first[0]")]

    def learnt(self, values: list[int]) -> list[int]:
        sign = -1 if self.operation == "sub" else 1
        terms = [values[0], *(sign * each for each in values[1:])]
        total = functools.reduce(OPERATIONS[_ATOMICS[self.operation]], terms)
        return [self.scalar.wrap(total)] * len(values)

    def traits(self) -> Iterable[str]:
        return [*super().traits(), f"atomic-{self.operation}"]


@dataclass(frozen=True)
class CompareExchange(Together):
    """On the work-item's own cell, which odd ones expect to hold something else."""

    def steps(self) -> list[str]:
        require(self.scalar.size >= 4)
        cell = f"Atomic<{self.scalar}, memory_scope::work_group>(first[lane])"
        return [
            "auto expected = v ^ (lane % 2);",
            _FOLD.format(f"{cell}.compare_exchange_strong(expected, 7) ? first[lane] : expected"),
        ]

    def learnt(self, values: list[int]) -> list[int]:
        return [value if lane % 2 else 7 for lane, value in enumerate(values)]

    def traits(self) -> Iterable[str]:
        return [*super().traits(), "compare-exchange"]


@dataclass(frozen=True)
class Repeat(Statement):
    """The whole group goes round as often as its first work-item says: perhaps not at all."""

    body: tuple[Statement, ...]

    def code(self) -> list[str]:
        head = "for (int left = sycl::group_broadcast(item.get_group(), x) % 3; left > 0; --left) {"
        return [head, *(line for each in self.body for line in each.code()), "}"]

    def run(self, x: list[int], sub_group: int) -> list[int]:
        for statement in self.body * (x[0] % 3):
            x = statement.run(x, sub_group)
        return x

    def traits(self) -> Iterable[str]:
        return ["loop"]

    def simpler(self) -> Iterable[tuple[Node, ...]]:
        return [self.body]


@dataclass(frozen=True)
class Diverge(Statement):
    def code(self) -> list[str]:
        return ["for (int left = x % 4; left > 0; --left) x = x * 7 + left;"]

    def run(self, x: list[int], sub_group: int) -> list[int]:
        return [
            U64.encode(functools.reduce(lambda x, left: x * 7 + left, range(each % 4, 0, -1), each))
            for each in x
        ]

    def traits(self) -> Iterable[str]:
        return ["divergence"]


#: The work-item that takes the last ticket adds up what each group has published.
_TICKET = "Atomic<uint32_t, memory_scope::device>(*tickets).fetch_add(1{})"
_HANDOFFS = {
    "acquire-release": [f"const uint32_t ticket = {_TICKET.format(', memory_order::acq_rel')};"],
    "fences": [
        "sycl::atomic_fence(memory_order::release, memory_scope::device);",
        f"const uint32_t ticket = {_TICKET.format('')};",
        "sycl::atomic_fence(memory_order::acquire, memory_scope::device);",
    ],
}


@dataclass(frozen=True)
class Groups(Case):
    family = "groups"
    requires = f"{Case.requires}, aspect-atomic64"

    #: The extents of a work-group.
    shape: tuple[int, ...]
    sub_group: int
    handoff: str = ""
    body: tuple[Statement, ...] = ()

    def source(self) -> str:
        size, dimensions = math.prod(self.shape), len(self.shape)
        require(dimensions == 1 or self.shape[-1] % self.sub_group == 0)
        expected = []
        for group in range(_GROUPS):
            x = [U64.encode((group * size + n + 1) * 0x9E3779B97F4A7C15) for n in range(size)]
            for statement in self.body:
                x = statement.run(x, self.sub_group)
            expected += x
        total = U64.encode(sum(expected[::size])) if self.handoff else 0
        local = ", ".join(map(str, self.shape))
        whole = ", ".join(map(str, (self.shape[0] * _GROUPS, *self.shape[1:])))
        handoff = [
            "if (id == 0) {",
            *_HANDOFFS.get(self.handoff, ()),
            f"for (int g = 0; ticket == {_GROUPS - 1} && g < {_GROUPS}; ++g) "
            "*total += out[g * size];",
            "}",
        ]
        lines = [
            "void run(suite::Case &c) {",
            f"constexpr int size = {size}, items = size * {_GROUPS};",
            f"if (!hasSubGroupsOf(c, {self.sub_group})) return;",
            "Cells<uint64_t> numbers(alloc::device, Words(items)), sum(alloc::device, {0});",
            "Cells<uint64_t> scratch(alloc::device, Words(items));",
            "Cells<uint32_t> counter(alloc::device, {0}), scattered(alloc::shared, Words(items));",
            "suite::queue().submit([&](sycl::handler &h) {",
            "const sycl::local_accessor<uint64_t> tile(size, h), spareTile(size, h);",
            "uint64_t *out = numbers.get(), *all = scratch.get(), *total = sum.get();",
            "uint32_t *tickets = counter.get(), *odd = scattered.get();",
            f"const sycl::nd_range<{dimensions}> range({{{whole}}}, {{{local}}});",
            f"h.parallel_for(range, [=](sycl::nd_item<{dimensions}> item) "
            f"[[sycl::reqd_sub_group_size({self.sub_group})]] {{",
            "const int id = item.get_local_linear_id(), start = item.get_group_linear_id() * size;",
            "uint64_t *local = &tile[0], *spare = &spareTile[0], *global = all + start;",
            f"odd[start + id] = !isLinear(item, {self.sub_group});",
            "uint64_t x = (start + id + 1) * 0x9e3779b97f4a7c15;",
            *(line for statement in self.body for line in statement.code()),
            "out[start + id] = x;",
            *handoff * bool(self.handoff),
            "});\n}).wait_and_throw();",
            "if (std::count(scattered.get(), scattered.get() + items, 1) > 0) {",
            'return c.skip("the sub-groups of the device are not made of neighbours");\n}',
            f'numbers.expect(c, "x", {words(expected)});',
            f'sum.expect(c, "total", {words([total])});',
            "}",
        ]
        return "\n".join(lines)

    def traits(self) -> Iterable[str]:
        partial = "partial-sub-group" * bool(self.shape[-1] % self.sub_group)
        wide = "sub-groups-of-32" * (self.sub_group == 32)
        return [self.handoff, partial, wide, "several-dimensions" * (len(self.shape) > 1)]

    def simpler(self) -> Iterable[Node]:
        return [*self.reset(handoff="", shape=(16,)), replace(self, shape=(16,), sub_group=8)]


def generate(dice: Dice) -> Case | None:
    shape = dice.deal(((16,), (32,), (80,), (21,), (100,), (3, 32), (3, 16), (2, 2, 8)))
    sizes = [size for size in (8, 16, 32) if len(shape) == 1 or shape[-1] % size == 0]
    case = Groups(shape, dice.choice(sizes), dice.deal(("", "", *_HANDOFFS)))
    for _ in range(dice.randint(6, 10)):
        kind = dice.deal(
            (
                *ALGORITHMS,
                *_ATOMICS,
                *["exchange"] * 5,
                *["loop"] * 2,
                "divergence",
                "compare-exchange",
            )
        )
        case = dice.extended(case, functools.partial(_statement, dice, kind))
    return case if case.body else None


def _statement(dice: Dice, kind: str) -> Statement:
    shared = (
        dice.chance(0.5),
        dice.choice((*INTEGERS, I32, I64, U64)),
        dice.choice(("local", "global")),
    )
    if kind == "loop":
        kinds = dice.sample((*ALGORITHMS, *["exchange"] * 6, *["divergence"] * 3), 2)
        return Repeat(tuple(_statement(dice, each) for each in kinds))
    if kind == "exchange":
        return Exchange(*shared, dice.choice(("", *_BARRIERS)), dice.randint(1, 20))
    if kind in ALGORITHMS:
        operation, k = (
            dice.choice((*OPERATIONS, "plus", "plus", "plus", "minimum", "maximum")),
            dice.randint(1, 7),
        )
        return Collective(*shared, kind, operation, k, dice.chance(0.3), dice.chance(0.3))
    if kind == "compare-exchange":
        return CompareExchange(*shared)
    return Tally(*shared, kind) if kind in _ATOMICS else Diverge()
