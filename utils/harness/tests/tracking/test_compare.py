import pytest


def compare(desk, old, new, **fields):
    sides = desk.run({"same.cpp": "p", **old}), desk.run({"same.cpp": "p", **new}, **fields)
    return desk.command("compare", *map(desk.save, sides))


@pytest.mark.parametrize(
    ("old", "new", "status", "headings"),
    [
        ("p", "p", 0, []),
        ("f", "f", 0, []),
        ("fp", "p", 0, []),
        ("p", "f", 1, ["BROKE t on opencl:cpu, case store"]),
        ("f", "p", 0, ["MENDED t on opencl:cpu, case store"]),
        ("f", "l", 1, ["BROKE t on opencl:cpu, case load", "MENDED t on opencl:cpu, case store"]),
        ("f", "g", 1, ["FAILS DIFFERENTLY t on opencl:cpu, case store"]),
        ("p", "fp", 0, ["NOW FLAKES t on opencl:cpu, case store"]),
        ("p", "s", 1, ["NO LONGER RUNS t on opencl:cpu"]),
        ("s", "p", 0, ["NOW RUNS t on opencl:cpu"]),
        ("p", "d", 3, ["NO LONGER RUNS t on opencl:cpu"]),
        ("p", "b", 1, ["BROKE t on opencl:cpu"]),
        ("p", "c", 1, ["BROKE t on opencl:cpu"]),
    ],
)
def test_each_kind_of_change(desk, old, new, status, headings):
    found, text = compare(desk, {"t": old}, {"t": new})
    assert (found, [line for line in text.splitlines() if line[0].isupper()]) == (status, headings)


def test_an_incomplete_run_is_not_the_whole_picture(desk):
    assert compare(desk, {}, {}, complete=False)[0] == 3


def test_runs_with_nothing_in_common_are_refused(desk):
    status, text = compare(desk, {}, {}, device="hip:gpu")
    assert (status, "nothing can be compared" in text) == (2, True)


def test_two_toolchains(machine, toolchains):
    good, bad = toolchains("good", "bad")
    machine.program(
        "a.cpp", "[[ $PATH != *bad/bin* ]] && echo 'CASE x: pass' || echo 'CASE x: fail'"
    )
    ran = machine.ask("compare", good, bad, machine.tests, "--devices=opencl:cpu")
    assert (ran.status, "a.cpp on opencl:cpu, case x\n  was: pass" in ran.text) == (1, True)
