"""A sample of every format ever released must open, whole. Add samples; never change one."""

import contextlib
import json
import sqlite3
from pathlib import Path

import pytest

from sycl_suite import result_file
from sycl_suite.model import Failure, Outcome
from sycl_suite.statistics import Rate
from sycl_suite.tracker import database, latest_failures
from sycl_suite.verdicts import known_issues
from sycl_suite.verdicts.known_issues import KnownIssue

SAMPLES = Path(__file__).with_name("samples")


def is_part_of(old, new):
    if isinstance(old, dict):
        return all(is_part_of(old[key], new[key]) for key in old.keys() - {"version"})
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_part_of, old, new))
    return old == new


@pytest.mark.parametrize("version", range(1, database.VERSION + 1))
def test_tracker(desk, version):
    with contextlib.closing(sqlite3.connect(desk.db)) as connection:
        connection.executescript((SAMPLES / f"tracker-{version}.sql").read_text())
    history = desk.judge().history("A/t.cpp", "opencl:cpu")
    last, *_ = entries = history.latest(9)
    assert [f"{e.revision} {e.verdict}" for e in entries] == [
        "r3 regression",
        "r2 flaky",
        "r1 pass",
    ]
    assert (last.machine, last.driver, last.toolchain) == ("lab-1", "1.2", "2025.3.2")
    assert history.failures(last) == [Failure(Outcome.FAIL, "lane N: got N, expected N", "store")]
    assert (history.seed(last), history.rates.hanging) == ("3", Rate(1, 3))
    assert "got 0, expected 2" in history.output(last)
    assert history.flakes == {Failure(Outcome.HANG, "timed out"): 1}
    [latest] = latest_failures.find(database.Database(desk.db), "A/t.cpp", None)
    assert latest.revision == "r3" and "got 0, expected 2" in latest.results[0].failing_attempt.log
    if version >= 3:
        assert history.stack(last) == ("/opt/dpcpp", {"libsycl": "digest-3"})
        assert (last.subject, last.link) == ("Change 3", "https://example.org/commit/r3")
    assert desk.result("f", baseline="r3").verdict == "preexisting"
    assert desk.result("g", baseline="r3").verdict == "regression"


@pytest.mark.parametrize("version", range(1, result_file.VERSION + 1))
def test_results(version):
    path = SAMPLES / f"results-{version}.json"
    written_again = json.loads(result_file.dumps(result_file.load(path)))
    assert is_part_of(json.loads(path.read_text()), written_again)


@pytest.mark.parametrize("version", range(1, known_issues.VERSION + 1))
def test_known_issues(version, desk):
    assert known_issues.load(SAMPLES / f"known-issues-{version}.toml") == [
        KnownIssue(
            test="A/*.cpp",
            outcome=Outcome.FAIL,
            signature="lane N: got N, expected N",
            reason="the store is dropped",
            devices=("opencl:*",),
            toolchains=("2025.*",),
            cases=("store",),
            rate=0.25,
            since="2027-01-15",
            link="https://example.org/1",
        )
    ]
