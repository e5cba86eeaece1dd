"""Finds every failure of a command, in its output and in what its processes recorded."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from sycl_suite.model import FINDING_START, STOPPED, Attempt, Case, CaseOutcome, Failure, Outcome
from sycl_suite.supervision import backtrace, symbols
from sycl_suite.supervision.events import Events, Finding
from sycl_suite.verdicts import case_lines, messages, signatures
from sycl_suite.verdicts.signatures import identity

_FINDING = re.compile(r"sycl-emu: error: (?:([\w-]+): )?(.*)((?:\n(?:# \| )?  .*)*)")
_KERNEL = re.compile(r"^(?:# \| )?  kernel: (.*)", re.MULTILINE)
_SYMBOL = re.compile(r"^(?:# \| )?  symbol: (\S+)", re.MULTILINE)
#: The emulator reports these at once, where a real device would hang.
_PROVEN_HANGS = ("deadlock", "barrier-divergence")
_ASSERTED = re.compile(r"Assertion .* failed|terminate called|terminating .*uncaught exception")
_MISSING_PROGRAM = re.compile(
    r"command not found|: not found$|sh: .*(?:cannot open|Can't open|No such file)|can't open file"
    r"|unable to find `|error while loading shared|cannot run |env: .*No such file",
    re.MULTILINE,
)
#: FileCheck says this of any program that died.
_UNFINISHED_INPUT = re.compile(r"expected string not found in input|FileCheck error: .* is empty")
#: What a shell returns for a program that it cannot run.
_NOT_EXECUTED = (126, 127)
#: Past this many different failures of one command, the rest count as one.
_MOST_FAILURES = 20_000
_GRAVEST_FIRST = (Outcome.DEVICE_LOST, Outcome.HANG, Outcome.CRASH, Outcome.BUILD_ERROR)
_WEIGHT = {CaseOutcome.SKIP: 0, CaseOutcome.PASS: 1, CaseOutcome.FAIL: 2}


def examine(attempt: Attempt) -> Attempt:
    """Fills in `cases` and `failures` of an attempt that is known only by its output."""
    command = Command(attempt.outcome, attempt.output, attempt.exit_code, given_cases=attempt.cases)
    attempt.cases, attempt.failures = [], []
    add(attempt, *command.examine())
    return attempt


def add(attempt: Attempt, cases: Iterable[Case], failures: Iterable[Failure]) -> None:
    """Adds what one RUN line gave. An attempt with a failure did not pass."""
    by_name = {case.name: case for case in attempt.cases}
    for case in cases:
        # Several RUN lines may run the same case. One failure is enough.
        if _WEIGHT[case.outcome] >= _WEIGHT[by_name.get(case.name, case).outcome]:
            by_name[case.name] = case
    attempt.cases = list(by_name.values())
    known = {failure: failure for failure in attempt.failures}
    for failure in _summed(failures):
        if earlier := known.get(failure):
            extent, lines = earlier.extent + failure.extent, earlier.lines + 1
            failure = replace(earlier, extent=extent, lines=lines)
        known[failure] = failure
    attempt.failures = list(known.values())
    if outcomes := {failure.outcome for failure in known}:
        attempt.outcome = next((o for o in _GRAVEST_FIRST if o in outcomes), Outcome.FAIL)


def _summed(failures: Iterable[Failure]) -> list[Failure]:
    found: dict[Failure, Failure] = {}
    for failure in failures:
        if failure not in found and len(found) >= _MOST_FAILURES:
            failure = Failure(Outcome.FAIL, "more different failures than are told apart")
        earlier = found.get(failure)
        found[failure] = (
            replace(earlier, extent=earlier.extent + failure.extent) if earlier else failure
        )
    return list(found.values())


@dataclass
class Command:
    """One command that has ended."""

    #: By its exit status alone.
    outcome: Outcome
    output: str
    exit_code: int | None = None
    events: Events = field(default_factory=Events)
    #: The kinds of finding that it may give if it succeeds all the same; "*" is any.
    expected_findings: Iterable[str] = ()
    #: Whether it is started again for the cases that it did not reach.
    resumed: bool = False
    #: For output that has no CASE lines.
    given_cases: list[Case] = field(default_factory=list)

    def examine(self) -> tuple[list[Case], list[Failure]]:
        output = signatures.ESCAPES.sub("", self.output)
        findings = self._findings(output)
        cases, failures, rest = case_lines.read(_FINDING.sub("", output), self.events.running_case)
        if not cases and self.given_cases:
            cases, rest = self.given_cases, "" if self.outcome is Outcome.FAIL else rest
            failures = [
                f for case in cases for f in case_lines.failures_of(case, case.detail.splitlines())
            ]
        if not self.outcome.ran:
            return cases, []
        if self.outcome is Outcome.PASS:
            expected = {*self.expected_findings}
            unexpected = [f for f in findings if not expected & {"*", f.kind}]
            on_purpose = self.events.crashes or len(unexpected) < len(findings)
            stopped = self.events.stopped_early and not on_purpose and not unexpected
            return cases, [*map(_of_finding, unexpected), *failures, *self._stop(stopped, False)]
        grave = [*self._deaths(cases, rest, findings), *map(_of_finding, findings)]
        told = self._told(rest, grave, sum(case.outcome is CaseOutcome.FAIL for case in cases))
        stopped = self.events.stopped_early and self.outcome is not Outcome.HANG
        stop = self._stop(stopped and not (grave and self.resumed), any(f.reported for f in grave))
        failures = [*grave, *told, *failures, *stop]
        if self.exit_code in _NOT_EXECUTED or _MISSING_PROGRAM.search(rest):
            failures = [replace(failure, reported=False) for failure in failures]
        return cases, failures

    def _findings(self, output: str) -> list[Finding]:
        """The output has the findings of a program that was given a file of its own."""
        recorded = self.events.findings
        seen = {signatures.normalise(finding.message) for finding in recorded}
        printed = (
            Finding(kind, message.strip(), _kernel_in(details))
            for kind, message, details in _FINDING.findall(output)
        )
        return recorded + [f for f in printed if signatures.normalise(f.message) not in seen]

    def _deaths(self, cases: list[Case], rest: str, findings: list[Finding]) -> Iterator[Failure]:
        """How the command, or a process of it, came to a bad end."""
        case, outcome = self.events.running_case, self.outcome
        if outcome is Outcome.HANG:
            if not any(finding.kind in _PROVEN_HANGS for finding in findings):
                yield Failure(outcome, signatures.TIMED_OUT, case)
            return
        if outcome is Outcome.DEVICE_LOST:
            signature = signatures.signature(outcome, rest, self.exit_code)
            yield Failure(outcome, signature, message=_last_words(rest, self.exit_code))
            return
        asserted = bool(_ASSERTED.search(rest))
        # A case that passed meant its child to die.
        passed = {each.name for each in cases if each.outcome is CaseOutcome.PASS}
        crashes = [crash for crash in self.events.crashes.values() if crash.case not in passed]
        for crash in crashes:
            parts = [_last_words(rest, -crash.number) * (crash.case == case), crash.headline]
            message = "; ".join(filter(None, parts))
            reported = asserted and "SIGABRT" in crash.headline
            yield Failure(Outcome.CRASH, identity(*parts), crash.case, message, reported=reported)
        if outcome is Outcome.CRASH and not crashes:
            text = signatures.signature(outcome, rest, self.exit_code)
            name = signatures.signal_name(self.exit_code)
            killed = f"killed by {name}" if name not in text and name != "SIGABRT" else ""
            signature = identity(text, killed, backtrace.top_of_printed(rest))
            yield Failure(
                outcome,
                signature,
                case,
                _last_words(rest, self.exit_code),
                reported=asserted and name == "SIGABRT",
            )

    def _told(self, rest: str, grave: list[Failure], failed_cases: int) -> Iterator[Failure]:
        """What the output says outside the cases, and a status that nothing else explains."""
        if self.outcome in (Outcome.HANG, Outcome.DEVICE_LOST):
            return  # What a test printed before it went silent is not why it did.
        outcome = Outcome.FAIL if self.outcome is Outcome.CRASH else self.outcome
        said = list(messages.troubles(rest))
        if grave:
            named = " ".join(failure.signature for failure in grave)
            said = [m for m in said if not _ASSERTED.search(m) and identity(m) not in named]
            if any(failure.outcome is Outcome.CRASH for failure in grave):
                said = [message for message in said if not _UNFINISHED_INPUT.search(message)]
        elif not failed_cases:
            lines = signatures.telling_lines(rest)
            if (first := signatures.cause(lines)) in said:
                said.insert(0, said.pop(said.index(first)))
            elif not said:
                text = signatures.signature(outcome, rest, self.exit_code)
                said = [
                    next((line for line in lines[-1:] if signatures.normalise(line) == text), text)
                ]
        elif self.exit_code not in (None, 0, 1, failed_cases) and not said:
            said = [f"the program ended with status {self.exit_code}"]
        stack = backtrace.top_of_printed(rest)
        for message in said:
            by_tool = bool(stack or messages.SANITIZER.search(message))
            signature = identity(message, stack)
            reported = outcome is Outcome.FAIL and not by_tool
            yield Failure(
                outcome, signature, "", message, messages.extent(message), reported=reported
            )

    def _stop(self, stopped: bool, reported: bool) -> list[Failure]:
        return [
            Failure(Outcome.FAIL, STOPPED, self.events.running_case, reported=reported)
        ] * stopped


def _kernel_in(details: str) -> str:
    """Its name in full, as the findings file gives it."""
    kernel, symbol = _KERNEL.search(details), _SYMBOL.search(details)
    if kernel and symbol:
        return symbols.demangled(symbol[1].encode()).removeprefix("typeinfo name for ")
    return kernel[1].strip() if kernel else ""


def _last_words(output: str, exit_code: int | None) -> str:
    """What a program said of its own death, if anything."""
    words = signatures.cause(signatures.telling_lines(output))
    return (
        words
        if signatures.normalise(words) == signatures.signature(Outcome.CRASH, output, exit_code)
        else ""
    )


def _of_finding(finding: Finding) -> Failure:
    words = ": ".join(filter(None, (FINDING_START, finding.kind, finding.message)))
    outcome = Outcome.HANG if finding.kind in _PROVEN_HANGS else Outcome.FAIL
    signature = identity(words, finding.kernel and f"in {backtrace.short_name(finding.kernel)}")
    return Failure(outcome, signature, finding.case, words)
