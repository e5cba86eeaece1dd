"""Reduces output to one line that is the same whenever a test fails in the same way."""

import re
import signal
from collections.abc import Sequence

from sycl_suite.model import Outcome

TIMED_OUT = "timed out"
#: Only this much of a line is looked at, which also bounds the work of the patterns below.
_LINE_LENGTH = 1000
_SIGNATURE_LENGTH = 240

ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]_][^\x07\x1b\n]*(?:\x07|\x1b\\)|\([A-Z])")
FINDING = re.compile(r"sycl-emu: error: .*")

_VARYING = [
    (re.compile(r"\s+"), " "),
    (re.compile(r"(?<![\w/.+~-])(?:[A-Za-z]:\\|~?/|\.\.?/)[\w.][^\s:'\"`,;()]*"), "<path>"),
    (
        re.compile(r"(?<![\w/.+-])[\w/.+-]+\.(?:[ch](?:pp|c|xx)?|py|out|tmp|so|o|ll|spv)\b"),
        "<path>",
    ),
    (re.compile(r"\b0x[0-9a-fA-F]+\b|\b(?=[a-f]*\d)[0-9a-f]{8,}\b|\(nil\)"), "N"),
    (re.compile(r"(?<!\w)-?\d+(?:\.\d+)*(?:e[-+]?\d+)?(?:[mun]?s)?(?!\w)"), "N"),
    (re.compile(r"<path>(?::N)+"), "<path>"),
    (re.compile(r"\bN(?:,? N\b)+"), "N"),
]

_WARNING = re.compile(r"\b(?:warn(?:ing)?|note)\b\s*[:\]]|^\W*warning\b|\bdeprecated\b", re.I)
_ERROR = re.compile(r"\berror: ", re.IGNORECASE)
# Lines that are never the cause: echoed commands, and the remarks of lit and the compiler.
_NOISE = re.compile(
    r"""^\s*(?:[$+]+\ |\#|RUN:|:\ 'RUN:|rerun:|CASE\ |Exit\ Code:|Command\ Output|Script:|\d*\ ?\|)
    | error:\ command\ (?:failed|reached) | \d\ (?:errors?|warnings?)\ generated
    | ^\[\d+\ (?:bytes|lines)\ left\ out\] | ^\W*$""",
    re.VERBOSE,
)
# Most telling first.
_CAUSES = [
    FINDING,
    re.compile(r"Assertion .* failed.*|what\(\): .*|\w+Sanitizer: [\w -]+"),
    re.compile(r"undefined (?:reference|symbol).*|\berror: .*", re.IGNORECASE),
    re.compile(r"^(?!\W*FAIL(?:ED)?\W*$).*(?:fail|mismatch|error|exception|expected|!=).*", re.I),
]


def normalise(line: str) -> str:
    """`line` without its addresses, paths and counts. Doing it twice changes nothing more."""
    line, before = ESCAPES.sub("", line[:_LINE_LENGTH]), ""
    while line != before:
        before = line
        for pattern, replacement in _VARYING:
            line = pattern.sub(replacement, line)
        line = line.strip()[:_SIGNATURE_LENGTH]
    return line


def is_warning(line: str) -> bool:
    """An error that goes on to mention a warning is no warning."""
    warning = _WARNING.search(line)
    return bool(warning and not _ERROR.search(line, 0, warning.start()))


def telling_lines(output: str) -> list[str]:
    """The lines that the program itself printed and that could name a cause."""
    # lit's own shell shows a program's output behind "# | ".
    lines = (line[:_LINE_LENGTH].removeprefix("# | ") for line in output.splitlines())
    return [line for line in lines if not _NOISE.search(line) and not is_warning(line)]


def cause(lines: Sequence[str]) -> str:
    """The words among `lines` that best say what went wrong, or nothing."""
    for pattern in _CAUSES:
        for index, line in enumerate(lines):
            if found := pattern.search(line):
                # FileCheck's message is always the same; the directive follows it.
                is_filecheck = re.search(r"string (?:not )?found in input", line)
                return (
                    " ".join([found[0], *lines[index + 1 : index + 2]])
                    if is_filecheck
                    else found[0]
                )
    return ""


def signature(outcome: Outcome, output: str, exit_code: int | None = None) -> str:
    """The signature of a failure of the test as a whole."""
    if outcome is Outcome.HANG:
        # What a test printed before it went silent is not why it did.
        finding = FINDING.search(output)
        return normalise(finding[0]) if finding else TIMED_OUT
    lines = telling_lines(output)
    if words := cause(lines):
        return normalise(words)
    if name := signal_name(exit_code):
        return f"killed by {name}"
    return normalise(lines[-1]) if lines else "no output"


def signal_name(exit_code: int | None) -> str:
    """The signal behind an exit code as Python (negative) or a shell (128 and more) gives it."""
    code = exit_code or 0
    number = -code if code < 0 else code - 128
    return signal.Signals(number).name if 0 < number < 32 else ""
