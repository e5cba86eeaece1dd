"""Tells a sick device from a failing test, and shares that among the workers of a run."""

import os
import re
import time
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
#: A driver that has reset its device needs a moment before it takes work again.
_PAUSES_FOR_A_RESET = (1.0, 3.0)
#: With less room than the first a disk is full. With less than the second it may have been so a
#: moment ago, before the program that says so removed its files.
_NO_ROOM, _LITTLE_ROOM = 1 << 20, 1 << 30
_DISK_FULL = re.compile(r"No space left on device|Disk quota exceeded|IO failure on output stream")
_LOST = re.compile(r"DEVICE_LOST|DEVICE_NOT_AVAILABLE|DEVICE_REQUIRES_RESET|the device is lost")


def cause_of_death(session: Session, device: Device | None) -> str:
    """Empty unless the device has been found dead during this run."""
    marker = _marker(session, device) if device else None
    return marker.read_text() if marker and marker.exists() else ""


def died(session: Session, device: Device, test: str) -> bool:
    """Probes the device after a failed attempt."""
    if cause_of_death(session, device):
        return True
    # Nothing of the emulator outlives a process, so whatever happens to it is the test's own.
    if device.name.engine == "cpu":
        return False
    symptom = _symptom(session, device)
    for pause in _PAUSES_FOR_A_RESET:
        if symptom:
            time.sleep(pause)
            symptom = _symptom(session, device)
    if symptom:
        cause = f"{device.name.text} {symptom} after {test} failed on it"
        write_atomically(_marker(session, device), cause.encode())
    return bool(symptom)


def blame_full_disk(session: Session, attempt: Attempt) -> Attempt:
    """The attempt; or, if it failed while a disk that tests need was full, one that did not run."""
    if not attempt.outcome.failed:
        return attempt
    needed = _LITTLE_ROOM if _DISK_FULL.search(attempt.output) else _NO_ROOM
    folders = (session.scratch, Path(session.env.get("TMPDIR", "/tmp")))
    for folder in filter(Path.is_dir, folders):
        disk = os.statvfs(folder)
        free = disk.f_bavail if os.geteuid() else disk.f_bfree
        if disk.f_blocks and (
            free * disk.f_frsize < needed or (disk.f_files and not disk.f_favail)
        ):
            return Attempt(
                Outcome.NOT_RUN, output=f"the disk of {folder} is full\n{attempt.output}"
            )
    return attempt


def kernel_probe() -> Script:
    return generated.read(locations.PACKAGE / "devices/health_probe.cpp")


def _symptom(session: Session, device: Device) -> str:
    command = [*device.launcher.words(), *discovery.LIST_DEVICES]
    listed = supervise(command, Path("/"), session.env, _PROBE_SECONDS)
    if not listing.parse(listed.output):
        return "is no longer listed"
    script = kernel_probe()
    with workspace.enter(session, script) as place:
        probe = Job(session, script, device, script.steps(set()), place).attempt(_PROBE_SECONDS)
    # A probe that only gives a wrong result points at the change under test, not at the machine.
    if probe.outcome is Outcome.HANG or (probe.outcome.failed and _LOST.search(probe.output)):
        return "cannot finish the simplest kernel"
    return ""


def _marker(session: Session, device: Device) -> Path:
    return session.scratch / "dead" / f"{session.start_id}-{device.name.text}"
