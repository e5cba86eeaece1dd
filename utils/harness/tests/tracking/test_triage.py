import gzip
import io
import json
import subprocess
import sys
import zipfile

import pytest

from sycl_suite import result_file
from sycl_suite.logs import log
from sycl_suite.reports import junit, terminal

RULE = "*" * 20
WARNING = "WARNING: the variable OLD_BACKEND is deprecated and will fail soon"
SCATTER = f"""\
-- Testing: 3 tests, 2 workers --
PASS: SYCL :: ESIMD/copy.cpp (1 of 3)
FAIL: SYCL :: ESIMD/scatter.cpp (2 of 3)
{RULE} TEST 'SYCL :: ESIMD/scatter.cpp' FAILED {RULE}
Exit Code: 1

$ ":" "RUN: at line 2"
$ "env" "ONEAPI_DEVICE_SELECTOR=ext_intel_esimd_emulator:gpu" "out/scatter.tmp"
# command output:
{WARNING}
Checking gather of 16 lanes
  passed
Checking scatter of 16 lanes
  failed in lane 3: 9 != 4
FAILED

error: command failed with exit status: 1

{RULE}
UNSUPPORTED: SYCL :: ESIMD/dpas.cpp (3 of 3)
{RULE}
Failed Tests (1):
  SYCL :: ESIMD/scatter.cpp

Testing Time: 4.00s
  Passed: 1
"""
SILENCE = f"""\
-- Testing: 4 tests, 2 workers --
PASS: SYCL :: Basic/a.cpp (1 of 4)
{WARNING}
PASS: SYCL :: Basic/b.cpp (2 of 4)
command timed out: 1200 seconds without output running make check, attempting to kill
"""


def gist(results):
    return {test: (r.device, r.verdict, r.causes, len(r.attempts)) for test, r in results.items()}


def test_a_failure_is_pinned_to_its_cases_and_device(triage):
    result = triage(SCATTER)["ESIMD/scatter.cpp"]
    assert triage.status == 1
    assert (result.device, result.verdict, result.tracked) == ("emulator:gpu", "regression", False)
    assert list(map(str, result.causes)) == [
        "Checking scatter of 16 lanes: failed in lane N: N != N"
    ]
    assert result.reproduce.endswith("esimd_emulator:gpu out/scatter.tmp")


def report(*run_lines):
    body = "".join(f"# RUN: at line {n}\n{text}\n" for n, text in enumerate(run_lines, 1))
    head = f"FAIL: S :: a.cpp (1 of 1)\n{RULE} TEST 'S :: a.cpp' FAILED {RULE}\nExit Code: 1\n"
    return f"{head}{body}{RULE}\n"


@pytest.mark.parametrize(
    ("run_lines", "outcome", "signature"),
    [
        (["# | a.cpp:1:1: error: no\n# | 1 error generated.", "# | bad sum"], "fail", "bad sum"),
        (
            ["# | error: CHECK: expected string not found in input\n# | // CHECK: DEVICE_LOST"],
            "fail",
            "CHECK: DEVICE_LOST",
        ),
        (
            ["# error: command failed with exit status: -11\n# | FileCheck error: it is empty."],
            "crash",
            "killed by SIGSEGV",
        ),
    ],
)
def test_the_kind_comes_from_what_the_failing_line_printed(triage, run_lines, outcome, signature):
    result = triage(report(*run_lines))["a.cpp"]
    assert result.outcome == outcome
    assert signature in result.signature


def test_a_failure_in_every_pre_commit_is_no_flake_and_not_this_changes_fault(triage):
    for revision in ("one", "two", "two"):
        triage(SCATTER, "--record", "--revision", revision)
    result = triage(SCATTER)["ESIMD/scatter.cpp"]
    assert result.tracked
    assert "(one," in result.reason
    assert "Not a flake" in result.advice
    assert triage(SCATTER, "--baseline", "two")["ESIMD/scatter.cpp"].verdict == "preexisting"


def test_a_log_is_recorded_once_and_can_be_tracked(triage, desk):
    for _ in range(2):
        triage(SCATTER, "--record")
    assert len(desk.judge().history("ESIMD/scatter.cpp", "emulator:gpu").latest(9)) == 1
    desk.command("track", "ESIMD/scatter.cpp")
    result = triage(SCATTER)["ESIMD/scatter.cpp"]
    assert (triage.status, result.verdict, bool(result.since)) == (0, "known", True)


def test_silence_is_a_hang_and_the_warning_is_not_its_cause(triage, desk):
    *_, hang = triage(SILENCE).values()
    assert (triage.status, hang.outcome, hang.verdict, hang.tracked) == (1, "hang", "hang", False)
    assert "deprecated" not in triage.text
    desk.history("hp", test="Basic/a.cpp")
    desk.history("hp", test="Basic/c.cpp")
    *_, hang = triage(SILENCE).values()
    assert hang.tracked
    assert hang.reason.endswith("did not report: Basic/c.cpp")


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def prefixed(prefix):
    return lambda text: "".join(prefix.format(n) + s for n, s in enumerate(text.splitlines(True)))


@pytest.mark.parametrize("text", [SCATTER, SILENCE])
@pytest.mark.parametrize(
    "stored",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("FAIL:", "\x1b[1;31mFAIL\x1b[0m:").replace("\n", "\x1b[K\n"),
        lambda text: b"\xfe junk\n" + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: b"started\r\n" + text.encode("utf-16"),
        lambda text: text.replace("\n", "  \n"),
        lambda text: gzip.compress(text.encode()),
        lambda text: zipped({"0_e2e.txt": text, "e2e/3_Test.txt": text, "1_lint.txt": "fine"}),
        lambda text: "make: building\n" * 20_000 + text.rstrip(),
        lambda text: text.replace("\n", "\r\r\n"),
        prefixed("2026-03-01T10:00:{:02}.1234567Z "),
        prefixed("e2e (1)\tRun tests\t2026-03-01T10:00:{:02}.12Z "),
        prefixed("[10:{}:00] "),
        prefixed("2026-03-01T10:00:{:02}.000001Z 01O "),
        prefixed("\x1b_bk;t=17000{}\x07"),
    ],
)
def test_a_log_as_ci_stores_it_reads_like_a_clean_one(triage, text, stored):
    assert gist(triage(stored(text))) == gist(triage(text))


def test_a_log_cut_anywhere_is_never_green(triage):
    for end in range(40, SCATTER.index("UNSUPPORTED"), 23):
        triage(SCATTER[:end])
        assert triage.status in (1, 3), end
    assert triage(SCATTER[SCATTER.index("FAILED\n") :])["ESIMD/scatter.cpp"].verdict.blocks


def test_a_log_without_its_start_is_never_green(triage):
    text = SCATTER + "  Failed: 1\n"
    for start in range(0, text.index("  Passed"), 17):
        triage(text[start:])
        assert triage.status in (1, 3), start
    triage("PASS: S :: c.cpp (3 of 3)\n")
    assert (triage.status, "2 tests that never reported" in triage.text) == (3, True)


@pytest.mark.parametrize(
    "text", ["", "make: all done\n", "{}", '{"tests": []}', "<?xml?><a/>", b"\0\x8b"]
)
def test_a_file_without_test_output_is_an_error(triage, text):
    assert triage(text) is None
    assert (triage.status, "holds no test output" in triage.text) == (2, True)


def lit_run(count, *results):
    lines = [f"{result} ({n} of {count})\n" for n, result in enumerate(results, 1)]
    return f"-- Testing: {count} tests, 1 workers --\n{''.join(lines)}"


def test_only_a_rerun_of_the_failures_shows_a_flake(triage):
    first = lit_run(2, "FAIL: S :: a.cpp", "PASS: S :: b.cpp")
    assert triage(first + lit_run(1, "PASS: S :: a.cpp"))["a.cpp"].verdict == "flaky"
    assert triage(first + first.replace("FAIL", "PASS"))["a.cpp"].verdict == "regression"


def test_the_tracker_knows_a_flake_by_its_signature(triage, desk):
    desk.history("p", "fp", test="ESIMD/scatter.cpp", device="emulator:gpu")
    assert triage(SCATTER)["ESIMD/scatter.cpp"].verdict == "regression"
    same = SCATTER.replace("FAILED\n", desk.attempt("f").output)
    assert triage(same)["ESIMD/scatter.cpp"].verdict == "flaky"


def test_limits(triage, monkeypatch):
    monkeypatch.setattr(log, "MOST_PASSES", 2)
    monkeypatch.setattr(log, "MOST_FAILURES", 2)
    assert "(3 more tests)" in triage(lit_run(5, *(f"PASS: S :: {n}" for n in range(5))))
    assert "(5 pass)" in triage.text
    triage(lit_run(3, *(f"FAIL: S :: {n}" for n in range(3))))
    assert (triage.status, "more than 2 failing tests" in triage.text) == (2, True)


STOCK = {
    "pass": ("true", "pass", "pass"),
    "fail": ("sh -c 'echo wrong sum; exit 1'", "fail", "regression"),
    "crash": ("sh -c 'kill -SEGV $$'", "crash", "regression"),
    "hang": ("sleep 60", "hang", "hang"),
    "build": (
        "sh -c 'echo t.cpp:1:1: error: no; echo 1 error generated.; exit 1'",
        "build-error",
        "regression",
    ),
    "lost": ("sh -c 'echo No space left on device; exit 1'", "device-lost", "infrastructure"),
    "xpass": ("true\nXFAIL: *", "pass", "fixed"),
    "skip": ("true\nREQUIRES: moon", "skipped", "skipped"),
}


@pytest.fixture(scope="module")
def stock_lit(tmp_path_factory):
    """What the real lit writes, in each of its formats."""
    top = tmp_path_factory.mktemp("lit")
    config = (
        "config.name = 'S'; config.suffixes = ['.t']; config.test_format = lit.formats.ShTest()"
    )
    (top / "lit.cfg").write_text(f"import lit.formats; {config}")
    (top / "in").mkdir()
    for name, (line, _, _) in STOCK.items():
        (top / f"in/{name}.t").write_text(f"RUN: {line}\n")
    lit = [sys.executable, "-c", "import lit.main; lit.main.main()", "-v", "--timeout=2", "."]
    with (top / "console").open("w") as console:
        subprocess.run([*lit, "-o", "json", "--xunit-xml-output=junit"], cwd=top, stdout=console)
    return top


@pytest.mark.parametrize("form", ["console", "json", "junit"])
def test_stock_lit_in_each_format(triage, stock_lit, form):
    text = (stock_lit / form).read_text()
    results = triage(text)
    found = {test: (r.outcome, r.verdict) for test, r in results.items()}
    assert found == {f"in/{name}.t": tuple(rest) for name, (_, *rest) in STOCK.items()}
    assert results["in/fail.t"].signature == "wrong sum"
    assert "never reported" in list(triage(text[: len(text) // 2]))[-1]


def test_json_longer_than_a_piece(triage):
    tests = [{"code": "FAIL", "name": f"S :: {n}", "output": "é ]" * 50_000} for n in range(5)]
    assert len(triage(json.dumps({"__version__": [22], "tests": tests}))) == 5


@pytest.mark.parametrize("form", ["console", "json", "junit", "plain lit"])
def test_this_suites_own_output(triage, machine, form):
    machine.program("good.cpp", "true")
    machine.program("bad.cpp", "echo 'sum: got 1, expected 2'; echo 'CASE sum: fail'; exit 1")
    machine.program("dies.cpp", "kill -SEGV $$")
    junit = machine.top / "junit"
    ran = machine.lit() if form == "plain lit" else machine.run("--junit", str(junit))
    files = {"json": machine.report, "junit": junit}
    results = triage(files[form].read_text() if form in files else ran.text, "--db", "none.db")
    found = {
        test.rpartition("/")[2]: (r.device, r.outcome, r.verdict) for test, r in results.items()
    }
    assert found == {
        "good.cpp": ("opencl:cpu", "pass", "pass"),
        "bad.cpp": ("opencl:cpu", "fail", "regression"),
        "dies.cpp": ("opencl:cpu", "crash", "regression"),
    }
    assert "sum: got 1, expected 2" in triage.text
    bad = next(result for test, result in results.items() if test.endswith("bad.cpp"))
    assert (bad.reason.startswith("failed on all "), "--seed" in bad.reproduce) == (True, True)


@pytest.mark.parametrize("form", ["console", "json", "junit"])
def test_a_flake_in_the_tracker_does_not_overrule_the_runs_own_verdict(triage, desk, form):
    desk.history("p", "fp", test="a.cpp")
    run, console = desk.run({"a.cpp": "f"}), io.StringIO()
    terminal.Progress(1, console).update(run.results[0])
    terminal.show(run, console)
    texts = {
        "console": console.getvalue(),
        "json": result_file.dumps(run),
        "junit": junit.render(run),
    }
    assert triage(texts[form])["a.cpp"].verdict == "regression"
