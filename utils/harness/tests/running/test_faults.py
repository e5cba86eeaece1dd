import json


def test_each_fault_is_shown_with_the_tests_that_catch_it(machine):
    machine.program("sharp.cpp", "[[ $EMU_inject != store-dropped ]]")
    machine.program("blunt.cpp", "true")
    machine.program("broken.cpp", "false")
    found = machine.top / "faults.json"
    ran = machine.ask("faults", machine.tests, "--json", found)
    assert json.loads(found.read_text())["faults"] == {
        "store-dropped": [str(machine.tests / "sharp.cpp")],
        "harmless": [],
    }
    assert "broken.cpp: blocks with no fault" in ran.text
    assert (ran.status, "1 of 2 faults caught; missed: harmless" in ran.text) == (1, True)
    assert len(machine.compiles) == 3
    machine.program("keen.cpp", "[[ ! $EMU_inject ]]")
    for option, catchers in (("--only=store-dropped", 1), ("--all", 2)):
        assert machine.ask("faults", machine.tests, option, "--json", found).status == 0
        assert len(json.loads(found.read_text())["faults"]["store-dropped"]) == catchers


def test_a_fault_that_the_runtime_cannot_run_is_not_caught(machine):
    refusal = "echo 'sycl-emu: error: unsupported: the kernel did not compile'; exit 1"
    machine.program("refused.cpp", f"[[ ! $EMU_inject ]] || {{ {refusal}; }}")
    assert "0 of 2 faults caught" in machine.ask("faults", machine.tests).text


def test_an_unknown_fault_a_real_device_or_no_sound_test_is_an_error(machine):
    machine.program("broken.cpp", "false")
    for words, message in {
        ("--only", "store-drop"): "did you mean 'store-dropped'",
        ("--devices", "opencl:cpu"): "opencl:cpu does not use it",
        (): "none of these tests",
    }.items():
        ran = machine.ask("faults", machine.tests, *words)
        assert (ran.status, message in ran.text) == (2, True), ran.text
