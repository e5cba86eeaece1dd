"""Finds the reference runtime, building it first in a checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from sycl_suite import locations
from sycl_suite.errors import UsageError
from sycl_suite.files import locked

#: What ninja says with nothing to do, and CMake of the files that a pull has added.
_CHATTER = (
    "ninja: Entering",
    "ninja: no work",
    "-- ",
    "[0/",
    "The following files",
    "  +/",
    "  -/",
)


def prefix() -> Path | None:
    """The folder that holds bin/sycl-emu, up to date; None if there is no runtime."""
    if named := os.environ.get("SYCL_SUITE_RUNTIME"):
        return Path(named).absolute()
    if locations.is_checkout() and locations.pinned_environment():
        return build()
    if locations.ROOT.match(locations.INSTALLED):
        return locations.ROOT.parents[1]
    program = shutil.which("sycl-emu")
    return Path(program).resolve().parents[1] if program else None


def build(*, with_tests: bool = False) -> Path:
    """Brings a build tree up to date with the pinned environment's tools, and returns it."""
    environment = locations.pinned_environment()
    if not environment:
        raise UsageError("this needs the pinned environment: start it through utils/sycl-suite")
    tree = locations.build_root() / ("pinned-tests" if with_tests else "pinned")
    # Written last, so that an interrupted configuration, or a moved checkout, starts afresh.
    stamp, wanted = tree / "configured-for", f"{environment}\n{tree}\n"
    with locked(tree.with_suffix(".lock"), "another build of the reference runtime"):
        if not stamp.is_file() or stamp.read_text() != wanted:
            shutil.rmtree(tree, ignore_errors=True)
            _step(_configure_command(environment, tree, with_tests))
            stamp.write_text(wanted)
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or len(os.sched_getaffinity(0))
        _step([str(environment / "bin/ninja"), "-C", str(tree), f"-j{jobs}"])
    return tree


def _configure_command(environment: Path, tree: Path, with_tests: bool) -> list[str]:
    # With relative paths in its keys, ccache serves every checkout from the same objects.
    ccache = f"{environment}/bin/ccache;base_dir={locations.ROOT};hash_dir=false"
    return [
        str(environment / "bin/cmake"),
        *("-S", str(locations.ROOT), "-B", str(tree), "-G", "Ninja", "--log-level=WARNING"),
        f"-DBUILD_TESTING={'ON' if with_tests else 'OFF'}",
        f"-DCMAKE_PREFIX_PATH={environment}",
        f"-DCMAKE_C_COMPILER={environment}/bin/x86_64-conda-linux-gnu-gcc",
        f"-DCMAKE_CXX_COMPILER={environment}/bin/x86_64-conda-linux-gnu-g++",
        f"-DCMAKE_CXX_COMPILER_LAUNCHER={ccache}",
    ]


def _step(command: list[str]) -> None:
    """Shows a step's progress on standard error, and nothing if it had no work to do."""
    # The flags and libraries of the user's shell belong to the toolchain under test.
    foreign = ("CFLAGS", "CXXFLAGS", "LDFLAGS", "LD_LIBRARY_PATH", "CPATH", "LIBRARY_PATH")
    env = {name: value for name, value in os.environ.items() if name not in foreign}
    env["NINJA_STATUS"] = "[%f/%t] "
    with subprocess.Popen(
        command, env=env, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, errors="replace"
    ) as process:
        for line in process.stdout or ():
            if not line.startswith(_CHATTER):
                sys.stderr.write(line)
    if process.returncode:
        raise UsageError("the reference runtime did not build: see above")
