"""What it takes to file a bug and to follow it up: revisions, other devices, stale entries."""

import subprocess

import pytest

from sycl_suite import git
from sycl_suite.reports import markdown

SIGNATURE = "lane N: got N, expected N"


@pytest.fixture
def commits(tmp_path, monkeypatch):
    def ask(*words):
        author = ["-c", "user.name=t", "-c", "user.email=t@example.org"]
        return subprocess.check_output(["git", *author, *words], text=True).strip()

    monkeypatch.chdir(tmp_path)
    ask("init", "-q")
    ask("remote", "add", "origin", "https://name:secret@example.org/team/llvm.git")
    made = []
    for subject in ("Tidy up", "Fold <b>stores</b>"):
        ask("commit", "-q", "--allow-empty", "-m", subject)
        made.append(ask("rev-parse", "HEAD"))
    return made


def test_a_report_from_the_tracker_alone_gives_the_range(desk, commits):
    good, bad = commits
    desk.result("p", revision=good)
    desk.result("f", revision=bad)
    status, text = desk.command("report", "A/t.cpp")
    assert status == 0 and "could not be made to fail again" in text
    assert f"https://example.org/team/llvm/compare/{good}...{bad}" in text
    assert "**Expected:** `2` for `lane 5` in `store`\n- **Got:** `0`" in text
    assert "Tidy up" in text and "Fold &#60;b&#62;" in text and "secret" not in text


def test_reports_show_the_revisions_subject_and_link(desk, commits):
    judge = desk.judge(revision=commits[0])
    desk.result("f", judge=judge)
    link = f"https://example.org/team/llvm/commit/{commits[0]}"
    assert "Tidy up" in markdown.render(judge.run) and f"({link})" in markdown.render(judge.run)
    assert f'{commits[0][:12]} "Tidy up"' in (text := desk.command("history", "A/t.cpp")[1])
    assert link in text


@pytest.mark.parametrize(
    "remote",
    ["git@example.org:a/b.git", "ssh://git@example.org:22/a/b", "https://x:y@example.org/a/b.git/"],
)
def test_every_form_of_remote_has_the_same_page(remote):
    assert git.web_page(remote) == "https://example.org/a/b"
    assert git.web_page("/srv/repos/b.git") == git.web_page("../b.git") == ""


def test_a_new_failure_says_that_it_is_known_on_another_device(desk):
    desk.expect(signature=SIGNATURE, cases=["store"], devices=["cuda:gpu"])
    result = desk.result("f")
    assert result.verdict == "regression"
    assert result.elsewhere == "a known issue on cuda:gpu: a compiler bug"
    assert desk.result("f", device="hip:gpu").elsewhere.count("seen on opencl:cpu since") == 1
    assert not desk.result("g").elsewhere


def test_an_expired_issue_still_excuses_and_is_listed(desk):
    desk.result("f")
    desk.command("track", "A/t.cpp", "--owner", "the OpenCL team", "--expires", "2001-02-03")
    result = desk.result("f")
    assert result.verdict == "known" and "expired on 2001-02-03: ask the OpenCL" in result.advice
    status, text = desk.command("stale")
    assert status == 1 and "the OpenCL team  it expired on 2001-02-03" in text


def test_an_issue_that_no_longer_shows_is_stale(desk):
    desk.expect(signature=SIGNATURE, cases=["store"], rate=0.5, expires="2999-01-01")
    desk.history("fp", "p")
    assert desk.command("stale")[0] == 0
    desk.history(*"pppp")
    assert "it has not shown in the last 5 runs" in desk.command("stale")[1]


def test_an_expiry_must_be_a_date(desk):
    desk.expect(signature=SIGNATURE, expires="soon")
    status, text = desk.command("stale")
    assert status == 2 and "issue 1: 'expires' must be a date" in text
