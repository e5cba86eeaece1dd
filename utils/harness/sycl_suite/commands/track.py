"""Writes known issues that excuse a test's last recorded failure, and nothing else."""

import argparse
from collections import defaultdict
from collections.abc import Iterator

from sycl_suite import arguments
from sycl_suite.errors import UsageError
from sycl_suite.model import UNKNOWN_DEVICE, Outcome, day
from sycl_suite.reports.summary import printable
from sycl_suite.statistics import Rate
from sycl_suite.tracker import database
from sycl_suite.tracker.history import Entry, History
from sycl_suite.tracker.survey import Catalogue
from sycl_suite.verdicts import known_issues
from sycl_suite.verdicts.known_issues import KnownIssue


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_test(parser)
    parser.add_argument("--reason", default="", help="whose fault it is (default: the signature)")
    parser.add_argument("--link", default="", metavar="URL", help="where it is reported")
    database.add_argument(parser)
    known_issues.add_argument(parser)


def main(args: argparse.Namespace) -> int:
    path = args.known_issues or known_issues.DEFAULT_FILE
    present = known_issues.load(path) if path.exists() else []
    histories = Catalogue(database.Database(args.db)).require(args.test, args.device)
    failed = [(history, last) for history in histories if (last := history.last_failure())]
    # A steady failure that has been mended since would make its entry `fixed` at once.
    failed = [(h, last) for h, last in failed if last.failed < last.attempts or not h.clean_runs()]
    if not failed:
        raise UsageError(f"'{args.test}' has no failure to track: it passes")
    new: list[KnownIssue] = []
    for history, entry in failed:
        new += _issues(history, entry, present + new, args)
    if new:
        print(printable(f"Added to {path}:\n{known_issues.add(path, new)}"), end="")
    else:
        print(f"Nothing to add: {path} has this failure already, or it is the machine's fault.")
    return 0


def _issues(
    history: History, entry: Entry, present: list[KnownIssue], args: argparse.Namespace
) -> Iterator[KnownIssue]:
    present = [i for i in present if i.applies(history.test, history.device, entry.toolchain)]
    failures = history.failures(entry)
    cases = defaultdict(list)
    for failure in failures:
        excused = any(issue.excuses(failure) for issue in present)
        if failure.outcome is not Outcome.DEVICE_LOST and not excused:
            cases[failure.outcome, failure.signature, bool(failure.case)].append(failure.case)
    first, _ = history.sightings(failures) or (entry, entry)
    for (outcome, signature, by_case), names in cases.items():
        yield KnownIssue(
            test=history.test,
            outcome=outcome,
            signature=signature,
            reason=args.reason or signature,
            devices=("*" if history.device == UNKNOWN_DEVICE else history.device,),
            toolchains=(entry.toolchain or "*",),
            cases=tuple(names) if by_case else (),
            rate=_rate(history, entry),
            since=day(first.finished),
            link=args.link,
        )


def _rate(history: History, entry: Entry) -> float:
    """For a flake, the lowest rate that the evidence allows, so that it is not dropped early."""
    if entry.failed == entry.attempts:
        return 1.0
    seen = history.rates.failing + history.rates.failing_again
    if not entry.works:
        seen = Rate(entry.failed, entry.attempts)
    return float(f"{(seen if seen.events else Rate(1, seen.trials + 1)).interval[0]:.2g}")
