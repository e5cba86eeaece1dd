import contextlib
import sqlite3

import pytest

from sycl_suite.model import Attempt, Outcome
from sycl_suite.statistics import Rate
from sycl_suite.tracker.database import Database, TrackerError
from sycl_suite.tracker.history import WINDOW


def history_of(desk, **run):
    return desk.judge(**run).history("A/t.cpp", "opencl:cpu")


def test_failing_failing_again_and_hanging_are_separate_rates(desk):
    desk.history("p", "ffp", "hp", "f")
    rates = history_of(desk).rates
    assert (rates.failing, rates.failing_again, rates.hanging) == (
        Rate(2, 3),
        Rate(1, 18),
        Rate(1, 21),
    )


def test_a_cured_flake_is_forgotten(desk):
    desk.history("fp", *"p" * (WINDOW - 1))
    assert "A/t.cpp on opencl:cpu  1/1000" in desk.command("flaky")[1]
    desk.history("p")
    assert "No test has flaked" in desk.command("flaky")[1]


def test_durations_leave_out_hangs_and_full_runs(desk):
    desk.history("p", "h", "p")
    assert history_of(desk).durations() == [0.01, 0.01]
    assert history_of(desk, full=True).durations() == []


@pytest.mark.parametrize(("waited", "kept"), [(2, 6), (8, 2)])
def test_durations_leave_out_most_of_the_waiting(desk, waited, kept):
    judge, attempt = desk.judge(), Attempt(Outcome.PASS, duration=8, waited=waited)
    judge.record(desk.decide([attempt]))
    assert history_of(desk).durations() == [kept]


def test_recording_twice_changes_nothing(desk):
    judge = desk.judge()
    judge.record(desk.result("fp", judge=judge))
    assert history_of(desk).rates.failing == Rate(1, 1)


def test_history_shows_changes_output_and_what_clean_runs_prove(desk):
    for number, script in enumerate("ppffppppp"):
        desk.history(script, revision=f"r{number}")
    status, text = desk.command("history", "t.cpp")
    assert status == 0
    assert "Broke after (r1," in text
    assert "Mended after (r3," in text
    assert "got 0, expected 2" in text
    assert "5 clean runs rule out only a flake of 45.1% or more" in text
    assert "29 are needed for a 10% flake, 299 for 1%" in text


def test_a_wrong_name_gets_the_nearest(desk):
    desk.history("p", test="A/atomics.cpp")
    desk.history("p", test="B/atomics.cpp")
    assert "did you mean A/atomics.cpp" in desk.command("history", "atomic.cpp")[1]
    assert "any of: A/atomics.cpp, B/atomics.cpp" in desk.command("history", "atomics.cpp")[1]


def test_timeouts_are_grouped_by_machine(desk):
    for number in range(6):
        desk.history("hp", test=f"{number}.cpp", machine="sick")
        desk.history("p", test=f"{number}.cpp", machine="sound")
    text = desk.command("flaky")[1]
    assert "machine sick: 6 of its 6 results hung, against 0 of 6 elsewhere" in text


def execute(path, statement):
    with contextlib.closing(sqlite3.connect(path)) as connection:
        connection.execute(statement)


def overwrite_a_page(path):
    with path.open("r+b") as file:
        file.seek(4096 * 8)
        file.write(b"\xa5" * 4096)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: execute(path, "PRAGMA user_version = 99"), "newer sycl-suite"),
        (lambda path: path.unlink() or execute(path, "PRAGMA user_version = 98"), "newer"),
        (lambda path: execute(path, "PRAGMA application_id = 1"), "other program's database"),
        (lambda path: path.write_text("my notes\n" * 99), "damaged or is no tracker"),
        (lambda path: path.write_bytes(path.read_bytes()[:10000]), "damaged"),
        (overwrite_a_page, "damaged"),
    ],
)
def test_an_unusable_file_is_refused_and_untouched(desk, spoil, message):
    Database(desk.db, create=True).close()
    spoil(desk.db)
    before = desk.db.read_bytes()
    with pytest.raises(TrackerError, match=message):
        desk.judge()
    assert desk.command("merge", desk.save(desk.run({"a.cpp": "p"})))[0] == 2
    assert desk.db.read_bytes() == before
