import dataclasses
import random

import pytest

from sycl_suite import statistics
from sycl_suite.errors import UsageError
from sycl_suite.model import Run
from sycl_suite.statistics import Rate
from sycl_suite.verdicts.background import Subject
from sycl_suite.verdicts.judge import Judge


@pytest.mark.parametrize(
    ("script", "verdict", "attempts"),
    [
        ("p", "pass", 1),
        ("s", "skipped", 1),
        ("f", "regression", 8),
        ("c", "regression", 8),
        ("b", "regression", 1),
        ("h", "hang", 2),
        ("fp", "flaky", 6),
        ("hp", "flaky", 6),
        ("fffffp", "flaky", 17),
        ("hf", "regression", 3),
        ("fl", "regression", 8),
        ("d", "infrastructure", 1),
        ("n", "infrastructure", 1),
        ("hn", "infrastructure", 2),
        ("ffn", "regression", 3),
    ],
)
def test_verdict_without_history(desk, script, verdict, attempts):
    result = desk.result(script)
    assert (result.verdict, len(result.attempts)) == (verdict, attempts)


def test_a_flake_keeps_its_failing_output(desk):
    result = desk.result("fp")
    assert result.outcome == "fail"
    assert "got 0, expected 2" in result.attempts[0].output


def test_a_pass_on_another_seed_excuses_nothing(desk):
    attempts = [desk.attempt("f", 7), desk.attempt("p", 8), desk.attempt("f", 7)]
    result = desk.decide(attempts, "emulator:gpu")
    assert result.verdict == "regression"
    assert "seed 7" in result.reason


def seeds_of(trial, attempt_for):
    attempts = []
    for seed in trial.seeds(attempts):
        attempts.append(attempt_for(len(attempts), seed))
    return [attempt.seed for attempt in attempts]


def test_repeats_take_new_seeds_and_retries_do_not(desk):
    trial = Judge(Run(seed=10), desk.db, repeat=5).trial(Subject("A/t.cpp", "opencl:cpu"))
    seeds = seeds_of(trial, lambda number, seed: desk.attempt("pf"[number == 2], seed))
    assert seeds == [10, 11, *[12] * 6]


@pytest.mark.parametrize("history", [[], ["p"] * 3, ["p", "fp" * 60] * 10])
@pytest.mark.parametrize("pattern", ["ffffp", "ffp"])
def test_a_test_that_fails_more_often_than_it_passes_blocks(desk, history, pattern):
    desk.history(*history)
    assert desk.result(pattern * 50).verdict == "regression"
    assert desk.result("p" + pattern * 50).verdict == "regression"


def test_an_old_flake_does_not_vouch_for_another_failure(desk):
    desk.history(*["p", "p", "fppp" * 10] * 6)
    assert desk.result("fppp" * 30).verdict == "flaky"
    result = desk.result("cpp" * 40)
    assert (result.verdict, result.signature) == ("regression", "killed by SIGSEGV")


def test_a_device_that_one_test_loses_twice_while_others_pass_is_that_tests_fault(desk):
    found = []
    for others in ("p", "n", "p"):
        judge = desk.judge()
        desk.result(others, test="other.cpp", judge=judge)
        found.append(desk.result("d", judge=judge).verdict)
    assert found == ["infrastructure", "infrastructure", "regression"]


@pytest.mark.parametrize(
    ("script", "verdict"),
    [
        ("f", "known"),
        ("p", "fixed"),
        ("pf", "known"),
        ("c", "regression"),
        ("h", "hang"),
        ("b", "regression"),
        ("m", "regression"),
    ],
)
def test_xfail_excuses_only_a_reported_failure(desk, script, verdict):
    assert desk.result(script, xfail=True).verdict == verdict


def test_a_stable_test_that_starts_to_flake_is_a_regression_every_time(desk):
    desk.history(*"p" * 30)
    for _ in range(3):
        result = desk.result("fp" * 20)
        assert result.verdict == "regression"
        assert "far more often" in result.reason


def test_one_failure_of_a_stable_test_is_a_flake(desk):
    desk.history(*"p" * 200)
    assert desk.result("fp").verdict == "flaky"


def test_an_old_flake_is_retried_until_luck_is_ruled_out(desk):
    desk.history(*["p", "f" + "pf" * 60] * 10)
    assert desk.result("f" * 8 + "pf" * 60).verdict == "flaky"
    assert desk.result("f").verdict == "regression"


def test_a_test_that_never_hung_gets_no_extra_time_limits(desk):
    desk.history(*["p", "fp"] * 5)
    result = desk.result("h")
    assert (result.verdict, len(result.attempts)) == ("hang", 2)


def test_a_short_history_of_hangs_costs_a_bounded_number_of_time_limits(desk):
    desk.history("hp")
    trial = desk.judge().trial(Subject("A/t.cpp", "opencl:cpu"))
    hangs = seeds_of(
        trial, lambda _, seed: dataclasses.replace(desk.attempt("h", seed), duration=100)
    )
    assert 5 < len(hangs) <= 11


@pytest.mark.parametrize("rate", [0.05, 0.2, 0.4])
def test_flakes_with_history_almost_never_block(desk, rate):
    dice, judge = random.Random(1), desk.judge()
    scripts = ("".join(dice.choices("fp", [rate, 1 - rate], k=100)) for _ in range(int(300 / rate)))
    results = [desk.result(script, judge=judge) for script in scripts][20:]
    failures = [result for result in results if result.outcome == "fail"]
    assert len(failures) > 200
    assert sum(result.verdict.blocks for result in failures) <= len(failures) / 100


def test_running_a_regression_again_does_not_excuse_it(desk):
    desk.history("p", revision="r1")
    desk.history("f", revision="r2")
    result = desk.result("f", revision="r3")
    assert (result.verdict, result.tracked) == ("regression", True)
    assert "after (r1," in result.reason
    assert "by (r2," in result.reason


@pytest.mark.parametrize(
    ("on_baseline", "now", "verdict"),
    [
        (["f"], "f", "preexisting"),
        (["h"], "h", "preexisting"),
        (["f"], "g", "regression"),
        (["f"], "l", "regression"),
        (["f"], "c", "regression"),
        (["p"], "f", "regression"),
        (["fp"], "f", "regression"),
        (["p", "f"], "f", "regression"),
    ],
)
def test_preexisting_needs_the_same_steady_failure(desk, on_baseline, now, verdict):
    desk.history("p", revision="old")
    desk.history(*on_baseline, revision="base")
    result = desk.result(now, revision="change", baseline="base")
    assert result.verdict == verdict
    assert verdict != "preexisting" or "after (old," in result.reason


def test_baseline_names(desk):
    assert desk.judge(baseline="last").run.baseline == ""
    desk.history("p", revision="a" * 40)
    assert desk.judge(baseline="last").run.baseline == "a" * 40
    assert desk.judge(baseline="a" * 8).run.baseline == "a" * 40
    desk.history("p", revision="b+changes")
    desk.history("p", revision="b")
    assert desk.judge(baseline="last", revision="b").run.baseline == "a" * 40
    with pytest.raises(UsageError, match="no run of the baseline 'other'"):
        desk.judge(baseline="other")


@pytest.mark.parametrize("special", [{"inject": "store-dropped"}, {"case": "store"}])
def test_special_runs_leave_no_history(desk, special):
    desk.history("fp", **special)
    assert desk.judge().history("A/t.cpp", "opencl:cpu").latest(1) == []


def test_statistics_against_textbook_values():
    assert (statistics.runs_needed(0.1), statistics.runs_needed(0.01)) == (29, 299)
    # Wilson interval of 81 in 263, and the lady tasting tea with three cups right of four.
    assert Rate(81, 263).interval == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert statistics.chance_of_so_many(Rate(3, 4), Rate(1, 4)) == pytest.approx(17 / 70)
