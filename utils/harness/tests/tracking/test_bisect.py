import itertools

import pytest

from sycl_suite.bisection import first_change

FAILS_IF_BAD = "[[ $PATH != */bad?/bin* ]]"
# Fails on the third run with each bad toolchain, and on every third after it.
FLAKES_IF_BAD = f"""
    {FAILS_IF_BAD} && exit
    count=$TOP/count-$(grep -o 'bad[0-9]' <<<"$PATH" | head -1)
    echo >>"$count"
    (($(wc -l <"$count") % 3))"""


def test_the_boundary_is_right_for_every_short_list():
    for states in itertools.product([False, True, None], repeat=6):
        names = list("abcdef")
        state = dict(zip(names, states, strict=True))
        boundary = first_change(names, state.get)
        assert bool(boundary) == ({False, True} <= set(states))
        if boundary:
            assert state[boundary.before] == next(s for s in states if s is not None)
            assert state[boundary.after] == (not state[boundary.before])
            assert all(state[name] is None for name in boundary.untested)


def test_a_long_list_takes_few_trials():
    tried = set()
    boundary = first_change(list(map(str, range(1000))), lambda n: tried.add(n) or int(n) >= 123)
    assert (boundary.after, len(tried)) == ("123", 12)


def test_the_first_bad_toolchain_is_found_past_one_that_is_broken(machine, toolchains):
    test = machine.program("a.cpp", FAILS_IF_BAD)
    good, bad, worse = toolchains("good", "bad1", "bad2")
    ran = machine.ask("bisect", test, good, "/nowhere", bad, worse, "--device=opencl:cpu")
    assert (ran.status, f"first fails with {bad};" in ran.text) == (0, True)
    assert "could not be tested: /nowhere" in ran.text


def test_a_flake_is_repeated_until_it_shows(machine, toolchains):
    test = machine.program("a.cpp", FLAKES_IF_BAD)
    good, bad, worse = toolchains("good", "bad1", "bad2")
    ran = machine.ask("bisect", test, good, bad, worse, "--device=opencl:cpu", "--rate=30%")
    assert f"{good}: passes (9 of 9 runs)" in ran.text
    assert f"first fails with {bad};" in ran.text


@pytest.mark.parametrize(
    ("body", "options", "status"),
    [
        ("true", [], 0),
        ("false", [], 1),
        ("#error no", [], 125),
        ("#error no", ["--build-errors"], 1),
        ("true", ["--rate=2"], 128),
        ("true", ["--device=opnecl:cpu"], 128),
    ],
)
def test_exit_statuses_for_git_bisect(machine, body, options, status):
    test = machine.program("a.cpp", body)
    ran = machine.ask("bisect", test, machine.prefix, "--device=opencl:cpu", *options)
    assert ran.status == status, ran.text
