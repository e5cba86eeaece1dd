"""Sorts a test's RUN lines into those that build it and those that run it."""

import hashlib
import re
from dataclasses import dataclass

from sycl_suite.dialect.slots import Slot

# Words and quotes alone: nothing that needs a shell.
_WORDS = r"""(?:[-\w \t\x01\x02=+,./:@%]|\\[^\x01]|'[^']*'|"[^"$`\\]*")*"""
_PLAIN = re.compile(_WORDS)
_LEADING_COMPILE = re.compile(rf"((?:{Slot.CXX}|{Slot.CC}) {_WORDS})&&([^;|]*(?:\|[^;|]+)*)")
_CHANGES_SHELL = re.compile(r"(?:^|[;&|{]\s*)(?:cd|pushd|export|unset|source|\.|\w+=\S*$)(?:\s|$)")
_QUOTED_OR_SPECIAL = re.compile(r"""'[^']*'|(?<!\S)\\|\\.|"(?:\\.|[^"])*"|[$`(){}\[\]~#!]""")


@dataclass(frozen=True)
class Step:
    #: With its slots still empty.
    line: str
    #: Empty for a step that every attempt runs. A step with a key runs once for all devices and
    #: attempts; the key stands for it and for every such step before it.
    build_key: str = ""

    @property
    def compiles(self) -> bool:
        return Slot.CXX in self.line or Slot.CC in self.line

    @property
    def uses_device(self) -> bool:
        return Slot.RUN in self.line or Slot.RUN_UNFILTERED in self.line

    @property
    def is_plain(self) -> bool:
        """One program and its arguments."""
        return bool(_PLAIN.fullmatch(self.line)) and not self.changes_shell

    @property
    def only_compiles(self) -> bool:
        return self.line.startswith((Slot.CXX, Slot.CC)) and self.is_plain

    @property
    def changes_shell(self) -> bool:
        """Whether the steps after it must inherit its folder and variables."""
        return bool(_CHANGES_SHELL.search(self.line))


def as_lit_reads_it(line: str) -> str:
    """For bash. lit's own shell has no variables, subshells, brace lists or comments."""

    def escape(found: re.Match[str]) -> str:
        token = found[0]
        if token[0] == '"':
            return re.sub(r"(\\.)|([$`])", lambda part: part[1] or f"\\{part[2]}", token)
        # A backslash that starts a word is a letter to lit.
        return token if token[1:] else f"\\{token}"

    return _QUOTED_OR_SPECIAL.sub(escape, line)


def split_into_steps(lines: list[str]) -> list[Step]:
    steps = [Step(part) for line in lines for part in _split_off_compiles(line) if part]
    runs = [index for index, step in enumerate(steps) if step.uses_device]
    compiles = [index for index, step in enumerate(steps) if step.compiles]
    # What comes before the first run, or in a test with none before the first compile, prepares it.
    first_run = (runs or compiles or [0])[0]
    chain = hashlib.sha256()
    for index, step in enumerate(steps):
        if index < first_run or (step.compiles and not step.uses_device):
            chain.update(step.line.encode() + b"\n")
            steps[index] = Step(step.line, chain.hexdigest()[:16])
    return steps


def _split_off_compiles(line: str) -> list[str]:
    """`%{build} -o x && %{run} x` is two steps."""
    if match := _LEADING_COMPILE.fullmatch(line):
        return [match[1].strip(), *_split_off_compiles(match[2].strip())]
    return [line]
