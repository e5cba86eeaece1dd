"""Reduces output to one line that is the same whenever a test fails in the same way."""

import re
import signal
from collections.abc import Iterator, Sequence

from sycl_suite.model import Outcome

TIMED_OUT = "timed out"
#: Only this much of a line is looked at, which also bounds the work of the patterns below.
_LINE_LENGTH = 1000
_SIGNATURE_LENGTH = 240

ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]_][^\x07\x1b\n]*(?:\x07|\x1b\\)|\([A-Z])")
FINDING = re.compile(r"sycl-emu: error: .*")

_VARYING = [
    (re.compile(r"\s+"), " "),
    # The emulator can tell a buffer only where the runtime's libraries have their symbols.
    (re.compile("SYCL buffer memory"), "device USM"),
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

#: `normalise` leaves the sign and the point of a long number, which vary with its value.
_ANY_NUMBER = re.compile(r"(?<!\w)-?N(?:\.N)*(?:e[-+]N)?\b")

_WARNING = re.compile(r"\b(?:warn(?:ing)?|note)\b\s*[:\]]|^\W*warning\b|\bdeprecated\b", re.I)
_ERROR = re.compile(r"\berror: ", re.IGNORECASE)
_SIGNALS = "|".join(re.escape(str(signal.strsignal(n))) for n in (4, 5, 6, 7, 8, 9, 11))
#: What bash says of a program that died.
SHELL_REMARK = re.compile(
    rf"^(?:.{{1,500}}: line \d+:)? +\d+ (?P<signal>{_SIGNALS}) +(?:\(core dumped\) +)?"
    r"(?:\| )?(?P<command>.*)",
    re.MULTILINE,
)
_ECHO = re.compile(r"\s*(?:[$+]+ |# executed command:|RUN:|: 'RUN:)|.* # RUN: at line \d+$")
# Lines that are never the cause: the remarks of lit, the shell, the compiler and the emulator.
_NOISE = re.compile(
    rf"""^\s*(?:\#|rerun:|CASE\ |Exit\ Code:|Command\ Output|Script\b.{{0,8}}:|\d*\ ?\|)
    | error:\ command\ (?:failed|reached) | \d\ (?:errors?|warnings?)\ generated
    | ^(?:.*:\ line\ \d+:)?\ +\d+\ (?:{_SIGNALS}|Done|Exit\ \d+)\ \  | \(core\ dumped\)\ .
    | ^sycl-emu:\ trace:\  | ^\ +(?:symbol|variable):\  | ^\ +\.\.\.\ \d+\ (?:more$|frames)
    | ^\ +(?:allocated|freed|submitted|created|destroyed|called)(?:\ by\ .*)?:$
    | ^\[\d+\ (?:bytes|lines)\ left\ out\] | ^\W*$ | ^<\w+>\[ERROR\]:\ *$""",
    re.VERBOSE,
)


class _Block:
    """A message of several lines: how it starts, its parts, and the one line that they make."""

    def __init__(self, start: str, parts: str, line: str) -> None:
        self._start, self._parts, self._line = re.compile(start), re.compile(parts), line

    def words(self, lines: Sequence[str], index: int) -> str:
        if not self._start.search(lines[index]):
            return ""
        found = self._parts.match("\n".join(lines[index : index + _BLOCK_LINES]))
        return " ".join(found.expand(self._line).split()) if found else ""


_BLOCK_LINES = 12
_ADAPTER_ERROR = _Block(
    r"\b(?:UR|PI) (?:CUDA|HIP) ERROR:",
    r"(?s).*?Name:\s+(\w+)\s+Description:\s+([^\n]*)\s+Function:\s+(\w+)",
    r"\1 in \3: \2",
)
# A signature has no paths, so the file's stem is said once more.
_DRIVER_ABORT = _Block(
    r"Abort was called at \d+ line in file:",
    r".*?(Abort was called at \d+ line in file:)\s*((?:\S*[/\\])?([\w-]+)\.\w+)",
    r"abort in \3: \1 \2",
)
_BUILD_LOG = _Block(r"what\(\): +The program was built for", r"(?s).*?(\berror\b[^\n]*)", r"\1")
_GOOGLETEST = _Block(
    r":\d+: Failure$|\.\w+:\d+$|\(\d+\): error: (?=Expected|Value of)",
    r".*?(?:Failure\n|error: |:\d+\n(?=Expected|Value of))(.*(?:\n(?: +\S|Expected: ).*)*)",
    r"\1",
)
# FileCheck's message is always the same; the directive follows it.
_FILECHECK = _Block(r"error: .*string (?:not )?found in input", r".*?\b(error: .*\n.*)", r"\1")
# Most telling first.
_CAUSES: list[re.Pattern[str] | _Block] = [
    FINDING,
    re.compile(r"(?:Segmentation|page) fault from GPU[^,]*|Memory access fault by GPU.*"),
    _ADAPTER_ERROR,
    _DRIVER_ABORT,
    _BUILD_LOG,
    re.compile(r"Assertion .* failed.*|what\(\): .*|\w+Sanitizer: [\w -]+"),
    _GOOGLETEST,
    re.compile(r"undefined (?:reference|symbol).*|\berror: .*", re.IGNORECASE),
    re.compile(
        r"Assertion failed: .*|\b(?:ur|pi)_die: .*|terminate called .*|pure virtual method called"
        r"|\b\w+\(\): (?:invalid|corrupted|double free|unaligned).*|double free or corruption.*"
        r"|corrupted (?:size|double-linked).*|stack smashing detected|^.*Internal compiler error.*"
    ),
]
# A guess, for want of the above.
_COMPLAINT = re.compile(
    r"^(?!\W*FAIL(?:ED)?\W*$).*(?:fail|mismatch|error|exception|expected|!=).*", re.IGNORECASE
)
_WINDOWS_STATUSES = {
    0x80000003: "breakpoint",
    0xC0000005: "access violation",
    0xC000001D: "illegal instruction",
    0xC0000094: "integer division by zero",
    0xC00000FD: "stack overflow",
    0xC0000135: "DLL not found",
    0xC0000139: "entry point not found",
    0xC0000374: "heap corruption",
    0xC0000409: "abort or stack buffer overrun",
    0xE06D7363: "uncaught C++ exception",
}


def normalise(line: str) -> str:
    """`line` without its addresses, paths and counts. Doing it twice changes nothing more."""
    line, before = ESCAPES.sub("", line[:_LINE_LENGTH]), ""
    while line != before:
        before = line
        for pattern, replacement in _VARYING:
            line = pattern.sub(replacement, line)
        line = line.strip()[:_SIGNATURE_LENGTH]
    return line


def identity(*parts: str) -> str:
    """A signature of several parts, each of which keeps its own room."""
    normalised = (_ANY_NUMBER.sub("N", normalise(part)) for part in parts)
    return " | ".join(filter(None, normalised))


def is_warning(line: str) -> bool:
    """An error that goes on to mention a warning is no warning."""
    warning = _WARNING.search(line)
    return bool(warning and not _ERROR.search(line, 0, warning.start()))


def without_echoes(output: str) -> Iterator[str]:
    """The lines of `output`, less the commands."""
    announced = 0
    for line in output.splitlines():
        line = line[:_LINE_LENGTH]
        # lit shows a command on the line after its number, and GoogleTest's between two rules.
        if not (_ECHO.match(line) or (announced and not line.startswith("#"))):
            # lit's own shell shows a program's output behind "# | ".
            yield line.removeprefix("# | ")
        if line.startswith("# RUN: at line "):
            announced = int(line[-1].isdigit())
        else:
            announced = 2 if line in ("Script:", "Script(shard):") else max(0, announced - 1)


def telling_lines(output: str) -> list[str]:
    """The lines that the program itself printed and that could name a cause."""
    lines = without_echoes(output)
    return [line for line in lines if not _NOISE.search(line) and not is_warning(line)]


def cause(lines: Sequence[str], *, guess: bool = True) -> str:
    """The words among `lines` that best say what went wrong, or nothing."""
    for kind in (*_CAUSES, *[_COMPLAINT] * guess):
        for index, line in enumerate(lines):
            if isinstance(kind, _Block):
                if words := kind.words(lines, index):
                    return words
            elif found := kind.search(line):
                return _FILECHECK.words(lines, index) or found[0]
    return ""


def causes(lines: Sequence[str], wanted: re.Pattern[str]) -> Iterator[str]:
    """Every message among `lines` that is a cause, or that has the `wanted` words."""
    blocks = [kind for kind in (*_CAUSES, _FILECHECK) if isinstance(kind, _Block)]
    block = ""
    for index, line in enumerate(lines):
        if block and (line[0].isspace() or " ".join(line.split()) in block):
            continue
        block = next(filter(None, (kind.words(lines, index) for kind in blocks)), "")
        if words := block or cause([line], guess=False) or (wanted.search(line) and line):
            yield words


def signature(outcome: Outcome, output: str, exit_code: int | None = None) -> str:
    """The signature of a failure of the test as a whole."""
    if outcome is Outcome.HANG:
        # What a test printed before it went silent is not why it did.
        finding = FINDING.search(output)
        return normalise(finding[0]) if finding else TIMED_OUT
    lines, name = telling_lines(output), signal_name(exit_code)
    # A program may explain why it aborts, but a fault takes it by surprise.
    if words := cause(lines, guess=not name or "abort" in name or name == "SIGABRT"):
        return normalise(words)
    if name:
        return f"killed by {name}"
    return normalise(lines[-1]) if lines else "no output"


def signal_name(exit_code: int | None) -> str:
    """The signal behind an exit code as Python (negative) or a shell (128 and more) gives it.

    On Windows it is the status, with its number spelt so that `normalise` keeps it.
    """
    code = exit_code or 0
    status = code % 2**32
    if status in _WINDOWS_STATUSES or 0xC0000000 <= status < 0xD0000000:
        return f"{_WINDOWS_STATUSES.get(status, 'an exception')} (STATUS_{status:#x})"
    number = -code if code < 0 else code - 128
    return signal.Signals(number).name if 0 < number < 32 else ""
