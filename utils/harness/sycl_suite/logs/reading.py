"""Opens a log and hands it to the reader for its format."""

import itertools
import re
import zlib
from collections.abc import Iterator
from typing import TextIO

from sycl_suite.errors import UsageError
from sycl_suite.logs import lit_json
from sycl_suite.logs.console import ConsoleReader
from sycl_suite.logs.junit import JunitReader
from sycl_suite.logs.log import Log

_PIECE = 1 << 16
_JSON = re.compile(r'\s*\{\s*"')
_XML = re.compile(r"\s*<(?:\?xml|testsuite|!--)")


def read(name: str) -> Log:
    """`name` is a file, or "-" for standard input."""
    try:
        with open(0 if name == "-" else name, encoding="utf-8-sig", errors="replace") as file:
            pieces = _Pieces(file)
            log = _read(pieces)
            log.checksum = pieces.checksum
    except OSError as error:
        raise UsageError(f"cannot read {name}: {error.strerror}") from error
    if not (log.sightings or log.unnamed_passes or log.unreported):
        raise UsageError(
            f"{name} holds no test output: expected what lit or sycl-suite prints, lit's JSON "
            "or JUnit XML, as UTF-8 text that is not compressed"
        )
    return log


def _read(pieces: Iterator[str]) -> Log:
    first = next(pieces, "").lstrip("\n")
    pieces = itertools.chain([first], pieces)
    if _JSON.match(first) and re.search(r'"(?:__version__|version|tests|results)"', first):
        return lit_json.read(pieces)
    if _XML.match(first):
        return JunitReader().read(pieces)
    return ConsoleReader().read(pieces)


class _Pieces(Iterator[str]):
    """Each ends with a whole line, unless the line is longer than a piece."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self.checksum = 0

    def __next__(self) -> str:
        if not (piece := self._file.read(_PIECE) + self._file.readline(_PIECE)):
            raise StopIteration
        self.checksum = zlib.crc32(piece.encode(), self.checksum)
        return piece
