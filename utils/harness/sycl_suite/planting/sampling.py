"""Draws mutants so that neither the largest kernels nor the commonest instructions take over."""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence

from sycl_suite.planting.mutants import Mutant


def draw(
    mutants: Mapping[str, Sequence[Mutant]], count: int, seed: int
) -> list[tuple[str, Mutant]]:
    """Each draw picks a test, then a kind of mutation that it has left, then one such mutant."""
    left: dict[str, dict[str, list[Mutant]]] = defaultdict(lambda: defaultdict(list))
    for test in sorted(mutants):
        for mutant in mutants[test]:
            left[test][mutant.kind].append(mutant)
    dice = random.Random(seed)
    drawn: list[tuple[str, Mutant]] = []
    while left and len(drawn) < count:
        test = dice.choice(list(left))
        kind = dice.choice(list(left[test]))
        drawn.append((test, left[test][kind].pop(dice.randrange(len(left[test][kind])))))
        if not left[test][kind]:
            del left[test][kind]
        if not left[test]:
            del left[test]
    return drawn
