"""Shows one test's results, rates and changes of state, device by device."""

import argparse
import textwrap
from collections.abc import Iterator

from sycl_suite import arguments
from sycl_suite.reports import summary, terminal
from sycl_suite.statistics import what_clean_runs_prove
from sycl_suite.tracker import database
from sycl_suite.tracker.entries import Entry
from sycl_suite.tracker.history import History
from sycl_suite.tracker.survey import Catalogue
from sycl_suite.verdicts import known_issues

_SHOWN = 5
_OUTPUT_LINES = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_test(parser)
    parser.add_argument(
        "--last", type=arguments.count, default=10, metavar="N", help="results to list (10)"
    )
    database.add_argument(parser)
    known_issues.add_argument(parser)


def main(args: argparse.Namespace) -> int:
    issues = known_issues.load(args.known_issues)
    for history in Catalogue(database.Database(args.db)).require(args.test, args.device):
        body = "\n".join(_describe(history, issues, args.last))
        print(summary.printable(f"{history.label}\n{textwrap.indent(body, '  ')}\n"))
    return 0


def _describe(history: History, issues: list[known_issues.KnownIssue], count: int) -> Iterator[str]:
    entries = history.latest(count)
    rows = [
        (e.verdict, f"{e.failed}/{e.attempts}", e.place, e.machine, history.seed(e), e.driver)
        for e in entries
    ]
    yield terminal.table([("Verdict", "Failed", "Where", "Machine", "Seed", "Driver"), *rows])
    yield ""
    rates = history.rates
    yield f"Flakes: fails {rates.failing}; again {rates.failing_again}; hangs {rates.hanging}"
    for change in history.changes()[:_SHOWN]:
        yield f"{'Mended' if change.after.works else 'Broke'} {change} {change.after.link}".rstrip()
    clean = history.clean_runs()
    for issue in issues:
        if issue.applies(history.test, history.device, entries[0].toolchain):
            yield issue.standing(clean)
    if last := history.last_failure():
        if clean:
            yield f"Since its last failure: {what_clean_runs_prove(clean)}"
        yield from _last_failure(history, last)


def _last_failure(history: History, entry: Entry) -> Iterator[str]:
    failures = history.failures(entry)
    first, _ = history.sightings(failures) or (entry, entry)
    yield f"Last failure ({entry.place}), first seen ({first.place}):"
    yield from (f"  {failure.outcome}: {failure}" for failure in failures[:_SHOWN])
    yield textwrap.indent(summary.excerpt(history.output(entry), _OUTPUT_LINES), "  | ")
