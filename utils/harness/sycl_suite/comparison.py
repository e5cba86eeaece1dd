"""What changed between two runs, case by case."""

from dataclasses import dataclass
from enum import StrEnum

from sycl_suite.model import CaseOutcome, Result, Run, Verdict


class Kind(StrEnum):
    BROKE = "broke"
    NOT_RUN = "no longer runs"
    FLAKES = "now flakes"
    CHANGED = "fails differently"
    MENDED = "mended"
    ADDED = "now runs"


@dataclass(frozen=True)
class State:
    """Of a case, or of a test apart from its cases."""

    word: str
    signature: str = ""

    @property
    def ran(self) -> bool:
        return self.word not in ("absent", "skipped", "infrastructure")

    @property
    def broken(self) -> bool:
        return bool(self.signature) and self.word != "flaky"

    def __str__(self) -> str:
        return f"{self.word} ({self.signature})" if self.signature else self.word


_ABSENT, _PASS, _SKIPPED = State("absent"), State("pass"), State("skipped")


@dataclass(frozen=True)
class Difference:
    kind: Kind
    label: str
    #: Empty for the test as a whole.
    case: str
    old: State
    new: State


def compare(old: Run, new: Run) -> list[Difference]:
    """The worst first."""
    before, after = ({result.label: _states(result) for result in r.results} for r in (old, new))
    differences = []
    for label in before.keys() | after.keys():
        was, now = before.get(label, {}), after.get(label, {})
        # Where the test as a whole was skipped or died, its own line explains the missing cases.
        explained = any(side.get("") != _PASS for side in (was, now))
        for case in was.keys() | now.keys():
            pair = was.get(case, _ABSENT), now.get(case, _ABSENT)
            kind = _kind(*pair)
            if kind and not (case and explained and kind in (Kind.NOT_RUN, Kind.ADDED)):
                differences.append(Difference(kind, label, case, *pair))
    order = list(Kind)
    return sorted(differences, key=lambda d: (order.index(d.kind), d.label, d.case))


def _states(result: Result) -> dict[str, State]:
    if result.verdict in (Verdict.SKIPPED, Verdict.INFRASTRUCTURE):
        return {"": State(result.verdict)}
    states = {"": _PASS}
    for attempt in result.attempts:
        for case in attempt.cases:
            states[case.name] = _SKIPPED if case.outcome is CaseOutcome.SKIP else _PASS
    failures = [{failure.case: failure for failure in a.failures} for a in result.attempts]
    for in_attempt in reversed(failures):
        for name, failure in in_attempt.items():
            steady = result.verdict.blocks or all(name in others for others in failures)
            states[name] = State(failure.outcome if steady else "flaky", failure.signature)
    return states


def _kind(old: State, new: State) -> Kind | None:
    if old == new or not (old.ran or new.ran):
        return None
    if new.broken:
        return Kind.CHANGED if old.broken else Kind.BROKE
    if not new.ran:
        return Kind.NOT_RUN
    if not old.ran:
        return Kind.ADDED
    if new.signature:
        return Kind.CHANGED if old.signature else Kind.FLAKES
    # One clean run does not show that a flake is gone.
    return Kind.MENDED if old.broken else None
