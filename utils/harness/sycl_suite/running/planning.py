"""Decides what a test does on a device: its features, then its steps or a reason to skip it."""

from dataclasses import dataclass, field

from sycl_suite.devices.device import Device
from sycl_suite.dialect import probes
from sycl_suite.dialect.script import Script
from sycl_suite.dialect.steps import Step
from sycl_suite.model import Outcome
from sycl_suite.running import limits, workspace
from sycl_suite.running.attempt import Job
from sycl_suite.running.session import Session


@dataclass
class Plan:
    steps: list[Step] = field(default_factory=list)
    expected_to_fail: bool = False
    reason_to_skip: str = ""
    #: Why the test fails before its first step.
    error: str = ""


def devices_of(session: Session, script: Script) -> list[Device | None]:
    """A test that needs no device runs once."""
    return [*session.devices] if script.needs_device else [None]


def plan(session: Session, script: Script, device: Device | None) -> Plan:
    if script.error:
        return Plan(error=f"error: {script.error}\n")
    if obstacle := session.source.obstacle(script):
        return Plan(reason_to_skip=obstacle)
    answers = probed(session, script)
    if answers.breakdown:
        return Plan(error=answers.breakdown)
    common = session.host_features | script.config.available_features
    common |= set(answers.holding)
    # A test that needs no device runs if it would run on any.
    choices = [
        common | session.device_features[each.name.text]
        for each in ([device] if device else session.devices)
    ]
    features = min(choices, key=lambda choice: bool(script.reason_to_skip(choice)))
    if reason := script.reason_to_skip(features):
        return Plan(reason_to_skip=reason)
    steps = script.steps(features)
    if all(step.only_compiles for step in steps) and (device or not steps):
        return Plan(reason_to_skip="its %if conditions leave nothing to run")
    return Plan(steps, script.expected_to_fail(features))


def probed(session: Session, script: Script) -> probes.Answers:
    if answers := session.source.probed(script):
        return answers
    answers = probes.Answers()
    for feature, command in probes.used_by(script).items():
        probe = script.with_command(f"probe-{feature}", command)
        with workspace.enter(session, probe) as place:
            job = Job(session, probe, None, probe.steps(set()), place)
            attempt = job.attempt(limits.BUILD_SECONDS)
        if attempt.outcome is Outcome.PASS:
            answers.holding.append(feature)
        elif (attempt.exit_code or -1) < 0 or probes.COMPILER_CRASH.search(attempt.output):
            answers.breakdown += (
                f"error: the probe for '{feature}' crashed or hung\n{attempt.output}"
            )
    return answers
