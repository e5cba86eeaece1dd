"""Starts `sycl-suite run` as a process of its own, for commands that are made of several runs."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from sycl_suite import locations, result_file
from sycl_suite.errors import UsageError
from sycl_suite.model import Run

_START = (
    "import runpy, sys; sys.path[0] = sys.argv.pop(1); "
    'runpy.run_module(sys.argv.pop(1), run_name="__main__")'
)


def command(*arguments: object) -> list[str]:
    return module("sycl_suite", *arguments)


def module(name: str, *arguments: object) -> list[str]:
    bytecode = ["-X", f"pycache_prefix={sys.pycache_prefix}"] if sys.pycache_prefix else []
    python = [sys.executable, *bytecode, "-c", _START, str(locations.PACKAGE.parent)]
    return [*python, name, *map(str, arguments)]


def options(**values: object) -> list[str]:
    """Command-line options for the values that are set."""
    return [f"--{name.replace('_', '-')}={value}" for name, value in values.items() if value]


def run(arguments: Sequence[str], *, case: str = "", record: bool = False) -> Run:
    """Runs tests quietly. Without `record`, the user's tracker is neither read nor written."""
    with tempfile.TemporaryDirectory() as scratch:
        results = Path(scratch, "results.json")
        environment = dict(os.environ)
        if not record:
            environment["SYCL_SUITE_DB"] = f"{scratch}/tracker.db"
        if case:
            environment["SYCL_SUITE_CASE"] = case
        finished = subprocess.run(
            command("run", f"--json={results}", *arguments),
            env=environment,
            stdout=subprocess.DEVNULL,
            check=False,
        )
        if not results.exists():
            raise UsageError(f"the run ended with status {finished.returncode} and no results")
        return result_file.load(results)
