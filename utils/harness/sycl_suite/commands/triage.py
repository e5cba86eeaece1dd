"""Says of each failure in a log what it is, whether it is tracked, and what to do next."""

import argparse

from sycl_suite.locations import short_hash
from sycl_suite.logs import reading
from sycl_suite.logs.triage import Triage
from sycl_suite.model import Run
from sycl_suite.reports import outputs, terminal
from sycl_suite.tracker import database, recording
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
    judge.add_baseline_argument(parser)
    outputs.add_arguments(parser)


def main(args: argparse.Namespace) -> int:
    issues = known_issues.load(args.known_issues)
    log = reading.read(args.log)
    tracker = database.Database(args.db, create=args.record)
    run = Run(
        id=short_hash(f"{log.checksum} {args.revision}"),
        revision=args.revision,
        baseline=args.baseline or "",
        machine=args.machine or log.machine,
        complete=True,
    )
    if run.baseline:
        run.baseline = judge.recorded_baseline(tracker, run)
    run.results = Triage(run, tracker, issues, Commands(args.db, args.known_issues)).results(log)
    run.devices = sorted({result.device for result in run.results})
    if args.record and not tracker.value("SELECT id FROM runs WHERE uuid = ?", run.id):
        tracker.check()
        recording.record(tracker, run, [r for r in run.results if not r.test.startswith("(")])
    terminal.show(run)
    outputs.write(run, args)
    return run.exit_status
