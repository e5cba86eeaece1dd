"""Builds and runs tests, and gives each a verdict on each device."""

import argparse
import contextlib
import dataclasses
import signal
import sys

from sycl_suite import git, sources
from sycl_suite.diagnosis import after_run
from sycl_suite.diagnosis.inquiry import Effort
from sycl_suite.dialect.config import Mode
from sycl_suite.dialect.script import Script
from sycl_suite.errors import AbsentDeviceError, InfrastructureError, UsageError
from sycl_suite.model import FAULTY, ExitStatus, Run, Verdict
from sycl_suite.reports import outputs, summary, terminal
from sycl_suite.running import (
    absences,
    arguments,
    resuming,
    scheduler,
    selection,
    session,
    workspace,
)
from sycl_suite.running.journal import Journal
from sycl_suite.running.session import Session
from sycl_suite.tracker import baseline
from sycl_suite.tracker.database import Database
from sycl_suite.tracker.entries import short
from sycl_suite.verdicts import judge


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_selection(parser)
    parser.add_argument(
        "--shard", type=selection.parse_shard, metavar="I/N", help="the Ith of N parts, from 1"
    )
    arguments.add_emulator(parser)
    parser.add_argument(
        "--test-mode",
        type=Mode,
        choices=list(Mode),
        default=Mode.FULL,
        help="only build the tests, or only run what that built (default: both)",
    )
    parser.add_argument(
        "--resume", action="store_true", help="finish the interrupted run of this same command"
    )
    _add_daily_loop(parser)
    judge.add_arguments(parser)
    outputs.add_arguments(parser)
    parser.set_defaults(**sources.current().option_defaults())


def _add_daily_loop(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("narrowing a run, and seeing more of it")
    group.add_argument("--list", action="store_true", help="name the tests, and run none")
    group.add_argument(
        "--filter",
        type=selection.parse_filter,
        metavar="REGEX",
        help="tests with this in their name",
    )
    group.add_argument("--case", default="", metavar="GLOB", help="only the cases with such a name")
    group.add_argument("--failed", action="store_true", help="tests that blocked in their last run")
    group.add_argument("--fail-fast", action="store_true", help="stop once a result blocks")
    group.add_argument("--show-output", action="store_true", help="print what every test printed")
    group.add_argument(
        "--experiments",
        type=Effort,
        choices=list(Effort),
        default=Effort.CHEAP,
        help="to find the layer of a failure that blocks (default: those that build nothing)",
    )


def main(args: argparse.Namespace) -> int:
    revision = args.revision or git.current_revision()
    current = _start(args, revision)
    scripts = current.find(args.paths)
    if args.filter:
        scripts = selection.matching(scripts, args.filter)
    if args.failed:
        scripts = selection.failed_last_time(scripts, Database(args.db), current.run)
    if args.list:
        for script in selection.of_shard(scripts, args.shard):
            print(summary.printable(script.name))
        return ExitStatus.OK
    current.run = dataclasses.replace(
        current.run,
        revision=revision,
        baseline=args.baseline or "",
        shard=args.shard,
        tests=[script.name for script in scripts],
    )
    workspace.sweep(current.scratch)
    setting = resuming.setting(current, args.repeat, args.on_base)
    journal = _open_journal(current, scripts, setting if args.resume else None)
    try:
        _run_tests(current, scripts, journal, setting, args)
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
    if run.results and not run.shard and all(result.reason == FAULTY for result in run.results):
        raise UsageError("no test ran: none can run as it is written")
    return run.exit_status


def _start(args: argparse.Namespace, revision: str) -> Session:
    try:
        return session.start(arguments.options_from(args))
    except AbsentDeviceError as error:
        run = Run(revision=revision, baseline=args.baseline or "")
        if run.baseline and error.device in baseline.resolve(Database(args.db), run).devices:
            raise InfrastructureError(f"{absences.vanished(error.device)}: {error}") from error
        raise


def _run_tests(
    current: Session,
    scripts: list[Script],
    journal: Journal,
    setting: str,
    args: argparse.Namespace,
) -> None:
    run, own_seed = current.run, args.seed is not None
    options = {"own_seed": own_seed, "on_base": args.on_base}
    referee = judge.Judge(run, args.db, args.known_issues, repeat=args.repeat, **options)
    journal.begin(run, setting)
    vanished = list(absences.vanished_devices(current, referee))
    run.results += vanished
    # The next baseline has to miss them too.
    run.devices = run.devices + [result.device for result in vanished]
    if not (args.filter or args.failed) and (not run.shard or run.shard.index == 1):
        run.results += absences.gone_tests(current, referee, args.paths, scripts)
    own = selection.in_starting_order(selection.of_shard(scripts, args.shard), referee)
    tasks = scheduler.tasks_for(current, own)
    _announce(current, len(tasks))
    if args.baseline:
        print(
            f"Baseline: {short(run.baseline) or 'none is recorded, so nothing is preexisting'}",
            flush=True,
        )
    # A CI service cancels a job with either, and should still get the reports. A job that a shell
    # started in the background begins by ignoring SIGINT.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    progress = terminal.Progress(sum(len(devices) for _, devices in tasks))
    results = scheduler.results(current, referee, tasks, journal, args.jobs)
    with contextlib.closing(progress), contextlib.closing(results):
        for result in results:
            run.results.append(result)
            progress.update(result, with_output=args.show_output)
            if args.fail_fast and result.verdict.blocks:
                break
        else:
            run.complete = True
    after_run.diagnose_all(current, referee, scripts, args.experiments, args.jobs)


def _announce(current: Session, tests: int) -> None:
    run, devices = current.run, ", ".join(device.name.text for device in current.devices)
    toolchain = f"DPC++ {run.toolchain}, " if run.toolchain else ""
    count = f"{tests} test{'s' * (tests != 1)}"
    print(f"{count} on {devices} ({toolchain}seed {run.seed})", flush=True)


def _open_journal(current: Session, scripts: list[Script], resumed_with: str | None) -> Journal:
    """To resume, give the run's setting. What still holds of the interrupted run joins this one."""
    run, resume = current.run, resumed_with is not None
    choice = (run.devices, run.full, run.inject, run.case, run.shard, current.toolchain.prefix)
    journal = Journal((*choice, [script.path for script in scripts]))
    left = journal.unfinished()
    if resume and not left:
        raise UsageError("there is no interrupted run of these tests and devices to resume")
    if left and resume:
        if left.run.revision != run.revision:
            raise UsageError(f"the interrupted run tested {left.run.revision}: start a new one")
        same = left.setting == resumed_with
        run.results = resuming.still_valid(current, left.run, scripts) if same else []
        if stale := len(left.run.results) - len(run.results):
            print(
                f"sycl-suite: {stale} of its results no longer hold, and are made again",
                file=sys.stderr,
            )
        else:
            run.id = left.run.id
        run.seed = left.run.seed if same else run.seed
    if left:
        kept = len(run.results if resume else left.run.results)
        _tell_of_interruption("the last run", left.in_flight, kept, not resume)
    return journal


def _tell_of_interruption(which: str, in_flight: list[str], kept: int, hint: bool = True) -> None:
    during = f" during {', '.join(in_flight)}" if in_flight else ""
    advice = "; --resume finishes such a run" if hint else ""
    print(f"sycl-suite: {which} stopped{during}, with {kept} results kept{advice}", file=sys.stderr)
