"""What a run produces: attempts, results and their verdicts."""

from __future__ import annotations

import os
import time
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum

#: The device of a test that needs none.
NO_DEVICE = "none"
#: The device of a result from a log that does not name one.
UNKNOWN_DEVICE = "unknown"
#: How the reason starts for which a test is skipped that needs more than the emulator has.
LACKS = "needs what the emulator lacks: "
#: The reason of a test whose directives or config are wrong.
FAULTY = "cannot run as it is written"
#: How the signature of one of the emulator's findings starts.
FINDING_START = "sycl-emu: error"
EXCEPTION_START = "exception: "
#: What a program says that has none of the cases that were asked for.
NO_CASE = "no case ran"
#: The signature of a program whose later cases never ran.
STOPPED = "the program stopped before its last case"


class Outcome(StrEnum):
    """What happened in one attempt."""

    PASS = "pass"
    FAIL = "fail"
    CRASH = "crash"
    HANG = "hang"
    BUILD_ERROR = "build-error"
    DEVICE_LOST = "device-lost"
    SKIPPED = "skipped"
    NOT_RUN = "not-run"

    @property
    def ran(self) -> bool:
        return self not in (Outcome.SKIPPED, Outcome.NOT_RUN)

    @property
    def failed(self) -> bool:
        return self.ran and self is not Outcome.PASS


class Verdict(StrEnum):
    """What all attempts and the test's history say of the change, most urgent first."""

    REGRESSION = "regression"
    HANG = "hang"
    FIXED = "fixed"
    INFRASTRUCTURE = "infrastructure"
    FLAKY = "flaky"
    PREEXISTING = "preexisting"
    KNOWN = "known"
    PASS = "pass"
    SKIPPED = "skipped"

    @property
    def blocks(self) -> bool:
        return self in (Verdict.REGRESSION, Verdict.HANG, Verdict.FIXED)

    @property
    def noteworthy(self) -> bool:
        return self not in (Verdict.PASS, Verdict.SKIPPED)


class ExitStatus(IntEnum):
    OK = 0
    BLOCKED = 1
    USAGE = 2
    INFRASTRUCTURE = 3


class CaseOutcome(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    SKIP = "skip"


@dataclass
class Case:
    """One named case of a test binary."""

    name: str
    outcome: CaseOutcome
    #: What a failing case printed, or why a case was skipped.
    detail: str = ""


class Excuse(StrEnum):
    """Why one failure does not count against the change."""

    NONE = ""
    #: A steady known issue, or XFAIL.
    KNOWN = "known"
    KNOWN_FLAKE = "known-flake"
    PREEXISTING = "preexisting"


@dataclass(frozen=True)
class Failure:
    """One thing that went wrong. Its first three fields are its identity."""

    outcome: Outcome
    signature: str
    #: The case that said so, or that was running.
    case: str = ""
    #: In the program's own words, with the values that the signature leaves out.
    message: str = field(default="", compare=False)
    #: How much is wrong: how often it was said, times any count that the message gives.
    extent: int = field(default=1, compare=False)
    #: In how many RUN lines it showed.
    lines: int = field(default=1, compare=False)
    #: Whether the test itself reported it, which is all that XFAIL covers.
    reported: bool = field(default=False, compare=False)
    excuse: Excuse = field(default=Excuse.NONE, compare=False)

    @property
    def is_message(self) -> bool:
        """Whether it is a failed check of a case, rather than something that befell the case."""
        befell = self.signature.startswith((FINDING_START, STOPPED))
        return bool(self.case) and self.outcome is Outcome.FAIL and not befell

    @property
    def is_exception(self) -> bool:
        """Whether it is one that a case let escape."""
        return self.is_message and self.signature.startswith(EXCEPTION_START)

    def __str__(self) -> str:
        return f"{self.case}: {self.signature}" if self.case else self.signature


@dataclass
class Attempt:
    outcome: Outcome
    #: Seconds spent running, without the build.
    duration: float = 0.0
    #: A negative seed gives the same test data, and leaves the emulator's schedule free.
    seed: int | None = None
    output: str = ""
    #: Of the command that failed; negative for a signal.
    exit_code: int | None = None
    #: The limit that the attempt ran under, in seconds.
    time_limit: float | None = None
    #: The backtrace of a crash; or host stacks and the emulator's state, collected at the limit.
    diagnostics: str = ""
    cases: list[Case] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    #: The part of `duration` spent waiting for a core or for the emulator's kernel compiler.
    waited: float = 0.0

    @property
    def signature(self) -> str:
        return self.failures[0].signature if self.failures else ""

    @property
    def failure_set(self) -> dict[Failure, Failure]:
        """Finds this attempt's own record of a failure by its identity."""
        index: dict[Failure, Failure]
        indexed, index = vars(self).get("_index", (None, {}))
        if indexed is not self.failures or len(index) != len(self.failures):
            index = {failure: failure for failure in self.failures}
            vars(self)["_index"] = self.failures, index
        return index

    @property
    def cases_run(self) -> set[str]:
        return {case.name for case in self.cases if case.outcome is not CaseOutcome.SKIP}

    @property
    def log(self) -> str:
        return "\n".join(filter(None, (self.output, self.diagnostics)))


@dataclass
class Result:
    """One test on one device."""

    test: str
    device: str
    verdict: Verdict
    attempts: list[Attempt]
    #: Why the verdict is what it is, in a sentence.
    reason: str = ""
    #: The failures that the verdict rests on.
    causes: list[Failure] = field(default_factory=list)
    #: What to do next.
    advice: str = ""
    #: A shell command that runs this test again as it ran here.
    reproduce: str = ""
    #: Whether a known issue or the tracker had this failure already, and from which date.
    tracked: bool = False
    since: str = ""
    driver: str = ""
    machine: str = ""
    finished: float = field(default_factory=time.time)
    #: A digest of the test's sources, which tells whether it was edited. Empty if not known.
    edition: str = ""
    #: The layer of the stack that the evidence points to, or "undetermined"; and that evidence.
    layer: str = ""
    evidence: list[str] = field(default_factory=list)
    #: What is known of the same failure on other devices.
    elsewhere: str = ""

    @property
    def outcome(self) -> Outcome:
        return self.attempts[0].outcome if self.attempts else Outcome.NOT_RUN

    @property
    def duration(self) -> float:
        return sum(attempt.duration for attempt in self.attempts)

    @property
    def signature(self) -> str:
        return self.causes[0].signature if self.causes else ""

    @property
    def failing_attempt(self) -> Attempt | None:
        """The first that shows the first cause."""
        shows = (a for cause in self.causes[:1] for a in self.attempts if cause in a.failure_set)
        return next(shows, None)

    @property
    def label(self) -> str:
        return label_of(self.test, self.device)


@dataclass(frozen=True)
class Shard:
    #: From 1.
    index: int
    count: int


class Role(StrEnum):
    """Whether later runs may take a run for their baseline."""

    BASE = "base"
    #: git shows that the revision is not on the base branch.
    CHANGE = "change"
    #: It was judged against a baseline, and git cannot tell where it lies.
    UNSURE = "unsure"


@dataclass
class Run:
    id: str = field(default_factory=lambda: os.urandom(16).hex())
    started: float = field(default_factory=time.time)
    #: The toolchain's version, such as 2025.3.2.
    toolchain: str = ""
    #: Where the toolchain was, and a digest of each component of the stack.
    prefix: str = ""
    components: dict[str, str] = field(default_factory=dict)
    revision: str = ""
    #: The first line of the revision's message, and its page on the web.
    subject: str = ""
    link: str = ""
    #: The revision whose failures are `preexisting`.
    baseline: str = ""
    role: Role = Role.BASE
    branch: str = ""
    machine: str = field(default_factory=lambda: os.uname().nodename)
    devices: list[str] = field(default_factory=list)
    seed: int = 0
    full: bool = False
    #: The fault injected on purpose. Such a run is kept out of every history.
    inject: str = ""
    #: The name or pattern of the only cases that ran. Such a run is kept out of every history too.
    case: str = ""
    #: "build-only" or "run-only", if it did only that. It is kept out as well.
    only: str = ""
    #: The made-up machine that the user asked the emulator for. So is such a run.
    topology: str = ""
    emulator_options: str = ""
    shard: Shard | None = None
    #: Every test chosen, before sharding, so that a merge can tell which are missing.
    tests: list[str] = field(default_factory=list)
    #: False until the run has reached its end.
    complete: bool = False
    results: list[Result] = field(default_factory=list)

    @property
    def is_history(self) -> bool:
        return not (self.inject or self.case or self.only or self.topology)

    @property
    def exit_status(self) -> ExitStatus:
        # A real failure outranks a sick machine: running again would not cure it.
        verdicts = {result.verdict for result in self.results}
        if any(verdict.blocks for verdict in verdicts):
            return ExitStatus.BLOCKED
        if Verdict.INFRASTRUCTURE in verdicts or not self.complete:
            return ExitStatus.INFRASTRUCTURE
        # One shard of many may rightly have nothing to do; the merge sees the whole.
        if verdicts <= {Verdict.SKIPPED} and not (self.shard and self.shard.count > 1):
            return ExitStatus.USAGE
        return ExitStatus.OK

    def by_urgency(self) -> list[Result]:
        order = list(Verdict)
        return sorted(self.results, key=lambda r: (order.index(r.verdict), r.test, r.device))


def label_of(test: str, device: str) -> str:
    return test if device in (NO_DEVICE, UNKNOWN_DEVICE) else f"{test} on {device}"


def release_of(toolchain: str) -> str:
    """Without the commit. A change to a compiler is compared with other builds of its release."""
    return toolchain.partition("+")[0]


def day(timestamp: float) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(timestamp))
