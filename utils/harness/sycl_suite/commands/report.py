"""Writes a bug report on a test's latest failure to standard output."""

import argparse
import sys

from sycl_suite.diagnosis import recall, thorough
from sycl_suite.diagnosis.incident import Incident
from sycl_suite.diagnosis.lab import Variant
from sycl_suite.errors import UsageError
from sycl_suite.reducing import reduction
from sycl_suite.reducing.oracle import NAME
from sycl_suite.reports import bug, summary
from sycl_suite.reports.bug import Bug
from sycl_suite.running import arguments
from sycl_suite.toolchain import commit_page
from sycl_suite.tracker.database import Database
from sycl_suite.tracker.history import History


def add_arguments(parser: argparse.ArgumentParser) -> None:
    recall.add_arguments(parser)
    arguments.add_budget(parser, 45)
    arguments.add_jobs(parser)
    parser.epilog = (
        "Its first line is the title: sycl-suite report TEST > bug.md; "
        'gh issue create --title "$(head -n 1 bug.md | cut -c 3-)" --body-file bug.md'
    )


def main(args: argparse.Namespace) -> int:
    try:
        incident = recall.incident(args)
    except UsageError as error:
        # It may have failed on another machine, in somebody's log, or once in a long while.
        if not (run := recall.recorded(args)):
            raise
        result = run.results[0]
        history = History(Database(args.db), result.test, result.device, run.full)
        found = Bug(run, result, history, caveat=f"It could not be made to fail again: {error}")
    else:
        found = _investigated(incident, args)
    print(bug.render(found), end="")
    return 0


def _investigated(incident: Incident, args: argparse.Namespace) -> Bug:
    passing = thorough.inquire(incident, recall.good_toolchain(args), _say)
    found = Bug(incident.session.run, incident.result, incident.history)
    found.compiler = incident.session.toolchain.banner
    found.compiler_link = commit_page(found.compiler)
    try:
        _add_reproducer(found, incident, passing, args)
    except UsageError as error:
        found.caveat = f"There is no standalone program: {error}."
    return found


def _add_reproducer(
    found: Bug, incident: Incident, passing: list[Variant], args: argparse.Namespace
) -> None:
    best = reduction.reduce(incident, passing, args.seconds, args.jobs, None)
    found.source, found.file, found.commands = best.source, NAME, best.commands
    found.caveat = "" if best.controlled else reduction.UNCONTROLLED


def _say(text: str) -> None:
    print(summary.printable(text), file=sys.stderr, flush=True)
