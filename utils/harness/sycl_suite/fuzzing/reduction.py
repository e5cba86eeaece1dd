"""Shrinks a failing case. One compilation tries many smaller trees at once."""

from collections.abc import Callable, Iterator, Sequence

from sycl_suite.fuzzing import tree
from sycl_suite.fuzzing.tree import Case, Edit, Node

#: Picks those of the cases that still fail in the same way.
Judge = Callable[[Sequence[Case]], list[Case]]


def smaller_cases(case: Case, still_failing: Judge, at_once: int) -> Iterator[Case]:
    """Each is smaller than the one before, and no single edit of the last one fails."""
    refused: set[tuple[Node, tuple[Node, ...]]] = set()
    while candidates := _candidates(case, refused, at_once):
        failing = still_failing(list(candidates))
        refused |= {(edit.old, edit.new) for new, edit in candidates.items() if new not in failing}
        if combined := _combinations(case, [candidates[new] for new in failing]):
            failing += still_failing(combined)
        if failing:
            case = min(failing, key=_weight)
            yield case


def _weight(case: Case) -> tuple[int, int, str]:
    return tree.size(case), len(text := repr(case)), text


def _candidates(
    case: Case, refused: set[tuple[Node, tuple[Node, ...]]], count: int
) -> dict[Case, Edit]:
    """The boldest edits first."""
    untried = (edit for edit in tree.edits(case) if (edit.old, edit.new) not in refused)
    found = {tree.edited(case, [edit]): edit for edit in untried}
    limit, chosen = _weight(case), dict[Case, Edit]()
    for new in sorted(found, key=_weight):
        if len(chosen) < count and _weight(new) < limit and tree.is_valid(new):
            chosen[new] = found[new]
    return chosen


def _combinations(case: Case, edits: list[Edit]) -> list[Case]:
    """The first two edits together, the first three, and so on."""
    kept, results = edits[:1], [tree.edited(case, edits[:1])]
    for edit in edits[1:]:
        new = tree.edited(case, [*kept, edit])
        if new not in results and tree.is_valid(new):
            kept.append(edit)
            results.append(new)
    return results[1:]
