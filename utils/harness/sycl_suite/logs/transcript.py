"""Finds, in what lit shows of a test's commands, the one that failed and what it printed."""

import re
import shlex
import signal
from dataclasses import dataclass

from sycl_suite.verdicts import signatures

RUN_LINE = re.compile(r"""^(?:# |\$ ":" "|\+ : '|.* # )?RUN: at line \d""", re.MULTILINE)
# How lit's shell, new and old, and bash -x echo a command.
_ECHOES = [
    re.compile(rf"^{mark} (?!\"?:\"? )(.+)", re.MULTILINE)
    for mark in ("# executed command:", r"\$", r"\+")
]
_WHOLE_LINE = re.compile(
    r"^# RUN: at line \d+\n([^#\n].*)|^RUN: at line \d+: (.+)|^(.+?) # RUN: at line \d+$", re.M
)
_EXIT_CODE = re.compile(r"^Exit Code: (-?\d{1,10})\b", re.MULTILINE)
_STATUS = re.compile(r"^(?:# )?error: command failed with exit status: (-?0x\w+|-?[1-9]\d*)", re.M)
_FILECHECK = re.compile(r"""^[^|]*?\bFileCheck(?:-\d+|\.exe)?["']?(?: |$)""", re.IGNORECASE)
_COMPLAINT = re.compile(r"FileCheck error: |: error: [\w-]+: (?:expected|excluded|is not|no match)")
_AFTER_COMPLAINT = re.compile(r">{6}$|# `-|--$|(?:# )?error: command failed")
_DUMPED_INPUT = re.compile(r" +\d+: (.*)")
_LONGEST_COMMAND = 50_000


@dataclass(frozen=True)
class Ending:
    #: Empty if the log does not show it.
    command: str
    exit_code: int | None
    output: str


def commands(output: str) -> list[str]:
    return next(filter(None, (echo.findall(output) for echo in _ECHOES)), [])


def ending(output: str) -> Ending:
    """`output` has no RUN line but the one that failed."""
    found = _EXIT_CODE.search(output)
    exit_code = int(found[1]) if found else None
    echo = next((echo for echo in _ECHOES if echo.search(output)), _ECHOES[0])
    parts = echo.split(output)[1:]
    executed = [(_tidy(line), text) for line, text in zip(parts[::2], parts[1::2], strict=True)]
    command, status = _first_to_fail(executed or [("", output)], output)
    if status and not _FILECHECK.search(command) and _COMPLAINT.search(output):
        own_words = _without_complaint(output)
        if died(status) or signatures.cause(signatures.telling_lines(own_words)):
            return Ending(command, status, own_words)
    if executed[1:] and _FILECHECK.search(executed[-1][0]):
        executed = [(" | ".join(line for line, _ in executed[-2:]), "")]
    if not died(exit_code) and died(status):
        exit_code = status
    whole = ["".join(groups) for groups in _WHOLE_LINE.findall(output)]
    command = whole[-1] if whole else executed[-1][0] if executed else ""
    return Ending(command.strip() if len(command) < _LONGEST_COMMAND else "", exit_code, output)


def died(exit_code: int | None) -> bool:
    # A broken pipe only shows that the reader went first.
    return signatures.signal_name(exit_code) not in ("", "SIGPIPE")


def _first_to_fail(executed: list[tuple[str, str]], output: str) -> tuple[str, int | None]:
    for command, text in executed:
        if status := _STATUS.search(text):
            return command, int(status[1], 0)
    if remark := signatures.SHELL_REMARK.search(output):
        number = next(n for n in range(1, 32) if signal.strsignal(n) == remark["signal"])
        return remark["command"].removesuffix(" 2>&1"), -number
    return "", None


def _tidy(command: str) -> str:
    """Without the quotes that lit once put around every word."""
    try:
        return shlex.join(shlex.split(command)) if command.startswith('"') else command
    except ValueError:
        return command


def _without_complaint(output: str) -> str:
    """FileCheck's complaint gives way to the program's output that it quotes."""
    kept, complaining = [], False
    for line in output.splitlines():
        text = line.removeprefix("# | ")
        if _COMPLAINT.search(text[:1000]):
            complaining = True
        elif not complaining or signatures.SHELL_REMARK.match(line):
            kept.append(line)
        elif _AFTER_COMPLAINT.match(text):
            complaining = False
        elif quoted := _DUMPED_INPUT.match(text):
            kept.append(quoted[1].rstrip())
    return "\n".join(kept)
