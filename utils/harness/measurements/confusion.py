"""Verdicts on planted regressions, hangs and flakes, beside those of stock lit with retries."""

import json
import subprocess
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from measurements.planting import Plot
from sycl_suite.reports.terminal import table
from sycl_suite.tracker.database import Database

DEVICE = "emulator:gpu"
HISTORY_RUNS = 60
ROUNDS = 15
TIMEOUT = "--timeout=2"
STOCK_CONFIG = """
import os, lit.formats
config.name, config.suffixes, config.test_format = "stock", [".test"], lit.formats.ShTest()
config.test_source_root, config.test_exec_root = {tests!r}, os.path.dirname(__file__)
config.environment.update(os.environ, ONEAPI_DEVICE_SELECTOR="level_zero:gpu")
config.substitutions.append(("%{{run}}", "sycl-emu"))
config.test_retry_attempts = 2
"""


@dataclass(frozen=True)
class Kind:
    title: str
    tests: int
    fault: str
    rate_before: float
    rate_now: float


KINDS = [
    Kind("Nothing", 3, "fail", 0, 0),
    Kind("Steady wrong result", 2, "fail", 0, 1),
    Kind("Steady crash", 2, "crash", 0, 1),
    Kind("Steady hang", 2, "hang", 0, 1),
    Kind("20% flake becomes steady", 2, "fail", 0.2, 1),
    *(Kind(f"Stable test becomes a {rate:.0%} flake", 2, "fail", 0, rate) for rate in (0.5, 0.2)),
    *(Kind(f"Old {rate:.0%} flake", 5, "fail", rate, rate) for rate in (0.01, 0.05, 0.1, 0.2, 0.5)),
    Kind("Old 5% hang", 2, "hang", 0.05, 0.05),
]
TESTS = {f"{n}-{copy}.test": kind for n, kind in enumerate(KINDS) for copy in range(kind.tests)}


def plant_trial(plot: Plot, markers: Path) -> None:
    """The first attempt always meets the fault: a run in which a flake passes decides nothing."""
    markers.mkdir(parents=True)
    for name, kind in TESTS.items():
        plot.plant(name, kind.fault, kind.rate_now, markers / name if kind.rate_now else None)


def ours(plot: Plot, folder: Path) -> dict[str, str]:
    plant_trial(plot, folder)
    Database(plot.db).copy_to(folder / "tracker.db")
    run = plot.run(DEVICE, TIMEOUT, db=folder / "tracker.db")
    for result in run.results:
        kind = TESTS[Path(result.test).name]
        if result.verdict.blocks and kind.rate_now == kind.rate_before:
            print(f"{kind.title} blocked: {result.reason}", flush=True)
    return {Path(result.test).name: result.verdict for result in run.results}


def stock(plot: Plot, folder: Path) -> dict[str, str]:
    plant_trial(plot, folder)
    (folder / "lit.cfg").write_text(STOCK_CONFIG.format(tests=str(plot.tests)))
    report = folder / "results.json"
    subprocess.run(["lit", TIMEOUT, "-o", report, folder], capture_output=True, check=False)
    return {t["name"].split()[-1]: t["code"] for t in json.loads(report.read_text())["tests"]}


def main(folder: Path) -> None:
    plot = Plot(folder)
    for name, kind in TESTS.items():
        plot.plant(name, kind.fault, kind.rate_before)
    for _ in range(HISTORY_RUNS):
        plot.run(DEVICE, TIMEOUT)
    counts: dict[tuple[Kind, object], Counter[str]] = defaultdict(Counter)
    for number in range(ROUNDS):
        for runner in (ours, stock):
            for name, verdict in runner(plot, folder / runner.__name__ / str(number)).items():
                counts[TESTS[name], runner][verdict] += 1

    def row(kind: Kind) -> list[object]:
        found = (counts[kind, runner].most_common() for runner in (ours, stock))
        cells = [", ".join(f"{count} {verdict}" for verdict, count in each) for each in found]
        return [kind.title, kind.tests * ROUNDS, *cells]

    print(table([["Planted", "Trials", "sycl-suite", "lit, 2 retries"], *map(row, KINDS)]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
