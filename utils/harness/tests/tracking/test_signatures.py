import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sycl_suite.model import Attempt, Outcome
from sycl_suite.verdicts.failures import examine
from sycl_suite.verdicts.signatures import normalise, signature


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("error: bad pointer 0x7ffd12", "error: bad pointer 0x55aa00ff00"),
        ("error: cannot open /home/a/x-1/k.bin", "error: cannot open /tmp/b9Zq/other.bin"),
        ("error: cannot open C:\\a\\k.bin", "error: cannot open ./k.bin"),
        ("a/t.cpp:3:1: error: no member", "/b/t.cpp:30:12: error: no member"),
        ("failed 3 of 10 after 1.5ms", "failed 700 of 1000 after 20ms"),
        ("mismatch: 1 2 3", "mismatch: -4, 5"),
        ("mismatch", "WARNING: failed to set an error mode\nmismatch\nt.cpp:1: warning: error: x"),
        ("mismatch", "\x1b[31mmismatch\x1b[0m\r\n"),
        ("mismatch", "$ env A=error ./fail.out\nmismatch\nFAILED"),
    ],
)
def test_what_varies_is_ignored(one, other):
    assert signature(Outcome.FAIL, one) == signature(Outcome.FAIL, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("mismatch in int32", "mismatch in int64"),
        ("sycl-emu: error: misaligned: x", "sycl-emu: error: out-of-bounds: x"),
        (
            "t.cpp:1:1: error: CHECK: expected string not found in input\n// CHECK: alpha",
            "t.cpp:1:1: error: CHECK: expected string not found in input\n// CHECK: beta",
        ),
        ("t.cpp:1:1: error: 'a' is deprecated", "t.cpp:1:1: error: 'b' is deprecated"),
    ],
)
def test_different_failures_stay_apart(one, other):
    assert signature(Outcome.FAIL, one) != signature(Outcome.FAIL, other)


def test_a_hang_and_a_crash_are_not_blamed_on_the_last_words():
    assert signature(Outcome.HANG, "error: something harmless") == "timed out"
    assert signature(Outcome.CRASH, "starting", -11) == "killed by SIGSEGV"


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(["0x1f", "-3", "1.5", "/a/b", "t.cpp", ":", " ", ", ", "word"])))
def test_a_signature_can_be_pasted_into_a_known_issue(words):
    once = normalise("".join(words))
    assert normalise(once) == once


def test_a_failed_case_fails_the_attempt_whatever_its_exit_status():
    output = "a: b: lane 3: got 1\nCASE a: b: fail\nCASE a: b: pass\nCASE c: skip (no fp64)\n"
    attempt = examine(Attempt(Outcome.PASS, output=output))
    assert attempt.outcome == "fail"
    assert list(map(str, attempt.failures)) == ["a: b: lane N: got N"]
    assert (attempt.cases[1].outcome, attempt.cases[1].detail) == ("skip", "no fp64")


def test_a_finding_keeps_the_signature_of_its_plainer_form():
    finding = "sycl-emu: error: out-of-bounds: 4-byte write at offset 8 of 8 bytes of "
    plain = (
        f"{finding}device USM\n"
        "  kernel: main::{lambda(sycl::_V1::handler&)#1}"
        "::operator()(sycl::_V1::handler&) const::K\n"
    )
    rich = (
        f"{finding}SYCL buffer memory\n"
        "  kernel: main::K\n"
        "  source: a.cpp:3\n"
        '       3 | puts("error: failed");\n'
        "  symbol: _ZTSZZ4mainENKUlRN4sycl3_V17handlerEE_clES2_E1K\n"
    )
    one, other = (examine(Attempt(Outcome.FAIL, output=text)).failures for text in (plain, rich))
    assert one == other
    assert one[0].signature.endswith("device USM | in main::lambda::operator::K")


def test_the_stacks_of_a_warning_and_a_trace_are_no_cause():
    noise = (
        "sycl-emu: trace: zeEventQueryStatus(hEvent=event 1) = ZE_RESULT_ERROR_UNKNOWN\n"
        "sycl-emu: warning: handle-lifetime: leaked at exit: 1 event\n"
        "  created by sycl::queue::submit:\n    #0 main at a.cpp:3:1\n    ... 2 more\n"
    )
    assert signature(Outcome.FAIL, f"sum is 3\n{noise}") == signature(Outcome.FAIL, "sum is 3")
