"""Decides what a test does on a device: its features, then its steps or a reason to skip it."""

import shlex
import sys
from dataclasses import dataclass, field

from sycl_suite import locations
from sycl_suite.devices import features
from sycl_suite.devices.device import Device
from sycl_suite.dialect import probes
from sycl_suite.dialect.config import Mode
from sycl_suite.dialect.script import FaultyTestError, Script
from sycl_suite.dialect.steps import Step
from sycl_suite.model import Outcome
from sycl_suite.running import limits, workspace
from sycl_suite.running.attempt import Job
from sycl_suite.running.session import Session


@dataclass
class Plan:
    steps: list[Step] = field(default_factory=list)
    expected_to_fail: bool = False
    #: Whether that is expected of a real card, and so not of the emulator in its place.
    may_pass: bool = False
    reason_to_skip: str = ""
    #: Why the test fails before its first step.
    error: str = ""
    #: Whether the error is in the test's own directives or config.
    faulty: bool = False


def devices_of(session: Session, script: Script) -> list[Device | None]:
    """A test that needs no device runs once."""
    return [*session.devices] if script.needs_device else [None]


def plan(session: Session, script: Script, device: Device | None) -> Plan:
    try:
        return _plan(session, script, device)
    except FaultyTestError as error:
        return Plan(error=f"error: {error}\n", faulty=True)


def _plan(session: Session, script: Script, device: Device | None) -> Plan:
    if script.config.unsupported and not script.error:
        return Plan(reason_to_skip=script.reason_to_skip(set()))
    if mistake := script.error or probes.unknown_feature(script, session.vocabulary):
        raise FaultyTestError(mistake)
    if obstacle := session.source.obstacle(script):
        return Plan(reason_to_skip=obstacle)
    answers = probed(session, script)
    if answers.breakdown:
        return Plan(error=answers.breakdown)
    # A test that needs no device runs if it would run on any.
    choices = [
        (script.reason_to_skip(choice) or script.driver_needs.unmet_by(each.listed), choice)
        for each in ([device] if device else session.devices)
        for known in [features_on(session, script, each, answers)]
        for choice in (
            features.guesses(script.features_used, known) if _guessing(session) else [known]
        )
    ]
    reason, holding = min(choices, key=lambda choice: bool(choice[0]))
    if reason:
        return Plan(reason_to_skip=reason)
    steps = script.steps(holding)
    if all(step.only_compiles for step in steps) and (device or not steps):
        return Plan(reason_to_skip="its %if conditions or the mode leave nothing to run")
    if device and device.name.uses_ocloc:
        program = [sys.executable, "-I", locations.PACKAGE / "devices/ocloc.py"]
        words = [*program, device.name.card, session.modules_of(script, device)]
        steps.append(Step(shlex.join(map(str, words))))
    xfail = script.expected_to_fail(holding)
    return Plan(steps, xfail, xfail and script.blames_hardware(holding))


def _guessing(session: Session) -> bool:
    """Whether the devices are known only by their names."""
    return session.options.test_mode is Mode.BUILD_ONLY and session.options.devices is not None


def features_on(
    session: Session, script: Script, device: Device, answers: probes.Answers
) -> set[str]:
    name, config = device.name.text, script.config
    added = (config.available_features, config.sycl_dev_features.get(name, ()), answers.holding)
    return session.host_features.union(session.device_features[name], *added)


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
