"""Makes the experiments, cheapest first, until they leave one layer."""

from collections.abc import Callable, Iterator
from enum import StrEnum

from sycl_suite.diagnosis import (
    changes,
    device_code,
    layers,
    optimiser,
    other_devices,
    other_toolchain,
    symptoms,
)
from sycl_suite.diagnosis.lab import Lab
from sycl_suite.diagnosis.layers import Clue, Layer
from sycl_suite.model import Outcome
from sycl_suite.toolchain import Toolchain

#: By default a test is run again only if an attempt takes less than this.
_CHEAP_SECONDS = 5


class Effort(StrEnum):
    #: Only what the failure and the tracker say.
    NONE = "none"
    #: Also what needs no new build.
    CHEAP = "cheap"
    ALL = "all"


class Inquiry:
    """Use it only in a worker."""

    def __init__(self, lab: Lab, effort: Effort, good: Toolchain | None = None) -> None:
        self._lab, self._effort, self._good = lab, effort, good
        self._clues: list[Clue] = []

    def run(self, tell: Callable[[str], None] = lambda _: None) -> None:
        """Fills in the result's layer and evidence. `tell` gets the evidence as it comes."""
        for clue in self._experiments():
            self._clues.append(clue)
            if clue.text:
                tell(clue.text)
        result = self._lab.incident.result
        result.layer = layers.conclusion(self._clues)
        result.evidence = [clue.text for clue in self._clues if clue.text]

    def until_it_passes(self) -> None:
        for _ in self._experiments():
            if self._lab.passing:
                return

    def _experiments(self) -> Iterator[Clue]:
        lab, incident = self._lab, self._lab.incident
        yield from symptoms.clues(incident)
        may_run = self._may_run
        if may_run and not lab.reproduces:
            yield Clue("it does not fail often enough to experiment with")
            may_run = False
        if passed := incident.history.last_without(
            incident.failure, before=incident.result.finished
        ):
            yield from changes.since(lab, passed, may_run=may_run)
        if not may_run:
            return
        good = self._good or other_toolchain.last_good(incident, passed)
        mixes = good and other_toolchain.Mixes(lab, good)
        if incident.failure.outcome is not Outcome.BUILD_ERROR:
            yield from other_devices.without_planted_fault(lab)
            if mixes and self._is_open(Layer.LIBSYCL | Layer.BACK_END):
                yield from mixes.of_libraries()
            # A control for `reduce`, and something to show, even once the layer is proven.
            if self._is_open(Layer.ANY) or (self._effort is Effort.ALL and not lab.passing):
                yield from other_devices.clues(lab)
            if self._is_open(Layer.COMPILER):
                yield from device_code.clues(lab)
        if self._effort is Effort.ALL:
            if mixes and self._is_open(Layer.ANY):
                yield from mixes.of_compilers()
            if self._is_open(Layer.OPTIMISER):
                yield from optimiser.levels(lab)
            if layers.suspects(self._clues) == Layer.OPTIMISER:
                yield from optimiser.first_bad_pass(lab)

    @property
    def _may_run(self) -> bool:
        incident = self._lab.incident
        if self._effort is not Effort.CHEAP:
            return self._effort is Effort.ALL
        attempt = incident.attempt
        quick = incident.repeats * (attempt.duration - attempt.waited) < _CHEAP_SECONDS
        timed_out = attempt.exit_code is None and attempt.outcome is Outcome.HANG
        built = attempt.outcome is not Outcome.BUILD_ERROR
        return incident.script.compiles and built and quick and not timed_out

    def _is_open(self, about: Layer) -> bool:
        """Whether an experiment about these layers could still prove something."""
        left = layers.proven(self._clues) or Layer.ANY
        return len(left) > 1 and bool(left & about)
