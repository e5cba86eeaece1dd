"""Reads the file of `lit -o`, or of `sycl-suite run --json`, one test at a time."""

import json
import re
from collections.abc import Iterator
from typing import Any

from sycl_suite import result_file
from sycl_suite.errors import UsageError
from sycl_suite.logs.log import CODES, Log, Sighting

_TESTS = re.compile(r'"(?:tests|results)"\s*:\s*\[(?=\s*\{)')
_INCOMPLETE = re.compile(r'"complete"\s*:\s*false')
_SEPARATOR = re.compile(r"[\s,]*")
_LONGEST_ENTRY = 64 << 20


def read(pieces: Iterator[str]) -> Log:
    log = Log()
    for entry in _entries(pieces, log):
        try:
            _add(entry, log)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise UsageError(f"a test in the JSON is not as lit writes them: {error}") from error
    return log


def _add(entry: Any, log: Log) -> None:
    if "verdict" in entry:
        result = result_file.result_from(entry)
        key = (result.test, result.device)
        log.add_own(
            Sighting(*key, result.verdict, result.attempts, result.reproduce, result.reason)
        )
    elif entry["code"] == "SKIPPED":  # What lit calls a test that it was stopped before.
        log.unreported += 1
    else:
        seconds = float(entry.get("elapsed") or 0)
        log.add(entry["name"], CODES[entry["code"]], entry.get("output") or "", seconds=seconds)


def _entries(pieces: Iterator[str], log: Log) -> Iterator[object]:
    text = ""
    for piece in pieces:
        text = text[-100:] + piece
        log.truncated |= bool(_INCOMPLETE.search(text))
        if start := _TESTS.search(text):
            break
    else:
        return
    decoder, position = json.JSONDecoder(strict=False), start.end()
    while True:
        position = _SEPARATOR.match(text, position).end()  # type: ignore[union-attr]
        if text.startswith("]", position):
            return
        try:
            entry, position = decoder.raw_decode(text, position)
        except (ValueError, RecursionError):
            text, position = text[position:], 0
            if len(text) > _LONGEST_ENTRY:
                raise UsageError("the JSON is damaged, or one test has over 64 MB") from None
            # Doubling keeps the work linear, however long the entry is.
            if not (more := _take(pieces, len(text))):
                log.truncated = True
                return
            text += more
        else:
            yield entry


def _take(pieces: Iterator[str], length: int) -> str:
    taken = []
    for piece in pieces:
        taken.append(piece)
        if (length := length - len(piece)) <= 0:
            break
    return "".join(taken)
