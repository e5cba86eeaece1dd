"""What a log says, whatever its format."""

from collections import Counter
from dataclasses import dataclass, field

from sycl_suite.errors import UsageError
from sycl_suite.logs import attempts
from sycl_suite.model import UNKNOWN_DEVICE, Attempt, Verdict

#: Past this many tests that passed or were skipped, the rest are only counted.
MOST_PASSES = 50_000
MOST_FAILURES = 50_000
#: Characters of output kept from all tests together. Later failures keep only their signatures.
_KEPT_IN_ALL = 10_000_000
_KEPT_ATTEMPTS = 10
_READ_REPORTS = 100

#: What each of lit's result codes claims.
CODES = {
    "PASS": Verdict.PASS,
    "FLAKYPASS": Verdict.FLAKY,
    "XFAIL": Verdict.KNOWN,
    "XPASS": Verdict.FIXED,
    "FAIL": Verdict.REGRESSION,
    "UNRESOLVED": Verdict.REGRESSION,
    "TIMEOUT": Verdict.HANG,
    "UNSUPPORTED": Verdict.SKIPPED,
    "SKIPPED": Verdict.SKIPPED,
    "EXCLUDED": Verdict.SKIPPED,
}


@dataclass
class Sighting:
    """One test on one device, as the log has it."""

    test: str
    device: str
    #: What the log's writer made of it.
    claim: Verdict
    attempts: list[Attempt]
    #: The command that failed, if the log shows it.
    command: str = ""
    #: Only sycl-suite gives one. Its claim rests on retries and history that a log may not show.
    reason: str = ""


@dataclass
class Log:
    sightings: dict[tuple[str, str], Sighting] = field(default_factory=dict)
    #: Passes that the log counts without naming them, or that are past the limit.
    unnamed_passes: int = 0
    #: Tests that were announced and never reported.
    unreported: int = 0
    #: Whether a JSON or XML file ends too soon, so that any number of tests may be missing.
    truncated: bool = False
    #: The line in which a CI service ended the job for taking too long.
    killed_by: str = ""
    machine: str = ""
    #: Whether the tests that are being read are a second try at those that failed.
    rerunning: bool = False
    failures: int = 0
    #: Of the text, to tell whether this log has been recorded before.
    checksum: int = 0
    _kept: int = 0
    _devices: dict[str, list[str]] = field(default_factory=dict)
    _reports: Counter[str] = field(default_factory=Counter)

    def add(self, name: str, claim: Verdict, output: str = "", seconds: float = 0.0) -> None:
        """Adds a test of which the log has only a result code and perhaps the output."""
        test, device = attempts.split_name(name)
        if self._is_surplus(test, claim):
            return
        output = attempts.essential(output) if claim.noteworthy else ""
        found = attempts.from_output(claim, output)
        found[0].duration = seconds
        device = device or attempts.device_in(output)
        if claim is Verdict.PASS and self.rerunning and device == UNKNOWN_DEVICE:
            device = self._devices.get(test, [device])[0]
        reason, command = attempts.own_account(output)
        command = command or attempts.command_in(output)
        self._merge(Sighting(test, device, claim, found, command, reason))

    def add_own(self, sighting: Sighting) -> None:
        """Adds a test as sycl-suite reported it."""
        if not self._is_surplus(sighting.test, sighting.claim):
            self._merge(sighting)

    def has_failure_of(self, name: str) -> bool:
        return attempts.split_name(name)[0] in self._devices

    def _is_surplus(self, test: str, claim: Verdict) -> bool:
        """Whether the log has said so much of this kind already that the rest is only counted."""
        if claim.noteworthy:
            self._reports[test] += 1
            return self._reports[test] > _READ_REPORTS
        surplus = len(self.sightings) - self.failures >= MOST_PASSES and test not in self._devices
        self.unnamed_passes += surplus and claim is Verdict.PASS
        return surplus

    def _merge(self, new: Sighting) -> None:
        for attempt in new.attempts:
            self._kept += len(attempt.log)
            if self._kept > _KEPT_IN_ALL or not new.claim.noteworthy:
                attempt.output, attempt.diagnostics, attempt.cases = "", "", []
                del attempt.failures[1:]
        key = (new.test, new.device)
        old = self.sightings.get(key)
        if not old or not old.claim.noteworthy:
            if new.claim.noteworthy:
                self._count_failure(new)
            if not old or new.claim is not Verdict.SKIPPED:
                self.sightings[key] = new
        # A pass elsewhere in the log may be of another build or device, and excuses nothing.
        elif new.claim.noteworthy or (new.claim is Verdict.PASS and self.rerunning):
            old.attempts += new.attempts[: max(0, _KEPT_ATTEMPTS - len(old.attempts))]
            old.claim = min(old.claim, new.claim, key=list(Verdict).index)

    def _count_failure(self, sighting: Sighting) -> None:
        self._devices.setdefault(sighting.test, []).append(sighting.device)
        self.failures += 1
        refuse_past_limit(self.failures)


def refuse_past_limit(failures: int) -> None:
    if failures > MOST_FAILURES:
        raise UsageError(f"the log has more than {MOST_FAILURES:,} failing tests: split it")
