"""Many writers, kills at random moments, and a disk that fills up."""

import contextlib
import itertools
import multiprocessing
import os
import random
import resource
import sqlite3

import pytest

from sycl_suite.tracker.database import StorageError

WRITERS, KILLS = 16, 100
FORK = multiprocessing.get_context("fork")


def stored(desk):
    """The tests that have a result, after checking that no result is there in part."""
    with contextlib.closing(sqlite3.connect(desk.db)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        tables = ("series", "results", "attempts WHERE number = 2", "failures", "outputs")
        counts = {db.execute(f"SELECT count(*) FROM {table}").fetchone() for table in tables}
        assert len(counts) == 1
        return {test for (test,) in db.execute("SELECT test FROM series")}


def test_killed_writers_lose_no_finished_result(desk):
    reading, writing = os.pipe()

    def write():
        judge = desk.judge()
        for number in itertools.count():
            result = desk.result("fp", f"{os.getpid()}-{number}", judge=judge)
            os.write(writing, f"{result.test}\n".encode())

    def start():
        writer = FORK.Process(target=write)
        writer.start()
        return writer

    dice, finished = random.Random(1), set()
    writers = [start() for _ in range(WRITERS)]
    with os.fdopen(reading) as reports:
        try:
            for _ in range(KILLS):
                finished.update(next(reports).strip() for _ in range(dice.randint(1, 30)))
                victim = writers.pop(dice.randrange(WRITERS))
                victim.kill()
                victim.join()
                assert victim.exitcode == -9
                writers.append(start())
        finally:
            for writer in writers:
                writer.kill()
                writer.join()
            os.close(writing)
        finished.update(reports.read().split())
    assert {writer.exitcode for writer in writers} == {-9}
    assert finished <= stored(desk)


def test_a_full_disk_is_named_and_spoils_nothing(desk):
    judge, finished = desk.judge(), set()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, limits[1]))
    try:
        with pytest.raises(StorageError, match="the disk is full") as caught:
            finished.update(desk.result("fp", str(n), judge=judge).test for n in range(1000))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert caught.value.exit_status == 3
    assert finished
    assert stored(desk) == finished
    assert desk.result("fp", "after", judge=judge).verdict == "flaky"


@pytest.mark.parametrize("runner", ["run", "lit"])
def test_a_finished_run_leaves_one_file(machine, runner):
    for name in "abc":
        machine.program(f"{name}.cpp", "true")
    assert getattr(machine, runner)("-j2").status == 0
    assert [path.name for path in machine.top.glob("tracker.db*")] == ["tracker.db"]
