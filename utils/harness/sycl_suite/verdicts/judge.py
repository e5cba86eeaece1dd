"""What a run asks of the tracker: past durations, whether to retry, the verdict, and a record."""

import argparse
import subprocess
from collections.abc import Sequence
from pathlib import Path

from sycl_suite import arguments
from sycl_suite.errors import UsageError
from sycl_suite.model import Attempt, Outcome, Result, Run, Verdict
from sycl_suite.tracker import connections, database, recording
from sycl_suite.tracker.database import Database
from sycl_suite.tracker.history import History
from sycl_suite.verdicts import known_issues, rules
from sycl_suite.verdicts.commands import Commands
from sycl_suite.verdicts.evidence import Evidence

_CHANGED = "+changes"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    database.add_argument(parser)
    known_issues.add_argument(parser)
    parser.add_argument(
        "--revision",
        metavar="NAME",
        help="what is being tested (default: the git commit of the current folder)",
    )
    add_baseline_argument(parser)
    parser.add_argument(
        "--repeat",
        type=arguments.count,
        default=1,
        metavar="N",
        help="run each test N times, each with a new seed, or until it fails",
    )


def add_baseline_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--baseline",
        metavar="NAME",
        help="a recorded revision whose failures do not block; 'last' is the latest other one",
    )


def current_revision() -> str:
    """The current folder's commit, marked if it has changes so that it is no baseline."""
    describe = ["git", "describe", "--always", "--abbrev=40", "--exclude=*", f"--dirty={_CHANGED}"]
    try:
        return subprocess.run(describe, capture_output=True, text=True, check=False).stdout.strip()
    except OSError:
        return ""


class Judge:
    """Make one before the first test. It may then be pickled, forked or shared by threads."""

    def __init__(
        self, run: Run, db: Path | None = None, issues_file: Path | None = None, *, repeat: int = 1
    ) -> None:
        self.run = run
        self._repeat = repeat
        self.db = database.location(db)
        self._issues = known_issues.load(issues_file)
        self._commands = Commands(db, issues_file)
        tracker = connections.to(self.db)
        tracker.check()
        if run.baseline:
            run.baseline = recorded_baseline(tracker, run)

    def durations(self, test: str, device: str) -> list[float]:
        """Seconds that the test took on the device lately, newest first."""
        return self.history(test, device).durations()

    def wants_another(
        self, test: str, device: str, attempts: Sequence[Attempt], *, xfail: bool = False
    ) -> bool:
        """Whether to run the same binary again, with the seed that `seed_after` gives."""
        if self._is_repeating(attempts):
            return True
        return self._evidence(test, device, attempts, xfail).wants_another()

    def seed_after(self, attempts: Sequence[Attempt]) -> int:
        """A failure is retried on its own seed. A repeat takes a new one, or it proves nothing."""
        passes = next((n for n, a in enumerate(attempts) if a.failures), len(attempts))
        return (self.run.seed + min(passes, self._repeat - 1)) % 2**64

    def _is_repeating(self, attempts: Sequence[Attempt]) -> bool:
        return len(attempts) < self._repeat and all(a.outcome is Outcome.PASS for a in attempts)

    def decide(
        self, test: str, device: str, attempts: Sequence[Attempt], *, xfail: bool = False
    ) -> Result:
        result = Result(test, device, Verdict.PASS, list(attempts), machine=self.run.machine)
        evidence = self._evidence(test, device, attempts, xfail)
        rules.decide(result, evidence, self.run.baseline, self._commands)
        return result

    def record(self, *results: Result) -> None:
        """Once this returns, killing the process cannot lose the results."""
        recording.record(connections.to(self.db), self.run, results)

    def history(self, test: str, device: str) -> History:
        return History(connections.to(self.db), test, device, self.run.full)

    def _evidence(
        self, test: str, device: str, attempts: Sequence[Attempt], xfail: bool
    ) -> Evidence:
        issues = [i for i in self._issues if i.applies(test, device, self.run.toolchain)]
        return Evidence(attempts, self.history(test, device), issues, xfail, not self.run.case)


def recorded_baseline(tracker: Database, run: Run) -> str:
    """The revision that the run's --baseline stands for."""
    name = run.baseline
    if name == "last":
        # An earlier try at the change under test must not excuse it.
        query = """SELECT revision FROM runs
                   WHERE revision NOT IN ('', ?) AND NOT instr(revision, ?)
                   ORDER BY started DESC LIMIT 1"""
        return tracker.value(query, run.revision, _CHANGED) or ""
    query = """SELECT DISTINCT revision FROM runs WHERE revision = ?1 OR
               (length(?1) >= 7 AND length(revision) = 40 AND instr(revision, ?1) = 1)"""
    found = tracker.rows(query, name)
    if len(found) != 1:
        raise UsageError(
            f"the tracker {tracker.path} has no run of the baseline '{name}': "
            f"run that revision first, or use --baseline last"
        )
    return str(found[0][0])
