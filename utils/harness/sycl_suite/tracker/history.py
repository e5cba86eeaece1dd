"""Reads the past of one test on one device. Every query is bounded or served by an index."""

import itertools
import json
import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from sycl_suite.model import Attempt, Excuse, Failure, Outcome, Verdict, label_of
from sycl_suite.statistics import Rate
from sycl_suite.tracker.database import Database
from sycl_suite.tracker.entries import Change, Entry

#: Rates cover this many of the latest runs: enough to measure a 1% flake, and one that was
#: cured is forgotten in the end.
WINDOW = 1000
_DURATIONS = 50
_ENTRIES_OF_A_REVISION = 20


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


class History:
    def __init__(self, database: Database, test: str, device: str, full: bool = False) -> None:
        self.test, self.device, self.full = test, device, full
        self._database = database
        self._attempts: dict[int, list[Attempt]] = {}

    @property
    def label(self) -> str:
        return label_of(self.test, self.device) + (" (--full)" if self.full else "")

    @cached_property
    def _series(self) -> int | None:
        query = "SELECT id FROM series WHERE test = ? AND device = ? AND is_full = ?"
        return self._database.value(query, self.test, self.device, self.full) or None

    @property
    def exists(self) -> bool:
        return self._series is not None

    def siblings(self) -> list["History"]:
        """The same test on other devices, and with or without --full."""
        query = "SELECT test, device, is_full FROM series WHERE test = ? AND id IS NOT ?"
        rows = self._database.rows(query, self.test, self._series)
        return [History(self._database, *row) for row in rows]

    def durations(self, edition: str | None = None) -> list[float]:
        """Of the latest runs that came to their end, newest first."""
        query = """SELECT duration FROM (
                     SELECT duration, edition FROM results WHERE series = ?1
                     ORDER BY finished DESC LIMIT ?2)
                   WHERE duration IS NOT NULL AND edition = coalesce(?3, edition) LIMIT ?4"""
        rows = self._database.rows(query, self._series, WINDOW, edition, _DURATIONS)
        return [row[0] for row in rows]

    @cached_property
    def flakes(self) -> Counter[Failure]:
        """The failures behind `rates`, each with the number of attempts that showed it."""
        query = f"""SELECT failures.outcome, text, case_name,
                           sum(length(shown) - length(replace(shown, ',', '')) + 1)
                    FROM series CROSS JOIN results INDEXED BY flakes ON results.series = series.id
                    CROSS JOIN failures ON result = results.id
                    CROSS JOIN signatures ON signatures.id = signature
                    WHERE verdict = 'flaky' AND ordinal > counted - {WINDOW} AND series.id = ?
                      AND excuse = '' GROUP BY 1, 2, 3"""
        rows = self._database.rows(query, self._series)
        return Counter({Failure(Outcome(kind), *names): count for kind, *names, count in rows})

    @cached_property
    def rates(self) -> Rates:
        counted = self._database.value("SELECT counted FROM series WHERE id = ?", self._series)
        [sums] = self._database.rows(f"SELECT {FLAKE_SUMS} AND series.id = ?", self._series)
        return Rates.of(counted or 0, *sums)

    def latest(self, count: int) -> list[Entry]:
        """Newest first."""
        return self._entries("AND verdict != 'skipped' ORDER BY finished DESC", count=count)

    def at(self, revision: str) -> list[Entry]:
        runs = self._database.rows("SELECT id FROM runs WHERE revision = ?", revision)
        return [entry for entry in self.in_runs([row[0] for row in runs]) if entry.outcome.ran]

    def in_runs(self, runs: list[int]) -> list[Entry]:
        """Newest first, less those that a sick machine spoiled."""
        return self._entries(
            """AND runs.id IN (SELECT value FROM json_each(?)) AND verdict != 'infrastructure'
               ORDER BY runs.id DESC""",
            json.dumps(runs),
            count=_ENTRIES_OF_A_REVISION,
            tables="runs CROSS JOIN results INDEXED BY results_by_run",
        )

    def showing(self, failure: Failure, count: int) -> list[Entry]:
        """The latest results with this failure, newest first."""
        query = """SELECT result FROM failures INDEXED BY failures_by_signature
                   WHERE series = ? AND signature = (SELECT id FROM signatures WHERE text = ?)
                     AND case_name = ? AND outcome = ? ORDER BY finished DESC LIMIT ?"""
        identity = failure.signature, failure.case, failure.outcome
        rows = self._database.rows(query, self._series, *identity, count)
        return [entry for row in rows for entry in self._entries("AND results.id = ?", *row)]

    def attempts(self, entry: Entry) -> list[Attempt]:
        """With their seeds and failures, but no output. An extent of 0 is not known."""
        if entry.id not in self._attempts:
            query = "SELECT outcome, duration, seed FROM attempts WHERE result = ? ORDER BY number"
            attempts = self._attempts[entry.id] = [
                Attempt(Outcome(outcome), duration, None if seed is None else int(seed))
                for outcome, duration, seed in self._database.rows(query, entry.id)
            ]
            for failure, shown in self._failures(entry):
                for number in shown.split(","):
                    attempts[int(number) - 1].failures.append(failure)
        return [attempt for attempt in self._attempts[entry.id] if attempt.outcome.ran]

    def failures(self, entry: Entry) -> list[Failure]:
        return [failure for failure, _ in self._failures(entry)]

    def _failures(self, entry: Entry) -> list[tuple[Failure, str]]:
        query = """SELECT outcome, text, case_name, coalesce(extent, 0), lines, excuse, shown
                   FROM failures JOIN signatures ON signatures.id = signature
                   WHERE result = ? ORDER BY attempt, case_name"""
        return [
            (Failure(Outcome(kind), text, case, "", extent, lines, excuse=Excuse(excuse)), shown)
            for kind, text, case, extent, lines, excuse, shown in self._database.rows(
                query, entry.id
            )
        ]

    def cases(self, entry: Entry) -> set[str]:
        """Those that ran."""
        query = """SELECT names FROM results JOIN case_lists ON case_lists.id = cases
                   WHERE results.id = ?"""
        names = self._database.value(query, entry.id)
        return set(zlib.decompress(names).decode().split("\n")) if names else set()

    def device_has_passed_others(self, run: str) -> bool:
        query = """SELECT 1 FROM runs CROSS JOIN results INDEXED BY results_by_run ON run = runs.id
                   CROSS JOIN series ON series.id = series
                   WHERE uuid = ? AND device = ? AND verdict = 'pass' LIMIT 1"""
        return bool(self._database.value(query, run, self.device))

    def last_failing_seed(self) -> int | None:
        entry = self.last_failure()
        return next((a.seed for a in self.attempts(entry) if a.failures), None) if entry else None

    def seed(self, entry: Entry) -> str:
        query = "SELECT seed FROM attempts WHERE result = ? AND number = 1"
        return self._database.value(query, entry.id) or ""

    def stack(self, entry: Entry) -> tuple[str, dict[str, str]]:
        """The toolchain's prefix and the components' digests; empty if they were not recorded."""
        query = """SELECT prefix, components FROM results JOIN runs ON runs.id = run
                   WHERE results.id = ?"""
        [(prefix, components)] = self._database.rows(query, entry.id)
        return prefix, json.loads(components)

    def first_with(self, failure: Failure, *, after: float) -> Entry | None:
        later = [entry for entry in self.showing(failure, WINDOW) if entry.finished > after]
        return later[-1] if later else None

    def last_without(self, failure: Failure, *, before: float) -> Entry | None:
        """The latest result in which the test, or the failure's case, ran and did not fail."""
        for entry in (entry for entry in self.latest(WINDOW) if entry.finished < before):
            if entry.verdict is Verdict.PASS or (
                entry.verdict in (Verdict.KNOWN, Verdict.FIXED, Verdict.PREEXISTING)
                and (failure.case in self.cases(entry) or not failure.case)
                and all(other.case not in (failure.case, "") for other in self.failures(entry))
            ):
                return entry
        return None

    def output(self, entry: Entry) -> str:
        text = self._database.value("SELECT text FROM outputs WHERE result = ?", entry.id)
        return zlib.decompress(text).decode() if text else ""

    def last_failure(self, *, unknown: bool = False) -> Entry | None:
        """With `unknown`, the last one that no known issue covered."""
        query = """SELECT result FROM failures WHERE series = ? AND NOT (? AND excuse LIKE 'known%')
                   ORDER BY finished DESC LIMIT 1"""
        return self._entry("AND results.id = ?", self._database.value(query, self._series, unknown))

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
        """How many attempts have had no failure but steady known ones, since the last that had."""
        query = """SELECT total(attempts) FROM (
                     SELECT attempts FROM results WHERE series = ?1 AND outcome != 'skipped'
                       AND finished > coalesce((
                         SELECT finished FROM failures WHERE series = ?1 AND excuse != 'known'
                         ORDER BY finished DESC LIMIT 1), 0)
                     LIMIT 100000)"""
        return int(self._database.value(query, self._series))

    def began_failing(self, entry: Entry) -> Change:
        """Where the unbroken row of failed results that holds `entry` starts."""
        good = self._entry(
            "AND finished < ? AND verdict IN ('pass', 'fixed', 'flaky') ORDER BY finished DESC",
            entry.finished,
        )
        bad = self._entry(
            "AND finished > ? AND verdict NOT IN ('infrastructure', 'skipped') ORDER BY finished",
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
                           driver, toolchain, revision, edition, branch, role, subject, link
                    FROM {tables} ON runs.id = run WHERE series = ? {clauses} LIMIT ?"""
        rows = self._database.rows(query, self._series, *parameters, count)
        return [Entry.of(row) for row in rows]
