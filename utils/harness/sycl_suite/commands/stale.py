"""Lists the known issues that somebody should look at again."""

import argparse
import itertools
from collections.abc import Iterator

from sycl_suite import git, locations
from sycl_suite.model import ExitStatus, Outcome
from sycl_suite.reports import terminal
from sycl_suite.statistics import runs_needed
from sycl_suite.tracker import database, survey
from sycl_suite.tracker.history import WINDOW, History
from sycl_suite.verdicts import known_issues
from sycl_suite.verdicts.known_issues import KnownIssue


def add_arguments(parser: argparse.ArgumentParser) -> None:
    database.add_argument(parser)
    known_issues.add_argument(parser)
    parser.epilog = "The exit status is 1 if any is stale."


def main(args: argparse.Namespace) -> int:
    issues = known_issues.load(args.known_issues)
    histories = survey.all_histories(database.Database(args.db))
    rows = [
        (issue.test, issue.owner or "-", why, issue)
        for issue in issues
        if (why := "; ".join(_reasons(issue, histories)))
    ]
    if rows:
        print(terminal.table([("Test", "Owner", "Stale because", "Issue"), *rows]), end="\n\n")
    print(f"{len(rows)} of {len(issues)} known issues {'is' if len(rows) == 1 else 'are'} stale.")
    return ExitStatus.BLOCKED if rows else ExitStatus.OK


def _reasons(issue: KnownIssue, histories: list[History]) -> Iterator[str]:
    if issue.overdue:
        yield f"it expired on {issue.expires}"
    own = [h for h in histories if issue.applies(h.test, h.device, None, full=h.full)]
    if "*" not in issue.test and _is_gone(issue.test):
        yield "its test is gone"
    elif not issue.only_with:
        clean = [runs for history in own if (runs := _clean_runs(issue, history)) is not None]
        needed = 1 if issue.rate == 1 else runs_needed(issue.rate)
        if clean and min(clean) >= needed:
            yield f"it has not shown in the last {min(clean)} run{'s' * (min(clean) > 1)}"


def _is_gone(test: str) -> bool:
    path = locations.ROOT / test
    shipped = test.partition("/")[0] in locations.SUITES and git.was_removed(path)
    return shipped or (test.startswith("/") and not path.exists())


def _clean_runs(issue: KnownIssue, history: History) -> int | None:
    """Since it last showed there; None if nothing that it applies to has run."""
    ran = [
        entry
        for entry in history.latest(WINDOW)
        if issue.applies(history.test, history.device, entry.toolchain)
        and (entry.outcome in (Outcome.PASS, Outcome.FAIL, issue.outcome))
    ]
    clean = itertools.takewhile(lambda e: not any(map(issue.is_about, history.failures(e))), ran)
    return sum(entry.attempts for entry in clean) if ran else None
