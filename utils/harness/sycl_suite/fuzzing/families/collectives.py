"""Group algorithms, and what they give each work-item (SYCL 2020, "Group algorithms library")."""

import itertools
import operator
from collections.abc import Callable
from dataclasses import dataclass

from sycl_suite.fuzzing.scalars import Scalar
from sycl_suite.fuzzing.tree import require

OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "plus": operator.add,
    "multiplies": operator.mul,
    "minimum": min,
    "maximum": max,
    "bit_and": operator.and_,
    "bit_or": operator.or_,
    "bit_xor": operator.xor,
}


@dataclass(frozen=True)
class Call:
    """The arguments of one group."""

    values: list[int]
    #: That of `init`, and so of the result.
    scalar: Scalar
    operation: str
    #: The initial value, the distance or the work-item, whichever the algorithm takes.
    k: int

    def running(self, init: bool = False) -> list[int]:
        """The initial value or the identity, and then each partial result."""
        scalar, combine = self.scalar, OPERATIONS[self.operation]
        # A signed sum must not overflow, in whatever order it is formed. Nor must the product of
        # two narrow numbers, which C++ forms as an int.
        if self.operation == "plus" and scalar.signed and scalar.size >= 4:
            require(sum(map(abs, self.values)) + self.k <= scalar.highest)
        if self.operation == "multiplies":
            require(not scalar.signed and scalar.size != 2)
        identity = {"multiplies": 1, "minimum": scalar.highest, "maximum": scalar.lowest}
        start = self.k if init else {**identity, "bit_and": -1}.get(self.operation, 0)
        terms = map(scalar.wrap, [start, *self.values])
        return list(itertools.accumulate(terms, lambda a, b: scalar.wrap(combine(a, b))))

    def to_all(self, value: int) -> list[int]:
        return [value] * len(self.values)

    def taken_from(self, source: Callable[[int], int], masked: bool = False) -> list[int]:
        """A `masked` result is 0 where the source lies outside the group."""
        inside = range(len(self.values))
        require(masked or all(source(lane) in inside for lane in inside))
        return [self.values[source(lane)] if source(lane) in inside else 0 for lane in inside]


@dataclass(frozen=True)
class Algorithm:
    #: In terms of the group g, the work-item's value v and its `lane` of `lanes`. The values of
    #: the whole group lie between `first` and `last`.
    code: str
    model: Callable[[Call], list[int]]
    sub_group_only: bool = False


def _joint_scan(kind: str, arguments: str) -> str:
    scan = f"sycl::joint_{kind}_scan(g, first, last, results, {arguments})"
    return f"({scan}, sycl::group_barrier(g), results[lane])"


ALGORITHMS = {
    "reduce": Algorithm("sycl::reduce_over_group(g, v, {op})", lambda c: c.to_all(c.running()[-1])),
    "reduce-init": Algorithm(
        "sycl::reduce_over_group(g, v, {init}, {op})", lambda c: c.to_all(c.running(True)[-1])
    ),
    "inclusive-scan": Algorithm(
        "sycl::inclusive_scan_over_group(g, v, {op})", lambda c: c.running()[1:]
    ),
    "inclusive-scan-init": Algorithm(
        "sycl::inclusive_scan_over_group(g, v, {op}, {init})", lambda c: c.running(True)[1:]
    ),
    "exclusive-scan": Algorithm(
        "sycl::exclusive_scan_over_group(g, v, {op})", lambda c: c.running()[:-1]
    ),
    "exclusive-scan-init": Algorithm(
        "sycl::exclusive_scan_over_group(g, v, {init}, {op})", lambda c: c.running(True)[:-1]
    ),
    "joint-reduce": Algorithm(
        "sycl::joint_reduce(g, first, last, {op})", lambda c: c.to_all(c.running()[-1])
    ),
    "joint-reduce-init": Algorithm(
        "sycl::joint_reduce(g, first, last, {init}, {op})", lambda c: c.to_all(c.running(True)[-1])
    ),
    "joint-inclusive-scan": Algorithm(_joint_scan("inclusive", "{op}"), lambda c: c.running()[1:]),
    "joint-exclusive-scan-init": Algorithm(
        _joint_scan("exclusive", "{init}, {op}"), lambda c: c.running(True)[:-1]
    ),
    "broadcast": Algorithm(
        "sycl::group_broadcast(g, v, {k} * 13 % lanes)",
        lambda c: c.taken_from(lambda _: c.k * 13 % len(c.values)),
    ),
    "any": Algorithm(
        "sycl::any_of_group(g, (v & 31) == {k})",
        lambda c: c.to_all(any(v & 31 == c.k for v in c.values)),
    ),
    "all": Algorithm(
        "sycl::all_of_group(g, v, [](auto each) {{ return (each & 31) != {k}; }})",
        lambda c: c.to_all(all(v & 31 != c.k for v in c.values)),
    ),
    "shift-left": Algorithm(
        "[&](auto x) {{ return lane + {k} < lanes ? x : 0; }}(sycl::shift_group_left(g, v, {k}))",
        lambda c: c.taken_from(lambda lane: lane + c.k, masked=True),
        sub_group_only=True,
    ),
    "shift-right": Algorithm(
        "[&](auto x) {{ return lane >= {k} ? x : 0; }}(sycl::shift_group_right(g, v, {k}))",
        lambda c: c.taken_from(lambda lane: lane - c.k, masked=True),
        sub_group_only=True,
    ),
    "permute": Algorithm(
        "sycl::permute_group_by_xor(g, v, {k})",
        lambda c: c.taken_from(lambda lane: lane ^ c.k),
        sub_group_only=True,
    ),
    "select": Algorithm(
        "sycl::select_from_group(g, v, (lane * 3 + {k}) % lanes)",
        lambda c: c.taken_from(lambda lane: (lane * 3 + c.k) % len(c.values)),
        sub_group_only=True,
    ),
}
