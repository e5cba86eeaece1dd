"""Keeps each test's latest failure with all that it takes to run it again."""

import json
import zlib
from dataclasses import replace

from sycl_suite import result_file
from sycl_suite.model import Attempt, Result, Run
from sycl_suite.tracker.database import Database
from sycl_suite.tracker.history import History
from sycl_suite.tracker.survey import Catalogue


def keep(database: Database, run: Run, result: Result) -> None:
    shown = result.failing_attempt
    attempts = [each if each is shown else _without_text(each) for each in result.attempts]
    alone = replace(run, tests=[], results=[replace(result, attempts=attempts)])
    database.rows(
        """INSERT INTO latest_failures VALUES (?, ?, ?, ?) ON CONFLICT (test, device) DO UPDATE
           SET finished = excluded.finished, run = excluded.run
           WHERE excluded.finished >= finished""",
        result.test,
        result.device,
        result.finished,
        zlib.compress(result_file.dumps(alone).encode()),
    )


def _without_text(attempt: Attempt) -> Attempt:
    return replace(attempt, output="", diagnostics="", cases=[])


def find(database: Database, test: str, device: str | None) -> list[Run]:
    """A run of one result for each device, newest first."""
    rows = database.rows("SELECT test, device, 0 FROM latest_failures ORDER BY 1, 2")
    kept = [_kept(database, each) for each in Catalogue(database, rows).find(test, device)]
    devices = {run.results[0].device for run in kept}
    others = (h for h in Catalogue(database).find(test, device) if h.device not in devices)
    runs = [*kept, *filter(None, map(_from_history, others))]
    return sorted(runs, key=lambda run: -run.results[0].finished)


def _kept(database: Database, history: History) -> Run:
    query = "SELECT run FROM latest_failures WHERE test = ? AND device = ?"
    packed = database.value(query, history.test, history.device)
    return result_file.run_from(json.loads(zlib.decompress(packed)))


def _from_history(history: History) -> Run | None:
    """All that is known of a failure that was recorded before format 3."""
    if not (entry := history.last_failure()):
        return None
    result = Result(history.test, history.device, entry.verdict, history.attempts(entry))
    result.causes, result.finished = history.failures(entry), entry.finished
    result.driver, result.machine = entry.driver, entry.machine
    if attempt := result.failing_attempt:
        attempt.output = history.output(entry)
    run = Run(started=entry.finished, toolchain=entry.toolchain, revision=entry.revision)
    return replace(run, full=history.full, results=[result])
