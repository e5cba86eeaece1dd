"""Works out, from the text that a log has on one test, what kind of failure it was."""

import re
from dataclasses import replace

from sycl_suite.logs import transcript
from sycl_suite.model import Attempt, Case, CaseOutcome, Outcome, Verdict
from sycl_suite.supervision.output import CappedOutput
from sycl_suite.verdicts import signatures
from sycl_suite.verdicts.failures import examine

# What FileCheck was looking for, as opposed to what the test printed.
_DIRECTIVE = re.compile(r"\bCHECK[\w-]*:")
# How this suite's format lays out its attempts under plain lit.
_OWN_ATTEMPT = re.compile(rf"^Attempt \d+: ({'|'.join(Outcome)})$\n?", re.MULTILINE)
_OWN_COMMAND = re.compile(
    r"^tracked: .*\n+(?:(?:elsewhere|layer|evidence): .*\n+)*reproduce: (.+)", re.MULTILINE
)
_TIMED_OUT = re.compile(r"Reached timeout of \d|command reached timeout: True")
_FULL_DISK = "No space left on device"
# The first that fits counts.
_KINDS = [
    (Outcome.DEVICE_LOST, rf"DEVICE_LOST|No device of requested type|GPU HANG|{_FULL_DISK}"),
    (Outcome.CRASH, r"terminate called|Abort was called"),
    (Outcome.BUILD_ERROR, r"linker command failed|(?:clang[+\w.-]{0,8}|icp?x): error:"),
    (Outcome.BUILD_ERROR, r"\d errors? generated"),
    (Outcome.CRASH, r"Segmentation fault|core dumped|Bus error|Illegal instruction|Stack dump:"),
]
# Many tests print a heading for each case and indent its result below.
_SECTION = re.compile(r"^(\S.{0,200})\n((?:[ \t].*\n?)+)", re.MULTILINE)
_FAILED = re.compile(r"\bfailed\b", re.IGNORECASE)
_PASSED = re.compile(r"\bpassed\b", re.IGNORECASE)


def own_account(output: str) -> tuple[str, str]:
    """The reason and the command that reproduces it, if `output` is this suite's own report."""
    command = _OWN_COMMAND.search(output)
    return (output.strip().partition("\n")[0], command[1]) if command else ("", "")


def plain(output: str) -> str:
    """`output` within bounds, and without colours, blank lines or spaces at the ends of lines."""
    kept = CappedOutput()
    kept.add(output.encode(errors="replace"))
    lines = map(str.rstrip, signatures.ESCAPES.sub("", kept.text()).splitlines())
    return "".join(f"{line}\n" for line in lines if line)


def essential(output: str) -> str:
    """`output` without the RUN lines that passed, whose words would mislead."""
    starts = [line.start() for line in transcript.RUN_LINE.finditer(output)]
    if len(starts) < 2:
        return output
    lines = output.count("\n", starts[0], starts[-1])
    return f"{output[: starts[0]]}[{lines} lines left out]\n{output[starts[-1] :]}"


def from_output(claim: Verdict, output: str, outcome: Outcome | None = None) -> list[Attempt]:
    """At least one attempt. `outcome` is given where the log states it."""
    if claim in (Verdict.PASS, Verdict.FIXED, Verdict.SKIPPED):
        return [Attempt(Outcome.SKIPPED if claim is Verdict.SKIPPED else Outcome.PASS)]
    if outcome and not outcome.ran:
        return [Attempt(outcome)]
    if own := _OWN_ATTEMPT.split(output)[1:]:
        pairs = zip(own[::2], own[1::2], strict=True)
        return [examine(Attempt(Outcome(kind), output=text)) for kind, text in pairs]
    end = transcript.ending(output)
    outcome = outcome or (Outcome.HANG if claim is Verdict.HANG else _outcome(end))
    cases = _sections(end.output) if outcome is Outcome.FAIL else []
    attempt = examine(Attempt(outcome, output=end.output, exit_code=end.exit_code, cases=cases))
    if claim is Verdict.FLAKY:
        return [attempt, Attempt(Outcome.PASS)]
    return [attempt]


def lost_the_device(attempt: Attempt) -> bool:
    """A full disk is the machine's fault whatever the other tests did."""
    return attempt.outcome is Outcome.DEVICE_LOST and _FULL_DISK not in attempt.output


def blame_the_test(attempt: Attempt) -> None:
    """Makes the loss of the device an ordinary failure."""
    attempt.outcome = Outcome.CRASH if transcript.died(attempt.exit_code) else Outcome.FAIL
    attempt.failures = [
        replace(failure, outcome=attempt.outcome) if not failure.case else failure
        for failure in attempt.failures
    ]


def _outcome(end: transcript.Ending) -> Outcome:
    if _TIMED_OUT.search(end.output):
        return Outcome.HANG
    for outcome, sign in _KINDS:
        lines = signatures.without_echoes(end.output) if re.search(sign, end.output) else ()
        # A warning or a command may mention it without being it.
        signs = (line for line in lines if re.search(sign, line))
        if any(not signatures.is_warning(line) and not _DIRECTIVE.search(line) for line in signs):
            return outcome
    return Outcome.CRASH if signatures.signal_name(end.exit_code) else Outcome.FAIL


def _sections(output: str) -> list[Case]:
    cases = []
    printed = "\n".join(filter(None, signatures.without_echoes(output)))
    for heading, body in _SECTION.findall(printed):
        lines = signatures.telling_lines(body)
        if not signatures.telling_lines(heading):
            continue
        if failed := [line.strip() for line in lines if _FAILED.search(line)]:
            telling = [line for line in failed if not _FAILED.fullmatch(line)] or failed
            cases.append(Case(heading.strip(), CaseOutcome.FAIL, "\n".join(telling)))
        elif _PASSED.search(body):
            cases.append(Case(heading.strip(), CaseOutcome.PASS))
    return cases
