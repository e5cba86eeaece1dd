"""Pointers: one names the same cell after any casts, selects, structs and calls (SYCL 2020,
"Address-space deduction" and "Multi-pointer class"). Each work-item has cells of its own."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from sycl_suite.fuzzing import tree
from sycl_suite.fuzzing.dice import Dice
from sycl_suite.fuzzing.scalars import U32, words
from sycl_suite.fuzzing.tree import Case, Node, require

_ITEMS, _CELLS = 4, 4
#: Each kind of memory, and its address space.
_SPACES = {
    **dict.fromkeys(("shared", "device", "host", "accessor"), "global"),
    "local": "local",
    "private": "private",
}
_CAST = "sycl::address_space_cast<address_space::{space}_space, decorated::%s>({p})"
_GENERIC = "Pointer<address_space::generic_space, decorated::%s>"
#: Each gives `p` back. One that names its `space` needs all work-items to agree on that.
_DETOURS = {
    "call": "called({p})",
    "struct": "swapped({{1, {{nullptr, {p}}}}}).pointers[0]",
    "reference": "referenced({p})",
    "union": "punned({p})",
    "integer": "reinterpret_cast<Cell *>(reinterpret_cast<std::uintptr_t>({p}))",
    "bytes": "reinterpret_cast<Cell *>(reinterpret_cast<char *>({p} + 1) - sizeof(Cell))",
    "void": "static_cast<Cell *>(const_cast<void *>(static_cast<const void *>({p})))",
    "lambda": "[held = {p}] {{ return held; }}()",
    "through-local-memory": "stored(&slots[item.get_local_id(0)], {p})",
    "multi-ptr": f"{_CAST % 'no'}.get()",
    "decorated": f"{_CAST % 'yes'}.get_raw()",
    "multi-ptr-arithmetic": f"(--({_CAST % 'yes'} + 1)).get_raw()",
    "multi-ptr-void": "static_cast<Pointer<address_space::{space}_space, decorated::no>>("
    f"sycl::multi_ptr<void, address_space::{{space}}_space, decorated::no>({_CAST % 'no'})).get()",
    "multi-ptr-const": "const_cast<Cell *>(sycl::multi_ptr<const Cell, "
    f"address_space::{{space}}_space, decorated::yes>({_CAST % 'no'}).get_raw())",
    "legacy": "static_cast<Cell *>(Pointer<address_space::{space}_space, decorated::legacy>({p}))",
    "moved-to-generic": f"({_GENERIC % 'yes'}() = {_CAST % 'yes'}).get_raw()",
    "copied-to-generic": f"({_GENERIC % 'no'}() = kept({_CAST % 'yes'})).get()",
    "generic-cast": _CAST.replace("{space}", "generic") % "no" + ".get()",
    "annotated": "annotated_ptr<Cell>({p}).get()",
    "device-ptr": "static_cast<Cell *>(sycl::ext::intel::device_ptr<Cell>({p}))",
    "host-ptr": "static_cast<Cell *>(sycl::ext::intel::host_ptr<Cell>({p}))",
}
_ONLY_IN = {"device-ptr": {"device"}, "host-ptr": {"host"}, "annotated": {"shared", "device"}}
#: C++, and the new value of *p from its old one and that of *q.
_UPDATES: dict[str, tuple[str, Callable[[int, int], int]]] = {
    "": ("*{p} = *{p} * 3 + *{q};", lambda old, other: old * 3 + other),
    "memmove": ("__builtin_memmove({p}, {q}, sizeof(Cell));", lambda _, other: other),
    "narrow-store": (
        "*reinterpret_cast<unsigned char *>({p}) = *{q};",
        lambda old, other: old & ~0xFF | other & 0xFF,
    ),
    "generic-atomic": (
        "Atomic<address_space::generic_space>(*{p}).fetch_add(*{q});",
        lambda old, other: old + other,
    ),
    "atomic": (
        "Atomic<address_space::{space}_space>(*{p}).fetch_xor(*{q});",
        lambda old, other: old ^ other,
    ),
}


@dataclass(frozen=True)
class Pointer(Node):
    def code(self) -> str:
        raise NotImplementedError

    def target(self, item: int) -> tuple[str, int]:
        """A kind of memory, and one of the work-item's cells in it."""
        raise NotImplementedError

    def kinds(self) -> set[str]:
        return {self.target(item)[0] for item in range(_ITEMS)}

    def spelled(self, template: str, **more: str) -> str:
        spaces = {_SPACES[kind] for kind in self.kinds()}
        require(len(spaces) == 1 or "{space}" not in template)
        return template.format(p=self.code(), space=spaces.pop(), **more)


@dataclass(frozen=True)
class Address(Pointer):
    kind: str
    cell: int

    def code(self) -> str:
        return f"({self.kind}Cells + {self.cell})"

    def target(self, item: int) -> tuple[str, int]:
        return self.kind, self.cell

    def traits(self) -> Iterable[str]:
        return [self.kind * (self.kind != "shared")]

    def simpler(self) -> Iterable[Node]:
        return self.reset(kind="shared")


@dataclass(frozen=True)
class Offset(Pointer):
    base: Pointer
    step: int

    def code(self) -> str:
        return f"({self.base.code()} + {self.step} * (id % 2))"

    def target(self, item: int) -> tuple[str, int]:
        kind, cell = self.base.target(item)
        require(0 <= (cell := cell + self.step * (item % 2)) < _CELLS)
        return kind, cell

    def simpler(self) -> Iterable[Node]:
        return [self.base]


@dataclass(frozen=True)
class Select(Pointer):
    #: A bit for each work-item that takes `first`.
    takers: int
    first: Pointer
    second: Pointer
    from_array: bool

    def code(self) -> str:
        first, second, bit = self.first.code(), self.second.code(), f"{self.takers} >> id & 1"
        if self.from_array:
            return f"Holder{{1, {{{second}, {first}}}}}.pointers[{bit}]"
        return f"({bit} ? {first} : {second})"

    def target(self, item: int) -> tuple[str, int]:
        targets = self.second.target(item), self.first.target(item)
        return targets[self.takers >> item & 1]

    def traits(self) -> Iterable[str]:
        return ["select"]

    def simpler(self) -> Iterable[Node]:
        return [self.first, self.second, *self.reset(from_array=False)]


@dataclass(frozen=True)
class Detour(Pointer):
    way: str
    base: Pointer

    def code(self) -> str:
        require(self.base.kinds() <= _ONLY_IN.get(self.way, set(_SPACES)))
        return self.base.spelled(_DETOURS[self.way])

    def target(self, item: int) -> tuple[str, int]:
        return self.base.target(item)

    def traits(self) -> Iterable[str]:
        return [self.way]

    def simpler(self) -> Iterable[Node]:
        return [self.base]


@dataclass(frozen=True)
class Update(Node):
    """Changes *p. A `how` that is not among the updates adds the answer to a question."""

    how: str
    p: Pointer
    q: Pointer

    def code(self) -> str:
        require("atomic" not in self.how or "private" not in self.p.kinds())
        if self.how in _UPDATES:
            template = _UPDATES[self.how][0]
        elif self.how == "equal":
            template = "*{p} += first == second;"
        else:
            template = f"*{{p}} += {_CAST.format(space=self.how[3:], p='{q}') % 'no'} != nullptr;"
        # Two pointers may pass through the same slot, so they are worked out in turn.
        start = f"{{ Cell *const first = {self.p.code()}; Cell *const second = {self.q.code()}; "
        return start + self.p.spelled(template.replace("{p}", "first"), q="second") + " }"

    def run(self, item: int, memory: dict[str, list[int]]) -> None:
        (kind, cell), (other_kind, other_cell) = self.p.target(item), self.q.target(item)
        old, other = (
            memory[kind][item * _CELLS + cell],
            memory[other_kind][item * _CELLS + other_cell],
        )
        if self.how in _UPDATES:
            new = _UPDATES[self.how][1](old, other)
        elif self.how == "equal":
            new = old + ((kind, cell) == (other_kind, other_cell))
        else:
            new = old + (self.how == f"is-{_SPACES[other_kind]}")
        memory[kind][item * _CELLS + cell] = U32.encode(new)

    def traits(self) -> Iterable[str]:
        return ["which-space" if self.how.startswith("is-") else self.how]

    def simpler(self) -> Iterable[Node]:
        return self.reset(how="")


@dataclass(frozen=True)
class Pointers(Case):
    family = "pointers"

    body: tuple[Update, ...] = ()
    alignment: int = 64

    def source(self) -> str:
        require(self.body)
        kinds = list(dict.fromkeys(each.kind for each in tree.distinct(Address, self)))
        memory = {
            kind: random.Random(kind).sample(range(1 << 32), _ITEMS * _CELLS) for kind in kinds
        }
        host, group, start, end = [], [], [], []
        for kind in kinds:
            usm = kind if kind in ("device", "host") else "shared"
            cells, own = f"{kind}Memory", f"Cell *const {kind}Cells"
            host.append(
                f"Cells<Cell> {cells}(alloc::{usm}, {words(memory[kind])}, {self.alignment});"
            )
            host.append(f"query(c, {cells}.get(), alloc::{usm}, {self.alignment});")
            if kind == "accessor":
                group.append("const sycl::accessor elements(buffer, h);")
                start.append(f"{own} = &elements[id * {_CELLS}];")
                continue
            group.append(f"Cell *const {kind}Base = {cells}.get();")
            if _SPACES[kind] == "global":
                start.append(f"{own} = {kind}Base + id * {_CELLS};")
                continue
            local = f"{own} = &tile[item.get_local_id(0) * {_CELLS}];"
            group += [f"const sycl::local_accessor<Cell> tile({2 * _CELLS}, h);"] * (
                kind == "local"
            )
            start.append(local if kind == "local" else f"Cell privateCells[{_CELLS}];")
            loop, outer = f"for (int i = 0; i < {_CELLS}; ++i)", f"{kind}Base[id * {_CELLS} + i]"
            start.append(f"{loop} {kind}Cells[i] = {outer};")
            end.append(f"{loop} {outer} = {kind}Cells[i];")
        for item in range(_ITEMS):
            for update in self.body:
                update.run(item, memory)
        statements = [update.code() for update in self.body]
        lines = [
            "void run(suite::Case &c) {",
            *host,
            "{",
            *["auto buffer = accessorMemory.buffer();"] * ("accessor" in kinds),
            "suite::queue().submit([&](sycl::handler &h) {",
            *group,
            *["const sycl::local_accessor<Cell *> slots(2, h);"] * ("slots" in "".join(statements)),
            f"h.parallel_for(sycl::nd_range<1>({_ITEMS}, 2), [=](sycl::nd_item<1> item) {{",
            "const int id = item.get_global_id(0);",
            *start,
            *statements,
            *end,
            "});\n}).wait_and_throw();\n}",
            *(f'{kind}Memory.expect(c, "{kind}", {words(memory[kind])});' for kind in kinds),
            "}",
        ]
        return "\n".join(lines)

    def traits(self) -> Iterable[str]:
        return ["over-aligned" * (self.alignment > 64)]

    def simpler(self) -> Iterable[Node]:
        return self.reset(alignment=64)


def generate(dice: Dice) -> Case | None:
    case = Pointers(alignment=dice.deal((64, 64, 512, 4096)))
    questions = dice.deal(((), (), (), ("is-global", "is-local", "is-private")))
    hows = (*_UPDATES, "", "", "equal", *questions)
    for _ in range(dice.randint(3, 7)):
        case = dice.extended(
            case, lambda: Update(dice.choice(hows), _pointer(dice, 4), _pointer(dice, 3))
        )
    return case if case.body else None


def _pointer(dice: Dice, depth: int) -> Pointer:
    if not depth or dice.chance(0.15):
        return Address(dice.choice(list(_SPACES)), dice.randrange(_CELLS))
    base = _pointer(dice, depth - 1)
    if dice.chance(0.25):
        other = _pointer(dice, depth - 1)
        return Select(dice.randrange(1, (1 << _ITEMS) - 1), base, other, dice.chance(0.3))
    if dice.chance(0.1):
        return Offset(base, dice.choice((-1, 1)))
    return Detour(dice.choice(list(_DETOURS)), base)
