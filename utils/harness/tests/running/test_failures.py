"""An attempt yields every one of its failures, and an excuse covers only its own."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from sycl_suite import locations, runtime
from sycl_suite.supervision import backtrace

FINDING = json.dumps(
    {"severity": "error", "kind": "misaligned", "message": "a load", "kernel": "K"}
)
FIND = f"echo '{FINDING}' >>\"$SYCL_EMU_FINDINGS\""


@pytest.fixture(scope="module")
def mishaps(tmp_path_factory):
    program = tmp_path_factory.mktemp("built") / "mishaps"
    source = Path(__file__).with_name("Inputs") / "mishaps.cpp"
    compiler = shutil.which("x86_64-conda-linux-gnu-g++") or "c++"
    include = f"-I{locations.ROOT}/utils/include"
    subprocess.run([compiler, "-g", "-std=c++17", include, source, "-o", program], check=True)
    return program


@pytest.fixture
def crashing(machine, mishaps):
    """Runs a test for each name, with the mishaps that its settings ask for."""
    shutil.copy(runtime.prefix() / backtrace.LIBRARY, machine.prefix / "lib")

    def run(*options, head="", **tests):
        for name, settings in tests.items():
            machine.write(f"{name}.test", f"{head}RUN: env {settings} %{{run}} {mishaps}\n")
        return by_name(machine.run(*options))

    return run


def by_name(ran):
    assert ran.results, ran.text
    return {Path(result["test"]).stem: result for result in ran.results}


def verdicts(results):
    return {name: result["verdict"] for name, result in results.items()}


def known(machine, *entries):
    text = "version = 1\n"
    for entry in entries:
        fields = {"test": "*", "outcome": "fail", "reason": "old", "only_with": "luck", **entry}
        text += "[[issue]]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in fields.items())
    (machine.top / "issues.toml").write_text(text)
    return f"--known-issues={machine.top}/issues.toml"


def test_a_crash_has_its_frames_its_case_and_its_library(crashing):
    tests = {"store": "storeToNull", "load": "loadFromNull", "overflow": "overflow"}
    results = crashing(**{name: f"SECOND={name}" for name in (*tests, "call", "child")})
    for name, function in {**tests, "child": "storeToNull"}.items():
        cause = results[name]["causes"][0]
        assert cause["signature"].startswith(f"killed by SIGSEGV in the program: {function}")
        assert (cause["case"], cause["outcome"]) == ("SECOND", "crash")
    assert "generated code) < callNull < suffer" in results["call"]["signature"]
    stack = results["store"]["attempts"][0]["diagnostics"]
    assert "in case SECOND" in stack and "storeToNull()" in stack and "mishaps.cpp:" in stack


def test_a_known_crash_hides_no_other_crash_and_no_later_case(machine, crashing):
    crash = {"outcome": "crash", "signature": "SIGSEGV in the program: storeToNull"}
    results = crashing(
        known(machine, crash),
        same="FIRST=store",
        last="THIRD=store",
        other="FIRST=load",
        later="FIRST=store THIRD=lanes",
    )
    expected = {"same": "known", "last": "known", "other": "regression", "later": "regression"}
    assert verdicts(results) == expected
    assert [c["outcome"] for c in results["same"]["attempts"][0]["cases"]] == [
        "fail",
        "pass",
        "pass",
    ]


def test_a_known_hang_names_its_case_and_hides_no_later_one(machine, crashing):
    hang = known(machine, {"outcome": "hang", "signature": "timed out"})
    results = crashing(hang, "--timeout=0.3", later="FIRST=hang SECOND=lanes")
    assert results["later"]["verdict"] == "regression"
    assert results["later"]["attempts"][0]["failures"][0]["case"] == "FIRST"


def test_a_program_that_stops_early_fails_whatever_its_status(crashing):
    cause = crashing(early="SECOND=exit")["early"]["causes"][0]
    assert (cause["case"], "stopped before its last case" in cause["signature"]) == ("SECOND", True)


def test_a_flood_of_a_known_message_hides_no_other(machine, crashing):
    lanes = known(machine, {"cases": ["FIRST"], "signature": "lane 1: got 1"})
    results = crashing(lanes, flood="FIRST=lanes", more="FIRST=lanes+tail")
    assert verdicts(results) == {"flood": "known", "more": "regression"}
    assert results["flood"]["causes"][0]["extent"] == 100


def test_xfail_covers_what_the_test_reports_or_asserts(machine, crashing):
    machine.write("missing.test", "XFAIL: *\nRUN: %{run} sh %S/no-such-file.sh")
    machine.write("finding.test", f"XFAIL: *\nRUN: {FIND}; false")
    mishaps = {name: f"FIRST={name}" for name in ("lanes", "assert", "throw", "store", "exit")}
    found = verdicts(crashing(head="XFAIL: *\n", **mishaps))
    assert {name for name in found if found[name] == "known"} == {"lanes", "assert", "throw"}
    assert set(found.values()) == {"known", "regression"}


def test_a_finding_fails_a_line_that_succeeds_unless_the_test_checks_for_it(machine):
    machine.write("find.sh", FIND)
    machine.write("quiet.test", "RUN: sh %S/find.sh | cat")
    machine.write("denied.test", "RUN: sh %S/find.sh\nCHECK-NOT: misaligned")
    machine.write("meant.test", "RUN: sh %S/find.sh\nCHECK: error: misaligned")
    results = by_name(machine.run())
    assert verdicts(results) == {"quiet": "regression", "denied": "regression", "meant": "pass"}
    assert results["quiet"]["signature"] == "sycl-emu: error: misaligned: a load | in K"


def test_the_lines_after_a_known_failure_still_run(machine):
    old = "RUN: echo 'error: old'; false\n"
    machine.write("alone.test", f"{old}RUN: true")
    machine.write("later.test", f"{old}RUN: false")
    machine.write("twice.test", old + old)
    machine.write("second.test", "RUN: echo 'error: old'; echo 'the load is wrong'; false")
    found = verdicts(by_name(machine.run(known(machine, {"signature": "error: old"}))))
    assert found == {"alone": "known", **dict.fromkeys(("later", "twice", "second"), "regression")}


def test_a_known_build_error_skips_only_what_needs_its_product(machine):
    second = "// RUN: %clangxx %S/Inputs/b.cpp -o %t.b\n// RUN: %{run} %t.b\n"
    machine.program("a.cpp", "#error old", second)
    entry = known(machine, {"outcome": "build-error", "signature": "no output"})
    for body, verdict in (("true", "known"), ("false", "regression")):
        machine.write("Inputs/b.cpp", body)
        assert machine.run(entry).only["verdict"] == verdict


def test_nothing_runs_after_a_cd_that_failed(machine):
    machine.write("a.test", "RUN: cd %t.absent\nRUN: touch $TOP/ran")
    assert (machine.run().status, (machine.top / "ran").exists()) == (1, False)


def test_a_known_case_is_found_among_very_many(machine):
    many = "seq -f 'CASE atomic/{}/%g: pass' 20000"
    middle = "echo 'x: longs: got 1'; echo 'CASE x: fail'"
    machine.program("a.cpp", f"{many.format('a')}; {middle}; {many.format('b')}; exit 1")
    ran = machine.run(known(machine, {"cases": ["x"], "signature": "longs: got 1"}))
    assert (ran.only["verdict"], len(ran.only["attempts"][0]["cases"])) == ("known", 40001)


@pytest.mark.parametrize(
    "line",
    [
        "RUNx: false",
        "RUN : false",
        "REQUIRE: gpu",
        "UNSUPORTED: cpu",
        "Run: %{run} false",
        "XFAIL *",
    ],
)
def test_a_line_that_is_almost_a_directive_fails_its_own_test(machine, line):
    machine.write("odd.test", f"// RUN: true\n// {line}\n")
    machine.write(
        "prose.test", "// RUN: true\n// Run: it twice\n// Requires: a big machine\n// FAIL: x"
    )
    results = by_name(machine.run())
    assert verdicts(results) == {"odd": "regression", "prose": "pass"}
    assert "line 2" in results["odd"]["causes"][0]["message"]


def test_a_probe_whose_compiler_crashes_is_no_absent_feature(machine):
    crash = "echo 'clang frontend command failed with exit code 139'; false"
    machine.write("lit.local.cfg", f"config.probes.update(crashes={crash!r}, absent='false')")
    for name in ("crashes", "absent"):
        machine.write(f"{name}.test", f"REQUIRES: {name}\nRUN: true")
    assert verdicts(by_name(machine.run())) == {"crashes": "regression", "absent": "skipped"}


def test_a_full_disk_is_the_machines_fault_but_the_words_alone_are_not(machine):
    machine.write("a.test", "RUN: echo 'error: No space left on device'; false")
    assert machine.run().status == 1
    full = "lambda _: os.statvfs_result((4096, 4096, 9, 0, 0, 9, 9, 9, 0, 255))"
    machine.write("lit.local.cfg", f"import os\nos.statvfs = {full}")
    assert (machine.run().status, machine.run().only["verdict"]) == (3, "infrastructure")


def test_the_emulator_also_runs_a_test_with_a_free_schedule(machine):
    machine.program("a.cpp", "[[ $EMU_seed || $SYCL_EMU_OPTIMISE != 1 || $SYCL_SUITE_SEED != 7 ]]")
    result = machine.run("--seed=7", devices="emulator:gpu").only
    assert (result["verdict"], "--seed -7" in result["reproduce"]) == ("regression", True)
    assert machine.run("--seed", "-7", devices="emulator:gpu").outcomes[0] == "fail"


def test_odd_but_legal_tests_run(machine):
    machine.write(os.fsdecode(b"lat\xe9.test"), "RUN: true")
    machine.write("exec.test", "RUN: export A=1; exec true")
    assert [result["verdict"] for result in machine.run().results] == ["pass", "pass"]


def test_a_pattern_chooses_cases_and_has_to_match_one(machine, crashing):
    machine.write("plain.test", "RUN: true")
    results = crashing("--case=*IR*", some="SECOND=store")
    assert verdicts(results) == {"plain": "skipped", "some": "pass"}
    assert [case["name"] for case in results["some"]["attempts"][0]["cases"]] == ["FIRST", "THIRD"]
    (machine.tests / "plain.test").unlink()
    for ran in (machine.run("--case=FOURTH"), machine.run(SYCL_SUITE_CASE="FOURTH")):
        assert (ran.status, "no case matches 'FOURTH'" in ran.text) == (2, True)
