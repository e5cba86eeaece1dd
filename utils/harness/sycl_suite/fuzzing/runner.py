"""Builds and runs a program as any test is, and says which of its cases failed and how."""

import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from sycl_suite import locations
from sycl_suite.devices.device import Device
from sycl_suite.dialect.probes import COMPILER_CRASH
from sycl_suite.errors import InfrastructureError, UsageError
from sycl_suite.fuzzing.program import Program
from sycl_suite.fuzzing.tree import Case
from sycl_suite.model import FINDING_START, Attempt, CaseOutcome, Failure, Outcome
from sycl_suite.running import health, planning, workspace
from sycl_suite.running.attempt import Job
from sycl_suite.running.session import Session
from sycl_suite.sources import generated
from sycl_suite.verdicts import lacks

WRONG_VALUE, COMPILER_CRASHES = "wrong value", "the compiler crashes"
#: A generated program runs for a second or two.
_RUN_SECONDS = 20.0
_FILE = "generated.cpp"


@dataclass(frozen=True)
class Sighting:
    """The gravest failure of one case on one device."""

    device: str
    failure: Failure
    #: The same for all failures that could have one cause.
    symptom: str


@dataclass
class Outcomes:
    #: The devices on which each case passed.
    passed: dict[Case, list[str]] = field(default_factory=dict)
    failed: dict[Case, list[Sighting]] = field(default_factory=dict)
    #: What went wrong outside the cases of a program.
    stray: list[Sighting] = field(default_factory=list)

    def has_traced(self, symptom: str) -> bool:
        return any(self.shows(case, symptom) for case in self.failed)

    def shows(self, case: Case, symptom: str) -> bool:
        return any(each.symptom == symptom for each in self.failed.get(case, ()))


@dataclass(frozen=True)
class Runner:
    """Use it only in a worker. The session's scratch folder is the runner's own."""

    session: Session

    def on(self, devices: Sequence[Device], inject: str) -> "Runner":
        run = replace(self.session.run, inject=inject)
        return Runner(replace(self.session, devices=list(devices), run=run))

    def run(self, program: Program) -> Outcomes:
        outcomes = Outcomes()
        for _ in self.stages(program, outcomes):
            pass
        return outcomes

    def builds(self, program: Program) -> bool:
        return all(each.outcome is not Outcome.BUILD_ERROR for _, each in self._attempts(program))

    def stages(self, program: Program, outcomes: Outcomes) -> Iterator[None]:
        """Yields whenever `outcomes` has grown. A failure outside all cases splits the program."""
        for device, attempt in self._attempts(program):
            failures = [each for each in attempt.failures if not lacks.is_lack(each)]
            stray = [each for each in failures if not each.case]
            if stray and len(program.cases) > 1:
                outcomes.stray.append(sighting := _sighting(device, stray[0], attempt))
                yield
                # One case for each symptom is enough, where all of them may have it.
                for part in (
                    () if outcomes.has_traced(sighting.symptom) else _parts(program, attempt)
                ):
                    yield from self.stages(replace(program, cases=part), outcomes)
                return
            passed = {each.name for each in attempt.cases if each.outcome is CaseOutcome.PASS}
            for name, case in zip(program.names, program.cases, strict=True):
                if own := [each for each in failures if each.case in (name, "")]:
                    outcomes.failed.setdefault(case, []).append(_sighting(device, own[0], attempt))
                elif name in passed:
                    outcomes.passed.setdefault(case, []).append(device)
            yield
            if attempt.outcome is Outcome.BUILD_ERROR:
                return

    def _attempts(self, program: Program) -> Iterator[tuple[str, Attempt]]:
        folder = self.session.scratch / locations.short_hash(program.text)
        session = replace(self.session, scratch=folder).with_seed(program.seed)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _FILE).write_text(program.text)
        script = generated.read(folder / _FILE)
        for device in session.devices:
            plan = planning.plan(session, script, device)
            if plan.error:
                raise UsageError(plan.error.strip())
            if not plan.steps:
                continue
            with workspace.enter(session, script) as place:
                job = Job(session, script, device, plan.steps, place)
                attempt = job.attempt(session.options.timeout or _RUN_SECONDS)
            if (blamed := health.blame_full_disk(session, attempt)) is not attempt:
                raise InfrastructureError(blamed.output.partition("\n")[0])
            yield device.name.text, attempt
        shutil.rmtree(folder)


def _parts(program: Program, attempt: Attempt) -> list[tuple[Case, ...]]:
    """Each case that the compiler points at, and the others; or else two halves."""
    lines = re.findall(rf"{re.escape(_FILE)}:(\d+):\d+: (?:error|note)", attempt.output)
    named = list(dict.fromkeys(filter(None, (program.case_at(int(line)) for line in lines))))
    if named and attempt.outcome is Outcome.BUILD_ERROR:
        others = tuple(case for case in program.cases if case not in named)
        return [*[others] * bool(others), *((case,) for case in named)]
    middle = len(program.cases) // 2
    return [program.cases[:middle], program.cases[middle:]]


def _sighting(device: str, failure: Failure, attempt: Attempt) -> Sighting:
    symptom = failure.signature.partition(" | ")[0]
    if failure.outcome is Outcome.BUILD_ERROR:
        crashed = COMPILER_CRASH.search(attempt.output)
        symptom = COMPILER_CRASHES if crashed else re.sub(r" ?\(?'.*", "", symptom)
        place = re.search(r"^(.+?):\d+:\d+: error: .*", attempt.output, re.MULTILINE)
        if place and not crashed:
            failure = replace(failure, message=place[0].replace(place[1], Path(place[1]).name, 1))
    elif symptom.startswith(FINDING_START):
        symptom = ": ".join(symptom.split(": ")[:3])
    elif failure.is_message and ", expected " in symptom:
        symptom = WRONG_VALUE
    return Sighting(device, failure, symptom)


def is_refusal_of_the_test_itself(sighting: Sighting) -> bool:
    """As opposed to an error inside the toolchain's headers."""
    return sighting.failure.message.startswith(f"{_FILE}:")
