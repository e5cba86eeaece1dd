"""Writes results to the tracker."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from sycl_suite.locations import short_hash
from sycl_suite.model import Attempt, Excuse, Failure, Outcome, Result, Run, Verdict
from sycl_suite.tracker import latest_failures
from sycl_suite.tracker.database import Database
from sycl_suite.tracker.history import History

#: Only these count towards a test's rates. Were a regression to count, running it again would
#: make it look like an old flake.
_COUNTED = (Verdict.PASS, Verdict.FLAKY, Verdict.KNOWN, Verdict.PREEXISTING)
_TIMED = (*_COUNTED, Verdict.FIXED)
_ENDED = (Outcome.PASS, Outcome.FAIL, Outcome.CRASH)
_OUTPUTS_KEPT = 10
#: Waiting is only estimated, so at least this part of a duration counts as the test's own.
_LEAST_OWN_SHARE = 0.25


def record(database: Database, run: Run, results: Iterable[Result]) -> int:
    """Stores all of `results` or none, and returns how many were new."""
    # A skip matters only where the test used to run.
    ran = [
        result
        for result in results
        if result.outcome.ran
        or (
            result.outcome is Outcome.SKIPPED
            and History(database, result.test, result.device, run.full).exists
        )
    ]
    failed = [result for result in ran if result.failing_attempt]
    if not (ran if run.is_history else failed):
        return 0
    with database.transaction():
        for result in failed:
            latest_failures.keep(database, run, result)
        if not run.is_history:
            return 0
        run_id = _id(
            database,
            "runs",
            {"uuid": run.id},
            started=run.started,
            toolchain=run.toolchain,
            prefix=run.prefix,
            components=json.dumps(run.components),
            revision=run.revision,
            subject=run.subject,
            link=run.link,
            role=run.role,
            branch=run.branch,
            seed=str(run.seed),
            devices=";".join(run.devices),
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
    open_failures = [[f for f in a.failures if f.excuse is Excuse.NONE] for a in attempts]
    runs = next((n for n, found in enumerate(open_failures, 1) if found), len(attempts))
    # The rates of flakes come from these counts, so a known failure beside one is left out.
    failures = open_failures if result.verdict is Verdict.FLAKY else [a.failures for a in attempts]
    ordinal = counted + runs if result.verdict in _COUNTED else None
    ended = [_own_seconds(a) for a in attempts if a.outcome in _ENDED]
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
        failed=sum(map(bool, failures)),
        hung=sum(any(f.outcome is Outcome.HANG for f in found) for found in failures),
        retries=len(attempts) - runs,
        duration=max(ended) if ended and result.verdict in _TIMED else None,
        ordinal=ordinal,
        edition=result.edition,
        cases=_case_list(database, result),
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


def _case_list(database: Database, result: Result) -> Any:
    """The cases that ran on the first seed, which is the one that a change tries them on."""
    attempts = [a for a in result.attempts if a.seed == result.attempts[0].seed]
    ran = [attempt.cases_run for attempt in attempts]
    # After a flake, a case that ran only now and then is none to insist on.
    if not (names := "\n".join(sorted(set.intersection(*filter(None, ran), set().union(*ran))))):
        return None
    packed = zlib.compress(names.encode(errors="replace"))
    return _id(database, "case_lists", {"digest": short_hash(names)}, names=packed)


def _own_seconds(attempt: Attempt) -> float:
    """One cold cache or busy machine must not delay the verdict on every later hang."""
    return max(attempt.duration - attempt.waited, attempt.duration * _LEAST_OWN_SHARE)


def _record_failures(database: Database, series: int, result_id: int, result: Result) -> None:
    shown: dict[Failure, dict[int, Failure]] = defaultdict(dict)
    outputs: dict[tuple[Failure, ...], str] = {}
    for number, attempt in enumerate(result.attempts, 1):
        for failure in attempt.failures:
            shown[failure][number] = failure
        if attempt.outcome.failed:
            outputs.setdefault(tuple(attempt.failures), attempt.log)
    for failure, instances in shown.items():
        _insert(
            database,
            "failures",
            result=result_id,
            signature=_id(database, "signatures", {"text": failure.signature}),
            case_name=failure.case,
            outcome=failure.outcome,
            attempt=min(instances),
            shown=",".join(map(str, instances)),
            extent=max(each.extent for each in instances.values()),
            lines=max(each.lines for each in instances.values()),
            excuse=min(each.excuse for each in instances.values()),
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
