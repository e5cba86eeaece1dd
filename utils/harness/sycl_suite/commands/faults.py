"""Plants each fault of the reference runtime in turn, and shows which tests catch it."""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from sycl_suite.devices import names
from sycl_suite.devices.device import Device
from sycl_suite.dialect import discovery
from sycl_suite.dialect.script import Script
from sycl_suite.errors import UsageError
from sycl_suite.files import write_atomically
from sycl_suite.model import ExitStatus, Result
from sycl_suite.reports import outputs
from sycl_suite.running import arguments, limits, planning, session, workers, workspace
from sycl_suite.running.attempt import Job
from sycl_suite.running.session import Session
from sycl_suite.verdicts import known_issues
from sycl_suite.verdicts.failures import examine
from sycl_suite.verdicts.judge import Judge


@dataclass
class _Trial:
    """One test under every fault."""

    test: str
    #: Whether it blocks even with no fault, so that it can show nothing.
    broken: bool
    caught: list[str]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_selection(parser)
    known_issues.add_argument(parser)
    parser.add_argument("--only", metavar="FAULT,...", help="these faults, rather than all")
    parser.add_argument(
        "--json", type=outputs.writable, metavar="FILE", help="each fault, and its tests"
    )
    parser.set_defaults(devices=names.EMULATOR)
    parser.epilog = "The exit status is 1 if a fault goes uncaught."


def main(args: argparse.Namespace) -> int:
    scripts = [script for script in discovery.find(args.paths) if script.needs_device]
    current = session.start(arguments.options_from(args))
    session.check_injectable(current.devices)
    faults = args.only.split(",") if args.only else list(session.list_faults(current.env))
    for fault in faults if args.only else ():
        session.check_fault(fault, current.env)
    current.check(scripts)
    catchers: dict[str, set[str]] = {fault: set() for fault in faults}
    with tempfile.TemporaryDirectory() as scratch:
        # An empty tracker: no history may excuse a failure.
        judge = Judge(current.run, Path(scratch, "tracker.db"), args.known_issues)

        def work(script: Script) -> Iterator[_Trial]:
            for device in current.devices:
                yield from _try(current, judge, script, device, faults)

        trials = []
        for trial in workers.run_all(scripts, work, args.jobs):
            trials.append(trial)
            news = "blocks with no fault" if trial.broken else f"catches {len(trial.caught)}"
            print(f"{trial.test}: {news}", file=sys.stderr, flush=True)
            for fault in trial.caught:
                catchers[fault].add(trial.test)
    if all(trial.broken for trial in trials):
        raise UsageError("none of these tests runs and passes on the reference runtime")
    _report({fault: sorted(tests) for fault, tests in catchers.items()}, args.json)
    return ExitStatus.OK if all(catchers.values()) else ExitStatus.BLOCKED


def _try(
    current: Session, judge: Judge, script: Script, device: Device, faults: list[str]
) -> Iterator[_Trial]:
    plan = planning.plan(current, script, device)
    if plan.reason_to_skip:
        return
    with workspace.enter(current, script) as place:

        def under(fault: str, durations: list[float]) -> Result:
            faulty = replace(current, run=replace(current.run, inject=fault))
            limit = limits.for_attempt(durations, [], full=current.run.full)
            job = Job(faulty, script, device, plan.steps, place)
            attempt = examine(job.attempt(current.options.timeout or limit))
            name = device.name.text
            return judge.decide(script.name, name, [attempt], xfail=plan.expected_to_fail)

        sound = under("", [])
        broken = sound.verdict.blocks
        caught = [f for f in faults if not broken and under(f, [sound.duration]).verdict.blocks]
    yield _Trial(script.name, broken, caught)


def _report(catchers: dict[str, list[str]], file: Path | None) -> None:
    for fault, tests in catchers.items():
        print(fault, *(tests or ["NOT CAUGHT"]), sep="\n  ")
    missed = [fault for fault, tests in catchers.items() if not tests]
    print(f"\n{len(catchers) - len(missed)} of {len(catchers)} faults caught", end="")
    print(f"; missed: {', '.join(missed)}" if missed else "")
    if file:
        write_atomically(file, json.dumps({"version": 1, "faults": catchers}, indent=1).encode())
