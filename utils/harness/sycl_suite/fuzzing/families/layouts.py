"""The types of generated kernel parameters."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from sycl_suite.fuzzing import tree
from sycl_suite.fuzzing.tree import Node, require


@dataclass(frozen=True)
class Leaf:
    """One value in a parameter. In each of these expressions, {} stands for it."""

    path: str
    made: str
    on_device: str = "word({})"
    on_host: str = "word({})"


@dataclass
class Scope:
    """Every name is new, so that a member of a base needs no qualifier."""

    definitions: list[str] = field(default_factory=list)
    numbers: Iterator[int] = field(default_factory=itertools.count)

    def name(self, prefix: str) -> str:
        return f"{prefix}{next(self.numbers)}"


@dataclass(frozen=True)
class Member(Node):
    def declare(self, name: str, scope: Scope) -> tuple[str, list[Leaf]]:
        """The declaration, and the leaves by their paths from the declared object."""
        raise NotImplementedError

    @property
    def most_bytes(self) -> int:
        return 16


def _any(type_name: str) -> str:
    return f"trial.any<{type_name}>()"


_POINTER = Leaf("", "trial.pointer()", "word(*{})", "word(*{})")
#: By trait: the type, and its leaves.
KINDS = {
    "": ("int", [Leaf("", _any("int"))]),
    **{name: (name, [Leaf("", _any(name))]) for name in ("char", "short", "long", "float")},
    "bool": ("bool", [Leaf("", "true")]),
    "enum": ("Colour", [Leaf("", _any("Colour"))]),
    "pointer": ("int *", [_POINTER]),
    "const-pointer": ("const int *", [_POINTER]),
    "member-pointer": (
        "int Two::*",
        [Leaf("", "&Two::second", "word(Two{{1, 2}}.*{})", "word(Two{{1, 2}}.*{})")],
    ),
    "vec": ("sycl::vec<short, 3>", [Leaf(f"[{n}]", _any("short")) for n in range(3)]),
    "marray": ("sycl::marray<char, 3>", [Leaf(f"[{n}]", _any("char")) for n in range(3)]),
    "std-array": ("std::array<int *, 2>", [replace(_POINTER, path=f"[{n}]") for n in range(2)]),
    "pair": (
        "std::pair<char, int *>",
        [Leaf(".first", _any("char")), replace(_POINTER, path=".second")],
    ),
    "accessor": ("Reader", [Leaf("", "trial.reader(h)", "word({}[0])", "word(trial.first({}))")]),
    "local-accessor": (
        "Scratch",
        [
            Leaf(
                "",
                "Scratch(5 + 40 * launch, h)",
                "word({0}[{0}.size() - 1] = {0}.size())",
                "word(5 + 40 * launch)",
            )
        ],
    ),
}
POINTERS = ("pointer", "const-pointer", "std-array", "pair")
ACCESSORS = ("accessor", "local-accessor")
#: These have constructors or member functions, which a union or a packed record could upset.
CLASSES = (*ACCESSORS, "vec", "marray", "std-array", "pair")
_ORDINARY = ("char", "short", "long", "float", "bool", "enum", *POINTERS[:2], *ACCESSORS)
BIT_FIELDS = {"unsigned char": 8, "short": 16, "unsigned": 32, "int": 32, "unsigned long": 64}


@dataclass(frozen=True)
class Value(Member):
    kind: str = ""

    def declare(self, name: str, scope: Scope) -> tuple[str, list[Leaf]]:
        type_name, leaves = KINDS[self.kind]
        return f"{type_name} {name}", leaves

    @property
    def most_bytes(self) -> int:
        return {"char": 1, "": 4, **dict.fromkeys(ACCESSORS, 48)}.get(self.kind, 16)

    def traits(self) -> Iterable[str]:
        return () if self.kind in _ORDINARY else (self.kind,)

    def simpler(self) -> Iterable[Node]:
        related = ["pointer"] * (self.kind in POINTERS) + ["accessor"] * (self.kind in ACCESSORS)
        return [Value(kind) for kind in ["", *related]]


@dataclass(frozen=True)
class BitField(Member):
    base: str
    width: int
    named: bool = True

    def declare(self, name: str, scope: Scope) -> tuple[str, list[Leaf]]:
        require(self.width or not self.named)
        if not self.named:
            return f"{self.base} : {self.width}", []
        return f"{self.base} {name} : {self.width}", [Leaf("", _any(self.base))]

    def simpler(self) -> Iterable[Node]:
        return [Value()]


@dataclass(frozen=True)
class Array(Member):
    element: Member
    count: int

    def declare(self, name: str, scope: Scope) -> tuple[str, list[Leaf]]:
        require(not isinstance(self.element, BitField | Attributed))
        require(not (isinstance(self.element, Record) and self.element.anonymous))
        declaration, leaves = self.element.declare(f"{name}[{self.count}]", scope)
        indices = dict.fromkeys((0, self.count // 2, self.count - 1))
        return declaration, [replace(f, path=f"[{n}]{f.path}") for n in indices for f in leaves]

    @property
    def most_bytes(self) -> int:
        return self.count * self.element.most_bytes

    def simpler(self) -> Iterable[Node]:
        return [self.element, *self.reset(count=min(self.count, 2))]


@dataclass(frozen=True)
class Attributed(Member):
    member: Value | Array | Record
    attribute: str

    def declare(self, name: str, scope: Scope) -> tuple[str, list[Leaf]]:
        require(not (isinstance(self.member, Record) and self.member.anonymous))
        declaration, leaves = self.member.declare(name, scope)
        return f"{self.attribute} {declaration}", leaves

    @property
    def most_bytes(self) -> int:
        return self.member.most_bytes + 64

    def simpler(self) -> Iterable[Node]:
        return [self.member]


@dataclass(frozen=True)
class Record(Member):
    """In a union, the member in the middle is the active one."""

    members: tuple[Member, ...]
    bases: tuple[Record, ...] = ()
    union: bool = False
    aligned: bool = False
    packed: bool = False
    #: With a constructor, a base's tail padding is open to the derived class.
    constructor: bool = False
    anonymous: bool = False

    def holds(self, kinds: Iterable[str]) -> bool:
        return any(value.kind in kinds for value in tree.distinct(Value, self))

    def define(self, scope: Scope, more: str = "") -> tuple[str, str, list[Leaf]]:
        """Its name, its definition and its leaves."""
        records = tree.distinct(Record, self)
        plain = not self.holds(CLASSES) and not any(each.constructor for each in records)
        require(plain or not (self.union or self.packed or self.anonymous))
        require(self.union or not self.anonymous)
        require(not self.union or (self.members and not self.bases))
        require(not self.packed or (len(records) == 1 and not tree.distinct(Attributed, self)))
        require(not any(isinstance(b, Record) and b.union for b in self.bases))
        require(all(isinstance(base, Record) for base in self.bases))
        bases = [base.declare("", scope) for base in self.bases]
        name = "" if self.anonymous else scope.name("T")
        lines, groups = [], []
        for member in self.members:
            own = scope.name("m")
            declaration, leaves = member.declare(own, scope)
            step = "" if isinstance(member, Record) and member.anonymous else f".{own}"
            lines.append(f"{declaration};")
            groups.append([replace(leaf, path=step + leaf.path) for leaf in leaves])
        groups = [groups[len(groups) // 2]] if self.union else [b for _, b in bases] + groups
        require(not self.union or groups[0])
        head = ["union" if self.union else "struct", *["alignas(64)"] * self.aligned]
        head += [*["__attribute__((packed))"] * self.packed, name]
        head += [":", ", ".join(base.strip() for base, _ in bases)] if bases else []
        body = [*[f"{name}() {{}}"] * self.constructor, *lines, *[more] * bool(more)]
        text = "\n".join([f"{' '.join(filter(None, head))} {{", *body, "}"])
        return name, text, [leaf for group in groups for leaf in group]

    def declare(self, name: str, scope: Scope) -> tuple[str, list[Leaf]]:
        own, definition, leaves = self.define(scope)
        if self.anonymous:
            return definition, leaves
        scope.definitions.append(f"{definition};")
        return f"{own} {name}", leaves

    @property
    def most_bytes(self) -> int:
        parts = [part.most_bytes + 8 for part in (*self.bases, *self.members)] or [1]
        return (max(parts) if self.union else sum(parts)) + 128 * self.aligned

    def features(self) -> Iterator[str]:
        for flag in ("union", "aligned", "packed", "constructor", "anonymous"):
            yield flag * getattr(self, flag)
        yield "base" * bool(self.bases)
        for member in self.members:
            yield "bit-field" * isinstance(member, BitField)
            yield "array" * isinstance(member, Array)
            yield "anonymous-member" * (isinstance(member, Record) and member.anonymous)
            if isinstance(member, Attributed):
                yield "aligned-member" if "alignas" in member.attribute else "overlapping-member"

    def traits(self) -> Iterable[str]:
        # The compiler takes apart a record with an accessor, and rebuilds one with a pointer.
        held = "accessor" if self.holds(ACCESSORS) else "pointer" * self.holds(POINTERS)
        features = [f"{each}-with-{held}" if held else each for each in self.features() if each]
        beside = held == "accessor" and self.holds(POINTERS)
        return [held, "pointer-beside-accessor" * beside, *features]

    def simpler(self) -> Iterable[Node | tuple[Node, ...]]:
        yield from (Value(), *self.bases, *self.members)
        yield self.members
        yield from self.reset(aligned=False, packed=False, constructor=False, anonymous=False)
        yield from self.reset(union=False)
