"""Lines that are almost directives. lit passes over them, so the test would check less."""

import re

from sycl_suite.devices.names import suggestion
from sycl_suite.dialect import drivers

DIRECTIVES = (
    "RUN",
    "REQUIRES",
    "UNSUPPORTED",
    "XFAIL",
    "ALLOW_RETRIES",
    "DEFINE",
    "REDEFINE",
    "RUN-IF",
)
#: One letter from a directive, and common in comments on a program's output.
_PLAIN_WORDS = {"FAIL", "DEFINED", "DEFINES"}
_LINE = re.compile(r"^[ \t/*#;]*([A-Za-z][\w-]{1,15})([ \t]*[:;]|[ \t])(.*)", re.M)
_VARIANT = re.compile(r"^[ \t/*#;]*((?:RUN|REQUIRES)-[A-Z\d-]+):", re.M)
_END = re.compile(r"\bEND\.\s*$", re.M)
_SUBSTITUTION = re.compile(r"%(?:\{[\w-]+\}|clang|[sSt]\b)")
_CONDITION = re.compile(r"\s*(?:\*|[!(]*[\w.=-]+\)*(?:\s*(?:,|&&|\|\|)\s*[!(]*[\w.=-]+\)*)*)\s*")


def first_in(text: str, commands: str) -> str:
    """A message on the first such line. A word that the `commands` use is a FileCheck prefix."""
    text = _END.split(text, 1)[0]
    # One that intel/llvm has added since would be dropped in the same way.
    for word in _VARIANT.findall(text):
        if word not in (*DIRECTIVES, *drivers.DIRECTIVES) and word not in commands:
            return (
                f"unknown directive '{word}:'{suggestion(word, [*DIRECTIVES, *drivers.DIRECTIVES])}"
            )
    for line in _LINE.finditer(text):
        word, mark, rest = line.groups()
        if mark == ":" and (word in DIRECTIVES or word in _PLAIN_WORDS):
            continue
        meant = _meant(word, mark, rest)
        if meant and not re.search(rf"prefix(?:es)?[= ]\S*\b{word}\b", commands):
            number = text.count("\n", 0, line.start()) + 1
            found = word + mark.rstrip()
            return f"line {number}: '{found}' is no directive: did you mean '{meant}:'?"
    return ""


def _meant(word: str, mark: str, rest: str) -> str:
    capitals = word.upper()
    nearest = next((name for name in DIRECTIVES if within_one_edit(capitals, name)), "")
    nearest = capitals if capitals in DIRECTIVES else nearest
    if not nearest:
        return ""
    if mark.endswith(":") and sum(map(str.islower, word)) <= 1:
        return nearest
    # In small letters or with no colon it could be prose or code, so the rest has to fit too.
    if nearest.startswith("RUN"):
        fits = bool(_SUBSTITUTION.match(rest.split(",", nearest.count("-"))[-1].lstrip()))
    else:
        fits = bool(_CONDITION.fullmatch(rest)) and not nearest.endswith("DEFINE")
    return nearest if fits and (mark.endswith(":") or word == nearest) else ""


def within_one_edit(word: str, name: str) -> bool:
    """A letter is added, missing or wrong, or two neighbours are swapped."""
    same = next((n for n, (a, b) in enumerate(zip(word, name, strict=False)) if a != b), None)
    if same is None:
        return abs(len(word) - len(name)) <= 1
    word, name = word[same:], name[same:]
    return word in (name[1:], word[0] + name, word[0] + name[1:], name[1::-1] + name[2:])
