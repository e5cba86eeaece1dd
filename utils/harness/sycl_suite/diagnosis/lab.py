"""Runs a failing test again with one thing changed. Use it only in a worker."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property

from sycl_suite import locations
from sycl_suite.devices.device import Device
from sycl_suite.diagnosis.incident import MOST_REPEATS, Incident
from sycl_suite.dialect.script import Script
from sycl_suite.dialect.slots import Slot
from sycl_suite.dialect.steps import Step
from sycl_suite.model import NO_CASE, Attempt, CaseOutcome, Outcome
from sycl_suite.running import environment, planning, workspace
from sycl_suite.running.attempt import Job
from sycl_suite.running.session import Session
from sycl_suite.toolchain import Toolchain

_LEVEL = re.compile(r" -O[0-3sz]?(?!\S)")


@dataclass(frozen=True)
class Variant:
    """What differs from the run that failed."""

    device: Device | None = None
    without_fault: bool = False
    seed: int | None = None
    #: The toolchain that builds the test, and the one whose libraries it runs on.
    compiler: Toolchain | None = None
    libraries: Toolchain | None = None
    #: Added to each compiler command, in the shell's quoting. A level replaces the test's own.
    flags: str = ""
    variables: Mapping[str, str] = field(default_factory=dict)

    @property
    def rebuilds(self) -> bool:
        return bool(self.compiler or self.flags)


class Answer(Enum):
    FAILS = auto()
    PASSES = auto()
    #: The same case fails, but in another way.
    FAILS_OTHERWISE = auto()
    #: It does not build, load or run there.
    NONE = auto()


class Lab:
    def __init__(self, incident: Incident) -> None:
        self.incident = incident
        #: The variants that passed, in the order in which they were tried.
        self.passing: list[Variant] = []
        #: The other devices on which its case fails too.
        self.failing: list[Device] = []
        #: The only case that runs, once that is known to be enough.
        self.one_case = ""

    @cached_property
    def steps(self) -> list[Step]:
        incident = self.incident
        return planning.plan(incident.session, incident.script, incident.device).steps

    @cached_property
    def reproduces(self) -> bool:
        """Ask this first: without it, a pass says nothing."""
        if self.incident.repeats <= MOST_REPEATS:
            for case in dict.fromkeys((self.incident.failure.case, "")):
                self.one_case = case
                if self.ask(Variant()) is Answer.FAILS:
                    self.passing.clear()
                    return True
        return False

    def ask(self, variant: Variant) -> Answer:
        incident, steps = self.incident, self.steps
        if variant.device:
            steps = planning.plan(self._session(variant), incident.script, variant.device).steps
        for seed in incident.seeds(variant.seed):
            again = replace(variant, seed=seed)
            answer = self._answer(self.run(again, incident.script, steps)) if steps else Answer.NONE
            if answer in (Answer.FAILS, Answer.FAILS_OTHERWISE) and variant.device:
                self.failing.append(variant.device)
            if answer is not Answer.PASSES:
                return answer
        self.passing.append(variant)
        return Answer.PASSES

    def run(self, variant: Variant, script: Script, steps: list[Step]) -> Attempt:
        incident, building = self.incident, self._session(variant)
        device = variant.device or incident.device
        steps = [_with_flags(step, variant.flags) for step in steps]
        chosen = {"SYCL_SUITE_CASE": self.one_case} if self.one_case else {}
        env = {**self._environment(variant.libraries), **variant.variables, **chosen}
        with workspace.enter(building, script) as place:
            builds = [step for step in steps if step.build_key]
            built = Job(building, script, device, builds, place).attempt(incident.limit)
            if built.outcome is Outcome.BUILD_ERROR or builds == steps:
                return built
            # The workspace recalls what was built, so these variables reach only the programs.
            running = replace(building, env=env)
            return Job(running, script, device, steps, place).attempt(incident.limit)

    def _session(self, variant: Variant) -> Session:
        session = self.incident.session
        run = replace(session.run, inject="" if variant.without_fault else session.run.inject)
        run.seed = run.seed if variant.seed is None else variant.seed
        others = [d for d in [variant.device] if d and d not in session.devices]
        session = replace(session, run=run, devices=[*session.devices, *others])
        if variant.rebuilds:
            session.toolchain = variant.compiler or session.toolchain
            session.env = self._environment(variant.compiler)
            name = locations.short_hash(f"{session.toolchain} {variant.flags}")[:8]
            session.scratch = session.scratch / f"experiment-{name}"
        return session

    def _environment(self, toolchain: Toolchain | None) -> dict[str, str]:
        session = self.incident.session
        return environment.moved_to(toolchain, session.env) if toolchain else session.env

    def _answer(self, attempt: Attempt) -> Answer:
        wanted = self.incident.failure
        if wanted in attempt.failure_set:
            return Answer.FAILS
        if attempt.outcome is Outcome.BUILD_ERROR or not attempt.outcome.ran:
            return Answer.NONE
        failures = [f for f in attempt.failures if NO_CASE not in f.signature]
        if any(failure.case == wanted.case for failure in failures):
            return Answer.FAILS_OTHERWISE if wanted.case else Answer.NONE
        passed = {case.name for case in attempt.cases if case.outcome is CaseOutcome.PASS}
        if wanted.case:
            return Answer.PASSES if wanted.case in passed else Answer.NONE
        ended_early = attempt.outcome in (Outcome.CRASH, Outcome.HANG, Outcome.DEVICE_LOST)
        return Answer.NONE if ended_early else Answer.PASSES


def _with_flags(step: Step, flags: str) -> Step:
    if not (flags and step.compiles):
        return step
    line = _LEVEL.sub("", step.line) if _LEVEL.search(f" {flags}") else step.line
    return replace(step, line=line.replace(Slot.CXX, f"{Slot.CXX} {flags}"))
