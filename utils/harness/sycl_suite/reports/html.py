"""One self-contained page: what blocks, the grid, history, flake rates, signatures and logs."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import jinja2

from sycl_suite.model import Attempt, Result, Run, day
from sycl_suite.reports import summary
from sycl_suite.tracker.database import Database
from sycl_suite.tracker.entries import Entry
from sycl_suite.tracker.history import History, Rates

_STRIP_LENGTH = 24


@dataclass
class _Cell:
    result: Result
    anchor: str
    #: Oldest first.
    strip: list[Entry]
    rates: Rates


def render(run: Run, db: Path | None) -> str:
    database = Database(db)
    cells: dict[tuple[str, str], _Cell] = {}
    # In order of urgency, so that the grid starts with what blocks.
    grid: dict[str, dict[str, _Cell]] = defaultdict(dict)
    for index, result in enumerate(run.by_urgency()):
        history = History(database, result.test, result.device, run.full)
        cell = _Cell(result, f"r{index}", history.latest(_STRIP_LENGTH)[::-1], history.rates)
        cells[result.test, result.device] = grid[result.test][result.device] = cell
    flaky = [cell for cell in cells.values() if cell.rates.failing.events]
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("page.html").render(
        run=run,
        summary=summary,
        cells=cells,
        grid=grid,
        devices=sorted({result.device for result in run.results}),
        flaky=sorted(flaky, key=lambda cell: -cell.rates.failing.value),
        logs=_logs,
        day=day,
    )
    return summary.printable(page)


def _logs(result: Result) -> list[tuple[list[int], Attempt]]:
    """Each different log of a failure, with the numbers of the attempts that printed it."""
    logs: dict[str, tuple[list[int], Attempt]] = {}
    for number, attempt in enumerate(result.attempts, 1):
        if attempt.outcome.failed:
            logs.setdefault(attempt.log, ([], attempt))[0].append(number)
    return list(logs.values())
