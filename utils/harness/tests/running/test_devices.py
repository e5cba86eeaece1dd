import pytest


def test_the_default_is_the_emulator_and_every_real_device(machine):
    machine.has(
        "level_zero:gpu Arc intel_gpu_acm_g10",
        "level_zero:gpu Max intel_gpu_pvc",
        "opencl:cpu Processor x86_64",
    )
    machine.write("a.test", "RUN: %{run} true")
    devices = machine.run(devices=None).report["devices"]
    assert devices == ["emulator:gpu", "level_zero:0", "level_zero:1", "opencl:cpu"]


@pytest.mark.parametrize(
    ("devices", "message"),
    [
        ("", "the device list is empty"),
        (" ; ", "the device list is empty"),
        ("opnecl:cpu", "did you mean 'opencl:cpu'?"),
        ("opencl:cpu,cuda:gpu", "Separate devices with ';'"),
        ("cuda:gpu", "cuda:gpu is absent from this machine (real devices found: opencl:cpu)"),
    ],
)
def test_a_wrong_device_is_an_error(machine, devices, message):
    machine.write("a.test", "RUN: true")
    ran = machine.run(devices=devices)
    assert (ran.status, message in ran.text) == (2, True), ran.text


def test_a_real_gpu_is_never_the_emulator(machine):
    machine.has("level_zero:gpu Emulator unknown")
    machine.write("a.test", "RUN: %{run} true")
    assert "level_zero:gpu is absent" in machine.run(devices="level_zero:gpu").text


def test_the_old_emulator_name_and_the_second_adapter(machine):
    machine.write("a.test", "RUN: %{run} printenv SYCL_UR_USE_LEVEL_ZERO_V2")
    ran = machine.run(devices="ext_intel_esimd_emulator:gpu;emulator_v2:gpu")
    printed = {r["device"]: r["attempts"][0]["output"].split()[-1] for r in ran.results}
    assert printed == {"emulator:gpu": "0", "emulator_v2:gpu": "1"}


@pytest.mark.parametrize(
    ("variable", "value", "advice"),
    [
        ("ONEAPI_DEVICE_SELECTOR", "opencl:cpu", "opencl:cpu"),
        ("SYCL_BE", "PI_LEVEL_ZERO", "level_zero:gpu"),
        ("SYCL_DEVICE_TYPE", "CPU", "opencl:cpu"),
        ("SYCL_DEVICE_FILTER", "cuda", "cuda:gpu"),
    ],
)
def test_the_users_selector_never_passes_in_silence(machine, variable, value, advice):
    machine.write("a.test", f"RUN: %{{run-unfiltered-devices}} not printenv {variable}")
    ran = machine.run(devices=None, **{variable: value})
    assert (ran.status, f"--devices '{advice}'" in ran.text) == (2, True), ran.text
    ran = machine.run(**{variable: value})
    assert (ran.status, f"ignoring {variable}" in ran.text) == (0, True), ran.text


def test_each_vendor_gets_its_target_and_architecture(machine):
    machine.has(
        "cuda:gpu H100 nvidia_gpu_sm_90", "hip:gpu MI amd_gpu_gfx90a", "opencl:gpu A unknown"
    )
    machine.program("a.cpp", "true")
    assert machine.run(devices="cuda:gpu;hip:gpu;opencl:gpu").status == 0
    assert (
        "-fsycl-targets=amdgcn-amd-amdhsa,nvptx64-nvidia-cuda,spir64 "
        "-Xsycl-target-backend=amdgcn-amd-amdhsa --offload-arch=gfx90a "
        "-Xsycl-target-backend=nvptx64-nvidia-cuda --offload-arch=sm_90 "
    ) in machine.compiles[0]


@pytest.mark.parametrize(
    ("architecture", "features"),
    [
        ("intel_gpu_tgllp", "esimd, !esimd-lsc, gpu-intel-gen12"),
        ("intel_gpu_acm_g10", "esimd-lsc, !esimd-pvc, gpu-intel-dg2"),
        ("intel_gpu_pvc", "esimd-lsc, esimd-pvc, arch-intel_gpu_pvc, !reference-runtime"),
    ],
)
def test_intel_gpus_have_the_atomics_of_their_generation(machine, architecture, features):
    machine.has(f"level_zero:gpu Card {architecture}")
    machine.write("a.test", f"REQUIRES: {features}\nRUN: %{{run}} true")
    assert machine.run(devices="level_zero:gpu").only["verdict"] == "pass"


def test_a_fault_reaches_the_runtime_or_is_refused(machine):
    machine.program("a.cpp", "[[ $EMU_inject != store-dropped ]]")
    assert machine.run("--inject", "store-dropped", devices=None).only["verdict"] == "regression"
    assert (
        "did you mean 'store-dropped'" in machine.run("--inject", "store-drop", devices=None).text
    )
    assert "opencl:cpu does not use it" in machine.run("--inject", "store-dropped").text


@pytest.mark.parametrize(
    "kill", ['rm "$TOP/tool chain/devices"; sleep 60', 'touch "$TOP/tool chain/wedged"; exit 1']
)
def test_tests_after_one_that_kills_the_device_are_not_blamed(machine, kill):
    machine.program("killer.cpp", f"# The longest test starts first.\n{kill}")
    machine.program("later.cpp", "exit 1")
    ran = machine.run("-j1", "--timeout", "0.5")
    assert [result["verdict"] for result in ran.results] == ["infrastructure"] * 2
    assert ran.results[1]["outcome"] == "not-run"
    assert "after" in ran.results[1]["reason"] and "killer.cpp" in ran.results[1]["reason"]
    assert ran.status == 3


def test_on_the_emulator_a_lost_device_is_the_tests_own_fault(machine):
    machine.program("a.cpp", 'touch "$TOP/tool chain/wedged"; echo DEVICE_LOST; exit 1')
    assert machine.run(devices="emulator:gpu").only["verdict"] == "regression"


def test_the_reproducer_carries_the_options_that_matter(machine):
    machine.write("a.test", "RUN: false")
    (machine.top / "issues.toml").write_text("version = 1")
    options = [
        "--plain-build",
        "--build-timeout",
        "9",
        "--known-issues",
        f"{machine.top}/issues.toml",
    ]
    words = machine.run(*options, SYCL_SUITE_CASE="x").only["reproduce"].split()
    assert {*options, "--toolchain", "SYCL_SUITE_CASE=x"} <= {*words}
