"""What triage makes of a log: who failed where, why, and what may excuse it."""

import gzip
import json
import shlex

import pytest

from sycl_suite import result_file
from sycl_suite.reports import junit

RULE = "*" * 20
GPU = "env ONEAPI_DEVICE_SELECTOR=level_zero:gpu"


def step(command, printed="", status=0):
    """A command as lit's own shell shows it."""
    text = f"# executed command: {command}\n" + "".join(f"# | {s}\n" for s in printed.splitlines())
    return text + (f"# error: command failed with exit status: {status}\n" if status else "")


def output(command, printed="", status=0):
    head = f"Exit Code: {status}\n\nCommand Output (stdout):\n--\n# RUN: at line 1\n{command}\n"
    return head + step(command, printed, status)


def lit(*tests, notes=(), end="\nTesting Time: 1.00s\n"):
    """Each test is a code, a name, and perhaps its output."""
    text = "".join(f"lit.py: lit.cfg.py:7: note: {note}\n" for note in notes)
    text += f"-- Testing: {len(tests)} tests, 1 workers --\n"
    for number, (code, name, *shown) in enumerate(tests, 1):
        text += f"{code}: S :: {name} ({number} of {len(tests)})\n"
        header = "" if code == "PASS" else f"{RULE} TEST 'S :: {name}' FAILED {RULE}\n"
        text += "".join(f"{header}{body}\n{RULE}\n" for body in shown)
    return text + end


def failing(printed="sum: got 3, expected 4", run=GPU, status=1, **options):
    return lit(("FAIL", "a.cpp", output(f"{run} a.out", printed, status)), **options)


def passing(run=GPU, **options):
    return lit(("PASS", "a.cpp", output(f"{run} a.out")), **options)


@pytest.mark.parametrize(
    ("run", "notes", "device"),
    [
        (f"env UR_LOADER_USE_LEVEL_ZERO_V2=1 {GPU}", [], "level_zero_v2:gpu"),
        (f"env UR_LOADER_USE_LEVEL_ZERO_V2=0 {GPU}", [], "level_zero:gpu"),
        (
            f"env UR_LOADER_USE_LEVEL_ZERO_V2=0 {GPU}",
            ["Targeted devices: level_zero_v1:gpu"],
            "level_zero_v1:gpu",
        ),
        ("env SYCL_DEVICE_FILTER=ext_oneapi_level_zero:gpu,host", [], "level_zero:gpu"),
        ("env ONEAPI_DEVICE_SELECTOR=ext_oneapi_cuda:gpu", [], "cuda:gpu"),
        ("env SYCL_BE=PI_OPENCL SYCL_DEVICE_TYPE=ACC", [], "opencl:fpga"),
        ("time", ["Backend: ext_oneapi_hip", "Targeted devices: gpu"], "hip:gpu"),
        ("time", ["Targeted devices: opencl:cpu, hip:gpu"], "unknown"),
    ],
)
def test_the_device_of_a_failure_and_of_a_pass(triage, run, notes, device):
    assert triage(failing(run=run, notes=notes))["a.cpp"].device == device
    assert triage(passing(run=run, notes=notes))["a.cpp"].device == device


@pytest.mark.parametrize(
    ("later", "verdict"),
    [
        (passing(), "flaky"),
        (passing("env ONEAPI_DEVICE_SELECTOR=opencl:cpu"), "regression"),
        (passing(f"env UR_LOADER_USE_LEVEL_ZERO_V2=1 {GPU}"), "regression"),
        (passing(f"{GPU} OTHER_BUILD=1"), "regression"),
        (passing().replace("S :: ", "Other :: "), "regression"),
        (lit(("PASS", "a.cpp")), "regression"),
    ],
)
def test_only_a_pass_of_the_same_thing_makes_a_flake(triage, later, verdict):
    triage(failing() + later)
    results = result_file.load(triage.report).by_urgency()
    assert (results[0].verdict, results[0].device) == (verdict, "level_zero:gpu")


def on(architecture):
    return ["Targeted devices: level_zero:gpu", f"Architectures for level_zero:gpu: {architecture}"]


@pytest.mark.parametrize(
    ("revision", "architecture", "verdict"),
    [("r1", "pvc", "flaky"), ("r2", "pvc", "regression"), ("r1", "bmg", "regression")],
)
def test_a_restart_in_another_log(triage, desk, revision, architecture, verdict):
    triage(failing(notes=on("pvc")), "--record", "--revision=r1")
    triage(lit(("PASS", "a.cpp"), notes=on(architecture)), "--record", f"--revision={revision}")
    assert ("a.cpp" in desk.command("flaky")[1]) == (verdict == "flaky")
    assert triage(failing(notes=on("pvc")))["a.cpp"].verdict == verdict


def test_a_flake_excuses_its_own_failure_on_its_own_device_and_not_for_ever(triage):
    triage(failing() + passing(), "--record", "--revision=r0")
    assert triage(failing("no such kernel"))["a.cpp"].verdict == "regression"
    assert triage(failing(status=-6))["a.cpp"].verdict == "regression"
    assert triage(failing(run="env ONEAPI_DEVICE_SELECTOR=hip:gpu"))["a.cpp"].verdict.blocks
    verdicts = [triage(failing(), "--record", f"--revision={n}")["a.cpp"].verdict for n in "1234"]
    assert verdicts == ["flaky", "flaky", "regression", "regression"]


def test_a_flake_does_not_excuse_a_second_failure_beside_it(triage):
    one, two = "load\n  failed in lane 1\n", "store\n  failed in lane 1\n"
    triage(failing(one) + passing(), "--record")
    assert triage(failing(one))["a.cpp"].verdict == "flaky"
    assert triage(failing(one + two))["a.cpp"].verdict == "regression"


def test_a_known_issue_needs_its_toolchain_and_device(triage, desk):
    desk.expect(test="a.cpp", signature="sum: got", toolchains=["2024.2.1"], devices=["level_*"])
    banner = "Intel(R) oneAPI DPC++/C++ Compiler {} (build)\n"
    assert "give --toolchain" in triage(failing())["a.cpp"].reason
    assert triage.status == 1
    assert triage(failing(), "--toolchain=2024.2.1")["a.cpp"].verdict == "known"
    assert triage(banner.format("2024.2.1") + failing())["a.cpp"].verdict == "known"
    assert triage(banner.format("2024.1.0") + failing())["a.cpp"].verdict == "regression"
    assert triage(failing(run="time"), "--toolchain=2024.2.1")["a.cpp"].verdict == "regression"
    both = failing() + failing("no such kernel")
    assert triage(both, "--toolchain=2024.2.1")["a.cpp"].verdict == "regression"


@pytest.mark.parametrize("render", [result_file.dumps, junit.render])
def test_the_suites_own_files_name_their_toolchain(triage, desk, render):
    texts = [render(desk.run({"A/t.cpp": "b"}, toolchain=t)) for t in ("2024.2.1", "2024.1.0")]
    desk.expect(outcome="build-error", signature="unknown type", toolchains=["2024.2.1"])
    assert [triage(text)["A/t.cpp"].verdict for text in texts] == ["known", "regression"]


ABORT = "Abort was called at 12 line in file:\n/src/driver/{}.cpp"
HIP = "UR HIP ERROR:\n\tValue: 2\n\tName: {}\n\tDescription: no\n\tFunction: wait\nwhat(): failed"


@pytest.mark.parametrize(
    ("printed", "status", "words"),
    [
        (ABORT.format("heap"), -6, "/src/driver/heap.cpp"),
        (HIP.format("hipErrorOutOfMemory"), -6, "hipErrorOutOfMemory in wait"),
        ("", 0xC00000FD, "stack overflow (STATUS_0xc00000fd)"),
        ("", -1073741819, "access violation (STATUS_0xc0000005)"),
        ("checking error codes", -11, "killed by SIGSEGV"),
        ("free(): invalid pointer\ndone", -6, "free(): invalid pointer"),
        (
            "what():  The program was built for 1 devices\nBuild program log:\nerror: no fp64",
            -6,
            "error: no fp64",
        ),
    ],
)
def test_the_cause_of_a_crash(triage, printed, status, words):
    result = triage(failing(printed, f"{GPU} EXPECTED=error", status))["a.cpp"]
    assert result.outcome == "crash"
    assert words in next(line for line in triage.text.splitlines() if "cause:" in line)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (failing(ABORT.format("heap"), status=-6), failing(ABORT.format("ring"), status=-6)),
        (failing(HIP.format("hipA"), status=-6), failing(HIP.format("hipB"), status=-6)),
        (failing("", status=0xC0000005), failing("", status=0xC0000409)),
    ],
)
def test_the_advice_can_be_pasted_and_tracks_only_that_failure(triage, desk, one, other):
    advice = triage(one)["a.cpp"].advice
    record, track = advice.partition("if not: ")[2].split(" >/dev/null; ")
    desk.command(*shlex.split(record)[1:])
    assert desk.command(*shlex.split(track)[1:])[0] == 0
    assert [triage(text)["a.cpp"].verdict for text in (one, other)] == ["known", "regression"]


COMPLAINT = """\
a.cpp:9:11: error: CHECK: expected string not found in input
// CHECK: the end
Input was:
<<<<<<
       1: the start
       2: a.out: a.cpp:3: Assertion `ok' failed.
>>>>>>
"""
PIPELINE = f"{GPU} a.out 2>&1 | FileCheck a.cpp"


def own_shell(status):
    steps = step(f"{GPU} a.out", status=status) + step("FileCheck a.cpp", COMPLAINT, 1)
    return f"Exit Code: 1\n# RUN: at line 1\n{PIPELINE}\n{steps}"


BASH = f"""Exit Code: 1
RUN: at line 1: {PIPELINE}
+ {GPU} a.out
+ FileCheck a.cpp
{COMPLAINT}a.script: line 1:    61 Aborted                 (core dumped) {GPU} a.out 2>&1
        62 Exit 1                  | FileCheck a.cpp
"""


@pytest.mark.parametrize("text", [own_shell(-6), BASH])
def test_a_program_that_died_behind_filecheck(triage, text):
    result = triage(lit(("FAIL", "a.cpp", text)))["a.cpp"]
    assert (result.outcome, result.signature) == ("crash", "Assertion `ok' failed.")
    assert result.reproduce == f"{GPU} a.out"


def test_filechecks_own_failure_is_reproduced_by_the_whole_line(triage):
    assert triage(lit(("FAIL", "a.cpp", own_shell(0))))["a.cpp"].reproduce == PIPELINE


SHARD = "Script(shard):\n--\nGTEST_TOTAL_SHARDS=4 GTEST_SHARD_INDEX=1 /b/unit\n--\n\n"
CASE = "Script:\n--\n/b/unit --gtest_filter={}\n--\nu.cpp:5: Failure\n{}\n\n"
UNEQUAL = "Expected equality of these values:\n  size\n    Which is: 1\n  2"


def test_googletests_cases_stand_for_their_shard(triage):
    name = "Copy.Big/UR_BACKEND_LEVEL_ZERO__Card"
    # lit shows what the case printed, and then its report, which has no "Failure".
    cases = CASE.format(name, f"{UNEQUAL}\n\nu.cpp:5\n{UNEQUAL}") + CASE.format(
        "Fill.Odd", "Value of: ok\n  Actual: false"
    )
    listed = f"Failed Tests (2):\n  S :: .//unit/{name.replace('.', '/')}\n  S :: ./unit/Fill/Odd\n"
    names = ["unit/Copy/Big/UR_BACKEND_LEVEL_ZERO__Card", "unit/Fill/Odd"]
    assert list(triage(lit(("FAIL", "./unit/1/4"), end=listed))) == names
    results = triage(lit(("FAIL", "./unit/1/4", SHARD + cases), end=listed))
    assert list(results) == names
    copy, fill = results.values()
    assert (copy.device, copy.reproduce) == ("level_zero:gpu", f"/b/unit --gtest_filter={name}")
    assert ("size Which is: 1 2" in triage.text, len(copy.causes)) == (True, 1)
    assert fill.signature == "Value of: ok Actual: false"


def test_a_shard_that_dies_is_the_crash_of_the_case_that_was_running(triage):
    printed = (
        "[ RUN      ] A.One\n[       OK ] A.One (0 ms)\n[ RUN      ] A.Two\n\n--\nexit: -11\n--\n"
    )
    text = lit(("FAIL", "unit/1/4", SHARD + printed), end="Failed Tests (1):\n  S :: unit/1/4\n")
    [result] = triage(text).values()
    assert (result.test, result.signature) == ("unit/A/Two", "killed by SIGSEGV")


@pytest.mark.parametrize(
    ("order", "status"), [("plp", 1), ("lplp", 3), ("plll", 3), ("l", 3), ("llpp", 1)]
)
def test_a_lost_device_is_the_tests_fault_if_others_pass_after_it(triage, order, status):
    lost = output(f"{GPU} a.out", "what(): UR_RESULT_ERROR_DEVICE_LOST", -6)
    tests = [("PASS", n) if c == "p" else ("FAIL", n, lost) for n, c in enumerate(order)]
    results = triage(lit(*tests))
    if order == "lplp":
        assert [results[n].verdict for n in "02"] == ["regression", "infrastructure"]
    else:
        assert triage.status == status


GREEN = lit(("PASS", "a.cpp"), ("PASS", "b.cpp"), ("PASS", "c.cpp"))
XML = '<?xml version="1.0"?><testsuite name="s" {}><testcase name="{}">{}</testcase></testsuite>\n'
GOOD_XML = XML.format("", "a", "")
GOOD_JSON = json.dumps({"__version__": [22], "tests": [{"code": "PASS", "name": "S :: a"}]})
QUIET = "-- Testing: 2 tests, 1 workers --\n\nTesting Time: 1s\nTotal Discovered Tests: 2\n"


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (GREEN, 0),
        ("make: *** [old] Error 1\n" + GREEN, 0),
        (GREEN + "lit.py: lit.cfg.py:3: fatal: no such device\n" + GREEN, 3),
        (GREEN + "ninja: build stopped: subcommand failed.\n", 3),
        (GREEN + "##[error]Process completed with exit code 2.\n", 3),
        (GREEN + "##[error]The operation was canceled.\n", 3),
        (GREEN + "Traceback (most recent call last):\n", 3),
        (GREEN + "3 tests on opencl:cpu (DPC++ 2025.3.2, seed 1)\n", 3),
        (failing() + passing() + "Process completed with exit code 1\n", 3),
        (failing() + "ninja: build stopped: subcommand failed.\n" + passing(), 0),
        (GREEN.replace("PASS: S :: b.cpp (2 of 3)\n", ""), 3),
        (QUIET + "  Passed: 2 (100.00%)\n", 0),
        (QUIET + "  Skipped: 1 (50.00%)\n  Passed : 1 (50.00%)\n", 3),
        (gzip.compress((GREEN + "x\n" * 999).encode())[:-6], 3),
        (GOOD_XML + GOOD_XML, 0),
        (GOOD_XML + XML.format("", "a", "<failure/>") + GOOD_XML, 1),
        (GOOD_XML + GOOD_XML[:30], 3),
        (GOOD_XML + failing(), 3),
        (XML.format('errors="1"', "a", ""), 3),
        (XML.format("", "a", '<skipped message="Unable to find executable"/>'), 1),
        (GOOD_JSON + GOOD_JSON, 0),
        (GOOD_JSON + GOOD_JSON.replace("PASS", "FAIL"), 1),
        (GOOD_JSON + GOOD_JSON[:30], 3),
    ],
    ids=lambda value: value if isinstance(value, int) else "log",
)
def test_only_a_whole_log_is_green(triage, text, status):
    triage(text)
    assert triage.status == status
