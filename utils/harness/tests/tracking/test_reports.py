import io
import re
import shlex
import subprocess
from xml.etree import ElementTree

import pytest

from sycl_suite.model import Attempt, Outcome
from sycl_suite.reports import annotations, junit, markdown, terminal
from sycl_suite.verdicts.background import Subject
from sycl_suite.verdicts.failures import examine

MARKUP = "<b>&amp; ]]> | `x` ``` @team\x00\x1b[2J"
EVERY_KIND = {"pass": "p", "skip": "s", "flake": "fp", "lost": "d", "hang": "h", "broken": "f"}


@pytest.fixture
def marked_up(desk):
    run = desk.run({})
    attempt = examine(Attempt(Outcome.FAIL, output=f"error: {MARKUP}\n::error::second line"))
    run.results = [desk.judge().trial(Subject(MARKUP, "opencl:cpu")).decide([attempt])]
    return run


def shown(run):
    terminal.show(run, stream := io.StringIO())
    return stream.getvalue()


def test_the_terminal_starts_with_what_blocks(desk):
    run = desk.run(EVERY_KIND)
    for result in run.results:
        result.reproduce = f"again {result.test}"
    lines = shown(run).splitlines()
    titles = [line.split()[0] for line in lines if line.endswith(" on opencl:cpu")]
    assert titles == ["REGRESSION", "HANG", "INFRASTRUCTURE", "FLAKY"]
    assert lines[2:6] == [
        "  failed on all 8 attempts with seed 0",
        "  cause:     store: lane 5: got 0, expected 2",
        "  tracked:   no, this is new",
        "  reproduce: again broken",
    ]
    assert lines[-1].startswith("2 results block (1 regression, 1 hang, ")


def test_advice_can_be_pasted(desk):
    advice = desk.result("f", test="A/my test.cpp").advice
    words = shlex.split(advice.partition(": ")[2])[1:]
    assert {f"--db={desk.db}", f"--known-issues={desk.issues}"} <= set(words)
    assert desk.command(*words)[0] == 0
    assert desk.result("f", test="A/my test.cpp").verdict == "known"


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour(desk, monkeypatch, no_color, coloured):
    monkeypatch.setenv("NO_COLOR", no_color)
    monkeypatch.setattr(terminal, "_is_terminal", lambda stream: True)
    assert ("\x1b[" in shown(desk.run({"a": "f"}))) == coloured


def test_junit_keeps_every_failed_attempt(desk):
    root = ElementTree.fromstring(junit.render(desk.run(EVERY_KIND)))
    tags = {case.get("name"): [e.tag for e in case][1:] for case in root.iter("testcase")}
    assert tags == {
        "broken": ["failure", *["rerunFailure"] * 7],
        "hang": ["failure", "rerunFailure"],
        "lost": ["error"],
        "flake": ["flakyFailure"],
        "pass": [],
        "skip": ["skipped"],
    }
    assert "got 0, expected 2" in root.findtext(".//flakyFailure/stackTrace")
    assert [root.get(name) for name in ("tests", "failures", "errors", "skipped")] == list("6211")


@pytest.mark.parametrize(("script", "complete"), [("s", True), ("p", False)])
def test_an_empty_or_unfinished_run_does_not_look_green(desk, script, complete):
    run = desk.run({"a": script}, complete=complete)
    assert ElementTree.fromstring(junit.render(run)).get("errors") == "1"
    assert annotations.render(run).startswith("::error ")
    assert "Nothing blocks" not in markdown.render(run)


def test_text_stays_text(marked_up):
    plain = MARKUP.partition("\x00")[0]
    assert ElementTree.fromstring(junit.render(marked_up)).find(".//failure").text.count(plain)
    assert "\x1b" not in shown(marked_up)
    assert len(annotations.render(marked_up).splitlines()) == 1
    before, code, _ = markdown.render(marked_up).split("\n````")
    assert plain in code
    assert not any(word in before for word in ("<b>", "`", "@"))
    assert next(line for line in before.splitlines() if "**regression**" in line).count("|") == 5


def test_an_annotation_names_the_file_of_a_test_in_the_callers_repository(desk, monkeypatch):
    monkeypatch.chdir(desk.folder)
    for name in ("top.cpp", "e2e/lit.cfg.py", "e2e/A/below.cpp"):
        (desk.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (desk.folder / name).touch()
    subprocess.run("git init -q && git add e2e", shell=True, check=True)
    text = annotations.render(desk.run({"top.cpp": "b", "A/below.cpp": "b", "gone.cpp": "b"}))
    assert re.findall("file=([^:]*)", text) == ["e2e/A/below.cpp", "top.cpp"]


def test_markdown_fits_a_comment(desk):
    text = markdown.render(desk.run({f"{'x' * 200}{n}": "b" for n in range(200)}))
    assert len(text) < 65536
    assert "more are left out" in text


def test_a_report_that_cannot_be_written_is_refused_first(desk):
    with pytest.raises(SystemExit, match="2"):
        desk.command("merge", "absent.json", "--html", desk.folder)
    assert not desk.db.exists()
