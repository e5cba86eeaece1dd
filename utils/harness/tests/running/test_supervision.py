import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from sycl_suite.model import Attempt, Outcome
from sycl_suite.running import limits
from sycl_suite.supervision.output import KEPT_BYTES

DAEMONS = """
    sleep 600 & echo $! >>$TOP/pids
    (setsid env -i sleep 600 >/dev/null 2>&1 & echo $! >>$TOP/pids)
    (trap '' TERM INT; sleep 600 & echo $! >>$TOP/pids)
"""
FIRST_TIME = "[[ ! -e $TOP/seen ]] && touch $TOP/seen"


def survivors(machine):
    pids = (machine.top / "pids").read_text().split()
    assert len(pids) >= 3
    return [pid for pid in pids if Path("/proc", pid, "cwd").exists()]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_hang_leaves_stacks_and_no_descendant(machine):
    machine.program("a.cpp", f"echo 'warning: this is deprecated'\n{DAEMONS}\nsleep 600")
    ran = machine.run("--timeout", "0.5")
    assert (ran.status, ran.only["verdict"], ran.outcomes) == (1, "hang", ["hang", "hang"])
    assert "deprecated" not in ran.only["signature"]
    assert "sleep 600" in ran.only["attempts"][0]["diagnostics"]
    assert "Host stacks" in ran.only["attempts"][0]["diagnostics"]
    assert not survivors(machine)


def test_daemons_neither_delay_nor_outlive_a_passing_test(machine):
    machine.program("a.cpp", DAEMONS)
    assert machine.run().outcomes == ["pass"]
    assert not survivors(machine)


def test_a_program_that_closes_its_output_is_still_watched(machine):
    machine.program("a.cpp", "exec sleep 600 >&- 2>&-")
    assert machine.run("--timeout", "0.3").only["verdict"] == "hang"


def test_a_missing_binary_fails_rather_than_hangs(machine):
    machine.write("a.test", "RUN: %t.missing")
    assert set(machine.run("--timeout", "600").outcomes) == {"fail"}


def test_a_proven_deadlock_is_a_hang(machine):
    machine.program("a.cpp", "echo 'sycl-emu: error: deadlock: nothing can signal'; exit 1")
    assert machine.run(devices="emulator:gpu").only["verdict"] == "hang"


def test_one_failure_is_flaky_and_keeps_its_output_without_a_rebuild(machine):
    machine.program("a.cpp", f"{FIRST_TIME} && echo 'error: unlucky' && exit 1; true")
    ran = machine.run()
    assert (ran.status, ran.only["verdict"], ran.outcomes) == (0, "flaky", ["fail", *["pass"] * 5])
    assert "unlucky" in ran.only["attempts"][0]["output"]
    assert len(machine.compiles) == 1


@pytest.mark.parametrize(("afterwards", "verdict"), [("true", "flaky"), ("false", "regression")])
def test_a_hang_is_retried(machine, afterwards, verdict):
    machine.program("a.cpp", f"{FIRST_TIME} && sleep 600; {afterwards}")
    ran = machine.run("--timeout", "0.5")
    assert (ran.only["outcome"], ran.only["verdict"]) == ("hang", verdict)


def test_a_failure_is_replayed_on_its_own_seed(machine):
    machine.program("a.cpp", "[[ $EMU_seed != 7 || $SYCL_SUITE_SEED != 7 ]]")
    ran = machine.run("--seed", "7", devices="emulator:gpu")
    assert ran.only["verdict"] == "regression"
    assert "seed 7" in ran.only["reason"] and "--seed 7" in ran.only["reproduce"]


def test_the_limit_comes_from_the_history(machine):
    machine.program("a.cpp", "true")
    assert machine.run().only["attempts"][0]["time_limit"] == 60
    assert 5 < machine.run().only["attempts"][0]["time_limit"] < 20
    machine.program("a.cpp", "true; true")
    assert machine.run().only["attempts"][0]["time_limit"] == 60


def test_limits_have_a_cap_and_grow_after_a_hang():
    assert limits.for_attempt([1000], [], full=False) == 600
    assert limits.for_attempt([0.5, 1], [Attempt(Outcome.HANG)], full=False) == 18
    earlier = [Attempt(Outcome.HANG, 60), Attempt(Outcome.PASS, 1)]
    assert limits.for_attempt([], earlier, full=False, known_hang=True) == 9


def test_building_has_a_limit_of_its_own(machine):
    compiler = machine.prefix / "bin/clang++"
    compiler.write_text(compiler.read_text() + "sleep 1\n")
    machine.program("a.cpp", "true")
    assert machine.run("--timeout", "0.5").outcomes == ["pass"]
    assert machine.run("--build-timeout", "0.2").outcomes == ["build-error"]


def test_an_idle_kernel_compiler_does_not_keep_a_hang_alive(machine):
    idle = machine.top / "sycl-emu-compile"
    idle.symlink_to(shutil.which("sleep"))
    machine.program("a.cpp", f"'{idle}' 8")
    assert machine.run("--timeout", "0.3").outcomes[0] == "hang"


def test_a_slow_test_on_a_busy_core_is_no_hang(machine):
    pin = f"import os, time; os.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}])\n"
    work = machine.write("work.py", pin + "while time.process_time() < 0.4: pass")
    machine.write("a.test", f"RUN: %python '{work}'")
    load = [subprocess.Popen([sys.executable, "-c", pin + "while 1: pass"]) for _ in range(5)]
    try:
        # A scheduler may share the core out by session, so the test is also made to give way.
        ran = machine.call(["nice", "-n", "2", *machine.command("--timeout", "1.2")])
    finally:
        for process in load:
            process.kill()
            process.wait()
    assert ran.outcomes == ["pass"]


def test_endless_output_keeps_its_head_its_tail_and_its_failed_cases(machine):
    machine.program("a.cpp", "echo head; seq 300000; echo 'CASE x: fail'; seq 300000; echo tail")
    attempt = machine.run().only["attempts"][0]
    assert len(attempt["output"]) < 4 * KEPT_BYTES
    assert "\nhead\n" in attempt["output"] and attempt["output"].endswith("\ntail\n")
    assert attempt["outcome"] == "fail"


def test_a_killed_worker_is_the_machines_fault(machine):
    machine.write("a.test", "RUN: true")
    machine.write("b.test", "RUN: sh -c 'kill -KILL $PPID'")
    ran = machine.run("-j1")
    assert ran.verdicts == {("a.test", "none"): "pass", ("b.test", "none"): "infrastructure"}
    assert ran.status == 3


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_run_names_its_test_and_resumes(machine, number):
    machine.program("first.cpp", f"echo x >>$TOP/count  # {'The longest starts first. ' * 20}")
    machine.program("second.cpp", f"if [[ ! -e $TOP/seen ]]; then {DAEMONS} {FIRST_TIME}; wait; fi")
    process = machine.start("-j1")
    wait_until((machine.top / "seen").exists)
    os.killpg(process.pid, number)
    printed = process.communicate()[0]
    assert process.returncode != 0
    assert number == signal.SIGKILL or "second.cpp on opencl:cpu" in printed
    wait_until(lambda: not survivors(machine))
    ran = machine.run("--resume")
    assert "stopped during" in ran.text and "second.cpp on opencl:cpu, with 1 " in ran.text
    assert (ran.status, list(ran.verdicts.values())) == (0, ["pass", "pass"])
    assert (machine.top / "count").read_text() == "x\n"
    assert "no interrupted run" in machine.run("--resume").text


@pytest.mark.parametrize("changed", ["my tests/helper.sh", "tool chain/lib/libsycl.so", "variable"])
def test_resuming_keeps_nothing_whose_inputs_have_changed(machine, changed):
    machine.write("helper.sh", "")
    machine.program("first.cpp", "echo x >>$TOP/count", "// RUN: sh %S/helper.sh")
    machine.write("second.test", f"RUN: if {FIRST_TIME}; then sleep 600; fi")
    process = machine.start("-j1")
    wait_until((machine.top / "seen").exists)
    process.terminate()
    process.communicate()
    (machine.top / changed).write_text("true")
    machine.run("--resume", **{"UR_L0_BATCH_SIZE": "2"} if changed == "variable" else {})
    assert (machine.top / "count").read_text() == "x\nx\n"
