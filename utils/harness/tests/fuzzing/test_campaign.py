"""Campaigns on a made-up toolchain, which gets `memset` wrong in the way that $WRONG says."""

import re
import time

import pytest

COMPILER = r"""#!/bin/bash
[[ $1 == --version ]] && exec echo "clang version 21.0.0"
[[ $* == *-###* ]] && exit 1
for word; do
  [[ $previous == -o ]] && output=$word
  [[ $word == *.cpp ]] && source=$word
  previous=$word
done
sha1sum <"$source" >>"${0%/*}/../compiles"
[[ $WRONG == slow ]] && sleep 60
[[ $WRONG == compiler ]] && grep -q '\.memset(' "$source" && echo "Stack dump:" && exit 254
[[ $WRONG == crowd ]] && (($(grep -c cases.run "$source") > 30)) && echo "Stack dump:" && exit 254
awk -F'"' 'BEGIN { print "#!/bin/bash" }
  /^namespace case/ { n++ }
  /\.memset\(/ { bad[n] = 1 }
  /cases.run/ {
    print "if ((" bad[++k] + 0 ")) && [[ $WRONG == all || $WRONG == device$ON_EMULATOR ||" \
      " $EMU_inject == store-dropped ]]; then status=1"
    print "echo \"" $2 ": x: got 1, expected 2\"; echo \"CASE " $2 ": fail\""
    print "else echo \"CASE " $2 ": pass\"; fi"
  }
  END { print "exit $status" }' "$source" >"$output"
chmod +x "$output"
"""
USM = "usm_shared_allocations usm_host_allocations usm_device_allocations"


@pytest.fixture
def fuzz(machine):
    (machine.prefix / "bin/clang++").write_text(COMPILER)
    lister = machine.prefix / "bin/sycl-ls"
    lister.write_text(lister.read_text().replace("fp64", USM))

    def fuzz(*words, wrong="", devices="emulator:gpu"):
        usual = ["--families=commands", "--seed=1", "--programs=1", f"--out={machine.top}/out"]
        return machine.ask("fuzz", *usual, "--devices", devices, *words, WRONG=wrong)

    return fuzz


@pytest.mark.parametrize(
    ("wrong", "devices", "blame"),
    [
        ("all", "emulator:gpu", "the toolchain (fails on emulator:gpu, opencl:cpu)"),
        ("device1", "emulator:gpu", "ours (fails on emulator:gpu; passes on opencl:cpu"),
        ("device", "opencl:cpu", "the driver (fails on opencl:cpu; passes on emulator:gpu)"),
    ],
)
def test_failures_are_grouped_reduced_blamed_and_written_out(machine, fuzz, wrong, devices, blame):
    ran = fuzz(wrong=wrong, devices=devices)
    assert (ran.status, f"blame: {blame}" in ran.text) == (1, True), ran.text
    assert re.search(
        r"^commands/memset: wrong value\n.*\n.*\n  \d\d cases; reduced", ran.text, re.M
    )
    (test,) = (machine.top / "out").iterdir()
    assert len(re.findall(r"sycl::event e\d", test.read_text())) == 1
    statuses = [machine.ask("run", test, "--devices", devices, WRONG=w).status for w in (wrong, "")]
    assert statuses == [1, 0]


def test_a_crash_of_the_compiler_is_traced_to_its_case(fuzz):
    ran = fuzz(wrong="compiler")
    assert (ran.status, "commands/memset: the compiler crashes" in ran.text) == (1, True), ran.text
    assert "1 new failure" in ran.text


def test_a_failure_that_no_single_case_shows_is_kept(fuzz):
    ran = fuzz(wrong="crowd")
    assert (ran.status, "not traced to one case" in ran.text) == (1, True), ran.text


def test_a_planted_fault_ends_the_campaign(fuzz):
    ran = fuzz("--inject=store-dropped", "--programs=1000")
    assert (ran.status, "blame: the planted fault" in ran.text) == (1, True), ran.text
    assert fuzz("--inject=harmless").status == 0


def test_a_known_issue_is_left_out_on_its_own_devices(machine, fuzz):
    entry = (
        'test = "a"\noutcome = "fail"\nsignature = "a"\nreason = "a"\nfuzz = ["commands/memset"]'
    )
    issues = machine.write(
        "issues.toml", f'version = 1\n[[issue]]\n{entry}\ndevices = ["opencl:*"]'
    )
    for devices, status in (("opencl:cpu", 0), ("emulator:gpu", 1)):
        assert fuzz("--known-issues", issues, wrong="all", devices=devices).status == status


def test_a_test_that_was_written_out_and_tracked_is_not_reported_again(machine, fuzz):
    known = ["--known-issues", machine.write("issues.toml", "version = 1")]
    assert fuzz(wrong="all").status == 1
    (test,) = (machine.top / "out").iterdir()
    machine.ask("run", test, "--devices=emulator:gpu", WRONG="all")
    assert machine.ask("track", test, *known).status == 0
    ran = fuzz(*known, wrong="all")
    assert (ran.status, "0 new failures" in ran.text) == (0, True), ran.text


def test_shards_divide_the_programs_of_a_seed(machine, fuzz):
    def compiled(*words):
        (machine.prefix / "compiles").write_text("")
        assert fuzz("--programs=3", *words).status == 0
        return sorted(machine.compiles)

    whole = compiled()
    assert (len(set(whole)), sorted(compiled("--shard=1/2") + compiled("--shard=2/2"))) == (
        3,
        whole,
    )


def test_a_campaign_that_tests_nothing_is_an_error_and_ends_in_time(fuzz):
    started = time.monotonic()
    ran = fuzz("--seconds=2", wrong="slow")
    assert (ran.status, "nothing was tested" in ran.text) == (2, True), ran.text
    assert time.monotonic() - started < 50
    ran = fuzz("--families=groups")
    assert (ran.status, "the devices lack" in ran.text) == (2, True), ran.text
