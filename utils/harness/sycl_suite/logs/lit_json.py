"""Reads the file of `lit -o`, or of `sycl-suite run --json`, one test at a time."""

import json
import re
from collections.abc import Generator, Iterator
from typing import Any

from sycl_suite import result_file
from sycl_suite.errors import UsageError
from sycl_suite.logs.log import CODES, Log
from sycl_suite.logs.sighting import Sighting

_TESTS = re.compile(r'"(?:tests|results)"\s*:\s*\[(?=\s*\{)')
_INCOMPLETE = re.compile(r'"complete"\s*:\s*false')
_TOOLCHAIN = re.compile(r'"toolchain"\s*:\s*"([^"]+)"')
_SEPARATOR = re.compile(r"[\s,]*")
_LONGEST_ENTRY = 64 << 20


def read(pieces: Iterator[str], log: Log) -> None:
    for entry in _entries(pieces, log):
        try:
            _add(entry, log)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise UsageError(f"a test in the JSON is not as lit writes them: {error}") from error


def _add(entry: Any, log: Log) -> None:
    if "verdict" in entry:
        result = result_file.result_from(entry)
        key = (result.test, result.device)
        log.add_own(
            Sighting(*key, result.verdict, result.attempts, result.reproduce, result.reason)
        )
    # What lit calls a test that it was stopped before. GoogleTest's skipped cases have a time.
    elif entry["code"] == "SKIPPED" and entry.get("elapsed") is None:
        log.unreported += 1
    else:
        seconds = float(entry.get("elapsed") or 0)
        log.add(entry["name"], CODES[entry["code"]], entry.get("output") or "", seconds=seconds)


def _entries(pieces: Iterator[str], log: Log) -> Iterator[object]:
    """Of each document in turn."""
    text = ""
    while (start := _first_test(text, pieces, log)) is not None:
        log.start_document()
        text = yield from _tests(start, pieces, log)
        log.end_run()


def _first_test(text: str, pieces: Iterator[str], log: Log) -> str | None:
    """The text from the next document's first test on; None if there is none."""
    after_tests = bool(text)
    while not (start := _TESTS.search(text)):
        _note_heading(text, log)
        if not (piece := next(pieces, "")):
            log.truncated |= after_tests and not text.rstrip().endswith("}")
            return None
        text = text[-200:] + piece
    _note_heading(text[: start.start()], log)
    return text[start.end() :]


def _note_heading(text: str, log: Log) -> None:
    log.truncated |= bool(_INCOMPLETE.search(text))
    log.toolchains.update(_TOOLCHAIN.findall(text))


def _tests(text: str, pieces: Iterator[str], log: Log) -> Generator[object, None, str]:
    """Returns the text that is left after them."""
    decoder, position = json.JSONDecoder(strict=False), 0
    while True:
        position = _SEPARATOR.match(text, position).end()  # type: ignore[union-attr]
        if text.startswith("]", position):
            return text[position:]
        try:
            entry, position = decoder.raw_decode(text, position)
        except (ValueError, RecursionError):
            text, position = text[position:], 0
            if len(text) > _LONGEST_ENTRY:
                raise UsageError("the JSON is damaged, or one test has over 64 MB") from None
            # Doubling keeps the work linear, however long the entry is.
            if not (more := _take(pieces, len(text))):
                log.truncated = True
                return ""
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
