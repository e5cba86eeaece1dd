"""Decides what a test does on a device: its features, then its steps or a reason to skip it."""

from dataclasses import dataclass, field

from sycl_suite.bundling import manifest
from sycl_suite.devices.device import Device
from sycl_suite.dialect import probes
from sycl_suite.dialect.script import Script
from sycl_suite.dialect.steps import Step
from sycl_suite.errors import InfrastructureError
from sycl_suite.model import Outcome
from sycl_suite.running import limits, workspace
from sycl_suite.running.attempt import Job
from sycl_suite.running.session import Session


@dataclass
class Plan:
    steps: list[Step] = field(default_factory=list)
    expected_to_fail: bool = False
    reason_to_skip: str = ""


def devices_of(session: Session, script: Script) -> list[Device | None]:
    """A test that needs no device runs once."""
    return [*session.devices] if script.needs_device else [None]


def plan(session: Session, script: Script, device: Device | None) -> Plan:
    if (bundle := manifest.current()) and (obstacle := bundle.packed(script.path).obstacle):
        return Plan(reason_to_skip=obstacle)
    common = session.host_features | script.config.available_features
    common |= probed_features(session, script)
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


def probed_features(session: Session, script: Script) -> set[str]:
    if bundle := manifest.current():
        return set(bundle.packed(script.path).probed)
    return {name for name in probes.used_by(script) if _holds(session, script, name)}


def _holds(session: Session, script: Script, feature: str) -> bool:
    probe = script.with_command(f"probe-{feature}", probes.used_by(script)[feature])
    with workspace.enter(session, probe) as place:
        attempt = Job(session, probe, None, probe.steps(set()), place).attempt(limits.BUILD_SECONDS)
    if (
        attempt.outcome is not Outcome.PASS
        and (attempt.exit_code or -1) < 0
        and attempt.outcome.ran
    ):
        raise InfrastructureError(f"the probe for '{feature}' gave no answer:\n{attempt.output}")
    return attempt.outcome is Outcome.PASS
