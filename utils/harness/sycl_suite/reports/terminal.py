"""Progress while tests run, then what blocks, each with its cause and a way to reproduce it."""

import os
import shutil
import sys
import textwrap
from collections.abc import Sequence
from typing import TextIO

from sycl_suite.model import ExitStatus, Result, Run, Verdict
from sycl_suite.reports import summary

_RED, _GREEN, _YELLOW, _MAGENTA, _DIM = "1;31", "32", "33", "1;35", "2"
_COLOURS = {Verdict.PASS: _GREEN, Verdict.SKIPPED: _DIM, Verdict.INFRASTRUCTURE: _MAGENTA}
_OUTPUT_LINES = 15
#: When everything breaks at once, the output of the first few says it all.
_RESULTS_WITH_OUTPUT = 10


def _is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def _paint(text: str, colour: str, stream: TextIO) -> str:
    plain = os.environ.get("NO_COLOR") or not _is_terminal(stream)
    return text if plain else f"\x1b[{colour}m{text}\x1b[0m"


def _title(result: Result, stream: TextIO) -> str:
    colour = _RED if result.verdict.blocks else _COLOURS.get(result.verdict, _YELLOW)
    return f"{_paint(result.verdict.upper(), colour, stream)} {summary.printable(result.label)}"


class Progress:
    """A line for each result. On a terminal, a pass or a skip is overwritten by the next."""

    def __init__(self, total: int, stream: TextIO | None = None) -> None:
        self._total, self._done = total, 0
        self._stream = stream or sys.stdout
        self._erase = "\r\x1b[K" if _is_terminal(self._stream) else ""

    def update(self, result: Result, *, with_output: bool = False) -> None:
        self._done += 1
        count = f"[{self._done}/{self._total}]"
        if self._erase and not (result.verdict.noteworthy or with_output):
            line = summary.printable(f"{count} {result.verdict.upper()} {result.label}")
            self._write(line[: shutil.get_terminal_size().columns - 1])
        else:
            note = f"{result.duration:.2f} s" if result.outcome.ran else result.reason
            self._write(f"{count} {_title(result, self._stream)} ({summary.printable(note)})\n")
        if with_output and result.outcome.ran:
            lines = summary.printable(result.attempts[0].log).splitlines()
            self._write("".join(f"| {line}\n" for line in lines))

    def close(self) -> None:
        self._write("")

    def _write(self, text: str) -> None:
        self._stream.write(self._erase + text)
        self._stream.flush()


def show(run: Run, stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    results = summary.noteworthy(run)
    for index, result in enumerate(results):
        body = describe(result, with_output=index < _RESULTS_WITH_OUTPUT)
        print(f"\n{_title(result, stream)}\n{textwrap.indent(body, '  ')}", file=stream)
    colour = _GREEN if run.exit_status is ExitStatus.OK else _RED
    last = f"{_paint(summary.headline(run), colour, stream)} ({summary.tally(run) or 'no results'})"
    print("", *map(summary.printable, summary.remarks(run)), last, sep="\n", file=stream)


def describe(result: Result, *, with_output: bool = True) -> str:
    """All that a person needs to know of one result, as plain text."""
    lines = [result.reason] if result.reason else []
    if result.verdict is Verdict.KNOWN and not result.advice:
        return summary.printable(result.reason)
    lines += [f"{name + ':':<10} {value}" for name, value in summary.facts(result)]
    attempt = result.failing_attempt
    if attempt and with_output and result.verdict is not Verdict.KNOWN:
        printed = (line for line in attempt.output.splitlines() if not line.endswith(": pass"))
        for text in ("\n".join(printed), attempt.diagnostics):
            lines += [f"| {line}" for line in summary.excerpt(text, _OUTPUT_LINES).splitlines()]
    return summary.printable("\n".join(lines))


def table(rows: Sequence[Sequence[object]]) -> str:
    cells = [[summary.printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
