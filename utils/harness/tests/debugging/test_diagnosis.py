"""Which layer the experiments name, on a made-up stack whose programs are shell scripts."""

import shutil
import subprocess

import pytest

from sycl_suite.diagnosis.layers import Clue, Layer, Weight, conclusion

EMULATOR = "emulator:gpu"
FAIL = "{ echo 'error: wrong sum'; exit 1; }"
# Reads a library as the dynamic loader would find it.
BROKEN = 'grep -q broken "${LD_LIBRARY_PATH%%:*}/NAME.so.0" && ' + FAIL + "\ntrue"
# Fails unless the level is -O0, or fewer than 37 passes ran.
OPTIMISER = r"""
limit=1000
[[ $* =~ Xarch_device\ -mllvm=-opt-bisect-limit=([0-9]+) ]] && limit=${BASH_REMATCH[1]}
if ((limit > 1000)); then
  for pass in {1..50}; do echo "BISECT: running pass ($pass) Pass$pass on kernel" >&2; done
fi
[[ $* == *-O0* ]] || ((limit < 37)) || echo "echo 'error: wrong sum'; exit 1" >>"$output"
"""


@pytest.fixture
def stack(machine):
    for library in ("libsycl", "libur_adapter_level_zero", "libur_adapter_level_zero_v2"):
        (machine.prefix / f"lib/{library}.so.0").write_text("sound")
    del machine.env["SYCL_SUITE_ENVIRONMENT"]
    return machine


def copy_of(machine):
    return shutil.copytree(machine.prefix, machine.top / "good")


def append(path, text):
    path.write_text(f"{path.read_text()}\n{text}\n")


def test_a_planted_fault_is_the_drivers(stack):
    stack.program("t.cpp", f"[[ $EMU_inject ]] && {FAIL}\ntrue")
    ran = stack.run("--inject", "store-dropped", devices=EMULATOR)
    assert ran.only["layer"] == "driver" and "layer:     driver" in ran.text
    # Such a run is no history, but its failure can be looked into.
    assert "layer:     driver" in stack.ask("diagnose", "t.cpp").text
    assert "has no result" in stack.ask("history", "t.cpp").text


def test_a_failure_on_one_vendors_driver(stack):
    stack.has("level_zero:gpu Card intel_gpu_pvc")
    stack.program("t.cpp", f"[[ $ON_EMULATOR ]] || {FAIL}")
    result = stack.run(devices="level_zero:gpu").only
    assert result["layer"] == "driver" and "passes on emulator:gpu" in result["evidence"][0]


def test_nothing_is_named_when_it_fails_everywhere(stack):
    stack.program("t.cpp", FAIL)
    result = stack.run(devices=EMULATOR).only
    assert result["layer"] == "undetermined (compiler, libsycl or test)"
    assert "diagnose" in result["evidence"][-1] and len(stack.compiles) == 1


def test_a_flake_passing_elsewhere_by_luck_names_nothing(stack):
    stack.program("t.cpp", f"(( EMU_seed % 2 )) && {FAIL}\ntrue")
    result = stack.run("--seed", "1", devices=EMULATOR).only
    assert result["verdict"] == "regression" and result["layer"].startswith("undetermined")


@pytest.mark.parametrize(
    ("library", "layer"), [("libsycl", "libsycl"), ("libur_adapter_level_zero", "adapter")]
)
def test_the_library_that_changed_is_exchanged(stack, library, layer):
    stack.program("t.cpp", BROKEN.replace("NAME", library))
    assert stack.run("--toolchain", copy_of(stack), devices=EMULATOR).status == 0
    for name in ("libsycl", "libur_adapter_level_zero"):
        append(stack.prefix / f"lib/{name}.so.0", "broken" if name == library else "newer")
    result = stack.run(devices=EMULATOR).only
    assert result["layer"] == layer
    assert f"passes with {library} of" in result["evidence"][-1]


def test_an_edit_is_suspected_only_if_nothing_else_changed(stack):
    stack.program("t.cpp", "true")
    stack.run(devices=EMULATOR)
    stack.program("t.cpp", FAIL)
    # The made-up compiler is a script, which may start anything.
    assert stack.run(devices=EMULATOR).only["layer"] == "undetermined (compiler or test)"


def test_the_front_end_fails_at_every_level(stack):
    stack.program("t.cpp", "true")
    good = copy_of(stack)
    append(stack.prefix / "bin/clang++", f'echo "{FAIL}" >>"$output"')
    text = stack.ask("diagnose", stack.tests / "t.cpp", "--device", EMULATOR, "--good", good).text
    assert "fails the same way at -O0" in text and "layer:     compiler front end" in text


def test_the_optimisers_pass_is_found(stack):
    stack.program("t.cpp", "true")
    good = copy_of(stack)
    append(stack.prefix / "bin/clang++", OPTIMISER)
    text = stack.ask("diagnose", stack.tests / "t.cpp", "--device", EMULATOR, "--good", good).text
    assert "Pass37 on kernel (-opt-bisect-limit=37)" in text
    assert "layer:     compiler optimiser" in text


def test_a_test_that_passes_has_nothing_to_diagnose(stack):
    ran = stack.ask("diagnose", stack.program("t.cpp", "true"), "--device", EMULATOR)
    assert ran.status == 2 and "has no failure: it passes" in ran.text


def test_a_device_that_does_not_load_names_the_library(machine):
    machine.program("t.cpp", "true")
    machine.has()
    compiler = shutil.which("x86_64-conda-linux-gnu-gcc") or "cc"
    for name in ("libsycl.so", "libur_loader.so.0"):
        command = [compiler, "-shared", "-xc", "/dev/null", "-o", machine.prefix / "lib" / name]
        subprocess.run(command, check=True)
    (machine.prefix / "lib/libur_adapter_opencl.so.0").write_text("cut short")
    ran = machine.run()
    assert ran.status == 2
    assert "libur_adapter_opencl.so.0 does not load: file too short" in ran.text


def test_signs_that_contradict_each_other_name_nothing():
    signs = [Clue("", Layer.ADAPTER), Clue("", Layer.LIBSYCL)]
    assert conclusion([*signs, Clue("", Layer.TEST, Weight.PRESUMPTION)]) == "undetermined"
    assert conclusion([*signs, Clue("", Layer.LIBSYCL | Layer.TEST, Weight.PROOF)]) == "libsycl"
    proofs = [Clue("", layer, Weight.PROOF) for layer in (Layer.DRIVER, Layer.TEST)]
    assert conclusion([*proofs, signs[0]]) == "undetermined"
