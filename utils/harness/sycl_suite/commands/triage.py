"""Says of each failure in a log what it is, whether it is tracked, and what to do next."""

import argparse
import shlex

from sycl_suite import child, locations
from sycl_suite.logs import reading
from sycl_suite.logs.setting import todays_name
from sycl_suite.logs.triage import Triage
from sycl_suite.model import UNKNOWN_DEVICE, Result, Run
from sycl_suite.reports import outputs, terminal
from sycl_suite.tracker import baseline, database, recording
from sycl_suite.verdicts import judge, known_issues
from sycl_suite.verdicts.commands import Commands


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("log", metavar="LOG", help="a file, or - for standard input")
    database.add_argument(parser)
    known_issues.add_argument(parser)
    parser.add_argument(
        "--record", action="store_true", help="add the log's results to the tracker, once"
    )
    parser.add_argument("--revision", default="", metavar="NAME", help="what the log tested")
    parser.add_argument("--machine", metavar="NAME", help="where it ran, if the log does not say")
    parser.add_argument("--device", help="the device of the tests for which the log names none")
    parser.add_argument(
        "--toolchain", metavar="VERSION", help="the release that it tested, if the log does not say"
    )
    judge.add_baseline_argument(parser)
    outputs.add_arguments(parser)


def main(args: argparse.Namespace) -> int:
    issues = known_issues.load(args.known_issues)
    log = reading.read(args.log, todays_name(args.device or UNKNOWN_DEVICE))
    tracker = database.Database(args.db, create=args.record)
    run = Run(
        id=locations.short_hash(f"{log.checksum} {args.revision}{args.device or ''}"),
        # A log that names several may have used one to build another.
        toolchain=args.toolchain or (min(log.toolchains) if len(log.toolchains) == 1 else ""),
        revision=args.revision,
        baseline=args.baseline or "",
        machine=args.machine or log.machine,
        complete=True,
    )
    base = baseline.resolve(tracker, run, on_base=args.on_base)
    commands = Commands(args.db, args.known_issues)
    triage = Triage(run, tracker, issues, commands, base)
    run.results = triage.results(log)
    run.devices = sorted({result.device for result in run.results})
    recorded = tracker.value("SELECT id FROM runs WHERE uuid = ?", run.id)
    if args.record and not recorded:
        tracker.check()
        tests = [result for result in run.results if not result.test.startswith("(")]
        recording.record(tracker, run, [triage.as_recorded(result) for result in tests])
    elif not recorded:
        for result in run.results:
            _record_first(result, commands, args)
    terminal.show(run)
    outputs.write(run, args)
    return run.exit_status


def _record_first(result: Result, commands: Commands, args: argparse.Namespace) -> None:
    """The commands that advice names read the tracker, which does not have this log yet."""
    if not result.advice:
        return
    names = ("db", "known_issues", "revision", "machine", "device", "toolchain")
    options = child.options(**{name: getattr(args, name) for name in names})
    for name in ("track", "history"):
        command = commands.line(name, result)
        record = shlex.join([shlex.split(command)[0], "triage", args.log, "--record", *options])
        both = f"{record} >/dev/null; {command}"
        if args.log == "-":
            both = "triage this log with --record, which gives the command."
        result.advice = result.advice.replace(command, both)
