"""What changed between two runs, case by case."""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from sycl_suite import git, locations
from sycl_suite.model import NO_DEVICE, CaseOutcome, Excuse, Failure, Result, Run, Verdict
from sycl_suite.verdicts import sampling


class Kind(StrEnum):
    BROKE = "broke"
    NOT_RUN = "no longer runs"
    CHANGED = "fails differently"
    FLAKES = "now flakes"
    MENDED = "mended"
    ADDED = "now runs"


@dataclass
class State:
    """Of a case, or of a test apart from its cases."""

    word: str
    steady: dict[Failure, Failure] = field(default_factory=dict)
    flaky: list[Failure] = field(default_factory=list)

    @property
    def ran(self) -> bool:
        return self.word not in ("absent", "skipped", "infrastructure")

    def __str__(self) -> str:
        failures = [*self.steady] or self.flaky
        word = failures[0].outcome if self.steady else "flaky" if self.flaky else self.word
        words = (f.signature + f" x {f.extent}" * (f.extent > 1) for f in failures[:3])
        return f"{word} ({'; '.join(words)})" if failures else word


@dataclass(frozen=True)
class Difference:
    kind: Kind
    label: str
    #: Empty for the test as a whole.
    case: str
    old: State
    new: State
    blocks: bool


def compare(old: Run, new: Run) -> list[Difference]:
    """The worst first."""
    before, after = ({result.label: result for result in run.results} for run in (old, new))
    absent_devices = vanished_devices(old, new)
    differences = []
    for label in before.keys() | after.keys():
        was, now = _states(before.get(label)), _states(after.get(label))
        # Where the test as a whole was skipped or died, its own line explains the missing cases.
        explained = any(not side[""].ran for side in (was, now)) or _kind(was[""], now[""])
        for case in was.keys() | now.keys():
            pair = was.get(case, State("absent")), now.get(case, State("absent"))
            kind = _kind(*pair)
            if not kind or (case and explained and kind in (Kind.NOT_RUN, Kind.ADDED)):
                continue
            blocks = kind in (Kind.BROKE, Kind.CHANGED) and bool(_worse(*pair))
            if kind is Kind.NOT_RUN:
                sick = before[label].device in absent_devices or now[""].word == "infrastructure"
                sick = sick or (label not in after and not new.complete)
                blocks = not sick and _is_unedited(before[label], after.get(label))
            differences.append(Difference(kind, label, case, *pair, blocks))
    order = list(Kind)
    return sorted(differences, key=lambda d: (not d.blocks, order.index(d.kind), d.label, d.case))


def vanished_devices(old: Run, new: Run) -> set[str]:
    before, after = ({r.device for r in run.results} - {NO_DEVICE} for run in (old, new))
    return before - after - {*new.devices}


def _is_unedited(old: Result, new: Result | None) -> bool:
    if new:
        return old.edition == new.edition or "" in (old.edition, new.edition)
    places = (Path(old.test).absolute(), locations.ROOT / old.test)
    return not any(map(git.was_removed, places)) or any(map(Path.exists, places))


def _states(result: Result | None) -> dict[str, State]:
    if not result or not result.outcome.ran or result.verdict is Verdict.INFRASTRUCTURE:
        sick = result and result.verdict is Verdict.INFRASTRUCTURE
        return {"": State("infrastructure" if sick else "skipped" if result else "absent")}
    states = defaultdict(lambda: State("pass"), {"": State("pass")})
    cases = [case for attempt in result.attempts for case in attempt.cases]
    for case in sorted(cases, key=lambda case: case.outcome is not CaseOutcome.SKIP):
        states[case.name] = State("skipped" if case.outcome is CaseOutcome.SKIP else "pass")
    for failure in dict.fromkeys(f for attempt in result.attempts for f in attempt.failures):
        broken = result.verdict.blocks and failure.excuse is not Excuse.KNOWN_FLAKE
        always = all(failure in attempt.failure_set for attempt in result.attempts)
        if broken or always or failure.excuse in (Excuse.KNOWN, Excuse.PREEXISTING):
            states[failure.case].steady[failure] = failure
        else:
            states[failure.case].flaky.append(failure)
    return dict(states)


def _worse(old: State, new: State) -> list[Failure]:
    """The steady failures that are new, or that have grown."""
    return [
        failure
        for failure in new.steady
        for before in [old.steady.get(failure)]
        if not before
        or failure.lines > before.lines
        or sampling.is_much_more(failure.extent, before.extent)
    ]


def _kind(old: State, new: State) -> Kind | None:
    if not (old.ran or new.ran):
        return None
    if _worse(old, new):
        return Kind.CHANGED if old.steady else Kind.BROKE
    if not new.ran:
        return Kind.NOT_RUN
    if not old.ran:
        return Kind.ADDED
    if {*new.flaky} - {*old.flaky, *old.steady}:
        return Kind.FLAKES
    if old.steady.keys() != new.steady.keys():
        return Kind.CHANGED if new.steady or new.flaky else Kind.MENDED
    # One clean run does not show that a flake is gone.
    return None
