"""One test on one device, as a log has it."""

from dataclasses import dataclass

from sycl_suite.model import Attempt, Verdict


@dataclass
class Sighting:
    test: str
    device: str
    #: What the log's writer made of it.
    claim: Verdict
    attempts: list[Attempt]
    #: The command that failed, if the log shows it.
    command: str = ""
    #: Only sycl-suite gives one. Its claim rests on retries and history that a log may not show.
    reason: str = ""
    #: Whether sycl-suite left out some of the output, and perhaps a failure with it.
    abridged: bool = False
    suite: str = ""
    #: The system and the device's architecture, as far as the log tells them.
    platform: str = ""
    #: The commands that chose the device.
    launches: frozenset[str] = frozenset()
    #: The numbers of the file or document, and of the run of lit, that it is from.
    document: int = 0
    run: int = 0
    took_the_device_down: bool = False
