"""All that is known of a test on a device before its first attempt."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from sycl_suite.model import Attempt, Failure, Run
from sycl_suite.tracker.baseline import Base, Baseline
from sycl_suite.tracker.history import WINDOW, History
from sycl_suite.verdicts.known_issues import KnownIssue
from sycl_suite.verdicts.precedent import Precedent, Precedents


@dataclass(frozen=True)
class Subject:
    """What a run tells the judge of a test."""

    test: str
    device: str
    edition: str = ""
    xfail: bool = False
    #: Whether its XFAIL is about a real card, so that a pass here says nothing.
    may_pass: bool = field(default=False, kw_only=True)
    #: The retries that its author allows it, as a flake.
    retries: int = field(default=0, kw_only=True)
    #: Whether the seed is likely to matter, so that other seeds are worth a try.
    seeded: bool = False
    #: Whether it also runs with the emulator's schedule left free.
    free_schedule: bool = False
    #: Whether it may be skipped for want of another device, and not only of its own.
    needs_other_devices: bool = False
    #: Whether it cannot run from here, which says nothing of the change.
    obstructed: bool = False


@dataclass
class Background:
    subject: Subject
    run: Run
    history: History
    #: The entries for this test, device and toolchain.
    issues: Sequence[KnownIssue] = ()
    baseline: Baseline = field(default_factory=Baseline)
    #: False when only a part ran or is known, so that a pass says nothing of the rest.
    whole_test: bool = True
    #: The entries for this test and toolchain, on any device.
    issues_anywhere: Sequence[KnownIssue] = ()

    @cached_property
    def base(self) -> Base | None:
        return self.baseline.of(self.history)

    @cached_property
    def on_base(self) -> list[Attempt]:
        """The attempts of the baseline's latest result."""
        return self.history.attempts(self.base.entries[0]) if self.base else []

    @property
    def is_unedited(self) -> bool:
        """Since the baseline. A result with no edition counts as one of the same test."""
        if not self.base:
            return False
        editions = {self.base.entries[0].edition, self.subject.edition}
        return len(editions) == 1 or "" in editions

    @cached_property
    def on_probation(self) -> bool:
        """Whether the test is new or edited since the baseline, and so has to show no flake."""
        if not (self.baseline and self.subject.edition) or self.is_unedited or self.subject.retries:
            return False
        # On a new device, or under --full for the first time, an old test is no new one.
        elsewhere = [] if self.base else map(self.baseline.of, self.history.siblings())
        return not any(b and b.entries[0].edition in ("", self.subject.edition) for b in elsewhere)

    @property
    def ran_on_base(self) -> bool:
        """Whether the same test ran there, under conditions that this run has too."""
        subject, base = self.subject, self.base
        if not (base and self.is_unedited and self.whole_test) or subject.obstructed:
            return False
        if subject.needs_other_devices and not self.baseline.devices <= {*self.run.devices}:
            return False
        return base.entries[0].outcome.ran

    @property
    def used_to_run(self) -> bool:
        """On the baseline; with none, whether it has passed here. An edit makes no difference."""
        if self.baseline:
            return bool(self.base and self.base.entries[0].outcome.ran)
        return any(entry.works for entry in self.history.latest(WINDOW))

    @cached_property
    def cases_on_base(self) -> set[str]:
        return self.history.cases(self.base.entries[0]) if self.base and self.ran_on_base else set()

    def issue_for(self, failure: Failure) -> KnownIssue | None:
        """Where several match, the one that allows the failure most often."""
        found = (issue for issue in self.issues if issue.excuses(failure))
        return max(found, key=lambda issue: issue.rate, default=None)

    def precedent_for(self, failure: Failure) -> Precedent | None:
        return self._precedents.of(failure)

    def extent_on_base(self, failure: Failure) -> int | None:
        return self._precedents.extent_on_base(failure) if self.is_unedited else None

    @cached_property
    def _precedents(self) -> Precedents:
        return Precedents(self.history, self.base, self.run)
