import re

import pytest


def codes(ran):
    lines = re.findall(r"^(\w+): \S+ :: (.*) \(\d", ran.text, re.M)
    return {name: code for code, name in lines}


def test_one_build_and_a_result_for_each_device(machine):
    machine.program("a.cpp", "[[ ! $ON_EMULATOR ]]")
    machine.write("b.test", "RUN: true")
    ran = machine.lit(devices="opencl:cpu;emulator:gpu")
    assert codes(ran) == {
        "a.cpp [opencl:cpu]": "PASS",
        "a.cpp [emulator:gpu]": "FAIL",
        "b.test": "PASS",
    }, ran.text
    assert (ran.status, len(machine.compiles)) == (1, 1)


def test_flakes_and_expected_failures(machine):
    machine.write("flake.test", "RUN: test -e %t || { touch %t; echo unlucky$((1+1)); false; }")
    machine.write("known.test", "XFAIL: *\nRUN: false")
    machine.write("crash.test", "XFAIL: *\nRUN: sh -c 'kill -SEGV $$'")
    ran = machine.lit()
    assert codes(ran) == {"flake.test": "FLAKYPASS", "known.test": "XFAIL", "crash.test": "FAIL"}
    assert "unlucky2" in ran.text


@pytest.mark.parametrize(
    "way",
    [
        {"option": "--timeout=1"},
        {"option": "--param=timeout=1"},
        {"LIT_OPTS": "--timeout=1"},
        {"config": "lit_config.maxIndividualTestTime = 1"},
        {"config": "config.maxIndividualTestTime = 1"},
    ],
)
def test_each_way_to_set_a_timeout_applies(machine, way):
    machine.write("a.test", "RUN: test -e %t || { touch %t; sleep 30; }")
    way = dict(way)
    assert "the limit of 1 s" in machine.lit(way.pop("option", "-j1"), **way).text


def test_nothing_run_and_unknown_features_are_errors(machine):
    machine.write("a.test", "REQUIRES: cuda\nRUN: true")
    ran = machine.lit()
    assert (ran.status, "no test ran" in ran.text) == (2, True)
    machine.write("a.test", "REQUIRES: levle_zero\nRUN: true")
    ran = machine.lit()
    assert (ran.status, "did you mean 'level_zero'" in ran.text) == (1, True)


def test_shards_with_different_timings_take_each_test_once(machine):
    for name in "abcd":
        machine.write(f"{name}.test", "RUN: true")
    taken = []
    for shard, slowest in ((1, "d"), (2, "c")):
        machine.write(".lit_test_times.txt", f"9.0 {slowest}.test\n")
        options = ["--num-shards=2", f"--run-shard={shard}", "--skip-test-time-recording"]
        taken += codes(machine.lit(*options))
    assert sorted(taken) == [f"{name}.test" for name in "abcd"]
