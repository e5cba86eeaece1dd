"""Writes known issues that excuse a test's last recorded failure, and nothing else."""

import argparse
from collections import defaultdict
from collections.abc import Iterator

from sycl_suite import arguments
from sycl_suite.errors import UsageError
from sycl_suite.model import UNKNOWN_DEVICE, Attempt, Excuse, Failure, Outcome, Verdict, day
from sycl_suite.reports.summary import printable
from sycl_suite.statistics import Rate
from sycl_suite.tracker import database
from sycl_suite.tracker.entries import Entry
from sycl_suite.tracker.history import History
from sycl_suite.tracker.survey import Catalogue
from sycl_suite.verdicts import known_issues, sampling
from sycl_suite.verdicts.known_issues import KnownIssue, literal

#: Results that are read for the seeds on which a failure shows.
_RECENT = 50


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_test(parser)
    parser.add_argument("--reason", default="", help="whose fault it is (default: the signature)")
    parser.add_argument("--link", default="", metavar="URL", help="where it is reported")
    parser.add_argument("--owner", default="", metavar="NAME", help="who answers for it")
    parser.add_argument(
        "--expires",
        type=known_issues.expiry,
        metavar="DATE",
        help="after this day, as 2030-12-31, `stale` lists it",
    )
    database.add_argument(parser)
    known_issues.add_argument(parser)


def main(args: argparse.Namespace) -> int:
    path = args.known_issues or known_issues.DEFAULT_FILE
    present = known_issues.load(path if path.exists() else None)
    histories = Catalogue(database.Database(args.db)).require(args.test, args.device)
    failed = [
        (history, last)
        for history in histories
        if (last := history.last_failure(unknown=True) or history.last_failure())
    ]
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
        rate, seed = _rate_and_seed(history, entry, failure)
        allowed = 0 if failure.excuse in (Excuse.KNOWN, Excuse.KNOWN_FLAKE) else rate
        covered = any(issue.excuses(failure) and issue.rate >= allowed for issue in present)
        if failure.outcome is not Outcome.DEVICE_LOST and not covered:
            key = (failure.outcome, failure.signature, failure.lines, rate, seed)
            # A flake that stalls or kills the program may do so in any case.
            by_case = failure.is_message or (bool(failure.case) and rate == 1)
            cases[key, by_case].append(literal(failure.case))
    first, _ = history.sightings(failures) or (entry, entry)
    for ((outcome, signature, lines, rate, seed), by_case), names in cases.items():
        yield KnownIssue(
            test=literal(history.test),
            outcome=outcome,
            signature=signature,
            reason=args.reason or signature,
            devices=("*" if history.device == UNKNOWN_DEVICE else history.device,),
            toolchains=(entry.toolchain or "*",),
            cases=tuple(names) if by_case else (),
            lines=lines,
            rate=rate,
            seed=seed,
            since=day(first.finished),
            link=args.link,
            owner=args.owner,
            expires=args.expires or "",
        )


def _rate_and_seed(history: History, entry: Entry, failure: Failure) -> tuple[float, int | None]:
    """The seed is given for a failure that may depend on it."""

    def shows(attempt: Attempt) -> bool:
        return failure in attempt.failure_set

    seed = next(filter(shows, history.attempts(entry))).seed

    def alike(entries: list[Entry]) -> list[Attempt]:
        attempts = (attempt for each in entries for attempt in history.attempts(each))
        return [a for a in attempts if sampling.is_free(a.seed) == sampling.is_free(seed)]

    groups = sampling.by_seed(own := alike([entry]))
    if all(map(shows, own)):
        # With a single seed, nothing says that it fails on the others too.
        return 1.0, seed if len(groups) == 1 and entry.outcome is not Outcome.BUILD_ERROR else None
    if all(map(shows, groups[seed])) and len(groups) > 1:
        began = history.showing(failure, _RECENT)[-1].finished
        since = [each for each in history.latest(_RECENT) if each.finished >= began]
        seeds = sampling.by_seed(alike(since or [entry])).values()
        return _estimate(Rate(sum(any(map(shows, group)) for group in seeds), len(seeds))), seed
    if entry.verdict is Verdict.FLAKY and (flakes := history.flakes[failure]):
        rates = history.rates
        return _estimate(Rate(flakes, rates.failing.trials + rates.failing_again.trials)), None
    return _estimate(sampling.rate(own, shows)), None


def _estimate(seen: Rate) -> float:
    """Laplace's rule, which keeps a rate from few runs away from 0 and 1."""
    return min(0.99, float(f"{(seen.events + 1) / (seen.trials + 2):.2g}"))
