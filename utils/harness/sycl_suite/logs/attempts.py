"""Works out, from the text that a log has on one test, what kind of failure it was and where."""

import re
import shlex

from sycl_suite.devices.names import ALIASES
from sycl_suite.model import UNKNOWN_DEVICE, Attempt, Case, CaseOutcome, Outcome, Verdict
from sycl_suite.supervision.output import CappedOutput
from sycl_suite.verdicts import signatures
from sycl_suite.verdicts.failures import examine

_EXIT_CODE = re.compile(r"^Exit Code: (-?\d{1,10})\b", re.MULTILINE)
_SELECTOR = re.compile(r"""\b(?:ONEAPI_DEVICE_SELECTOR|SYCL_DEVICE_FILTER)=["']?([\w:*.]+)""")
# How lit's shell, old and new, and bash -x echo a command.
_COMMAND = re.compile(r"^(?:# executed command:|\$|\+) (?!\"?:\"? )(.+)", re.MULTILINE)
_RUN_LINE = re.compile(r"""^(?:# |\$ ":" "|\+ : ')?RUN: at line \d""", re.MULTILINE)
# What FileCheck was looking for, as opposed to what the test printed.
_DIRECTIVE = re.compile(r"\bCHECK[\w-]*:")
# How this suite's format lays out its attempts under plain lit.
_OWN_ATTEMPT = re.compile(rf"^Attempt \d+: ({'|'.join(Outcome)})$\n?", re.MULTILINE)
_OWN_COMMAND = re.compile(r"^tracked: .*\n+reproduce: (.+)", re.MULTILINE)
_WINDOWS_EXCEPTIONS = 0xC0000000
_KINDS = {
    Outcome.HANG: re.compile(r"Reached timeout of \d|command reached timeout: True"),
    Outcome.DEVICE_LOST: re.compile(
        r"DEVICE_LOST|No device of requested type|No space left on device|GPU HANG"
    ),
    Outcome.BUILD_ERROR: re.compile(
        r"\d errors? generated|linker command failed|(?:clang[+\w-]{0,6}|icp?x): error:"
    ),
    Outcome.CRASH: re.compile(
        r"Segmentation fault|core dumped|Bus error|Illegal instruction|terminate called|Stack dump:"
        r"|failed with exit status: (?:-\d|0xc0)"
    ),
}
# Many tests print a heading for each case and indent its result below.
_SECTION = re.compile(r"^(\S.{0,200})\n((?:[ \t].*\n?)+)", re.MULTILINE)
_FAILED = re.compile(r"\bfailed\b", re.IGNORECASE)
_PASSED = re.compile(r"\bpassed\b", re.IGNORECASE)


def split_name(name: str) -> tuple[str, str]:
    """The test and, if it is there, the device in "suite :: test [device]"."""
    name = name.partition(" :: ")[2] or name
    named = name.endswith("]") and re.fullmatch(r"(.+) \[(\w+:\w+)\]", name)
    return (named[1], named[2]) if named else (name, "")


def device_in(output: str) -> str:
    """The device of the last command that chose one, which is the command that failed."""
    selectors = _SELECTOR.findall("\n".join(_COMMAND.findall(output))) or _SELECTOR.findall(output)
    return str(ALIASES.get(selectors[-1], selectors[-1])) if selectors else UNKNOWN_DEVICE


def command_in(output: str) -> str:
    """The last command that ran."""
    commands = _COMMAND.findall(output)
    if not commands:
        return ""
    command = str(commands[-1][:2000])
    try:
        return shlex.join(shlex.split(command))
    except ValueError:
        return command


def own_account(output: str) -> tuple[str, str]:
    """The reason and the command that reproduces it, if `output` is this suite's own report."""
    command = _OWN_COMMAND.search(output)
    return (output.strip().partition("\n")[0], command[1]) if command else ("", "")


def essential(output: str) -> str:
    """`output` within bounds, and without the RUN lines that passed, whose words would mislead."""
    kept = CappedOutput()
    kept.add(output.encode(errors="replace"))
    output = signatures.ESCAPES.sub("", kept.text()).replace("\r\n", "\n")
    starts = [line.start() for line in _RUN_LINE.finditer(output)]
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
    found = _EXIT_CODE.search(output)
    exit_code = int(found[1]) if found else None
    outcome = outcome or (Outcome.HANG if claim is Verdict.HANG else _outcome(output, exit_code))
    cases = _sections(output) if outcome is Outcome.FAIL else []
    attempt = examine(Attempt(outcome, output=output, exit_code=exit_code, cases=cases))
    if claim is Verdict.FLAKY:
        return [attempt, Attempt(Outcome.PASS)]
    return [attempt]


def _outcome(output: str, exit_code: int | None) -> Outcome:
    # A warning may mention any of these without being it.
    lines = (line for line in output.splitlines() if not signatures.is_warning(line))
    text = "\n".join(line for line in lines if not _DIRECTIVE.search(line))
    for outcome, sign in _KINDS.items():
        if sign.search(text):
            return outcome
    died = signatures.signal_name(exit_code) or (exit_code or 0) % 2**32 >= _WINDOWS_EXCEPTIONS
    return Outcome.CRASH if died else Outcome.FAIL


def _sections(output: str) -> list[Case]:
    cases = []
    for heading, body in _SECTION.findall(re.sub(r"\n+(?:# \| )?", "\n", output)):
        lines = signatures.telling_lines(body)
        if not signatures.telling_lines(heading):
            continue
        if failed := [line.strip() for line in lines if _FAILED.search(line)]:
            cases.append(Case(heading.strip(), CaseOutcome.FAIL, "\n".join(failed)))
        elif _PASSED.search(body):
            cases.append(Case(heading.strip(), CaseOutcome.PASS))
    return cases
