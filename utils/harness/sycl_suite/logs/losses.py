"""Tells a test that takes the device down from a device that is down."""

from collections import Counter
from dataclasses import dataclass, field

from sycl_suite.logs import attempts
from sycl_suite.logs.sighting import Sighting
from sycl_suite.model import UNKNOWN_DEVICE


@dataclass
class Losses:
    """Of one run."""

    _passes: Counter[str] = field(default_factory=Counter)
    #: Each with the number of passes that came before it.
    _lost: list[tuple[Sighting, int]] = field(default_factory=list)

    def add_pass(self, device: str, count: int = 1) -> None:
        self._passes[device] += count

    def add_failure(self, sighting: Sighting) -> None:
        if not sighting.reason and any(map(attempts.lost_the_device, sighting.attempts)):
            self._lost.append((sighting, self._passes_on(sighting.device)))

    def settle(self, *, in_order: bool) -> None:
        """A test is to blame if as many tests passed after it as lost the device in all.

        Where the log does not have the order of events, it has to be the only one.
        """
        losers = Counter(sighting.device for sighting, _ in self._lost)
        for sighting, before in self._lost:
            passes, lost = self._passes_on(sighting.device), losers[sighting.device]
            sound = passes - before >= lost if in_order else passes and lost == 1
            if sound or sighting.device.startswith("emulator"):
                sighting.took_the_device_down = True
                for attempt in filter(attempts.lost_the_device, sighting.attempts):
                    attempts.blame_the_test(attempt)

    def _passes_on(self, device: str) -> int:
        if device == UNKNOWN_DEVICE:
            return self._passes.total()
        return self._passes[device] + self._passes[UNKNOWN_DEVICE]
