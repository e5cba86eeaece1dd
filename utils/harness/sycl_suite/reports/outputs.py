"""The options that ask for report files, and the writing of them."""

import argparse
import importlib
import os
from pathlib import Path

from sycl_suite import result_file
from sycl_suite.errors import UsageError
from sycl_suite.files import write_atomically
from sycl_suite.model import Run

_FORMATS = {
    "json": "every result and attempt, for merge, compare and your own tools",
    "junit": "JUnit XML, with the failed attempts",
    "html": "one self-contained page",
    "markdown": "a summary for a pull request",
    "annotations": "workflow commands for GitHub Actions; give /dev/stdout",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reports")
    for name, purpose in _FORMATS.items():
        group.add_argument(f"--{name}", type=writable, metavar="FILE", help=purpose)


def writable(name: str) -> Path:
    """Refuses now what would otherwise fail after the whole run."""
    path = Path(name).absolute()
    existing = next(place for place in (path, *path.parents) if place.exists())
    if existing.is_dir() == (existing == path) or not os.access(existing, os.W_OK):
        raise argparse.ArgumentTypeError(f"cannot write a file at {name}")
    return path


def write(run: Run, args: argparse.Namespace) -> None:
    """Writes each report that `args` asks for."""
    for name in _FORMATS:
        if path := getattr(args, name):
            _save(path, _render(name, run, args).encode(errors="replace"))


def _render(name: str, run: Run, args: argparse.Namespace) -> str:
    if name == "json":
        return result_file.dumps(run) + "\n"
    module = importlib.import_module(f"sycl_suite.reports.{name}")
    return str(module.render(run, args.db) if name == "html" else module.render(run))


def _save(path: Path, content: bytes) -> None:
    try:
        if path.is_symlink() or (path.exists() and not path.is_file()):
            path.write_bytes(content)  # Such as /dev/stdout, which must not be replaced.
        else:
            write_atomically(path, content)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from error
