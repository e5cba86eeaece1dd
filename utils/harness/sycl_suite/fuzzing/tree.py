"""A generated case is an immutable tree, which can be walked and edited without knowing it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, TypeVar


class InvalidError(Exception):
    """The tree is ill-formed, or its result would be undefined or unspecified."""


def require(condition: object) -> None:
    if not condition:
        raise InvalidError


@dataclass(frozen=True)
class Node:
    def traits(self) -> Iterable[str]:
        """Names what is unusual about this node. A cause of failures is a set of such names."""
        return ()

    def simpler(self) -> Iterable[Node | tuple[Node, ...]]:
        """What could stand in its place. Only in a list can several nodes do so."""
        return ()

    def reset(self, **plain: Any) -> Iterator[Node]:
        """A copy for each of these fields that does not have its plain value yet."""
        for name, value in plain.items():
            if getattr(self, name) != value:
                yield replace(self, **{name: value})


@dataclass(frozen=True)
class Case(Node):
    family: ClassVar[str]
    #: The features that a device needs, as in a REQUIRES line.
    requires: ClassVar[str] = (
        "aspect-usm_shared_allocations, aspect-usm_host_allocations, aspect-usm_device_allocations"
    )
    flags: ClassVar[str] = ""
    #: With these, if there are any, the toolchain's headers run the kernels on the host.
    host_flags: ClassVar[str] = ""

    def source(self) -> str:
        """C++ that defines `void run(suite::Case &c)`. Raises InvalidError."""
        raise NotImplementedError

    @property
    def kernels(self) -> int:
        """How many it has the compiler build."""
        return 1


@dataclass(frozen=True, eq=False)
class Edit:
    old: Node
    new: tuple[Node, ...]


N = TypeVar("N", bound=Node)


def _children(node: Node) -> Iterator[tuple[Node, bool]]:
    """Each with whether it is in a list."""
    for field in fields(node):
        value = getattr(node, field.name)
        listed = isinstance(value, tuple)
        yield from ((v, listed) for v in (value if listed else [value]) if isinstance(v, Node))


def walk(node: Node) -> Iterator[Node]:
    yield node
    for child, _ in _children(node):
        yield from walk(child)


def distinct(kind: type[N], node: Node) -> list[N]:
    return list(dict.fromkeys(each for each in walk(node) if isinstance(each, kind)))


def traits(node: Node) -> frozenset[str]:
    return frozenset(trait for each in walk(node) for trait in each.traits() if trait)


def size(node: Node) -> int:
    return sum(1 + sum(map(bool, each.traits())) for each in walk(node))


def is_valid(case: Case) -> bool:
    try:
        return bool(case.source())
    except InvalidError:
        return False


def edits(node: Node, listed: bool = False) -> Iterator[Edit]:
    """Each way of making the tree simpler in one place."""
    if listed:
        yield Edit(node, ())
    for new in node.simpler():
        if new != node and (listed or isinstance(new, Node)):
            yield Edit(node, new if isinstance(new, tuple) else (new,))
    for child, in_list in _children(node):
        yield from edits(child, in_list)


def edited(case: Case, chosen: Sequence[Edit]) -> Case:
    """Of two edits of one node, the first holds."""
    replacements = {id(edit.old): edit.new for edit in reversed(chosen)}

    def rewritten(node: Any) -> tuple[Any, ...]:
        if not isinstance(node, Node):
            return (node,)
        if id(node) in replacements:
            return tuple(each for new in replacements[id(node)] for each in rewritten(new))
        return (replace(node, **{f.name: value(getattr(node, f.name)) for f in fields(node)}),)

    def value(old: Any) -> Any:
        if isinstance(old, tuple):
            return tuple(new for item in old for new in rewritten(item))
        # A node that is deleted from a list may also be a field of another one.
        return next(iter(rewritten(old)), old)

    result: Case = value(case)
    return result
