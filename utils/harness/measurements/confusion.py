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
ROUNDS = 10
TIMEOUT = "--timeout=2"
BLOCKING = ("regression", "hang", "fixed", "FAIL", "TIMEOUT")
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
    history: int = HISTORY_RUNS
    #: The fault of the trial, if it is another than that of the history.
    new_fault: str = ""
    #: The rate that a known issue states, if there is one.
    known_rate: float = 0

    @property
    def should_block(self) -> bool:
        return self.rate_now > self.rate_before or bool(self.new_fault)


KINDS = [
    Kind("nothing", 2, "fail", 0, 0),
    *(
        Kind(f"a steady {name}", 1, fault, 0, 1, history)
        for name, fault in (("wrong result", "fail"), ("crash", "crash"), ("hang", "hang"))
        for history in (0, HISTORY_RUNS)
    ),
    Kind("a 20% flake becomes steady", 2, "fail", 0.2, 1),
    Kind("a known 2% flake becomes steady", 2, "fail", 0.02, 1, known_rate=0.02),
    *(Kind("a test starts to fail 80%", 2, "fail", 0, 0.8, runs) for runs in (0, 3, HISTORY_RUNS)),
    *(Kind(f"a test starts to fail {rate:.0%}", 2, "fail", 0, rate) for rate in (0.5, 0.2)),
    Kind("a 20% flake gives way to a 30% crash", 2, "fail", 0.2, 0.3, new_fault="crash"),
    *(Kind(f"an old {rate:.0%} flake", 4, "fail", rate, rate) for rate in (0.01, 0.05, 0.2, 0.4)),
    *(Kind("an old 20% flake", 4, "fail", 0.2, 0.2, runs) for runs in (0, 3)),
    Kind("a known 20% flake", 2, "fail", 0.2, 0.2, known_rate=0.2),
    Kind("an old 5% hang", 6, "hang", 0.05, 0.05),
]
TESTS = {f"{n}-{copy}.test": kind for n, kind in enumerate(KINDS) for copy in range(kind.tests)}


def plant_trial(plot: Plot, markers: Path) -> None:
    """The first attempt always meets the fault: a run in which a flake passes decides nothing."""
    markers.mkdir(parents=True)
    for name, kind in TESTS.items():
        marker = markers / name if kind.rate_now else None
        plot.plant(name, kind.new_fault or kind.fault, kind.rate_now, marker)


def _known_issues(plot: Plot) -> str:
    path = plot.tests.with_name("issues.toml")
    entries = (
        f'[[issue]]\ntest = "*/{name}"\noutcome = "fail"\nsignature = "got 8, expected 7"\n'
        f'reason = "planted"\nrate = {kind.known_rate}\n'
        for name, kind in TESTS.items()
        if kind.known_rate
    )
    path.write_text("version = 1\n" + "".join(entries))
    return f"--known-issues={path}"


def ours(plot: Plot, folder: Path) -> dict[str, str]:
    plant_trial(plot, folder)
    Database(plot.db).copy_to(folder / "tracker.db")
    run = plot.run(DEVICE, TIMEOUT, _known_issues(plot), db=folder / "tracker.db")
    for result in run.results:
        kind = TESTS[Path(result.test).name]
        if result.verdict.blocks and not kind.should_block:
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
    for runs_left in range(HISTORY_RUNS, 0, -1):
        for name, kind in TESTS.items():
            if kind.history == runs_left:
                plot.plant(name, kind.fault, kind.rate_before)
        plot.run(DEVICE, TIMEOUT, _known_issues(plot))
    counts: dict[tuple[Kind, object], Counter[str]] = defaultdict(Counter)
    for number in range(ROUNDS):
        for runner in (ours, stock):
            for name, verdict in runner(plot, folder / runner.__name__ / str(number)).items():
                counts[TESTS[name], runner][verdict] += 1

    def wrong(kind: Kind, runner: object) -> int:
        found = counts[kind, runner].items()
        return sum(count for verdict, count in found if (verdict in BLOCKING) != kind.should_block)

    rows = [
        [kind.title, kind.history, kind.tests * ROUNDS, wrong(kind, ours), wrong(kind, stock)]
        for kind in KINDS
    ]
    totals = [sum(wrong(kind, runner) for kind in KINDS) for runner in (ours, stock)]
    head = ["Planted", "Earlier runs", "Trials", "Wrong: sycl-suite", "Wrong: lit, 2 retries"]
    print(table([head, *rows, ["all", "", len(TESTS) * ROUNDS, *totals]]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
