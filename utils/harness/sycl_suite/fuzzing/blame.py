"""Whose fault a failure is. The toolchain is blamed only on the word of a second witness."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sycl_suite.devices.device import Device
from sycl_suite.devices.names import DeviceName
from sycl_suite.fuzzing.program import Program
from sycl_suite.fuzzing.runner import (
    WRONG_VALUE,
    Outcomes,
    Runner,
    Sighting,
    is_refusal_of_the_test_itself,
)
from sycl_suite.model import Outcome

TOOLCHAIN, DRIVER, OURS, PLANTED = "the toolchain", "the driver", "ours", "the planted fault"


@dataclass(frozen=True)
class Blame:
    party: str
    evidence: str


def by_devices(failed: Sequence[Sighting], passed: Sequence[str]) -> Blame:
    """From one case's results alone."""
    first = failed[0]
    if first.failure.outcome is Outcome.BUILD_ERROR:
        if is_refusal_of_the_test_itself(first):
            return Blame(OURS, "the generated code may be ill-formed")
        return Blame(TOOLCHAIN, "it fails inside the compiler or its headers")
    stacks = {_stack(each.device) for each in failed}
    evidence = f"fails on {', '.join(dict.fromkeys(each.device for each in failed))}"
    evidence += f"; passes on {', '.join(dict.fromkeys(passed))}" if passed else ""
    if len(stacks) > 1:
        return Blame(TOOLCHAIN, evidence)
    if not DeviceName(first.device).engine and set(map(_stack, passed)) - stacks:
        return Blame(DRIVER, evidence)
    return Blame(OURS, f"{evidence}; no other stack confirms it")


def confirmed(
    program: Program, outcomes: Outcomes, runner: Runner, witnesses: Sequence[Device]
) -> Blame:
    """Of a program of one case. `witnesses` are the devices that the campaign leaves out."""
    (case,), session = program.cases, runner.session
    failed, passed = outcomes.failed[case], outcomes.passed.get(case, [])
    if failed[0].failure.outcome is Outcome.BUILD_ERROR:
        blame = by_devices(failed, passed)
        host_pass = replace(program, flags=f"-fsycl-host-only -fsyntax-only {case.host_flags}")
        if blame.party == OURS and runner.builds(host_pass):
            return Blame(TOOLCHAIN, "the host's pass accepts it, and the device's does not")
        return blame
    if session.run.inject and case not in runner.on(session.devices, "").run(program).failed:
        return Blame(PLANTED, "it passes without the fault")
    if witnesses:
        more = runner.on(witnesses, "").run(program)
        failed, passed = failed + more.failed.get(case, []), passed + more.passed.get(case, [])
    blame = by_devices(failed, passed)
    if blame.party == OURS and case.host_flags and failed[0].symptom == WRONG_VALUE:
        on_host = replace(program, flags=f"{program.flags} {case.host_flags}")
        if runner.on(session.devices, "").run(on_host).shows(case, WRONG_VALUE):
            return Blame(TOOLCHAIN, f"fails on {failed[0].device}, and in the headers' host code")
    return blame


def _stack(device: str) -> str:
    """The reference runtime's devices share their code, so they cannot vouch for each other."""
    name = DeviceName(device)
    return "reference" if name.engine else name.backend
