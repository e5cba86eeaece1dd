"""Writes results to the tracker."""

import zlib
from collections.abc import Iterable
from typing import Any

from sycl_suite.model import Attempt, Failure, Outcome, Result, Run, Verdict
from sycl_suite.tracker.database import Database

#: Only these count towards a test's rates. Were a regression to count, running it again would
#: make it look like an old flake.
_COUNTED = (Verdict.PASS, Verdict.FLAKY)
_TIMED = (*_COUNTED, Verdict.KNOWN, Verdict.FIXED)
_OUTPUTS_KEPT = 10
#: Waiting is only estimated, so at least this part of a duration counts as the test's own.
_LEAST_OWN_SHARE = 0.25


def record(database: Database, run: Run, results: Iterable[Result]) -> int:
    """Stores all of `results` or none, and returns how many were new."""
    ran = [result for result in results if result.outcome.ran]
    if not ran or not run.is_history:
        return 0
    with database.transaction():
        run_id = _id(
            database,
            "runs",
            {"uuid": run.id},
            started=run.started,
            toolchain=run.toolchain,
            revision=run.revision,
        )
        return sum(_record(database, run, run_id, result) for result in ran)


def _insert(database: Database, table: str, **columns: object) -> Any:
    """The new row's id; None if the row was there already."""
    marks = ", ".join("?" * len(columns))
    query = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({marks}) ON CONFLICT DO NOTHING"
    return database.insert(query, *columns.values())


def _id(database: Database, table: str, key: dict[str, object], **rest: object) -> Any:
    condition = " AND ".join(f"{column} = ?" for column in key)
    found = database.value(f"SELECT id FROM {table} WHERE {condition}", *key.values())
    return found or _insert(database, table, **key, **rest)


def _record(database: Database, run: Run, run_id: int, result: Result) -> bool:
    key = {"test": result.test, "device": result.device, "is_full": run.full}
    series = _id(database, "series", key)
    counted = database.value("SELECT counted FROM series WHERE id = ?", series)
    attempts = result.attempts
    runs = next((n for n, attempt in enumerate(attempts, 1) if attempt.failures), len(attempts))
    ordinal = counted + runs if result.verdict in _COUNTED else None
    ended = [_own_seconds(a) for a in attempts if a.outcome in (Outcome.PASS, Outcome.FAIL)]
    result_id = _insert(
        database,
        "results",
        series=series,
        run=run_id,
        finished=result.finished,
        machine=result.machine or run.machine,
        driver=result.driver,
        verdict=result.verdict,
        outcome=result.outcome,
        attempts=len(attempts),
        failed=sum(attempt.outcome.failed for attempt in attempts),
        hung=sum(attempt.outcome is Outcome.HANG for attempt in attempts),
        retries=len(attempts) - runs,
        duration=max(ended) if ended and result.verdict in _TIMED else None,
        ordinal=ordinal,
    )
    if result_id is None:
        return False
    if ordinal:
        database.rows("UPDATE series SET counted = ? WHERE id = ?", ordinal, series)
    for number, attempt in enumerate(attempts, 1):
        seed = None if attempt.seed is None else str(attempt.seed)
        row = (result_id, number, attempt.outcome, attempt.duration, seed)
        database.rows("INSERT INTO attempts VALUES (?, ?, ?, ?, ?)", *row)
    if any(attempt.outcome.failed for attempt in attempts):
        _record_failures(database, series, result_id, result)
    return True


def _own_seconds(attempt: Attempt) -> float:
    """One cold cache or busy machine must not delay the verdict on every later hang."""
    return max(attempt.duration - attempt.waited, attempt.duration * _LEAST_OWN_SHARE)


def _record_failures(database: Database, series: int, result_id: int, result: Result) -> None:
    first_seen: dict[Failure, int] = {}
    outputs: dict[tuple[Failure, ...], str] = {}
    for number, attempt in enumerate(result.attempts, 1):
        for failure in attempt.failures:
            first_seen.setdefault(failure, number)
        if attempt.outcome.failed:
            outputs.setdefault(tuple(attempt.failures), attempt.log)
    for failure, number in first_seen.items():
        _insert(
            database,
            "failures",
            result=result_id,
            signature=_id(database, "signatures", {"text": failure.signature}),
            case_name=failure.case,
            outcome=failure.outcome,
            attempt=number,
            series=series,
            finished=result.finished,
        )
    text = zlib.compress("\n".join(outputs.values()).encode(errors="replace"))
    _insert(database, "outputs", result=result_id, series=series, text=text)
    database.rows(
        """DELETE FROM outputs WHERE series = ?1 AND result <= (
             SELECT result FROM outputs WHERE series = ?1
             ORDER BY result DESC LIMIT 1 OFFSET ?2)""",
        series,
        _OUTPUTS_KEPT,
    )
