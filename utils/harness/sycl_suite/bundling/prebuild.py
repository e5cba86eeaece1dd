"""Builds tests for devices that this machine need not have."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from sycl_suite.devices import features, names
from sycl_suite.devices.device import Device, stand_in
from sycl_suite.devices.names import DeviceName
from sycl_suite.dialect.probes import Answers
from sycl_suite.dialect.script import FaultyTestError, Script
from sycl_suite.dialect.steps import Step
from sycl_suite.model import Outcome
from sycl_suite.running import limits, planning, workspace
from sycl_suite.running.attempt import Job
from sycl_suite.running.session import Session


@dataclass
class Prebuilt:
    script: Script
    probed: Answers
    #: The steps that are left for the other machine.
    run_steps: list[Step] = field(default_factory=list)
    build_failed: bool = False


def build(session: Session, script: Script, image: Path) -> Prebuilt:
    """Call it only in a worker. Saves the test's folder, as the build leaves it, in `image`."""
    prebuilt = Prebuilt(script, planning.probed(session, script))
    variants = _variants(session, script, session.devices, prebuilt.probed)
    with workspace.enter(session, script) as place:
        for steps in variants:
            building = [step for step in steps if step.build_key]
            attempt = Job(session, script, None, building, place).attempt(limits.BUILD_SECONDS)
            prebuilt.build_failed |= attempt.outcome is not Outcome.PASS
            prebuilt.run_steps += [step for step in steps if not step.build_key]
        place.save_image(image)
    return prebuilt


def compile_kernels(session: Session, script: Script, variables: dict[str, str]) -> None:
    """Call it only in a worker. Runs the test on the emulator, which `variables` instruct."""
    devices = [device for device in session.devices if device.name.engine]
    if not script.needs_device or not devices:
        return
    variants = _variants(session, script, devices, planning.probed(session, script))
    emulator = stand_in(DeviceName(names.EMULATOR), session.runtime)
    session = replace(session, env={**session.env, **variables})
    with workspace.enter(session, script) as place:
        for steps in variants:
            limit = limits.for_attempt([], [], full=session.run.full)
            Job(session, script, emulator, steps, place).attempt(session.options.timeout or limit)


def _variants(
    session: Session, script: Script, devices: list[Device], probed: Answers
) -> list[list[Step]]:
    """Every list of steps that the test could have on one of the devices."""
    choices = (
        choice
        for device in devices
        for known in [planning.features_on(session, script, device, probed)]
        for choice in features.guesses(script.features_used, known)
        if not script.reason_to_skip(choice)
    )
    try:
        return [list(steps) for steps in dict.fromkeys(tuple(script.steps(c)) for c in choices)]
    except FaultyTestError:
        return []  # The run will say so.
