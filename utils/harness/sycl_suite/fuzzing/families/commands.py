"""Graphs of commands: each runs after those that it is ordered after (SYCL 2020, "SYCL application
execution model", and sycl_ext_oneapi_enqueue_barrier). A command that shares memory with an
earlier one is ordered after it, by the means that it names and by no others."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from sycl_suite.fuzzing import tree
from sycl_suite.fuzzing.dice import Dice
from sycl_suite.fuzzing.scalars import words
from sycl_suite.fuzzing.tree import Case, Node, require

_BYTES, _ROWS = 48, 2
_WORKS = {
    "": "parallel_for(sycl::range<1>({count}), {after}, Mix{{{to}, {source}}})",
    "copy": "memcpy({to}, {source}, {count}, {after})",
    "copy-2d": "ext_oneapi_memcpy2d({to}, {count} + 3, {source}, {count} + 1, {count}, 2, {after})",
    "memset": "memset({to}, {value}, {count}, {after})",
    "fill": "fill({to}, pattern<{width}>({value}), {count} / {width}, {after})",
    "prefetch": "prefetch({source}, {count}, {after})",
    "host-task": "mixOnHost({queue}, {count}, {after}, {{{to}, {source}}})",
    "buffer": "mixThroughBuffer({queue}, {count}, {after}, {{{to}, {source}}}, buffer)",
    "buffer-region": "copyThroughRegion({queue}, {count}, {after}, {to}, {source})",
    "buffer-fill": "fillThroughBuffer({queue}, {count}, {after}, {to}, "
    "pattern<{width}>({value}), buffer)",
}
_FILLS = ("fill", "buffer-fill", "memset")
#: The first passes events to the command itself.
_MEANS = ("", "barrier-with-events", "queue-barrier", "event-wait", "queue-wait")


@dataclass(frozen=True)
class Queue(Node):
    number: int
    in_order: bool

    def traits(self) -> Iterable[str]:
        return ["in-order" * self.in_order]

    def simpler(self) -> Iterable[Node]:
        return self.reset(number=0, in_order=False)

    def __str__(self) -> str:
        return f"{'ordered' if self.in_order else 'queue'}{self.number}"


@dataclass(frozen=True)
class Block(Node):
    number: int
    kind: str

    def __str__(self) -> str:
        return f"{self.kind}{self.number}"


@dataclass(frozen=True)
class Command(Node):
    work: str
    queue: Queue
    means: str
    to: Block
    source: Block
    start: int
    source_start: int
    count: int
    #: Of a fill's pattern; `count` is a multiple of it.
    width: int = 1

    @property
    def reads(self) -> set[Block]:
        return set() if self.work in _FILLS else {self.source}

    @property
    def writes(self) -> set[Block]:
        return set() if self.work == "prefetch" else {self.to}

    def conflicts_with(self, other: Command) -> bool:
        return bool(self.writes & (other.reads | other.writes) or self.reads & other.writes)

    def code(self, after: str) -> str:
        call = _WORKS[self.work].format(
            queue=self.queue,
            to=f"{self.to}.get() + {self.start}",
            source=f"{self.source}.get() + {self.source_start}",
            count=self.count,
            width=self.width,
            value=self._value,
            after=f"Events{{{after}}}",
        )
        return call if "{queue}" in _WORKS[self.work] else f"{self.queue}.{call}"

    @property
    def _value(self) -> int:
        return 1 + 7 * self.source_start

    def run(self, memory: dict[Block, list[int]]) -> None:
        require(not self.reads & self.writes)
        # Without an aspect, the host must keep off shared memory while a kernel runs.
        require(self.work != "host-task" or self.to.kind == self.source.kind == "host")
        plain = any(block.kind == "unknown" for block in self.reads | self.writes)
        require(not plain or self.work == "copy")
        require(self.work != "prefetch" or self.source.kind == "shared")
        require(self.work != "fill" or self.start % self.width == self.count % self.width == 0)
        to, source = memory[self.to], memory[self.source]
        for row in range(_ROWS if self.work == "copy-2d" else 1):
            for n in range(self.count):
                at = self.start + row * (self.count + 3) + n
                source_at = self.source_start + row * (self.count + 1) + n
                require(max(at, source_at) < _BYTES)
                if self.work in _FILLS:
                    to[at] = (self._value + n % self.width) % 256
                elif self.work in ("copy", "copy-2d", "buffer-region"):
                    to[at] = source[source_at]
                elif self.writes:
                    to[at] = (to[at] * 3 + source[source_at]) % 256

    def traits(self) -> Iterable[str]:
        return [self.work, self.means]

    def simpler(self) -> Iterable[Node]:
        return self.reset(work="", means="")


@dataclass
class _Order:
    """Which commands are known to be over, by their places in the list."""

    commands: tuple[Command, ...]
    before: list[set[int]] = field(default_factory=list)
    #: Before whatever is submitted next, anywhere or to one queue.
    on_host: set[int] = field(default_factory=set)
    on_queue: dict[Queue, set[int]] = field(default_factory=lambda: defaultdict(set))

    def _closure(self, places: Iterable[int]) -> set[int]:
        return {each for place in places for each in (place, *self.before[place])}

    def _so_far_on(self, queue: Queue) -> list[int]:
        return [n for n in range(len(self.before)) if self.commands[n].queue == queue]

    def submit(self, command: Command) -> list[str]:
        """The lines that order the next command after its conflicts, and submit it."""
        place, queue, lines, events = len(self.before), command.queue, [], []
        over = self.on_host | self.on_queue[queue]
        for earlier in reversed(range(place)):
            if earlier in over or not command.conflicts_with(self.commands[earlier]):
                continue
            other = self.commands[earlier].queue
            whole = command.means in ("queue-barrier", "queue-wait")
            gained = self._closure(self._so_far_on(other) if whole else [earlier])
            over |= gained
            if command.means.endswith("wait"):
                lines.append(f"{other if whole else f'e{earlier}'}.wait();")
                self.on_host |= gained
            elif command.means == "barrier-with-events":
                lines.append(f"{queue}.ext_oneapi_submit_barrier({{e{earlier}}});")
                self.on_queue[queue] |= gained
            elif whole and other == queue:
                lines.append(f"{queue}.ext_oneapi_submit_barrier();")
                self.on_queue[queue] |= gained
            else:
                events.append(f"{other}.ext_oneapi_submit_barrier()" if whole else f"e{earlier}")
        self.before.append(over)
        if queue.in_order:
            self.on_queue[queue] = {place, *over}
        return [*lines, f"sycl::event e{place} = {command.code(', '.join(events))};"]


@dataclass(frozen=True)
class Graph(Case):
    family = "commands"

    body: tuple[Command, ...] = ()
    #: Unlike the shared one, such a context is destroyed, with all that it has cached.
    own_context: bool = False
    profiled: bool = False

    @property
    def kernels(self) -> int:
        return 0  # All graphs share those of the support code.

    def _submissions(self) -> list[str]:
        order = _Order(self.body)
        return [line for command in self.body for line in order.submit(command)]

    def traits(self) -> Iterable[str]:
        text = "".join(self._submissions())
        barriers = (
            q for q in tree.distinct(Queue, self) if f"{q}.ext_oneapi_submit_barrier" in text
        )
        unordered = "out-of-order-barrier" * any(not queue.in_order for queue in barriers)
        return [unordered, "own-context" * self.own_context, "profiled" * self.profiled]

    def simpler(self) -> Iterable[Node]:
        return self.reset(own_context=False, profiled=False)

    def source(self) -> str:
        require(self.body)
        blocks, queues = tree.distinct(Block, self), tree.distinct(Queue, self)
        memory = {b: list(random.Random(str(b)).randbytes(_BYTES)) for b in blocks}
        home = "inNewContext()" if self.own_context else "suite::queue()"
        lines = ["void run(suite::Case &c) {", f"const sycl::queue home = {home};"]
        lines += [f"Cells<Byte> {b}(alloc::{b.kind}, {words(memory[b])}, 0, home);" for b in blocks]
        if any("buffer" in command.work for command in self.body):
            lines.append(f"sycl::buffer<Byte> buffer({2 * _BYTES});")
        for queue in queues:
            names = ["in_order"] * queue.in_order + ["enable_profiling"] * self.profiled
            properties = ", ".join(f"sycl::property::queue::{name}()" for name in names)
            lines.append(f"sycl::queue {queue} = beside(home, {{{properties}}});")
        for command in self.body:
            command.run(memory)
        lines += self._submissions()
        lines += [f"{queue}.wait_and_throw();" for queue in queues]
        timed = (n for n, command in enumerate(self.body) if self.profiled and not command.work)
        lines += [f"checkTimes(c, e{place});" for place in timed]
        lines += [f'{b}.expect(c, "{b}", {words(memory[b])});' for b in blocks]
        return "\n".join([*lines, "}"])


def generate(dice: Dice) -> Case | None:
    queues = [Queue(number, dice.chance(0.4)) for number in range(dice.randint(1, 3))]
    blocks = [Block(n, dice.choice(("device", "device", "shared", "host"))) for n in range(2)]
    blocks += [Block(2, "host"), Block(3, dice.choice(("host", "shared")))]
    blocks += [Block(4, "unknown")]
    # Graphs that keep to a few works and means reach their deeper combinations.
    works, means = dice.sample(list(_WORKS), 4), dice.sample(("", *_MEANS), 2)

    def propose() -> Command:
        work = dice.choice(("", *works))
        width = dice.deal((1, 2, 3, 4, 8, 8, 16, 32)) if "fill" in work else 1
        width = 4 if work == "buffer-region" else width
        start, count = (width * dice.randint(least, max(least, 20 // width)) for least in (0, 1))
        to, source = dice.sample(blocks, 2)
        route = dice.choice(queues), dice.choice(means)
        return Command(work, *route, to, source, start, dice.randrange(16), count, width)

    case = Graph(own_context=dice.chance(0.1), profiled=dice.chance(0.2))
    for _ in range(dice.randint(4, 12)):
        case = dice.extended(case, propose)
    return case if case.body else None
