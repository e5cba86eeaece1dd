"""Single attempts at tests, judged as `run --inject` would judge them."""

import argparse
import contextlib
import sys
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from sycl_suite.devices import names
from sycl_suite.devices.device import Device
from sycl_suite.dialect.script import Script
from sycl_suite.errors import UsageError
from sycl_suite.model import Result
from sycl_suite.running import arguments, limits, planning, session, workers, workspace
from sycl_suite.running.attempt import Job
from sycl_suite.running.session import Session
from sycl_suite.verdicts import known_issues, lacks
from sycl_suite.verdicts.background import Subject
from sycl_suite.verdicts.judge import Judge


@dataclass(frozen=True)
class Witness:
    """A test on a device."""

    #: Its place in the list of tests.
    test: int
    device: Device
    #: How long it took with no fault, if that is known.
    seconds: float | None = None


@dataclass
class Trial:
    session: Session
    judge: Judge
    scripts: list[Script]
    scratch: Path

    def name_of(self, witness: Witness) -> str:
        return self.scripts[witness.test].name

    def result(
        self, witness: Witness, fault: str, variables: Mapping[str, str] | None = None
    ) -> Result | None:
        """None if the test does not run on the device. Call it only in a worker."""
        script, device, sound = self.scripts[witness.test], witness.device, self.session
        plan = planning.plan(sound, script, device)
        if not plan.steps:
            return None
        env = {**sound.env, **(variables or {})}
        faulty = replace(sound, run=replace(sound.run, inject=fault), env=env)
        past = [] if witness.seconds is None else [witness.seconds]
        limit = sound.options.timeout or limits.for_attempt(past, [], full=sound.run.full)
        trial = self.judge.trial(
            Subject(script.name, device.name.text, xfail=plan.expected_to_fail)
        )
        with workspace.enter(sound, script) as place:
            attempt = Job(faulty, script, device, plan.steps, place, trial.is_known).attempt(limit)
        return trial.decide([attempt])

    def sound_witnesses(self, jobs: int) -> list[Witness]:
        """The quickest first. A test that blocks with no fault can show nothing."""

        def without_fault(test: int) -> Iterator[tuple[Witness, bool]]:
            for device in self.session.devices:
                if result := self.result(Witness(test, device), ""):
                    yield Witness(test, device, result.duration), result.verdict.blocks

        print(f"Running {len(self.scripts)} tests with no fault", file=sys.stderr, flush=True)
        tried = list(workers.run_all(range(len(self.scripts)), without_fault, jobs))
        for name in sorted({self.name_of(witness) for witness, blocks in tried if blocks}):
            print(f"{name}: blocks with no fault, so it is left out", file=sys.stderr)
        if all(blocks for _, blocks in tried):
            raise UsageError("none of these tests runs and passes on the reference runtime")
        return sorted((w for w, blocks in tried if not blocks), key=lambda w: w.seconds or 0)


def was_refused(result: Result) -> bool:
    """Whether the runtime could not run what was planted, which is no test's merit."""
    return any(map(lacks.is_lack, result.attempts[0].failures))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_selection(parser)
    known_issues.add_argument(parser)
    parser.set_defaults(devices=names.EMULATOR)


@contextlib.contextmanager
def start(args: argparse.Namespace) -> Iterator[Trial]:
    current = session.start(arguments.options_from(args))
    session.check_injectable(current.devices)
    scripts = [script for script in current.find(args.paths) if script.needs_device]
    with tempfile.TemporaryDirectory() as scratch:
        # An empty tracker: no history may excuse a failure.
        judge = Judge(current.run, Path(scratch, "tracker.db"), args.known_issues)
        yield Trial(current, judge, scripts, Path(scratch))
