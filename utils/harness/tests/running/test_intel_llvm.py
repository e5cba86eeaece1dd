"""The dialect of intel/llvm's sycl/test-e2e, on a made-up tree."""

import lit.ShUtil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sycl_suite.dialect.steps import as_lit_reads_it
from sycl_suite.supervision.process import supervise

EMULATOR = "emulator:gpu"
LACK = "echo 'sycl-emu: error: unsupported: zeImageCreate: images are not emulated'"


@pytest.fixture
def tree(machine):
    machine.tests = machine.top / "llvm/sycl/test-e2e"
    machine.write("lit.cfg.py", "raise SystemExit('this needs CMake')")
    return machine


def by_name(ran):
    return {result["test"].removesuffix(".cpp"): result for result in ran.results}


def verdicts(ran):
    return {name: result["verdict"] for name, result in by_name(ran).items()}


def test_run_if_runs_last_and_only_where_it_holds(tree):
    tree.write("only.cpp", "// RUN-IF: gpu, %{run} false")
    tree.write("not.cpp", "// RUN: %{run} true\n// RUN-IF: cpu || !linux, %{run} false")
    tree.write("last.cpp", "// RUN-IF: gpu, %{ %{run} test -e %t %}\n// RUN: touch %t")
    assert verdicts(tree.run(devices=EMULATOR)) == {
        "only": "regression",
        "not": "pass",
        "last": "pass",
    }


def test_drivers_that_are_too_old(tree):
    sycl_ls = tree.prefix / "bin/sycl-ls"
    sycl_ls.write_text(sycl_ls.read_text().replace(": 1.2", ": 1.6.31000"))
    lines = {
        "same": "REQUIRES-L0-DRIVER: 31000",
        "newer": "REQUIRES-L0-DRIVER: 31001",
        "windows": "REQUIRES-INTEL-WINDOWS-DRIVER: 101.1000",
        "old_same": "REQUIRES-INTEL-DRIVER: lin: 30000, win: 101.9999, cpu: 3000",
        "old_newer": "REQUIRES-INTEL-DRIVER: win: 101.1000, lin: 32000",
    }
    for name, line in lines.items():
        tree.write(f"{name}.cpp", f"// {line}\n// RUN: %{{run}} true")
    ran = tree.run(devices=EMULATOR)
    assert {name for name, v in verdicts(ran).items() if v == "pass"} == {"same", "old_same"}
    assert "31001 or later" in by_name(ran)["newer"]["reason"]


def test_a_local_config_sees_the_devices_and_wraps_the_compiler(tree):
    tree.write(
        "A/lit.local.cfg",
        """\
        assert {"linux", "any-device-is-gpu"} <= config.available_features
        assert config.sycl_devices == ["emulator:gpu"] and config.test_mode == "full"
        assert "-O0" not in config.cxx_flags and config.ze_affinity_mask is None
        if any("arch-intel_gpu_pvc" in each for each in config.sycl_dev_features.values()):
            config.xfail_features += ["level_zero"]
        compiler = dict(config.substitutions)["%clangxx"]
        config.substitutions.insert(0, ("%clangxx", compiler + "-Wno-error=#warnings"))
        """,
    )
    tree.program("A/a.cpp", "[[ $UR_LOG_CALLBACK != disabled ]]", "// XFAIL-TRACKER: bugs/7")
    tree.write("A/kernel.ll", "; no test")
    ran = tree.run(devices=EMULATOR)
    assert (ran.only["test"], ran.only["verdict"]) == ("A/a.cpp", "known")
    assert "bugs/7" in ran.text
    assert tree.compiles[0].startswith("-Werror -Wno-error=#warnings -fsycl ")


def test_odd_files_fail_alone(tree):
    mistakes = {
        "helper": ("int helper();", "no 'RUN:' line"),
        "feature": ("// REQUIRES: moon\n// RUN: true", "unknown feature 'moon'"),
        "slip": ("// REQUIRES: gpu-intel-pcv\n// RUN: true", "did you mean 'gpu-intel-pvc'"),
        "unbraced": ("// RUN: echo %sycl_novelty", "unknown substitution %sycl_novelty"),
        "directive": ("// RUN: true\n// RUN-UNLESS: gpu, false", "unknown directive"),
        "condition": ("// RUN-IF: false", "RUN-IF takes"),
        "Broken/a": ("// RUN: true", "lit.local.cfg:2: AttributeError"),
    }
    for name, (text, _) in mistakes.items():
        tree.write(f"{name}.cpp", text)
    tree.write("Broken/lit.local.cfg", "\nconfig.novelty += 1")
    tree.write("Off/lit.local.cfg", "config.unsupported = True")
    tree.write("Off/helper.cpp", "int helper();")
    tree.write("good.cpp", "// RUN: printf '%%suffix %d' 1 && test -d %T -a -d %e2e_tests_root/Off")
    ran = tree.run()
    expected = {"good": "pass", "Off/helper": "skipped", **dict.fromkeys(mistakes, "regression")}
    assert (ran.status, verdicts(ran)) == (1, expected)
    assert [name for name, (_, words) in mistakes.items() if words not in ran.text] == []


def test_the_features_that_its_configuration_has(tree):
    absent = """sycl-jit two-or-more-gpu-devices cuda-ge-99 level-zero-headers-ge-9.1 offload
    gpu-amd-radeon-7 any-device-is-offload level_zero_v2_adapter pdtracker aspect-ext_oneapi_new"""
    present = "symlinks, host=None, jit, level_zero_v1_adapter, gpu-emulator, gpu-intel-pvc"
    conditions = f"// REQUIRES: {present}\n// UNSUPPORTED: {', '.join(absent.split())}"
    tree.write("a.cpp", f"{conditions}\n// RUN: %{{run}} echo %cuda_options %{{hip_arch_opts}}")
    assert tree.run(devices=EMULATOR).only["verdict"] == "pass"


def test_run_lines_have_no_variables(tree):
    tree.write("a.cpp", "// RUN: echo $HOME \"$HOME\" {a,b} | grep -xF '$HOME $HOME {a,b}'")
    assert tree.run().status == 0


@settings(derandomize=True, database=None, deadline=None, max_examples=40)
@given(
    st.lists(st.sampled_from([*"a $`(){},[]~#!", '"$a (b)"', "'$a'", r"\$", r'"\$"']), min_size=1)
)
def test_bash_gets_the_words_that_lit_would_see(pieces):
    line = "".join(pieces)
    words = "".join(f"<{word}>" for word in lit.ShUtil.ShLexer(f"a {line}").lex())
    command = ["bash", "-c", f"printf '<%s>' a {as_lit_reads_it(line)}"]
    assert supervise(command, "/", {"PATH": "/usr/bin:/bin"}, 60).output == words


def test_xfail_for_a_card_may_pass_on_the_emulator_and_covers_a_diagnostic(tree):
    tree.program("card.cpp", "true", "// XFAIL: arch-intel_gpu_pvc")
    tree.program("always.cpp", "true", "// XFAIL: *")
    tree.program("diagnostic.cpp", "#error no", "// XFAIL: *")
    ran = tree.run(devices=EMULATOR)
    assert verdicts(ran) == {"card": "pass", "always": "fixed", "diagnostic": "known"}


def test_allow_retries(tree):
    body = "echo x >>$TOP/count; (($(wc -l <$TOP/count) > 11))"
    tree.program("a.cpp", body, "// ALLOW_RETRIES: 12")
    assert tree.run().only["verdict"] == "flaky"


def test_what_the_emulator_lacks_is_set_apart_unless_it_used_to_run(tree):
    tree.program("images.cpp", f"{LACK}; kill -ABRT $$")
    tree.program("later.cpp", f"[[ $LATER ]] && {LACK} && exit 1; true")
    tree.program("also_wrong.cpp", f"{LACK}; exit 1", "// RUN: %{run} false")
    ran = tree.run(devices=EMULATOR)
    assert verdicts(ran) == {"images": "skipped", "later": "pass", "also_wrong": "regression"}
    assert "The emulator lacks what 1 test needs (images are not emulated): images.cpp" in ran.text
    assert verdicts(tree.run(devices=EMULATOR, LATER="1"))["later"] == "regression"


def test_build_only_needs_no_device_and_run_only_no_compiler(tree):
    tree.program("a.cpp", "touch $TOP/ran", "// REQUIRES: aspect-fp64")
    assert tree.run("--test-mode=build-only", devices="level_zero:gpu").status == 0
    assert (len(tree.compiles), (tree.top / "ran").exists()) == (1, False)
    tree.has("level_zero:gpu Arc intel_gpu_acm_g10")
    assert tree.run("--test-mode=run-only", devices="level_zero:gpu").status == 0
    assert (len(tree.compiles), (tree.top / "ran").exists()) == (1, True)
    assert "has no result" in tree.ask("history", "a.cpp").text
