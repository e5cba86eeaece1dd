"""Runs a test until it fails, or until a flake of a stated rate is ruled out."""

import argparse
import sys

from sycl_suite import arguments, child, statistics, toolchain
from sycl_suite.model import Attempt, Excuse, ExitStatus, Result
from sycl_suite.reports import outputs, summary, terminal
from sycl_suite.running.arguments import add_timeout
from sycl_suite.statistics import percent
from sycl_suite.tracker import database, survey
from sycl_suite.verdicts import known_issues

_DEFAULT_RATE = 0.1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_test(parser)
    arguments.add_confidence(parser, "the lowest that its history allows, or 10%%")
    toolchain.add_argument(parser)
    add_timeout(parser)
    database.add_argument(parser)
    known_issues.add_argument(parser)
    outputs.add_arguments(parser)


def main(args: argparse.Namespace) -> int:
    tracker = database.Database(args.db)
    rate = args.rate or survey.lowest_flake_rate(tracker, args.test, args.device) or _DEFAULT_RATE
    runs = arguments.repeats(rate, args.confidence)
    print(f"Ruling out a {percent(rate)} flake takes {runs} clean runs.", file=sys.stderr)
    options = child.options(
        devices=args.device,
        toolchain=args.toolchain,
        db=args.db,
        known_issues=args.known_issues,
        timeout=args.timeout,
        repeat=runs,
    )
    run = child.run([*options, "--", args.test], record=True)
    if summary.noteworthy(run) or run.exit_status:
        terminal.show(run)
    for result in run.by_urgency():
        if result.outcome.ran:
            print(summary.printable(f"{result.label}: {_finding(result, args.confidence)}"))
    outputs.write(run, args)
    failed = any(_is_news(attempt) for result in run.results for attempt in result.attempts)
    return run.exit_status or (ExitStatus.BLOCKED if failed else ExitStatus.OK)


def _is_news(attempt: Attempt) -> bool:
    """A steady known failure is no flake, but a known flake is what a repeat looks for."""
    return any(failure.excuse is not Excuse.KNOWN for failure in attempt.failures)


def _finding(result: Result, confidence: float) -> str:
    for number, attempt in enumerate(result.attempts, 1):
        if _is_news(attempt) or not attempt.outcome.ran:
            return f"run {number} ended in '{attempt.outcome}', with seed {attempt.seed}"
    runs = len({abs(attempt.seed or 0) for attempt in result.attempts})
    return statistics.what_clean_runs_prove(runs, confidence)
