"""Tells a sick device from a failing test, and shares that among the workers of a run."""

import re
from pathlib import Path

from sycl_suite import locations
from sycl_suite.devices import discovery, listing
from sycl_suite.devices.device import Device
from sycl_suite.dialect.script import Script
from sycl_suite.files import write_atomically
from sycl_suite.model import Attempt, Outcome
from sycl_suite.running import workspace
from sycl_suite.running.attempt import Job
from sycl_suite.running.session import Session
from sycl_suite.sources import generated
from sycl_suite.supervision.process import supervise

_PROBE_SECONDS = 20.0
_LOST = re.compile(r"DEVICE_LOST|DEVICE_NOT_AVAILABLE|DEVICE_REQUIRES_RESET|the device is lost")


def cause_of_death(session: Session, device: Device | None) -> str:
    """Empty unless the device has been found dead during this run."""
    marker = _marker(session, device) if device else None
    return marker.read_text() if marker and marker.exists() else ""


def died(session: Session, device: Device, test: str, attempt: Attempt) -> bool:
    """Probes the device after a failed attempt."""
    if cause_of_death(session, device):
        return True
    if symptom := _symptom(session, device, attempt):
        cause = f"{device.name.text} {symptom} after {test} failed on it"
        write_atomically(_marker(session, device), cause.encode())
    return bool(symptom)


def kernel_probe() -> Script:
    return generated.read(locations.PACKAGE / "devices/health_probe.cpp")


def _symptom(session: Session, device: Device, attempt: Attempt) -> str:
    command = [*device.launcher.words(), *discovery.LIST_DEVICES]
    listed = supervise(command, Path("/"), session.env, _PROBE_SECONDS)
    if not listing.parse(listed.output):
        return "is no longer listed"
    # Nothing of the emulator outlives a process, so a hang on it is always the test's own.
    if device.name.engine == "cpu" and not _LOST.search(attempt.output):
        return ""
    script = kernel_probe()
    with workspace.enter(session, script) as place:
        probe = Job(session, script, device, script.steps(set()), place).attempt(_PROBE_SECONDS)
    # A probe that only gives a wrong result points at the change under test, not at the machine.
    if probe.outcome is Outcome.HANG or (probe.outcome.failed and _LOST.search(probe.output)):
        return "cannot finish the simplest kernel"
    return ""


def _marker(session: Session, device: Device) -> Path:
    return session.scratch / "dead" / f"{session.start_id}-{device.name.text}"
