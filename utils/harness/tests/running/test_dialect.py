import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sycl_suite.dialect.slots import Slot, fill

BOTH = "opencl:cpu;emulator:gpu"


def test_one_build_gives_a_result_for_each_device(machine):
    machine.program("a.cpp", "[[ $ONEAPI_DEVICE_SELECTOR == opencl:cpu ]]")
    ran = machine.run(devices=BOTH)
    assert ran.verdicts == {
        ("a.cpp", "opencl:cpu"): "pass",
        ("a.cpp", "emulator:gpu"): "regression",
    }
    assert len(machine.compiles) == 1
    assert ran.status == 1


def test_builds_between_runs_happen_once_even_under_one_name(machine):
    machine.write("Inputs/other.cpp", "echo second")
    machine.write(
        "a.cpp",
        """\
        // RUN: %{build} -o %t.out && %{run} %t.out > %t.log
        // RUN: grep first %t.log
        // RUN: %clangxx %S/Inputs/other.cpp -o %t.out
        // RUN: %{run} %t.out | grep second
        echo first
        """,
    )
    ran = machine.run(devices=BOTH)
    assert set(ran.verdicts.values()) == {"pass"}, ran.text
    assert len(machine.compiles) == 2


def test_conditions_are_judged_for_each_device(machine):
    machine.program("needs.cpp", "true", "// REQUIRES: aspect-fp64, sg-16, gpu")
    machine.program("bars.cpp", "true", "// UNSUPPORTED: emulator || cuda")
    machine.write("if.test", "RUN: %{run} test %if cpu %{ x$ON_EMULATOR = x %} %else %{ 1 = 2 %}")
    assert machine.run(devices=BOTH).verdicts == {
        ("needs.cpp", "opencl:cpu"): "skipped",
        ("needs.cpp", "emulator:gpu"): "pass",
        ("bars.cpp", "opencl:cpu"): "pass",
        ("bars.cpp", "emulator:gpu"): "skipped",
        ("if.test", "opencl:cpu"): "pass",
        ("if.test", "emulator:gpu"): "regression",
    }


def test_a_test_with_no_device_runs_once(machine):
    machine.write("a.test", "REQUIRES: gpu\nRUN: echo x >> $TOP/count")
    assert machine.run(devices=BOTH).verdicts == {("a.test", "none"): "pass"}
    assert (machine.top / "count").read_text() == "x\n"


def test_unfiltered_runs_have_no_selector(machine):
    machine.write("a.test", "RUN: %{run-unfiltered-devices} not printenv ONEAPI_DEVICE_SELECTOR")
    assert machine.run(devices=BOTH).status == 0


def test_folder_and_variables_last_across_lines_devices_and_attempts(machine):
    machine.write(
        "a.test",
        """\
        RUN: mkdir %t && cd %t
        RUN: export WORD="%t/x"
        RUN: %{run} sh -c 'test "$PWD/x" = "$WORD"'
        """,
    )
    assert set(machine.run(devices=BOTH).verdicts.values()) == {"pass"}


def test_local_configs_defines_and_probes(machine):
    machine.write(
        "sub/lit.local.cfg",
        """\
        config.substitutions.append(("%go", "%{run} printenv"))
        config.environment["WORD"] = "hello"
        config.probes["works"] = "true"
        config.probes["broken"] = "false"
        """,
    )
    machine.write("sub/a.test", "REQUIRES: works\nDEFINE: %{w} = WORD\nRUN: %go %{w} | grep hello")
    machine.write("sub/b.test", "REQUIRES: broken\nRUN: true")
    assert machine.run().verdicts == {
        ("a.test", "opencl:cpu"): "pass",
        ("b.test", "none"): "skipped",
    }


def test_intel_llvms_folder_conditions_features_and_substitutions(machine):
    machine.write("gpus/lit.local.cfg", 'config.required_features += ["gpu"]')
    machine.write("gpus/a.test", "RUN: %{run} true")
    machine.write(
        "b.test",
        """\
        REQUIRES: build-mode, any-target-is-spir, target-spir
        UNSUPPORTED: igc-dev || cl_options || gpu-intel-gen11
        UNSUPPORTED-TRACKER: a link
        RUN: %{l0_leak_check} %{run} printenv UR_L0_LEAKS_DEBUG
        RUN: test "%{sycl_triple}%obj_ext %fp-model-precise" = "spir64.o -ffp-model=precise"
        """,
    )
    assert machine.run().verdicts == {
        ("a.test", "opencl:cpu"): "skipped",
        ("b.test", "opencl:cpu"): "pass",
    }


def test_files_from_windows_run_alike(machine):
    text = "\ufeff// REQUIRES: cpu\r\n\r\n// RUN: %{run} echo a \\\r\n// RUN: | grep -x a\r\n"
    (machine.tests / "a.test").write_bytes(text.encode())
    assert machine.run().only["verdict"] == "pass"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("REQUIRES: levle_zero\nRUN: true", "did you mean 'level_zero'?"),
        ("XFAIL: aspect-fp46\nRUN: true", "did you mean 'aspect-fp64'?"),
        ("RUN: %if gup %{ true %}", "unknown feature 'gup'"),
        ("RUN: %{biuld}", "did you mean '%{build}'?"),
        ("REQUIRES: gpu &&\nRUN: true", "a.test"),
        ("int main() {}", "no 'RUN:' line"),
        ("REQUIRES: cuda\nRUN: true", "no test ran: all were skipped (requires cuda)"),
        ("RUN: %if gpu %{ %{run} true %}", "no test ran"),
    ],
)
def test_a_faulty_or_idle_test_is_an_error(machine, text, message):
    machine.write("a.test", text)
    ran = machine.run()
    assert (ran.status, message in ran.text) == (2, True), ran.text


def test_an_empty_folder_is_an_error(machine):
    ran = machine.run()
    assert (ran.status, "holds no tests" in ran.text) == (2, True)


def test_xfail_on_one_device_still_runs_there(machine):
    machine.program("a.cpp", "[[ ! $ON_EMULATOR ]]", "// XFAIL: emulator")
    machine.program("b.cpp", "true", "// XFAIL: emulator")
    assert machine.run(devices=BOTH).verdicts == {
        ("a.cpp", "opencl:cpu"): "pass",
        ("a.cpp", "emulator:gpu"): "known",
        ("b.cpp", "opencl:cpu"): "pass",
        ("b.cpp", "emulator:gpu"): "fixed",
    }


def test_xfail_excuses_neither_a_crash_nor_a_missing_compiler(machine):
    machine.program("a.cpp", "kill -SEGV $$", "// XFAIL: *")
    machine.write("b.test", "XFAIL: *\nRUN: %{run} sh -c 'kill -SEGV $$' | grep x")
    ran = machine.run()
    assert [(r["outcome"], r["verdict"]) for r in ran.results] == [("crash", "regression")] * 2
    (machine.prefix / "bin/clang++").unlink()
    assert ("build-error", "regression") in [
        (r["outcome"], r["verdict"]) for r in machine.run().results
    ]


def test_a_build_error_is_not_built_again(machine):
    machine.program("a.cpp", "#error no")
    ran = machine.run(devices=BOTH)
    assert [result["outcome"] for result in ran.results] == ["build-error"] * 2
    assert len(machine.compiles) == 1


def test_a_binary_from_an_earlier_run_is_gone(machine):
    machine.program("a.cpp", "true")
    assert machine.run().status == 0
    machine.write("a.cpp", "// RUN: %{run} %t.out")
    assert machine.run().only["attempts"][0]["exit_code"] == 127


@settings(derandomize=True, database=None)
@given(st.text(st.characters(codec="utf-8", min_codepoint=3), min_size=1))
def test_a_path_stays_one_word_in_any_quotes(path):
    line = f"a {Slot.TEMP}.out \"it's {Slot.TEMP}\" '\"{Slot.TEMP}\\' {Slot.TEMP}"
    expected = ["a", f"{path}.out", f"it's {path}", f'"{path}\\', path]
    assert shlex.split(fill(line, {Slot.TEMP: [path]})) == expected
