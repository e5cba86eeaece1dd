"""Prints seeded random aggregates, and a function that passes each to a kernel with echo.hpp."""

import argparse
import random
from dataclasses import dataclass

SCALARS = {"char": 1, "short": 2, "int": 4, "long": 8, "float": 4, "int *": 8}
BIT_FIELDS = {"unsigned char": 8, "unsigned short": 16, "unsigned": 32, "unsigned long": 64}
MAX_DEPTH = 3
# Leaves room for the kernel's other parameters below the smallest limit that a device may have.
MAX_BYTES = 768


@dataclass(frozen=True)
class Type:
    name: str
    # Upper bounds: the layout itself is left to the compiler.
    size: int
    alignment: int
    is_record: bool = False

    def mark(self, expression: str) -> str:
        """The statement that marks all but the padding of an object of this type."""
        return f"mark{self.name}({expression});" if self.is_record else f"mark({expression});"


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.definitions: list[str] = []
        self.count = 0

    def layout(self) -> Type:
        while True:
            start = len(self.definitions)
            candidate = self.record(0, is_union=self.chance(0.3))
            if candidate.size <= MAX_BYTES:
                return candidate
            del self.definitions[start:]

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def member_type(self, depth: int) -> Type:
        if depth < MAX_DEPTH and self.chance(0.35):
            return self.record(depth + 1, is_union=self.chance(0.5))
        name = self.random.choice(list(SCALARS))
        return Type(name, SCALARS[name], SCALARS[name])

    def member(self, name: str, depth: int) -> tuple[Type, str, str]:
        """A member's extent, its declaration and the statement that marks it."""
        if self.chance(0.12):
            base = self.random.choice(list(BIT_FIELDS))
            width = self.random.randint(1, BIT_FIELDS[base])
            return Type(base, 8, 8), f"{base} {name} : {width};", f"s.{name} = ~(s.{name} & 0);"
        element = self.member_type(depth)
        size, bounds, loops, item = element.size, "", "", f"s.{name}"
        for level in range(self.random.choice([0, 0, 0, 1, 1, 2])):
            bound = self.random.randint(1, 3)
            size *= bound
            bounds += f"[{bound}]"
            loops += f"for (auto &e{level} : {item}) "
            item = f"e{level}"
        extent = Type(element.name, size, element.alignment)
        return extent, f"{element.name} {name}{bounds};", loops + element.mark(item)

    def record(self, depth: int, *, is_union: bool, may_be_empty: bool = False) -> Type:
        self.count += 1
        name = f"T{self.count}"
        base_count = 0 if is_union or depth >= MAX_DEPTH else self.random.choice([0, 0, 0, 1, 2])
        bases = [
            self.record(depth + 1, is_union=False, may_be_empty=True) for _ in range(base_count)
        ]
        member_count = self.random.randint(0 if may_be_empty else 1, 4)
        members = [self.member(f"m{index}", depth) for index in range(member_count)]

        parts = bases + [extent for extent, _, _ in members]
        alignment = max((part.alignment for part in parts), default=1)
        keyword = "union" if is_union else "struct"
        if self.chance(0.08):
            alignment = max(alignment, self.random.choice([16, 32, 64]))
            keyword += f" alignas({alignment})"
        sizes = [part.size + part.alignment - 1 for part in parts] or [1]
        size = (max(sizes) if is_union else sum(sizes)) + alignment - 1

        inherits = " : " + ", ".join(base.name for base in bases) if bases else ""
        body = " ".join(declaration for _, declaration, _ in members)
        self.definitions.append(f"{keyword} {name}{inherits} {{ {body} }};")
        marks = [base.mark("s") for base in bases] + [mark for _, _, mark in members]
        self.definitions.append(f"void mark{name}({name} &s) {{ {' '.join(marks)} }}")
        return Type(name, size, alignment, is_record=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, required=True)
    args = parser.parse_args()

    generator = Generator(args.seed)
    layouts = [generator.layout() for _ in range(args.count)]
    print(*generator.definitions, sep="\n")
    print("void echoGeneratedLayouts(suite::Cases &cases) {")
    for index, layout in enumerate(layouts):
        route = "ByFunctor" if index % 2 else "ByLambda"
        print(f'  echoBy<{layout.name}, {route}>(cases, "{layout.name}", mark{layout.name});')
    print("}")


if __name__ == "__main__":
    main()
