"""An ESIMD case: threads load their registers, run the statements, and store them again."""

from dataclasses import dataclass

from sycl_suite.fuzzing import tree
from sycl_suite.fuzzing.families.esimd.accesses import Memory
from sycl_suite.fuzzing.families.esimd.places import CELLS, THREADS, Register, Thread
from sycl_suite.fuzzing.families.esimd.statements import Statement
from sycl_suite.fuzzing.scalars import words
from sycl_suite.fuzzing.tree import Case, Node, require


@dataclass(frozen=True)
class Kernel(Case):
    family = "esimd"
    requires = "esimd-lsc, aspect-usm_shared_allocations"
    flags = "-ffp-model=precise"
    host_flags = "-DON_HOST -D__ESIMD_BUILD_HOST_CODE -DNDEBUG"

    body: tuple[Statement, ...] = ()

    def source(self) -> str:
        require(self.body)
        contents: dict[Node, list[int]] = {}
        threads = [Thread(number, contents) for number in range(THREADS)]
        for thread in threads:
            for statement in self.body:
                statement.run(thread)
        parts, memories = _Parts(), tree.distinct(Memory, self)
        kinds = [memory.kind for memory in memories if memory.is_local]
        require("slm" not in kinds or len(kinds) == 1)
        for memory in memories:
            parts.add_memory(memory, contents.get(memory) or memory.initial())
        for register in tree.distinct(Register, self):
            parts.add_register(register, threads)
        lines = [
            "void run(suite::Case &c) {",
            *parts.host,
            "{",
            *parts.buffers,
            "suite::queue().submit([&](sycl::handler &h) {",
            f"launch(h, {THREADS}, [{', '.join(parts.captures)}](auto item) SYCL_ESIMD_KERNEL {{",
            # The host's pass would take as long over the body as the device's does.
            "#if defined(__SYCL_DEVICE_ONLY__) || defined(ON_HOST)",
            "const int t = item.get_global_linear_id();",
            *parts.start,
            *(line for statement in self.body for line in statement.code()),
            *parts.end,
            "#endif",
            "});\n}).wait_and_throw();\n}",
            *parts.checks,
            "}",
        ]
        require(parts.checks)
        return "\n".join(lines)


class _Parts:
    """The lines around the statements."""

    def __init__(self) -> None:
        self.host: list[str] = []
        self.buffers: list[str] = []
        self.captures: list[str] = []
        self.start: list[str] = []
        self.end: list[str] = []
        self.checks: list[str] = []

    def _add_cells(self, name: str, scalar: object, initial: list[int]) -> None:
        self.host.append(f"Cells<{scalar}> {name}Cells(alloc::shared, {words(initial)});")

    def _add_check(self, name: str, final: list[int]) -> None:
        self.checks.append(f'{name}Cells.expect(c, "{name}", {words(final)});')

    def add_register(self, register: Register, threads: list[Thread]) -> None:
        name, own = register.code(), f"{register.code()}Home + t * {register.n}"
        initial = [each for thread in threads for each in register.initial(thread.number)]
        final = [each for thread in threads for each in register.patterns(thread)]
        self._add_cells(name, register.scalar, initial)
        self.captures.append(f"{name}Home = {name}Cells.get()")
        self.start.append(f"auto {name} = load<{register.scalar}, {register.n}>({own});")
        if final != initial:
            self.end.append(f"store({own}, {name});")
            self._add_check(name, final)

    def add_memory(self, memory: Memory, final: list[int]) -> None:
        name, pairs = str(memory), CELLS * memory.scalar.size // 2
        self._add_cells(name, memory.scalar, memory.initial())
        self._add_check(name, final)
        if memory.kind == "usm":
            self.captures.append(f"{name} = {name}Cells.get()")
        elif memory.kind == "accessor":
            self.buffers.append(f"auto {name}Buffer = {name}Cells.buffer();")
            self.captures.append(f"{name} = sycl::accessor({name}Buffer, h)")
        else:
            self.captures.append(f"{name}Home = (uint16_t *){name}Cells.get()")
            loop, home = f"for (int i = t * {pairs}; i < (t + 1) * {pairs}; ++i)", f"{name}Home[i]"
            if memory.kind == "slm":
                self.start.insert(0, f"esimd::slm_init<{2 * pairs * THREADS}>();")
                self.start.append(f"{loop} esimd::slm_scalar_store(2 * i, {home});")
                self.end.append(f"{loop} {home} = esimd::slm_scalar_load<uint16_t>(2 * i);")
            else:
                accessor = f"sycl::local_accessor<{memory.scalar}>({CELLS * THREADS}, h)"
                cell = f"((uint16_t *)&{name}[0])[i]"
                self.captures.append(f"{name} = {accessor}")
                self.start.append(f"{loop} {cell} = {home};")
                self.end.append(f"{loop} {home} = {cell};")
            self.start.append("fence();")
