"""Plants each fault of the reference runtime in turn, and shows which tests catch it."""

import argparse
import itertools
import json
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from sycl_suite.devices import names
from sycl_suite.devices.device import Device
from sycl_suite.dialect.script import Script
from sycl_suite.errors import UsageError
from sycl_suite.files import write_atomically
from sycl_suite.model import ExitStatus, Result
from sycl_suite.reports import outputs
from sycl_suite.running import arguments, limits, planning, session, workers, workspace
from sycl_suite.running.attempt import Job
from sycl_suite.running.session import Session
from sycl_suite.verdicts import known_issues
from sycl_suite.verdicts.background import Subject
from sycl_suite.verdicts.judge import Judge


@dataclass
class _Witness:
    """A test on a device, and how it went there with no fault."""

    #: Its place in the list of tests.
    test: int
    device: Device
    seconds: float
    blocks: bool


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_selection(parser)
    known_issues.add_argument(parser)
    parser.add_argument("--only", metavar="FAULT,...", help="these faults, rather than all")
    parser.add_argument(
        "--all", action="store_true", help="every test that catches a fault, not only the quickest"
    )
    parser.add_argument(
        "--json", type=outputs.writable, metavar="FILE", help="each fault, and its tests"
    )
    parser.set_defaults(devices=names.EMULATOR)
    parser.epilog = "The exit status is 1 if a fault goes uncaught."


def main(args: argparse.Namespace) -> int:
    current = session.start(arguments.options_from(args))
    session.check_injectable(current.devices)
    faults = args.only.split(",") if args.only else list(session.list_faults(current.env))
    for fault in faults if args.only else ():
        session.check_fault(fault, current.env)
    scripts = [script for script in current.find(args.paths) if script.needs_device]
    with tempfile.TemporaryDirectory() as scratch:
        # An empty tracker: no history may excuse a failure.
        judge = Judge(current.run, Path(scratch, "tracker.db"), args.known_issues)
        trial = _Trial(current, judge, scripts)
        witnesses = _sound_witnesses(trial, args.jobs)

        def hunt(fault: str) -> Iterator[tuple[str, list[str]]]:
            found = (scripts[w.test].name for w in witnesses if trial.catches(w, fault))
            yield fault, sorted(set(itertools.islice(found, None if args.all else 1)))

        catchers = {}
        for fault, tests in workers.run_all(faults, hunt, args.jobs):
            catchers[fault] = tests
            print(f"{fault:32} {' '.join(tests) or 'NOT CAUGHT'}", flush=True)
    missed = [fault for fault in faults if not catchers[fault]]
    summary = f"{len(faults) - len(missed)} of {len(faults)} faults caught"
    print(f"\n{summary}; missed: {', '.join(missed)}" if missed else f"\n{summary}")
    if args.json:
        document = {"version": 1, "faults": catchers}
        write_atomically(args.json, json.dumps(document, indent=1, sort_keys=True).encode())
    return ExitStatus.BLOCKED if missed else ExitStatus.OK


@dataclass
class _Trial:
    """Single attempts, judged as `run --inject` would judge them. Use it only in a worker."""

    session: Session
    judge: Judge
    scripts: list[Script]

    def without_fault(self, test: int) -> Iterator[_Witness]:
        for device in self.session.devices:
            if result := self._result(test, device, "", []):
                yield _Witness(test, device, result.duration, result.verdict.blocks)

    def catches(self, witness: _Witness, fault: str) -> bool:
        result = self._result(witness.test, witness.device, fault, [witness.seconds])
        return bool(result and result.verdict.blocks)

    def _result(self, test: int, device: Device, fault: str, past: list[float]) -> Result | None:
        script, sound = self.scripts[test], self.session
        plan = planning.plan(sound, script, device)
        if not plan.steps:
            return None
        faulty = replace(sound, run=replace(sound.run, inject=fault))
        limit = sound.options.timeout or limits.for_attempt(past, [], full=sound.run.full)
        trial = self.judge.trial(
            Subject(script.name, device.name.text, xfail=plan.expected_to_fail)
        )
        with workspace.enter(sound, script) as place:
            attempt = Job(faulty, script, device, plan.steps, place, trial.is_known).attempt(limit)
        return trial.decide([attempt])


def _sound_witnesses(trial: _Trial, jobs: int) -> list[_Witness]:
    """The quickest first. A test that blocks with no fault can show nothing."""
    print(f"Running {len(trial.scripts)} tests with no fault", file=sys.stderr, flush=True)
    witnesses = list(workers.run_all(range(len(trial.scripts)), trial.without_fault, jobs))
    for name in sorted({trial.scripts[w.test].name for w in witnesses if w.blocks}):
        print(f"{name}: blocks with no fault, so it is left out", file=sys.stderr)
    if all(witness.blocks for witness in witnesses):
        raise UsageError("none of these tests runs and passes on the reference runtime")
    return sorted((w for w in witnesses if not w.blocks), key=lambda witness: witness.seconds)
