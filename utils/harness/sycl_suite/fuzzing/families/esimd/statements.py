"""What a thread does to its registers, and the control flow in which threads diverge."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from sycl_suite.fuzzing import tree
from sycl_suite.fuzzing.families.esimd.places import Place, Register, Thread, Value, View
from sycl_suite.fuzzing.families.esimd.values import Binary, Mask, Merged, write_masked
from sycl_suite.fuzzing.tree import Node, require


@dataclass(frozen=True)
class Statement(Node):
    def code(self) -> list[str]:
        raise NotImplementedError

    def run(self, thread: Thread) -> None:
        raise NotImplementedError

    def simpler(self) -> Iterable[Node | tuple[Node, ...]]:
        """Statements that only read or write one of the expressions in this one."""
        for value in tree.distinct(Value, self):
            if not isinstance(value, Register):
                yield Assign(Register(value.scalar, value.n, number=-1), value)
            if isinstance(value, View):
                yield Assign(value, Register(value.scalar, value.n, number=-1))
        for mask in tree.distinct(Mask, self):
            to, new = (Register(tree.distinct(Value, self)[0].scalar, mask.n, n) for n in (-1, -2))
            yield Merge(to, new, mask)


@dataclass(frozen=True)
class Assign(Statement):
    place: Place
    value: Value
    #: Of a compound assignment.
    operation: str = ""

    def code(self) -> list[str]:
        converts = self.value.scalar != self.place.scalar and not self.operation
        value = self.value.simd() if converts else self.value.code()
        return [f"{self.place.code()} {self.operation}= {value};"]

    def run(self, thread: Thread) -> None:
        place, value = self.place, self.value
        if self.operation:
            value = Binary(place.scalar, place.n, self.operation, place, value)
        same = value.scalar == place.scalar
        patterns = (
            value.patterns(thread) if same else map(place.scalar.encode, value.numbers(thread))
        )
        write_masked(place, thread, patterns, [True] * place.n)

    def traits(self) -> Iterable[str]:
        nested = isinstance(self.value, View) and "nested-view" in self.value.traits()
        whole = "-of-nested-view" * (nested and isinstance(self.place, Register))
        return [f"compound{whole}" * bool(self.operation)]


@dataclass(frozen=True)
class Merge(Statement):
    place: Place
    value: Value
    mask: Mask

    def code(self) -> list[str]:
        return [f"{self.place.code()}.merge({self.value.simd()}, {self.mask.code()});"]

    def run(self, thread: Thread) -> None:
        merged = Merged(self.place.scalar, self.place.n, self.mask, self.value, self.place)
        write_masked(self.place, thread, merged.patterns(thread), [True] * self.place.n)


@dataclass(frozen=True)
class Control(Statement):
    """Each thread runs the body as often as its mask says."""

    how: str
    mask: Mask
    body: tuple[Statement, ...]

    def code(self) -> list[str]:
        mask = self.mask.code()
        head = {
            "branch": f"if ({mask}.any() && t != 1) {{",
            "loop": f"for (int left = {mask}.all() + t % 3; left > 0; --left) {{",
        }[self.how]
        return [head, *(line for each in self.body for line in each.code()), "}"]

    def run(self, thread: Thread) -> None:
        require(self.body)
        lanes, number = self.mask.lanes(thread), thread.number
        times = any(lanes) and number != 1 if self.how == "branch" else all(lanes) + number % 3
        # Code that does not run has to be well-formed too.
        runner = thread if times else thread.copy()
        for statement in self.body * max(times, 1):
            statement.run(runner)

    def traits(self) -> Iterable[str]:
        return [self.how]

    def simpler(self) -> Iterable[Node | tuple[Node, ...]]:
        return [self.body]
