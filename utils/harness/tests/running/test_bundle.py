import shutil
import subprocess
import sys
import tarfile

import pytest


@pytest.fixture
def make(machine):
    """Bundles the machine's tests, takes the compiler and the tests away, and gives ./run."""

    machine.env["SYCL_SUITE_ENVIRONMENT"] = str(machine.prefix)

    def bundle(*options):
        archive = machine.top / "to go.tar.xz"
        made = machine.ask("bundle", archive, machine.tests, *options)
        assert made.status == 0, made.text
        with tarfile.open(archive) as packed:
            packed.extractall(machine.top / "else where", filter="data")
        top = machine.top / "else where/to go"
        shutil.copy(machine.prefix / "devices", top / "toolchain")
        shutil.rmtree(machine.tests)
        (machine.prefix / "bin/clang++").unlink()
        subprocess.run(["chmod", "-R", "a-w", top], check=True)

        def run(*words):
            machine.report.unlink(missing_ok=True)
            start = [sys.executable, "-S", top / "run", "--json", machine.report]
            return machine.call([*start, *words], PATH="/usr/bin:/bin", PYTHONPATH="")

        return run

    return bundle


def test_a_bundle_gives_the_verdicts_and_names_of_home(machine, make):
    machine.program("good.cpp", "true")
    machine.program("bad.cpp", "false")
    machine.program("broken.cpp", "#error no")
    machine.write("sub/Inputs/word", "hello")
    machine.write("sub/lit.local.cfg", 'config.probes["compiler"] = "%clangxx --version"')
    machine.write(
        "sub/checked.test", "REQUIRES: compiler\nRUN: %{run} cat %S/Inputs/word | hear | listen"
    )
    for place, text in {"bin/hear": "cat", "libexec/llvm/listen": "grep hello"}.items():
        tool = machine.prefix / place
        tool.parent.mkdir(parents=True, exist_ok=True)
        tool.write_text(f"#!/bin/sh\n{text}")
        tool.chmod(0o755)
    home = machine.run(devices="opencl:cpu;emulator:gpu")
    away = make()()
    assert away.status == home.status == 1, away.text
    assert away.verdicts == home.verdicts
    assert away.verdicts["checked.test", "emulator:gpu"] == "pass"
    assert away.report["tests"] == home.report["tests"]


def test_it_is_built_for_a_device_that_home_lacks(machine, make):
    machine.write(
        "a.cpp",
        """\
        // REQUIRES: gpu-intel-pvc
        // RUN: %{build} %if sg-16 %{ -DWIDE %} -o %t.out
        // RUN: %{run} %t.out
        true
        """,
    )
    machine.has("level_zero:gpu Max intel_gpu_pvc", "cuda:gpu H100 nvidia_gpu_sm_90")
    run = make("--devices", "level_zero:gpu")
    assert run().verdicts == {("a.cpp", "level_zero:gpu"): "pass"}
    assert "no code for nvptx64" in run("--devices", "cuda:gpu").text


def test_a_bundled_test_is_chosen_by_its_name_at_home(machine, make):
    first = machine.program("a.cpp", "true")
    machine.program("b.cpp", "false")
    run = make("--devices", "opencl:cpu")
    assert run(first).verdicts == {("a.cpp", "opencl:cpu"): "pass"}
    assert [run(word).status for word in ("c.cpp", "--full")] == [2, 2]


def test_a_test_that_runs_the_compiler_is_skipped_with_the_reason(machine, make):
    machine.program("a.cpp", "true")
    machine.write("b.test", "RUN: %{run} %clangxx --version")
    result = next(r for r in make("--devices", "opencl:cpu")().results if "b.test" in r["test"])
    assert (result["verdict"], "it runs clang++" in result["reason"]) == ("skipped", True)


def test_compiling_the_kernels_leaves_no_trace_in_the_tests_folder(machine, make):
    machine.program("a.cpp", '[[ ! -e $0.seen ]] && touch "$0.seen"')
    assert make("--devices", "emulator:gpu")().outcomes[0] == "pass"


def test_a_fault_without_kernels_is_refused_rather_than_caught(machine, make):
    machine.program("a.cpp", "[[ ! $EMU_inject ]] || { echo cannot run sycl-emu-compile; false; }")
    ran = make("--devices", "emulator:gpu")("--inject", "store-dropped")
    assert (ran.status, "no kernels with 'store-dropped'" in ran.text) == (2, True), ran.text


def test_a_wrong_name_is_refused_before_any_work(machine):
    machine.program("a.cpp", "true")
    ran = machine.ask("bundle", machine.tests / "a.cpp")
    assert (ran.status, ".tar.xz" in ran.text, machine.compiles) == (2, True, [])
