"""Reads the past of one test on one device. Every query is bounded or served by an index."""

import itertools
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from sycl_suite.model import Failure, Outcome, Verdict, day, label_of
from sycl_suite.statistics import Rate
from sycl_suite.tracker.database import Database

#: Rates cover this many of the latest runs: enough to measure a 1% flake, and one that was
#: cured is forgotten in the end.
WINDOW = 1000
_DURATIONS = 50


@dataclass(frozen=True)
class Rates:
    #: Runs whose first attempt failed, in any way.
    failing: Rate
    #: Retries that failed too. Flakes come in bursts, so this is often the higher one.
    failing_again: Rate
    #: Attempts that hung.
    hanging: Rate
    last_flake: float

    @classmethod
    def of(
        cls, counted: int, flakes: int, retries: int, failed: int, hung: int, last: float
    ) -> "Rates":
        """From a series' count of runs, and the columns of FLAKE_SUMS."""
        runs = min(counted, WINDOW)
        again = Rate(failed - flakes, retries)
        return cls(Rate(flakes, runs), again, Rate(hung, runs + retries), last)


FLAKE_SUMS = f"""
    count(*), coalesce(sum(retries), 0), coalesce(sum(failed), 0), coalesce(sum(hung), 0),
    coalesce(max(finished), 0)
    FROM series CROSS JOIN results INDEXED BY flakes ON results.series = series.id
    WHERE verdict = 'flaky' AND ordinal > counted - {WINDOW}"""


@dataclass(frozen=True)
class Entry:
    """One recorded result."""

    id: int
    finished: float
    verdict: Verdict
    outcome: Outcome
    attempts: int
    failed: int
    machine: str
    driver: str
    toolchain: str
    revision: str

    @property
    def works(self) -> bool:
        return self.verdict in (Verdict.PASS, Verdict.FIXED, Verdict.FLAKY)

    @property
    def place(self) -> str:
        """Where in the project's history the result is."""
        toolchain = self.toolchain and f"toolchain {self.toolchain}"
        return ", ".join(filter(None, (short(self.revision), toolchain, day(self.finished))))


def short(revision: str) -> str:
    commit, plus, rest = revision.partition("+")
    return commit[:12] + plus + rest if len(commit) >= 40 else revision


@dataclass(frozen=True)
class Change:
    """The range in which a test changed state."""

    before: Entry | None
    after: Entry

    def __str__(self) -> str:
        if not self.before:
            return f"by its first recorded run ({self.after.place})"
        ends = [self.before, self.after]
        if self.before.toolchain == self.after.toolchain:
            ends = [replace(end, toolchain="") for end in ends]
        return f"after ({ends[0].place}) and by ({ends[1].place})"


class History:
    def __init__(self, database: Database, test: str, device: str, full: bool = False) -> None:
        self.test, self.device, self.full = test, device, full
        self._database = database

    @property
    def label(self) -> str:
        return label_of(self.test, self.device) + (" (--full)" if self.full else "")

    @cached_property
    def _series(self) -> int | None:
        query = "SELECT id FROM series WHERE test = ? AND device = ? AND is_full = ?"
        return self._database.value(query, self.test, self.device, self.full) or None

    def durations(self) -> list[float]:
        """Of the latest runs that came to their end, newest first."""
        query = """SELECT duration FROM (
                     SELECT duration FROM results WHERE series = ? ORDER BY finished DESC LIMIT ?)
                   WHERE duration IS NOT NULL LIMIT ?"""
        return [row[0] for row in self._database.rows(query, self._series, WINDOW, _DURATIONS)]

    @cached_property
    def rates(self) -> Rates:
        counted = self._database.value("SELECT counted FROM series WHERE id = ?", self._series)
        [sums] = self._database.rows(f"SELECT {FLAKE_SUMS} AND series.id = ?", self._series)
        return Rates.of(counted or 0, *sums)

    def latest(self, count: int) -> list[Entry]:
        """Newest first."""
        return self._entries("ORDER BY finished DESC", count=count)

    def at(self, revision: str) -> list[Entry]:
        """The results at a revision, less those that a sick machine spoiled."""
        return self._entries(
            "AND revision = ? AND verdict != 'infrastructure' ORDER BY runs.id DESC",
            revision,
            count=100,
            tables="runs CROSS JOIN results INDEXED BY results_by_run",
        )

    def failures(self, entry: Entry) -> list[Failure]:
        query = """SELECT outcome, text, case_name
                   FROM failures JOIN signatures ON signatures.id = signature
                   WHERE result = ? ORDER BY attempt, case_name"""
        rows = self._database.rows(query, entry.id)
        return [Failure(Outcome(outcome), text, case) for outcome, text, case in rows]

    def seed(self, entry: Entry) -> str:
        query = "SELECT seed FROM attempts WHERE result = ? AND number = 1"
        return self._database.value(query, entry.id) or ""

    def output(self, entry: Entry) -> str:
        text = self._database.value("SELECT text FROM outputs WHERE result = ?", entry.id)
        return zlib.decompress(text).decode() if text else ""

    def last_failure(self) -> Entry | None:
        query = "SELECT result FROM failures WHERE series = ? ORDER BY finished DESC LIMIT 1"
        return self._entry("AND results.id = ?", self._database.value(query, self._series))

    def sightings(self, failures: Iterable[Failure]) -> tuple[Entry, Entry] | None:
        """The first and the last result that showed one of these signatures."""
        query = """SELECT finished, result FROM failures INDEXED BY failures_by_signature
                   WHERE series = ? AND signature = (SELECT id FROM signatures WHERE text = ?)
                   ORDER BY finished {} LIMIT 1"""
        rows = [
            row
            for signature in {failure.signature for failure in failures}
            for order in ("ASC", "DESC")
            for row in self._database.rows(query.format(order), self._series, signature)
        ]
        if not rows:
            return None
        first, last = (self._entries("AND results.id = ?", pick(rows)[1])[0] for pick in (min, max))
        return first, last

    def clean_runs(self) -> int:
        """How many attempts have passed since the last result with a failure."""
        query = """SELECT total(attempts) FROM (
                     SELECT attempts FROM results WHERE series = ?1 AND finished > (
                       SELECT coalesce(max(finished), 0) FROM failures WHERE series = ?1)
                     LIMIT 100000)"""
        return int(self._database.value(query, self._series))

    def began_failing(self, entry: Entry) -> Change:
        """Where the unbroken row of failed results that holds `entry` starts."""
        good = self._entry(
            "AND finished < ? AND verdict IN ('pass', 'fixed', 'flaky') ORDER BY finished DESC",
            entry.finished,
        )
        bad = self._entry(
            "AND finished > ? AND verdict != 'infrastructure' ORDER BY finished",
            good.finished if good else 0,
        )
        return Change(good, bad or entry)

    def changes(self) -> list[Change]:
        """Where the test broke or was mended within the window, newest first."""
        entries = [e for e in self.latest(WINDOW) if e.verdict is not Verdict.INFRASTRUCTURE]
        pairs = itertools.pairwise(entries)
        changes = [Change(old, new) for new, old in pairs if new.works != old.works]
        if entries and not entries[-1].works:
            changes.append(self.began_failing(entries[-1]))
        return changes

    def _entry(self, clauses: str, *parameters: object) -> Entry | None:
        return next(iter(self._entries(clauses, *parameters)), None)

    def _entries(
        self,
        clauses: str,
        *parameters: object,
        count: int = 1,
        tables: str = "results CROSS JOIN runs",
    ) -> list[Entry]:
        query = f"""SELECT results.id, finished, verdict, outcome, attempts, failed, machine,
                           driver, toolchain, revision
                    FROM {tables} ON runs.id = run WHERE series = ? {clauses} LIMIT ?"""
        rows = self._database.rows(query, self._series, *parameters, count)
        return [
            Entry(id, finished, Verdict(verdict), Outcome(outcome), *rest)
            for id, finished, verdict, outcome, *rest in rows
        ]
