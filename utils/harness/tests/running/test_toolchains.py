"""A toolchain, an adapter or a card that the suite has never seen."""

import os

import pytest

from sycl_suite import locations, toolchain

COMMIT = "0123456789abcdef0123456789abcdef01234567"


def rewrite(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


@pytest.mark.parametrize(
    ("banner", "version"),
    [
        (f"clang version 22.0.0git (https://example.org/llvm {COMMIT})", "22.0.0+0123456789ab"),
        (
            f"DPC++ compiler 7.0.0 build based on:\nclang version 22.1.0 ({COMMIT})",
            "7.0.0+0123456789ab",
        ),
        ("Intel(R) oneAPI DPC++/C++ Compiler 2026.0.0 (2026.0.0.20260301)", "2026.0.0+20260301"),
        ("clang version 22.0.0git", "22.0.0"),
    ],
)
def test_a_build_is_named_by_its_commit(banner, version):
    assert toolchain.version_in(banner) == version


def test_the_pinned_release_is_the_one_that_is_installed():
    packages = (locations.ROOT / "utils/setup/environment.txt").read_text()
    assert f"dpcpp_linux-64={toolchain.PINNED_RELEASE}" in packages


def issue(test, release):
    fields = f'test = "*/{test}"\ntoolchains = ["{release}"]\nsignature = "wrong"'
    return f'[[issue]]\n{fields}\noutcome = "fail"\nreason = "a defect"\n'


def test_an_open_defect_is_known_on_a_new_build_beside_the_users_own(machine):
    rewrite(machine.prefix / "bin/clang++", "21.0.0", f"21.0.0git ({COMMIT})")
    for name in ("open", "closed", "mine"):
        machine.program(f"{name}.cpp", "echo wrong; false")
    machine.program("mended.cpp", "true")
    pinned = toolchain.PINNED_RELEASE
    shipped = (
        issue("open.cpp", pinned) + issue("mended.cpp", pinned) + issue("closed.cpp", "2024.1")
    )
    (machine.top / "root").mkdir()
    (machine.top / "root/known-issues.toml").write_text(f"version = 1\n{shipped}")
    mine = machine.top / "mine.toml"
    mine.write_text("version = 1\n" + issue("mine.cpp", "21.0.0+aaaaaaaaaaaa"))
    ran = machine.run("--known-issues", str(mine))
    assert ran.report["toolchain"] == "21.0.0+0123456789ab"
    assert {name: verdict for (name, _), verdict in ran.verdicts.items()} == {
        "open.cpp": "known",
        "closed.cpp": "regression",
        "mine.cpp": "known",
        "mended.cpp": "pass",
    }
    assert "did not show with 21.0.0+0123456789ab" in ran.text


# As on Battlemage, where the second adapter is the default.
PLATFORM = """Runtime over Level-Zero$([[ $FORCED ||
  ${UR_LOADER_USE_LEVEL_ZERO_V2:-${SYCL_UR_USE_LEVEL_ZERO_V2:-1}} == 1 ]] && echo ' V2'), $name"""


@pytest.mark.parametrize("users", ["0", "1"])
def test_the_device_says_which_adapter_runs(machine, users):
    rewrite(machine.prefix / "bin/sycl-ls", "] $name", f"] {PLATFORM}")
    machine.has("level_zero:gpu Arc intel_gpu_bmg_g21")
    machine.write("a.test", "REQUIRES: level_zero_v2_adapter\nRUN: %{run} sycl-ls | grep V2,")
    devices = "level_zero:gpu;level_zero_v1:gpu;level_zero_v2:gpu;emulator:gpu"
    ran = machine.run(devices=devices, UR_LOADER_USE_LEVEL_ZERO_V2=users)
    assert [ran.verdicts["a.test", d] for d in devices.split(";")] == ["pass", "skipped"] * 2
    ran = machine.run(devices="level_zero_v1:gpu", FORCED="1")
    assert (ran.status, "asks for Level Zero adapter 1" in ran.text) == (2, True)


def test_an_adapter_that_does_not_load_is_named(machine):
    def complaint(adapter, library):
        words = f"failed to load adapter '{adapter}' with error: {library}: cannot open it"
        return f'echo "<LOADER>[INFO]: {words}" >&2\n'

    hip, opencl = "libur_adapter_hip.so.0", "libur_adapter_opencl.so.0"
    complaints = complaint(hip, hip) + complaint(opencl, "libhwloc.so.15")
    (machine.prefix / "bin/sycl-ls").write_text(f"#!/bin/sh\n{complaints}")
    text = machine.run().text
    assert (f"{opencl}: libhwloc.so.15" in text, hip in text) == (True, False)


def test_several_cards_behind_one_backend(machine):
    machine.has("level_zero:gpu Arc intel_gpu_acm_g10", "level_zero:gpu Max intel_gpu_pvc")
    machine.write(
        "a.test", "REQUIRES: two-or-more-gpu-devices\nRUN: %{run} env | grep =level_zero:1"
    )
    machine.write("b.test", "REQUIRES: gpu-intel-dg2\nRUN: %{run} true")
    ran = machine.run(devices="level_zero:arch-intel_gpu_pvc;level_zero:gpu")
    assert ran.verdicts["a.test", "level_zero:arch-intel_gpu_pvc"] == "pass"
    assert ran.verdicts["b.test", "level_zero:gpu"] == "skipped"
    assert "is absent" in machine.run(devices="level_zero:arch-intel_gpu_bmg_g21").text


def test_the_emulator_plays_a_card(machine):
    machine.write("a.test", "REQUIRES: !esimd-pvc\nRUN: %{run} env | grep -x EMU_topology=gpu=dg2")
    assert machine.run(devices="dg2;emulator:bmg").verdicts == {
        ("a.test", "emulator:dg2"): "pass",
        ("a.test", "emulator:bmg"): "skipped",
    }


OCLOC = """#!/bin/bash
[[ $* == *-options\\ -vc-codegen* ]] || exit 1
[[ $* != *-device\\ dg2* ]] || { echo 'error: double is not supported'; exit 1; }
"""
BUILDS_A_MODULE = """
mkdir -p "$SYCL_EMU_KEEP_MODULES/1" && cd "$SYCL_EMU_KEEP_MODULES/1"
touch 0.spv && echo -vc-codegen >options
"""


def test_ocloc_gives_a_verdict_for_each_card(machine):
    machine.program("a.cpp", BUILDS_A_MODULE)
    path = os.pathsep.join(p for p in os.get_exec_path() if not os.path.exists(f"{p}/ocloc"))
    assert "needs ocloc" in machine.run(devices="ocloc", PATH=path).text
    (machine.prefix / "bin/ocloc").write_text(OCLOC)
    (machine.prefix / "bin/ocloc").chmod(0o755)
    ran = machine.run(devices="ocloc")
    assert {device: verdict for (_, device), verdict in ran.verdicts.items()} == {
        "ocloc:pvc": "pass",
        "ocloc:dg2": "regression",
        "ocloc:bmg": "pass",
    }
    assert "error: double is not supported" in ran.text
