"""Time and memory with 10 million attempts stored, and on logs of 1 GB. It needs 5 GB of disk."""

import contextlib
import itertools
import multiprocessing
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from sycl_suite import child, result_file
from sycl_suite.model import Attempt, Outcome, Run
from sycl_suite.tracker.database import Database
from sycl_suite.verdicts.background import Subject
from sycl_suite.verdicts.failures import examine
from sycl_suite.verdicts.judge import Judge

TESTS = 1000
LOG_BYTES = 10**9
RULE = "*" * 20
LINE = "2026-03-01T10:00:00.1234567Z [812/4096] checked 4096 elements in 12 ms, all as expected\n"


def failure(number: int, output: str = "got 1, expected 2\n") -> str:
    name = f"S :: {number}.cpp"
    head = f"FAIL: {name} ({number} of {TESTS})\n{RULE} TEST '{name}' FAILED {RULE}\n"
    return f"{head}{output}{RULE}\n"


LOGS: dict[str, Callable[[int], str]] = {
    "build output around one failure": lambda n: failure(TESTS) if n == 9 else LINE * 1000,
    "1,000 failures of 1 MB each": lambda n: failure(n, LINE * (10**6 // len(LINE))),
    "nothing but results": lambda n: f"PASS: S :: folder/of/tests/{n}.cpp ({n} of 99999999)\n",
}


def measure(title: str, command: list[str]) -> None:
    start = time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    print(
        f"{title}: {time.monotonic() - start:.2f} s ({usage.ru_utime + usage.ru_stime:.2f} s CPU), "
        f"{usage.ru_maxrss // 1024} MB, status {process.returncode}",
        flush=True,
    )


def fill(db: Path) -> None:
    Database(db, create=True).close()
    with contextlib.closing(sqlite3.connect(db)) as connection:
        connection.executescript(Path(__file__).with_name("history.sql").read_text())
        [count] = connection.execute("SELECT count(*) FROM attempts").fetchone()
    print(f"{count:,} attempts in {db.stat().st_size / 1e9:.1f} GB", flush=True)


def judge_a_run(results: Path) -> None:
    """All that a run asks of the tracker, when one test in twenty fails every time."""
    judge = Judge(Run(baseline="last", revision="new", complete=True))
    for number in range(1, TESTS + 1):
        key = (f"{number}.cpp", "opencl:cpu")
        outcome = Outcome.FAIL if number % 100 in (0, 1, 2, 3, 4) else Outcome.PASS
        trial = judge.trial(Subject(*key))
        trial.durations()
        attempts: list[Attempt] = []
        for seed in trial.seeds(attempts):
            attempts.append(examine(Attempt(outcome, 0.1, seed, "got 1, expected 2")))
        judge.run.results.append(trial.decide(attempts))
        judge.record(judge.run.results[-1])
    results.write_text(result_file.dumps(judge.run))


def queries(folder: Path) -> Iterator[list[object]]:
    (log := folder / "ci.log").write_text("".join(map(failure, range(1, 51))))
    yield ["flaky"]
    yield ["history", "10.cpp"]
    yield ["history", "1.cpp"]
    yield ["triage", log]
    yield ["track", "2.cpp", f"--known-issues={folder}/issues.toml"]
    yield ["merge", folder / "results.json", f"--html={folder}/report.html"]


def main(folder: Path) -> None:
    os.environ["SYCL_SUITE_DB"] = str(db := folder / "tracker.db")
    # In a process of its own, since a child's peak memory starts from its parent's.
    filler = multiprocessing.Process(target=fill, args=(db,))
    filler.start()
    filler.join()
    judging = [sys.executable, __file__, str(folder / "results.json")]
    measure(f"verdicts of {TESTS} results", judging)
    for words in queries(folder):
        measure(" ".join(map(str, words)).replace(f"{folder}/", ""), child.command(*words))
    for title, part in LOGS.items():
        with (log := folder / "large.log").open("w") as file:
            size, parts = 0, map(part, itertools.count(1))
            while size < LOG_BYTES:
                size += file.write(next(parts))
        measure(f"1 GB log, {title}", child.command("triage", log))


if __name__ == "__main__":
    if sys.argv[1:]:
        judge_a_run(Path(sys.argv[1]))
    else:
        with tempfile.TemporaryDirectory() as scratch:
            main(Path(scratch))
