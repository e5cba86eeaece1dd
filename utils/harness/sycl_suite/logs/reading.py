"""Opens a log, as a CI service hands it out, and gives it to the reader for its format."""

import codecs
import gzip
import io
import itertools
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

from sycl_suite.errors import UsageError
from sycl_suite.logs import lit_json
from sycl_suite.logs.console import ConsoleReader
from sycl_suite.logs.junit import JunitReader
from sycl_suite.logs.log import Log

_PIECE = 1 << 16
_JSON = re.compile(r'\s*\{\s*"')
_XML = re.compile(r"\s*<(?:\?xml|testsuite|!--|!DOCTYPE testsuite)")
_DEEPEST_ARCHIVE = 3
# zipfile raises RuntimeError for a password, and for a method that it lacks.
_DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile, RuntimeError)


def read(name: str, device: str) -> Log:
    """`name` is a file, or "-" for standard input."""
    log = Log(device)
    try:
        with open(0 if name == "-" else name, "rb") as file:
            _read_file(file, log)
    except OSError as error:
        raise UsageError(f"cannot read {name}: {error.strerror or error}") from error
    if not (log.sightings or log.unnamed_passes or log.unreported):
        why = (
            "it is damaged or cut short" if log.truncated else log.fatal and f"it says: {log.fatal}"
        )
        expected = "expected what lit or sycl-suite prints, lit's JSON or JUnit XML"
        raise UsageError(f"{name} holds no test output: {why or expected}")
    return log


def _read_file(file: Any, log: Log, depth: int = 0) -> None:
    if depth > _DEEPEST_ARCHIVE:
        raise UsageError(f"the log is packed more than {_DEEPEST_ARCHIVE} times over")
    try:
        start = file.peek(4)
        if start.startswith(b"\x1f\x8b"):
            _read_file(gzip.GzipFile(fileobj=file), log, depth + 1)
        elif start.startswith(b"PK\x03\x04"):
            _read_zip(file, log, depth + 1)
        else:
            wide = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            _read_text(_pieces(file, "utf-16" if wide else "utf-8-sig", log), log)
    except _DAMAGE:
        log.truncated = True


def _read_zip(file: Any, log: Log, depth: int) -> None:
    # Its index is at its end, and a pipe cannot go back.
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(file, copy)
        archive = zipfile.ZipFile(copy)
        # GitHub has each job whole in N_JOB.txt, and again step by step in JOB/.
        jobs = (re.fullmatch(r"-?\d+_(.+)\.txt", name) for name in archive.namelist())
        steps = tuple(f"{job[1]}/" for job in jobs if job)
        for member in archive.infolist():
            if not member.is_dir() and not member.filename.startswith(steps):
                _read_file(archive.open(member), log, depth)


def _read_text(pieces: Iterator[str], log: Log) -> None:
    first = next(pieces, "").lstrip("\n")
    pieces = itertools.chain([first], pieces)
    log.start_document()
    if _JSON.match(first) and re.search(r'"(?:__version__|version|tests|results)"', first):
        lit_json.read(pieces, log)
    elif _XML.match(first):
        JunitReader(log).read(pieces)
    else:
        ConsoleReader(log).read(pieces)


def _pieces(file: Any, encoding: str, log: Log) -> Iterator[str]:
    """Each ends with a whole line, unless the line is longer than a piece."""
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)("replace"), True)
    text = ""
    try:
        while data := file.read1(_PIECE):
            # PowerShell's >> appends UTF-16 to whatever is there. Less its zeros, that is ASCII.
            text += decoder.decode(data if encoding == "utf-16" else data.replace(b"\0", b""))
            if len(text) >= _PIECE:
                end = text.rfind("\n") + 1 or len(text)
                log.checksum = zlib.crc32(text[:end].encode(), log.checksum)
                yield text[:end]
                text = text[end:]
    except _DAMAGE:
        log.truncated = True
    if text := text + decoder.decode(b"", final=True):
        log.checksum = zlib.crc32(text.encode(), log.checksum)
        yield text
