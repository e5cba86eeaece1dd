"""What a log says, whatever its format."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

from sycl_suite.errors import UsageError
from sycl_suite.logs import attempts, googletest, transcript
from sycl_suite.logs.losses import Losses
from sycl_suite.logs.setting import SELECTING, Setting
from sycl_suite.logs.sighting import Sighting
from sycl_suite.model import UNKNOWN_DEVICE, Verdict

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
class _Run:
    """One run of lit, or one JSON or XML document."""

    number: int = 0
    size: int = 0
    setting: Setting = field(default_factory=Setting)
    losses: Losses = field(default_factory=Losses)
    #: Whether it has no more tests than have failed so far, and whether the run before had more.
    retries_failures: bool = False
    leaves_out_passes: bool = False


@dataclass
class Log:
    #: The device of the tests for which the log names none.
    device: str = UNKNOWN_DEVICE
    sightings: dict[tuple[str, str], Sighting] = field(default_factory=dict)
    #: Passes that the log counts without naming them, or that are past the limit.
    unnamed_passes: int = 0
    #: Tests that were announced and never reported.
    unreported: int = 0
    #: Whether a file ends too soon or is damaged, so that any number of tests may be missing.
    truncated: bool = False
    #: The line in which a CI service ended the job for taking too long.
    killed_by: str = ""
    #: The line of an error that no failing test explains.
    fatal: str = ""
    machine: str = ""
    toolchains: set[str] = field(default_factory=set)
    failures: int = 0
    #: Of the text, to tell whether this log has been recorded before.
    checksum: int = 0
    _document: int = 0
    _run: _Run = field(default_factory=_Run)
    _kept: int = 0
    #: Of the tests that failed. A shard that stands for its cases has none.
    _devices: dict[str, list[str]] = field(default_factory=dict)
    _reports: Counter[str] = field(default_factory=Counter)

    def start_document(self) -> None:
        """What follows is another job's, on whatever machine, so its passes excuse nothing."""
        self._document += 1
        self._run = _Run(self._run.number + 1)

    def start_run(self, size: int, setting: Setting) -> None:
        earlier, self._run = self._run, _Run(self._run.number + 1, size, setting)
        self._run.retries_failures = size <= self.failures
        self._run.leaves_out_passes = size < earlier.size or earlier.leaves_out_passes

    def end_run(self, *, in_order: bool = False) -> None:
        self._run.losses.settle(in_order=in_order)
        self._run.losses = Losses()

    def add(self, name: str, claim: Verdict, output: str = "", seconds: float = 0.0) -> None:
        """Adds a test of which the log has only a result code and perhaps the output."""
        suite, test, device = _split(name)
        if not claim.noteworthy and self._is_surplus(test, claim):
            self._run.losses.add_pass(UNKNOWN_DEVICE, claim is Verdict.PASS)
            return
        sighting = Sighting(test, device or googletest.device_of(test), claim, [], suite=suite)
        sighting.document, sighting.run = self._document, self._run.number
        program, output = googletest.program_of(test), output and attempts.plain(output)
        if claim is Verdict.PASS and program:
            self.count_passes(1)
        elif not claim.noteworthy:
            self._add_quiet(sighting, output, seconds)
        elif program and (cases := dict(googletest.failed_cases(program, output))):
            self._devices.setdefault(test, [])
            for number, (case, text) in enumerate(cases.items(), 1):
                # Only the last can be the one that hung.
                ended = claim is Verdict.HANG and number < len(cases)
                self.add(f"{suite} :: {case}", Verdict.REGRESSION if ended else claim, text)
        elif not self._is_surplus(test, claim):
            self._add_failure(sighting, attempts.essential(output), seconds)

    def add_own(self, sighting: Sighting) -> None:
        """Adds a test as sycl-suite reported it."""
        if not self._is_surplus(sighting.test, sighting.claim):
            self._merge(sighting)

    def count_passes(self, count: int) -> None:
        self.unnamed_passes += count
        self._run.losses.add_pass(UNKNOWN_DEVICE, count)

    def has_failure_of(self, name: str) -> bool:
        return _split(name)[1] in self._devices

    def _add_failure(self, sighting: Sighting, output: str, seconds: float) -> None:
        sighting.attempts = attempts.from_output(sighting.claim, output)
        sighting.attempts[0].duration = seconds
        # The last command that chose a device is the one that failed.
        launches = self._launches(output)[-1:]
        targeted = self._run.setting.named_devices
        devices = [device for device, _ in launches] or (targeted if len(targeted) == 1 else [])
        sighting.device = sighting.device or next(iter(devices), self.device)
        sighting.platform = self._run.setting.platform(sighting.device)
        sighting.launches = frozenset(command for _, command in launches)
        sighting.reason, command = attempts.own_account(output)
        command = command or googletest.command_in(output)
        sighting.command = command or transcript.ending(output).command
        self._run.losses.add_failure(sighting)
        self._merge(sighting)

    def _add_quiet(self, sighting: Sighting, output: str, seconds: float) -> None:
        """A test passes, or is skipped, on each device that lit runs it on."""
        setting, launches = self._run.setting, self._launches(output)
        devices = [sighting.device] if sighting.device else [device for device, _ in launches]
        # With several devices, a test may have been unsupported on any of them.
        targeted = setting.named_devices if len(setting.devices) == 1 else []
        for device in dict.fromkeys(devices or targeted or [self.device]):
            self._run.losses.add_pass(device, sighting.claim is Verdict.PASS)
            found = attempts.from_output(sighting.claim, "")
            found[0].duration = seconds
            new = replace(sighting, device=device, attempts=found)
            new.platform = setting.platform(device)
            new.launches = frozenset(command for _, command in launches)
            self._merge(new)

    def _launches(self, output: str) -> list[tuple[str, str]]:
        """The commands that choose a device, each with that device."""
        if not any(words in output for words in SELECTING):
            return []
        commands = transcript.commands(output) or output.splitlines()
        chosen = ((self._run.setting.device_of(command), command) for command in commands)
        return [launch for launch in chosen if launch[0] != UNKNOWN_DEVICE]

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
        if new.claim is Verdict.PASS and (failure := self._retried_by(new)):
            failure.attempts += new.attempts
            return
        key = (new.test, new.device)
        old = self.sightings.get(key)
        if not old or not old.claim.noteworthy:
            if new.claim.noteworthy:
                self._count_failure(new)
            else:
                new.launches = frozenset()
            if not old or new.claim is not Verdict.SKIPPED:
                self.sightings[key] = new
        elif new.claim.noteworthy:
            seen = {failure for attempt in old.attempts for failure in attempt.failures}
            if len(old.attempts) < _KEPT_ATTEMPTS or set(new.attempts[0].failures) - seen:
                old.attempts += new.attempts
            old.claim = min(old.claim, new.claim, key=_rank)

    def _retried_by(self, new: Sighting) -> Sighting | None:
        """The failure that a pass shows to be a flake. One of another build does not."""
        run = self._run
        for device in self._devices.get(new.test, []):
            old = self.sightings[new.test, device]
            if (old.document, old.suite) != (new.document, new.suite) or old.run == new.run:
                continue
            if new.device == UNKNOWN_DEVICE:
                same = run.retries_failures and (device == new.device or run.leaves_out_passes)
            else:
                same = (device, old.platform) == (new.device, new.platform) and (
                    not new.launches or old.launches <= new.launches
                )
            if same and len(old.attempts) < _KEPT_ATTEMPTS:
                return old
        return None

    def _count_failure(self, sighting: Sighting) -> None:
        self._devices.setdefault(sighting.test, []).append(sighting.device)
        self.failures += 1
        refuse_past_limit(self.failures)


def _rank(claim: Verdict) -> int:
    return list(Verdict).index(claim)


def _split(name: str) -> tuple[str, str, str]:
    """The parts of "suite :: test [device]". Only the test is always there."""
    suite, _, test = name.partition(" :: ") if " :: " in name else ("", "", name)
    if "//" in test or "./" in test:
        test = re.sub(r"(?<=/)/+|(?<![^/])\./+", "", test)
    named = test.endswith("]") and re.fullmatch(r"(.+) \[(\w+:[\w-]+)\]", test)
    return (suite, named[1], named[2]) if named else (suite, test, "")


def refuse_past_limit(failures: int) -> None:
    if failures > MOST_FAILURES:
        raise UsageError(f"the log has more than {MOST_FAILURES:,} failing tests: split it")
