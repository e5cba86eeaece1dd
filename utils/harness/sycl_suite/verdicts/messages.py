"""The lines of output that tell of a failure, and how much each says is wrong."""

import re
from collections.abc import Iterator

from sycl_suite.verdicts import signatures

_TROUBLE = re.compile(
    r"fail|mismatch|error|exception|expected|!=|wrong|incorrect|invalid|corrupt|differ|fatal"
    r"|\bbad\b|cannot|can't|unable|not (?:found|equal)|undefined|what\(\)|Sanitizer|No such file",
    re.IGNORECASE,
)
_BAD_THINGS = r"(?:errors?|err_?c(?:ou)?nt|fail\w*|mismatch\w*|wrong|incorrect|bad|differ\w*)"
_ALL_WELL = re.compile(
    rf"(?<![\w./])(?:0|no) (?:of \d+ )?(?:\w+ )?{_BAD_THINGS}\W*$|^[\w ]*{_BAD_THINGS} ?[:=] *0\W*$"
    r"|\b(?:ok|pass(?:ed)?|as expected)\W*$|^\W*(?:test )?fail(?:ed|ure)?\W*$",
    re.IGNORECASE,
)
_DENIAL = re.compile(r"\bnot? (?:ok|pass|as expected)|\d+ (?:of \d+ )?(?:\w+ )?pass", re.IGNORECASE)
#: Quotations: FileCheck's copy of its input, the source line above a caret, and stack frames.
_QUOTED = re.compile(
    r"(?P<complaint>string (?:not )?found in input.*\n.*)"
    r"|^(?:# \| )?Input file: (?s:.*?)(?:>>>>>>|\Z)|^.*\n(?:# \| )?[ \t|~]*\^[~ ]*$|^ *#\d+ .*",
    re.MULTILINE,
)
#: A sanitizer may report an error and let the case pass.
SANITIZER = re.compile(r"\w+Sanitizer: [\w -]+|runtime error: .*")
_RIGHT_OF_ALL = re.compile(
    r"(?:pass|correct)\D{0,20}(?:[\d.]+ ?%\D{0,5})?(\d+) ?(?:of|/) ?(\d+)", re.I
)
_COUNTS = [
    re.compile(r"(?<![\w.])(\d{1,18}) ?(?:of|out of|/) ?\d"),
    re.compile(rf"(?<![\w.])(\d{{1,18}}) (?:\w+ ){{0,2}}{_BAD_THINGS}", re.IGNORECASE),
    re.compile(rf"{_BAD_THINGS}(?: \w+)? ?[:=] *(\d{{1,18}})\b", re.IGNORECASE),
    re.compile(r"(?:on|at|in|for) (\d{1,18}) \w+s\b"),
]


def troubles(output: str) -> Iterator[str]:
    """The words of each line that says that something is wrong."""
    lines = signatures.telling_lines(_QUOTED.sub(_unquoted, output))
    for words in signatures.causes(lines, _TROUBLE):
        if not _ALL_WELL.search(words) or _DENIAL.search(words):
            yield words


def _unquoted(quotation: re.Match[str]) -> str:
    """FileCheck's directive tells one of its complaints from another."""
    return quotation["complaint"] or ""


def extent(message: str) -> int:
    """How many things the message says are wrong: 3 for "3 of 4096 values", otherwise 1."""
    if found := _RIGHT_OF_ALL.search(message[:1000]):
        return max(1, int(found[2]) - int(found[1]))
    counts = (int(found[1]) for pattern in _COUNTS if (found := pattern.search(message[:1000])))
    return max(1, next(counts, 1))
