"""Finds the mutants of a test's kernels, and what becomes of one."""

import os
from collections import defaultdict
from dataclasses import dataclass, field
from enum import StrEnum

from sycl_suite.errors import InfrastructureError
from sycl_suite.model import FINDING_START, Outcome, Result
from sycl_suite.planting.trial import Trial, Witness, was_refused


class Fate(StrEnum):
    WRONG_VALUE = "caught by a check of the test"
    FINDING = "caught by a finding"
    DIED = "caught by a crash or a hang"
    SURVIVED = "survived, with other effects on memory"
    UNDECIDED = "survived, in a kernel whose effects vary"
    SAME_EFFECTS = "ran, with the same effects on memory"
    NOT_REACHED = "never ran"
    REFUSED = "did not compile"

    @property
    def caught(self) -> bool:
        return self in (Fate.WRONG_VALUE, Fate.FINDING, Fate.DIED)

    @property
    def missed(self) -> bool:
        """What cannot be decided counts against the suite."""
        return self in (Fate.SURVIVED, Fate.UNDECIDED)


@dataclass(frozen=True)
class Mutant:
    #: The id that the runtime gives the kernel, and the mutant's number there.
    kernel: str
    number: str
    kind: str
    instruction: str

    @property
    def name(self) -> str:
        """For `--inject`."""
        return f"mutant-{self.kernel}-{self.number}"


@dataclass
class Log:
    """What the runtime wrote in one attempt. Kernels go by their ids."""

    names: dict[str, str] = field(default_factory=dict)
    mutants: set[Mutant] = field(default_factory=set)
    #: A digest for each launch, sorted, since a test may be several processes or threads.
    effects: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


@dataclass
class Survey:
    """A test with nothing changed."""

    #: It has no time if it blocked.
    witness: Witness
    log: Log
    #: The kernels whose effects differed between two such runs.
    varying: set[str]

    @property
    def mutants(self) -> list[Mutant]:
        """Of the kernels that it launches, in an order that does not vary."""
        launched = (mutant for mutant in self.log.mutants if mutant.kernel in self.log.effects)
        return sorted(launched, key=lambda mutant: (mutant.kernel, int(mutant.number)))


def survey(trial: Trial, witness: Witness) -> Survey | None:
    """None if the test does not run. Each kernel takes a mutant's path, so that is tested too."""
    result, first = _attempt(trial, witness, "mutant-none")
    if not result:
        return None
    second = Log()
    if first.effects and not result.verdict.blocks:
        result, second = _attempt(trial, witness, "mutant-none")
    if not result or result.verdict.blocks:
        return Survey(witness, Log(), set())
    varying = {k for k, digests in first.effects.items() if second.effects.get(k) != digests}
    return Survey(Witness(witness.test, witness.device, result.duration), first, varying)


def fate_of(trial: Trial, base: Survey, mutant: Mutant) -> Fate:
    result, log = _attempt(trial, base.witness, mutant.name)
    if result and result.verdict.blocks:
        return _how_caught(result)
    if mutant.kernel not in log.effects:
        raise InfrastructureError(f"{trial.name_of(base.witness)} never launched {mutant.name}")
    varies = mutant.kernel in base.varying
    if not varies and log.effects[mutant.kernel] != base.log.effects[mutant.kernel]:
        return Fate.SURVIVED
    tripped, _ = _attempt(trial, base.witness, mutant.name.replace("mutant", "tripwire"))
    if not (tripped and tripped.verdict.blocks):
        return Fate.NOT_REACHED
    return Fate.UNDECIDED if varies else Fate.SAME_EFFECTS


def _how_caught(result: Result) -> Fate:
    if was_refused(result):
        return Fate.REFUSED
    failures = [failure for failure in result.attempts[0].failures if not failure.excuse]
    if any(failure.outcome in (Outcome.CRASH, Outcome.HANG) for failure in failures):
        return Fate.DIED
    # A finding may end the kernel, and then its wrong values say nothing of the test's checks.
    found = any(failure.signature.startswith(FINDING_START) for failure in failures)
    return Fate.FINDING if found else Fate.WRONG_VALUE


def _attempt(trial: Trial, witness: Witness, fault: str) -> tuple[Result | None, Log]:
    file, log = trial.scratch / f"mutants-{os.getpid()}", Log()
    file.write_text("")
    result = trial.result(witness, fault, {"SYCL_EMU_MUTANT_LOG": str(file)})
    for what, kernel, *rest in (line.split("\t") for line in sorted(file.read_text().splitlines())):
        if what == "kernel":
            log.names[kernel] = rest[0]
        elif what == "mutant":
            log.mutants.add(Mutant(kernel, *rest))
        else:
            log.effects[kernel].append(rest[0])
    return result, log
