"""The programs that a test starts, and the libraries that programs load."""

import re
import shutil
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from sycl_suite import locations
from sycl_suite.dialect import slots
from sycl_suite.dialect.slots import Slot
from sycl_suite.dialect.steps import Step
from sycl_suite.running.session import Session

#: What the SYCL runtime and the Level Zero loader open by name.
_OPENED = ("libsycl.so.?", "libur_*.so.?", "libpi_*.so", "libze_*.so.?", "libtcm.so.?")
#: The C library and the vendors' drivers belong to the other machine.
_THEIRS = re.compile(r"lib(c|m|dl|rt|pthread|util|resolv|cuda|nvidia.*|amd.*|ze_intel.*)\.so")
_SEPARATORS = re.compile(r"[|;&({`]|\$\(")
_QUOTED = re.compile(r"""'[^']*'|"[^"]*\"""")
#: Words after which the name of a program may still follow.
_PREFIX = re.compile(rf"{Slot.RUN}|{Slot.RUN_UNFILTERED}|env|not|sycl-emu|timeout|!|-.*|\d+|\w+=.*")
_NAMED_PATH = re.compile(
    rf"({Slot.ROOT}|{Slot.RUNTIME}|{Slot.TOOLCHAIN}|{Slot.COMPILER_TOOLS}|{Slot.CXX}|{Slot.CC})"
    r"[-/.+\w]*"
)


def used_by(session: Session, steps: Iterable[Step], values: slots.Values) -> set[Path]:
    """The files of the toolchain, the runtime and the project that the steps name."""
    homes = [session.toolchain.prefix, session.runtime, locations.pinned_environment()]
    files = set()
    for step in steps:
        for named in _NAMED_PATH.finditer(step.line):
            files.add(Path(named[0].replace(named[1], values[named[1]][0])))
        for word in _command_words(step.line):
            found = shutil.which(word, path=session.env["PATH"])
            ours = found and any(home and Path(found).is_relative_to(home) for home in homes)
            if found and ours and not word.startswith("python"):
                files.add(Path(found))
    return {file for file in files if file.is_file()}


def _command_words(line: str) -> Iterator[str]:
    for command in _SEPARATORS.split(_QUOTED.sub("_", line)):
        for word in command.split():
            yield word
            if not _PREFIX.fullmatch(word):
                break


def opened_by_name(session: Session) -> set[Path]:
    prefixes = filter(None, (locations.pinned_environment(), session.toolchain.prefix))
    found = (path for prefix in prefixes for name in _OPENED for path in prefix.glob(f"lib/{name}"))
    own = {path.name: path for path in found if not _THEIRS.match(path.name)}
    # Two releases of the SYCL runtime must not mix.
    return {
        path
        for path in own.values()
        if path.is_relative_to(session.toolchain.prefix) or path.name.startswith("libze_")
    }


def is_elf(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def libraries_of(session: Session, files: Iterable[Path]) -> dict[str, Path]:
    """By the names that the dynamic loader asks for."""
    command = ["ldd", *map(str, filter(is_elf, files))]
    listing = subprocess.run(command, env=session.env, capture_output=True, text=True, check=False)
    needed = re.findall(r"^\t(\S+) => (/.*) \(0x", listing.stdout, re.M)
    return {name: Path(path) for name, path in reversed(needed) if not _THEIRS.match(name)}
