"""One failure of one test on one device, and all that it takes to make it happen again."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sycl_suite import git, locations
from sycl_suite.devices.device import Device
from sycl_suite.dialect.script import Script
from sycl_suite.model import FINDING_START, Attempt, Failure, Outcome, Result
from sycl_suite.running import components
from sycl_suite.running.session import Session
from sycl_suite.statistics import runs_needed
from sycl_suite.toolchain import Toolchain
from sycl_suite.tracker.database import Database
from sycl_suite.tracker.history import History
from sycl_suite.verdicts import sampling

#: A failure that takes more runs than this to rule out is too rare to experiment with.
MOST_REPEATS = 30
_SHORTEST_LIMIT, _SLOWDOWN = 20.0, 10


@dataclass
class Incident:
    #: With the seed on which it failed.
    session: Session
    script: Script
    device: Device | None
    result: Result
    tracker: Path | None

    @classmethod
    def of(
        cls, session: Session, script: Script, result: Result, tracker: Path | None
    ) -> "Incident":
        device = next((d for d in session.devices if d.name.text == result.device), None)
        seed = result.failing_attempt.seed if result.failing_attempt else None
        seeded = session if seed is None else session.with_seed(seed)
        return cls(seeded, script, device, result, tracker)

    @property
    def history(self) -> History:
        """Opened each time, since a connection must not cross a fork."""
        result = self.result
        return History(Database(self.tracker), result.test, result.device, self.session.run.full)

    @property
    def failure(self) -> Failure:
        return self.result.causes[0]

    @property
    def attempt(self) -> Attempt:
        assert self.result.failing_attempt
        return self.result.failing_attempt

    @property
    def finding(self) -> str:
        """The kind of the emulator's first finding in the failing case, if it has one."""
        found = (f for f in self.attempt.failures if f.case == self.failure.case)
        return next(filter(None, map(kind_of_finding, found)), "")

    @property
    def is_emulated(self) -> bool:
        return bool(self.device and self.device.name.engine)

    @cached_property
    def has_released_toolchain(self) -> bool:
        """Whether it is the pinned release, or a copy."""
        pinned = locations.pinned_environment()
        own = self.session.run.components.items()
        return pinned is not None and components.of_toolchain(Toolchain(pinned)).items() <= own

    @cached_property
    def has_released_emulator(self) -> bool:
        """Whether it ran on the reference runtime as that is shipped, which is taken for sound."""
        own, built = self.session.runtime, locations.build_root()
        if not (own and self.is_emulated) or self.session.run.inject:
            return False
        if not locations.is_checkout():
            return locations.ROOT.is_relative_to(own) or own.is_relative_to(locations.ROOT)
        return (
            own.parent == built and git.is_unedited(locations.ROOT / "utils/runtime") is not False
        )

    @property
    def limit(self) -> float:
        attempt = self.attempt
        if self.session.options.timeout or (attempt.outcome is Outcome.HANG and attempt.time_limit):
            return self.session.options.timeout or attempt.time_limit or 0
        return max(_SHORTEST_LIMIT, _SLOWDOWN * attempt.duration)

    def seeds(self, first: int | None = None) -> list[int]:
        """Of enough runs for the failure to show."""
        first = self.session.run.seed if first is None else first
        return [first + repeat * (1 if first >= 0 else -1) for repeat in range(self.repeats)]

    @cached_property
    def repeats(self) -> int:
        """How many clean runs show that the failure is gone."""
        ran = [attempt for attempt in self.result.attempts if attempt.outcome.ran]
        groups = sampling.by_seed(ran).values()
        shown = [[self.failure in attempt.failure_set for attempt in group] for group in groups]
        # Replays of one seed that all agree are one draw.
        draws = [draw for group in shown for draw in (group if len({*group}) > 1 else group[:1])]
        return 1 if all(draws) else runs_needed(sum(draws) / (len(draws) + 1), 0.99)


def kind_of_finding(failure: Failure) -> str:
    rest = failure.signature.removeprefix(f"{FINDING_START}: ")
    return rest.partition(":")[0] if rest != failure.signature else ""
