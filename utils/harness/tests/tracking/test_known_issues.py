import pytest

from sycl_suite.errors import UsageError
from sycl_suite.model import Attempt, Outcome
from sycl_suite.verdicts import known_issues
from sycl_suite.verdicts.failures import examine

STORE = {"cases": ["st*"], "signature": "got 7, expected 9"}


@pytest.mark.parametrize(
    ("script", "verdict"),
    [("f", "known"), ("g", "regression"), ("l", "regression"), ("c", "regression"), ("p", "fixed")],
)
def test_an_entry_excuses_only_its_own_failure(desk, script, verdict):
    desk.expect(**STORE)
    assert desk.result(script).verdict == verdict


@pytest.mark.parametrize("limit", [{"devices": ["emulator:*"]}, {"toolchains": ["2024.*"]}])
def test_an_entry_keeps_to_its_devices_and_toolchains(desk, limit):
    desk.expect(**STORE, **limit)
    assert [desk.result(script).verdict for script in "fp"] == ["regression", "pass"]


@pytest.mark.parametrize(
    ("outcome", "more"),
    [(Outcome.CRASH, ""), (Outcome.FAIL, "sycl-emu: error: out-of-bounds: a store at 0x10\n")],
)
def test_an_excused_case_hides_no_crash_and_no_finding(desk, outcome, more):
    desk.expect(**STORE)
    attempt = examine(Attempt(outcome, output=desk.attempt("f").output + more))
    assert desk.decide([attempt]).verdict == "regression"


def test_one_case_that_passes_does_not_fix_the_whole_test(desk):
    desk.expect(outcome="crash", signature="SIGSEGV")
    assert desk.result("p", case="load").verdict == "pass"


def test_a_flaky_entry_goes_when_the_evidence_is_enough(desk):
    desk.expect(**STORE, rate=0.1)
    assert desk.result("fp").verdict == "known"
    desk.history(*"p" * 27)
    assert "needs 29 clean runs, not 27" in desk.command("history", "A/t.cpp")[1]
    assert desk.result("p").advice == ""
    result = desk.result("p")
    assert result.verdict == "pass"
    assert "Remove the known issue" in result.advice


@pytest.mark.parametrize(
    ("rate", "script", "verdict"),
    [
        (0.01, "fp", "known"),
        (0.01, "f", "regression"),
        (0.01, "fpp" * 40, "regression"),
        (0.8, "ffffp" * 20, "known"),
        (0.8, "f", "regression"),
    ],
)
def test_a_rate_is_enforced(desk, rate, script, verdict):
    desk.expect(**STORE, rate=rate)
    assert desk.result(script).verdict == verdict


def test_a_test_with_a_known_issue_gains_a_history(desk):
    desk.expect(**STORE)
    desk.history(*"f" * 25)
    result = desk.result("Bff" * 40)
    assert (result.verdict, "far more often" in result.reason) == ("regression", True)


def test_only_a_star_is_special():
    assert known_issues.matches("a[0]?/x", ["a[0]?/*"])
    assert not known_issues.matches("a0b/x", ["a[0]?/*"])
    assert [known_issues.matches(name, [r"!\*:gpu"]) for name in ("!*:gpu", "!a:gpu")] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "'signature' is missing"),
        ({"signature": " "}, "not empty"),
        ({"signature": "x", "device": "a"}, "did you mean 'devices'"),
        ({"signature": "x", "outcome": "pass"}, "must be one of"),
        ({"signature": "x", "rate": 2}, "at most 1"),
        ({"signature": "x", "lines": 0}, "from 1"),
        ({"signature": "x", "cases": []}, "list of strings"),
    ],
)
def test_a_wrong_entry_is_named(desk, fields, message):
    desk.expect(**fields)
    with pytest.raises(UsageError, match=f"issue 1: .*{message}"):
        known_issues.load(desk.issues)


def test_a_newer_file_is_refused_and_a_windows_one_is_read(desk):
    desk.expect(**STORE)
    clean = known_issues.load(desk.issues)
    desk.issues.write_text(desk.issues.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert known_issues.load(desk.issues) == clean
    desk.issues.write_text("version = 2\n")
    with pytest.raises(UsageError, match="found 2"):
        known_issues.load(desk.issues)


@pytest.mark.parametrize("script", ["f", "c", "h", "b", "fp"])
def test_track_excuses_the_last_failure_once(desk, script):
    desk.issues.write_text("# A comment.\nversion = 1\n")
    desk.history(script)
    for _ in range(2):
        assert desk.command("track", "/src/A/t.cpp", "--reason", 'a "bug"\\ é')[0] == 0
    [issue] = known_issues.load(desk.issues)
    assert (issue.reason, issue.rate < 1) == ('a "bug"\\ é', script == "fp")
    assert desk.issues.read_text().startswith("# A comment.")
    assert [desk.result(s).verdict for s in (script, "g")] == ["known", "regression"]


def test_track_refuses_a_test_that_passes(desk):
    desk.history("f", "p")
    status, text = desk.command("track", "A/t.cpp")
    assert (status, "it passes" in text) == (2, True)
