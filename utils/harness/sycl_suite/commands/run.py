"""Builds and runs tests, and gives each a verdict on each device."""

import argparse
import contextlib
import dataclasses
import signal
import sys

from sycl_suite import sources
from sycl_suite.dialect.script import Script
from sycl_suite.errors import UsageError
from sycl_suite.model import ExitStatus, Run, Verdict
from sycl_suite.reports import outputs, terminal
from sycl_suite.running import arguments, scheduler, selection, session, workspace
from sycl_suite.running.journal import Journal
from sycl_suite.running.session import Session
from sycl_suite.verdicts import judge


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_selection(parser)
    parser.add_argument(
        "--shard", type=selection.parse_shard, metavar="I/N", help="the Ith of N parts, from 1"
    )
    parser.add_argument(
        "--inject",
        default="",
        metavar="FAULT[:PROBABILITY]",
        help="plant a fault in the reference runtime; sycl-emu --list-faults names them",
    )
    parser.add_argument(
        "--resume", action="store_true", help="finish the interrupted run of this same command"
    )
    judge.add_arguments(parser)
    outputs.add_arguments(parser)
    parser.set_defaults(**sources.current().option_defaults())


def main(args: argparse.Namespace) -> int:
    scripts = sources.current().find(args.paths)
    current = session.start(arguments.options_from(args))
    current.check(scripts)
    current.run = dataclasses.replace(
        current.run,
        revision=args.revision or judge.current_revision(),
        baseline=args.baseline or "",
        shard=args.shard,
        tests=[script.name for script in scripts],
    )
    workspace.sweep(current.scratch)
    journal = _open_journal(current, scripts, args.resume)
    try:
        _run_tests(current, selection.of_shard(scripts, args.shard), journal, args)
    finally:
        run = current.run
        if run.complete or run.results:
            terminal.show(run)
        outputs.write(run, args)
        if run.complete:
            journal.remove()
        elif left := journal.unfinished():
            _tell_of_interruption("this run", left.in_flight, len(left.run.results))
    if run.exit_status is ExitStatus.USAGE:
        reasons = dict.fromkeys(r.reason for r in run.results if r.verdict is Verdict.SKIPPED)
        raise UsageError(f"no test ran: all were skipped ({'; '.join(list(reasons)[:5])})")
    return run.exit_status


def _run_tests(
    current: Session, scripts: list[Script], journal: Journal, args: argparse.Namespace
) -> None:
    run = current.run
    referee = judge.Judge(run, args.db, args.known_issues, repeat=args.repeat)
    if not args.resume:
        journal.begin(run)
    tasks = scheduler.tasks_for(current, selection.in_starting_order(scripts, referee))
    _announce(run, len(tasks))
    # A CI service cancels a job with either, and should still get the reports. A job that a shell
    # started in the background begins by ignoring SIGINT.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    progress = terminal.Progress(sum(len(devices) for _, devices in tasks))
    results = scheduler.results(current, referee, tasks, journal, args.jobs)
    with contextlib.closing(progress), contextlib.closing(results):
        for result in results:
            run.results.append(result)
            progress.update(result)
    run.complete = True


def _announce(run: Run, tests: int) -> None:
    toolchain = f"DPC++ {run.toolchain}, " if run.toolchain else ""
    count = f"{tests} test{'s' * (tests != 1)}"
    print(f"{count} on {', '.join(run.devices)} ({toolchain}seed {run.seed})", flush=True)


def _open_journal(current: Session, scripts: list[Script], resume: bool) -> Journal:
    """On resuming, makes the interrupted run the session's."""
    run = current.run
    choice = (run.devices, run.full, run.inject, run.case, run.shard, current.toolchain.prefix)
    journal = Journal((*choice, [script.path for script in scripts]))
    left = journal.unfinished()
    if left:
        _tell_of_interruption("the last run", left.in_flight, len(left.run.results), not resume)
    if resume:
        if not left:
            raise UsageError("there is no interrupted run of these tests and devices to resume")
        if left.run.revision != run.revision:
            raise UsageError(f"the interrupted run tested {left.run.revision}: start a new one")
        # What a sick machine spoiled is run again.
        left.run.results = [r for r in left.run.results if r.verdict is not Verdict.INFRASTRUCTURE]
        current.run = left.run
    return journal


def _tell_of_interruption(which: str, in_flight: list[str], kept: int, hint: bool = True) -> None:
    during = f" during {', '.join(in_flight)}" if in_flight else ""
    advice = "; --resume finishes such a run" if hint else ""
    print(f"sycl-suite: {which} stopped{during}, with {kept} results kept{advice}", file=sys.stderr)
