"""The linters that need no build: clang-format, ruff, actionlint and mypy."""

import subprocess
from pathlib import Path

from sycl_suite import locations, toolchain
from sycl_suite.locations import ROOT
from sycl_suite.selftest import sources, tools
from sycl_suite.selftest.tally import Tally


def run(tally: Tally) -> None:
    compiler_tools, scratch = toolchain.resolve(None).tools, locations.build_root() / "lint"
    python, cxx = [*sources.ending_in(".py")], sources.ending_in(".c", ".cpp", ".h", ".hpp")
    commands: dict[str, list[str | Path]] = {
        "clang-format": [compiler_tools / "clang-format", "--dry-run", "-Werror", *cxx],
        "ruff check": ["ruff", "check", "--quiet", "--no-cache", *python],
        "ruff format": ["ruff", "format", "--quiet", "--no-cache", "--check", *python],
        "actionlint": [tools.program("actionlint"), *(ROOT / ".github/workflows").glob("*.yml")],
        "mypy": ["mypy", "--no-error-summary", "--cache-dir", scratch / "mypy"],
    }
    for name, command in commands.items():
        done = subprocess.run(list(map(str, command)), cwd=ROOT / "utils/harness", check=False)
        tally.add(name, done.returncode == 0)
