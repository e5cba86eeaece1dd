"""The baseline is the base, and what ran there has to run still."""

import shlex
import subprocess

import pytest

from sycl_suite.model import Attempt, Outcome, Run
from sycl_suite.verdicts import known_issues
from sycl_suite.verdicts.background import Subject
from sycl_suite.verdicts.failures import examine
from sycl_suite.verdicts.judge import Judge


@pytest.fixture
def git(tmp_path, monkeypatch):
    """Runs a command in a new repository, and returns the commit that it is at."""
    (tmp_path / "repository").mkdir()
    monkeypatch.chdir(tmp_path / "repository")
    for name in ("GITHUB_BASE_REF", "GITHUB_HEAD_REF"):
        monkeypatch.delenv(name, raising=False)

    def run(command):
        who = ["git", "-c", "user.name=n", "-c", "user.email=n@example.org"]
        subprocess.run([*who, *shlex.split(command)], check=True, capture_output=True)
        return subprocess.run(
            ["git", "rev-parse", "HEAD"], capture_output=True, text=True
        ).stdout.strip()

    run("init -b main")
    return run


def verdict(desk, script, revision, baseline="last", **run):
    return desk.result(script, revision=revision, baseline=baseline, **run).verdict


def test_an_earlier_try_at_the_change_is_no_baseline(desk, git):
    verdict(desk, "p", git("commit --allow-empty -m good"))
    git("checkout -b change")
    for command in ("-m break", "--amend -m reworded", "-m more"):
        assert verdict(desk, "f", git(f"commit --allow-empty {command}")) == "regression"


def test_the_baseline_is_the_merge_base_and_not_the_latest_run(desk, git):
    verdict(desk, "f", git("commit --allow-empty -m broken"))
    git("commit --allow-empty -m untested")
    git("branch early")
    verdict(desk, "p", git("commit --allow-empty -m mended"))
    git("branch late")
    verdict(desk, "f", git("commit --allow-empty -m 'broken again'"))
    for branch, expected in (("early", "preexisting"), ("late", "regression")):
        git(f"checkout {branch}")
        change = git(f"commit --allow-empty -m {branch}")
        assert [verdict(desk, "f", change, name) for name in ("last", "main")] == [expected] * 2


def test_without_git_a_blocked_change_is_no_baseline_unless_it_is_said_to_be(desk):
    verdict(desk, "p", "base")
    assert [verdict(desk, "f", name) for name in ("try-1", "try-2")] == ["regression"] * 2
    run = Run(toolchain="2025.3.2", revision="landed", baseline="last")
    desk.result("f", judge=Judge(run, desk.db, desk.issues, on_base=True))
    assert verdict(desk, "f", "innocent") == "preexisting"


def test_the_baseline_covered_the_test_with_this_toolchain(desk):
    desk.history("f", revision="base")
    desk.history("p", test="other.cpp", revision="later")
    assert verdict(desk, "f", "one") == "preexisting"
    assert verdict(desk, "f", "rebuilt", toolchain="2025.3.2+0123456789ab") == "preexisting"
    desk.history("l", revision="old", toolchain="2024.2.1")
    assert verdict(desk, "l", "two") == "regression"


def lead(desk, behaviour, subject=None, own_seed=True, **run):
    """`behaviour` gives the output of a failure for a seed, or nothing."""
    judge = Judge(Run(**run), desk.db, desk.issues, own_seed=own_seed)
    trial, attempts = judge.trial(subject or Subject("t", "emulator:gpu", seeded=True)), []
    for seed in trial.seeds(attempts):
        said = behaviour(seed)
        attempts.append(
            examine(Attempt(Outcome.FAIL if said else Outcome.PASS, 0.01, seed, said or "", 1))
        )
    judge.record(result := trial.decide(attempts))
    return result


@pytest.mark.parametrize(
    ("before", "now", "expected"),
    [
        ("error: 1 of 4096 values wrong", "error: 2 of 4096 values wrong", "preexisting"),
        ("error: 1 of 4096 values wrong", "error: 4096 of 4096 values wrong", "regression"),
        ("mismatch at 7", "mismatch at 9000", "preexisting"),
        ("mismatch at 7\n", "mismatch at 7\n" * 20, "regression"),
        ("FAILED, errors: 1", "FAILED, errors: 500", "regression"),
        ("failed; pass rate: 99.9% (999/1000)", "failed; pass rate: 1% (10/1000)", "regression"),
    ],
)
def test_a_failure_that_is_much_worse_is_not_preexisting(desk, before, now, expected):
    lead(desk, lambda _: before, revision="base")
    assert lead(desk, lambda _: now, revision="change", baseline="last").verdict == expected


def on_some_seeds(seed):
    return "error: lost update" * (seed * 2654435761 % 2**32 < 2**32 / 3)


@pytest.mark.parametrize("baseline", ["", "last"])
def test_an_old_fault_on_some_seeds_blocks_once_at_most(desk, baseline):
    results = [
        lead(desk, on_some_seeds, revision=f"r{n}", baseline=baseline, seed=1000 * n)
        for n in range(1, 25)
    ]
    found = [result.verdict for result in results if result.verdict != "pass"]
    assert found[0] == "regression" and set(found[1:]) == {"preexisting"}
    spread = lead(desk, lambda _: "error: lost update", revision="worse", baseline=baseline, seed=5)
    assert spread.verdict == "regression"


def test_a_change_runs_on_its_baselines_seed_and_must_not_spread_its_fault(desk):
    bad = next(filter(on_some_seeds, range(1, 99)))
    lead(desk, on_some_seeds, revision="base", seed=bad)
    options = {"own_seed": False, "baseline": "last", "seed": 777}
    same = lead(desk, on_some_seeds, revision="innocent", **options)
    assert (same.verdict, same.attempts[0].seed) == ("preexisting", bad)
    spread = lead(desk, lambda _: "error: lost update", revision="guilty", **options)
    assert (spread.verdict, "now shows with seed" in spread.reason) == ("regression", True)


def test_a_tracked_fault_on_some_seeds_has_a_rate_and_is_never_fixed(desk):
    lead(desk, on_some_seeds, seed=next(filter(on_some_seeds, range(1, 99))))
    desk.command("track", "t")
    assert 0.2 < known_issues.load(desk.issues)[0].rate < 0.5
    found = {lead(desk, on_some_seeds, seed=100 * n).verdict for n in range(1, 30)}
    assert found == {"pass", "known"}
    assert lead(desk, lambda _: "error: lost update", seed=1).verdict == "regression"


@pytest.mark.parametrize(
    ("test", "edition", "expected"),
    [("t", "1", "pass"), ("t", "2", "regression"), ("new", "1", "regression")],
)
def test_a_new_or_edited_test_must_not_flake(desk, test, edition, expected):
    lead(desk, lambda _: "", Subject("t", "opencl:cpu", "1"), revision="base")
    script = iter(["", "", "", "error: unlucky"])
    subject = Subject(test, "opencl:cpu", edition)
    result = lead(desk, lambda _: next(script, ""), subject, revision="change", baseline="last")
    assert result.verdict == expected


def test_what_ran_on_the_baseline_has_to_run_still(machine):
    machine.write("lit.local.cfg", "config.probes['gate'] = 'test -z $BROKEN'")
    cases = "RUN: echo 'CASE a: pass'; [ $BROKEN ] || echo 'CASE b: pass'\n"
    texts = {"gated": "REQUIRES: gate\nRUN: true\n", "cases": cases, "lost": "RUN: true\n"}
    for name, text in texts.items():
        machine.write(f"{name}.test", text)
        machine.write(f"edited-{name}.test", text)
    machine.run("--revision=base")
    base = machine.report.rename(machine.top / "base.json")
    for name, text in texts.items():
        machine.write(f"edited-{name}.test", f"{text}Edited.")
    (machine.tests / "lost.test").unlink()
    ran = machine.run("--revision=change", "--baseline=last", BROKEN="1")
    blocked = {name for (name, _), verdict in ran.verdicts.items() if verdict == "regression"}
    assert blocked == {"gated.test", "cases.test", "lost.test"}
    assert "meant to stop these cases running: b" in ran.text
    compared = machine.ask("compare", base, machine.report)
    assert (compared.status, compared.text.count("NO LONGER RUNS")) == (1, 5)
    machine.run("--revision=new-base", BROKEN="1")
    assert machine.run("--revision=next", "--baseline=last", BROKEN="1").status == 0


def test_a_test_that_git_removed_is_not_missed(machine, git):
    machine.tests = machine.top / "repository"
    for name in "ab":
        machine.write(f"{name}.test", "RUN: true")
    git("add .")
    git("commit -m both")
    machine.run()
    git("checkout -b tidy")
    git("rm b.test")
    git("commit -m removed")
    assert machine.run("--baseline=last").verdicts == {("a.test", "none"): "pass"}


def test_a_device_that_has_vanished_is_the_machines_fault(machine):
    machine.write("a.test", "RUN: %{run} true")
    machine.run("--revision=base", devices="emulator:gpu;emulator_v2:gpu;opencl:cpu")
    options = ("--revision=change", "--baseline=last")
    assert machine.run(*options, devices=None).status == 0
    machine.has()
    choices = (None, "opencl:cpu", "emulator:gpu", "cuda:gpu")
    assert [machine.run(*options, devices=each).status for each in choices] == [3, 3, 0, 2]
