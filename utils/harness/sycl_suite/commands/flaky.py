"""Lists the tests that flaked lately, and the machines on which timeouts gather."""

import argparse

from sycl_suite.errors import UsageError
from sycl_suite.model import day
from sycl_suite.reports import summary, terminal
from sycl_suite.tracker import database, survey
from sycl_suite.tracker.history import WINDOW


def add_arguments(parser: argparse.ArgumentParser) -> None:
    database.add_argument(parser)


def main(args: argparse.Namespace) -> int:
    tracker = database.Database(args.db)
    if not tracker.path.exists():
        raise UsageError(f"there is no tracker at {tracker.path}: run some tests first")
    rows = [
        (history.label, rates.failing, rates.failing_again, rates.hanging, day(rates.last_flake))
        for history, rates in survey.flaky_tests(tracker)
    ]
    if rows:
        print(terminal.table([("Test", "Fails", "Fails again", "Hangs", "Last flake"), *rows]))
        print(f"\nRates cover each test's last {WINDOW} runs, with 95% intervals.")
    else:
        print(f"No test has flaked in its last {WINDOW} runs.")
    for sentence in summary.suspect_machines(survey.hangs_by_machine(tracker)):
        print(summary.printable(sentence))
    return 0
