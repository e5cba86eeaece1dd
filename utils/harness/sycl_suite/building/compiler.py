"""Runs one compiler command."""

from collections.abc import Mapping
from pathlib import Path

from sycl_suite.supervision.process import Completed, supervise


def output_of(argv: list[str], folder: Path) -> Path | None:
    return folder / argv[argv.index("-o") + 1] if "-o" in argv[:-1] else None


def run(
    argv: list[str], folder: Path, env: Mapping[str, str], limit: float, *, plain: bool
) -> Completed:
    return supervise(argv, folder, env, limit)
