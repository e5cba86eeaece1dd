"""Questions about all tests at once."""

import difflib
from collections import defaultdict
from pathlib import PurePosixPath

from sycl_suite.errors import UsageError
from sycl_suite.statistics import Rate
from sycl_suite.tracker.database import Database
from sycl_suite.tracker.history import FLAKE_SUMS, History, Rates

#: Machines and hangs are looked at over this many of the latest results: a sick machine is news.
_RECENT_RESULTS = 100_000
_RECENT = f"results.id > (SELECT max(id) FROM results) - {_RECENT_RESULTS}"


class Catalogue:
    """The tests that the tracker has, found by a name or a path that ends the same way."""

    def __init__(self, database: Database, series: list[tuple[str, str, bool]] | None = None):
        """`series` narrows it to these tests, each with its device and whether it ran in full."""
        self._database = database
        self._by_file: dict[str, list[tuple[str, str, bool]]] = defaultdict(list)
        everything = "SELECT test, device, is_full FROM series ORDER BY 1, 2, 3"
        for row in database.rows(everything) if series is None else series:
            self._by_file[row[0].rpartition("/")[2]].append(row)

    def find(self, name: str, device: str | None = None) -> list[History]:
        name = str(PurePosixPath(name))
        alike = self._by_file.get(name.rpartition("/")[2], [])
        found = [row for row in alike if row[0] == name] or [
            row for row in alike if name.endswith(f"/{row[0]}") or row[0].endswith(f"/{name}")
        ]
        return [History(self._database, *row) for row in found if device in (None, row[1])]

    def require(self, name: str, device: str | None) -> list[History]:
        """The histories of exactly one test."""
        found = self.find(name, device)
        if len(tests := sorted({history.test for history in found})) == 1:
            return found
        if tests:
            raise UsageError(f"'{name}' could be any of: {', '.join(tests)}")
        if devices := sorted({history.device for history in self.find(name)}):
            raise UsageError(f"'{name}' has not run on {device}, only on {', '.join(devices)}")
        files = difflib.get_close_matches(PurePosixPath(name).name, self._by_file, n=1)
        hint = f"; did you mean {self._by_file[files[0]][0][0]}?" if files else ""
        raise UsageError(f"the tracker {self._database.path} has no result of '{name}'{hint}")


def all_histories(database: Database) -> list[History]:
    rows = database.rows("SELECT test, device, is_full FROM series")
    return [History(database, *row) for row in rows]


def series_below(database: Database, start: str, *, full: bool) -> list[tuple[str, str]]:
    """The tests, with their devices, whose names have this start. With none: all relative ones."""
    query = """SELECT test, device FROM series WHERE is_full = ?1
               AND substr(test, 1, length(?2)) = ?2 AND (?2 != '' OR test NOT LIKE '/%')"""
    return database.rows(query, full, start)


def flaky_tests(database: Database) -> list[tuple[History, Rates]]:
    """The flakiest first."""
    query = f"SELECT test, device, is_full, counted, {FLAKE_SUMS} GROUP BY series.id"
    found = [(History(database, *row[:3]), Rates.of(*row[3:])) for row in database.rows(query)]
    return sorted(found, key=lambda pair: (-pair[1].failing.value, pair[0].test))


def hangs_by_machine(database: Database) -> dict[str, Rate]:
    query = f"SELECT machine, sum(hung > 0), count(*) FROM results WHERE {_RECENT} GROUP BY 1"
    return {machine: Rate(hung, total) for machine, hung, total in database.rows(query)}


def tests_that_hung(database: Database) -> dict[str, float]:
    """Each with the time of its earliest recent hang; those that hung most come first."""
    query = f"""SELECT test, min(finished) FROM results CROSS JOIN series ON series.id = series
                WHERE {_RECENT} AND hung > 0 GROUP BY test ORDER BY count(*) DESC"""
    return dict(database.rows(query))


def lowest_flake_rate(database: Database, test: str, device: str | None) -> float | None:
    """The lower end of the test's flake rate; None if it has not flaked."""
    rates = [history.rates.failing for history in Catalogue(database).find(test, device)]
    return min((rate.interval[0] for rate in rates if rate.events), default=None)
