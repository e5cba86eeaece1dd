"""The options that narrow a run, and that show more of it."""

import shutil

import pytest

from sycl_suite import runtime


def names(ran):
    return sorted(name for name, _ in ran.verdicts)


@pytest.fixture
def three(machine):
    for name, command in {"load": "echo 'all loaded'", "store": "false", "swap": "false"}.items():
        machine.write(f"{name}.test", f"RUN: touch $TOP/{name}; {command}")
    return machine


def test_list_and_filter(three):
    ran = three.run("--list", "--filter", r"/(load|sw)\w*\.test")
    assert [line.rpartition("/")[2] for line in ran.text.splitlines()] == ["load.test", "swap.test"]
    assert (ran.status, (three.top / "load").exists()) == (0, False)
    assert names(three.run("--filter", "store.test")) == ["store.test"]
    assert [three.run("--filter", pattern).status for pattern in ("absent", "(")] == [2, 2]


def test_a_filtered_run_misses_nothing_that_it_left_out(three):
    three.run("--revision=base")
    assert three.run("--revision=change", "--baseline=last", "--filter=load.test").status == 0


def test_failed_runs_what_blocked_last_time(three):
    assert three.run("--failed").status == 2
    three.run()
    three.write("swap.test", "RUN: true")
    assert names(three.run("--failed")) == ["store.test", "swap.test"]
    assert names(three.run("--failed")) == ["store.test"]


def test_fail_fast_stops_at_the_first_result_that_blocks(three):
    three.write("zlast.test", "RUN: sleep 600")
    ran = three.run("--fail-fast", "-j1")
    assert (ran.status, names(ran)) == (1, ["load.test", "store.test"])


def test_the_output_of_a_passing_test_is_shown_on_request(three):
    shown = ["\n| all loaded" in three.run(*option).text for option in ([], ["--show-output"])]
    assert shown == [False, True]


def test_options_reach_the_emulator_or_are_refused(machine):
    for part in ("bin/sycl-emu", "lib/libze_sycl_emu.so"):
        shutil.copy(runtime.prefix() / part, machine.prefix / part)
    machine.write("a.test", "RUN: %{run} printenv SYCL_EMU_CHECKS")
    result = machine.run("--emulator-options=--checks races").only
    assert (result["verdict"], "'--emulator-options=--checks races'" in result["reproduce"]) == (
        "pass",
        True,
    )
    wrong = ("--checks nonsense", "--seed 3", "--help")
    assert [machine.run(f"--emulator-options={each}").status for each in wrong] == [2, 2, 2]
    assert "ignoring SYCL_EMU_CHECKS" in machine.run(SYCL_EMU_CHECKS="races").text
