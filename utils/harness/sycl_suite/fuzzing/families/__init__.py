"""The kinds of program, and which one a seed and a number give."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from sycl_suite.devices.names import EMULATOR
from sycl_suite.fuzzing.dice import Dice
from sycl_suite.fuzzing.families import commands, groups, parameters, pointers
from sycl_suite.fuzzing.families.esimd import generator as esimd
from sycl_suite.fuzzing.program import Program
from sycl_suite.fuzzing.tree import Case
from sycl_suite.verdicts.known_issues import KnownIssue


@dataclass(frozen=True)
class Family:
    generate: Callable[[Dice], Case | None]
    #: Cases in a program: enough that they, and not the headers, take most of its compilation.
    count: int


FAMILIES = {
    "parameters": Family(parameters.generate, 32),
    "commands": Family(commands.generate, 40),
    "esimd": Family(esimd.generate, 20),
    "groups": Family(groups.generate, 16),
    "pointers": Family(pointers.generate, 24),
}
#: Their lengths share no factor, so every combination comes.
_LEVELS = ("-O2", "-O0", "-O2", "-O1", "-O3", "-O2", "-O0")
_SPLITS = ("auto", "per_kernel", "off", "per_source")


def known_causes(issues: Iterable[KnownIssue], family: str) -> list[frozenset[str]]:
    named = (cause.partition("/") for issue in issues for cause in issue.fuzz)
    return [frozenset(traits.split("+")) - {"plain"} for own, _, traits in named if own == family]


def program(seed: int, number: int, names: Sequence[str], issues: Iterable[KnownIssue]) -> Program:
    """The families take turns. Any program can be made without those before it."""
    turn, place = divmod(number, len(names))
    name = names[place]
    # Whatever the devices are, so that a seed gives the same programs on any of them.
    avoided = known_causes(
        (each for each in issues if each.applies(each.test, EMULATOR, None)), name
    )
    dice = Dice(f"{seed}/{name}/{turn}", avoided)
    cases = (FAMILIES[name].generate(dice) for _ in range(FAMILIES[name].count))
    level = _LEVELS[turn % len(_LEVELS)]
    split = _SPLITS[(seed + turn + list(FAMILIES).index(name)) % len(_SPLITS)]
    # Every third has a free schedule, and with it the emulator's vectorised code.
    schedule = dice.randrange(1, 10**6) * (-1 if turn % 3 == 2 else 1)
    flags = f"{level} -fsycl-device-code-split={split}"
    return Program(tuple(dict.fromkeys(filter(None, cases))), flags, schedule)
