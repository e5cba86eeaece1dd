"""Names the code at an address in a program or library.

The names go into signatures, so they must not depend on which tools a machine has: they come from
the file's own symbol table. Only source lines, which are for people, need a tool.
"""

import ctypes
import functools
import mmap
import os
import shutil
import struct
import subprocess
from collections.abc import Iterator
from typing import NamedTuple

# ELF-64: where the section headers are; a section's type, place and string table; a symbol.
_HEADER = struct.Struct("<40xQ12xH")
_SECTION = struct.Struct("<4xI16xQQI20x")
_SYMBOL = struct.Struct("<IBxHQQ")
_SYMBOL_TABLES = (2, 11)  # SHT_SYMTAB, SHT_DYNSYM
_FUNCTION = 2  # STT_FUNC


class Module(NamedTuple):
    """One build of a file, so that answers can be kept from attempt to attempt."""

    path: str
    changed: float

    @classmethod
    def at(cls, path: str) -> "Module":
        return cls(path, os.path.getctime(path) if os.path.isfile(path) else 0)


@functools.lru_cache(maxsize=4096)
def function_at(module: Module, offset: int) -> str:
    """Empty if the file has no symbol there."""
    try:
        with (
            open(module.path, "rb") as file,
            mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as image,
        ):
            return demangled(min(_names_at(image, offset), default=b""))
    except (OSError, ValueError, IndexError, struct.error):
        return ""


def _names_at(image: mmap.mmap, offset: int) -> Iterator[bytes]:
    start, count = _HEADER.unpack_from(image)
    sections = list(_SECTION.iter_unpack(image[start : start + count * _SECTION.size]))
    for kind, place, size, strings in sections:
        symbols = _SYMBOL.iter_unpack(image[place : place + size]) if kind in _SYMBOL_TABLES else ()
        for name, info, defined, address, length in symbols:
            if address <= offset < address + length and defined and info & 15 == _FUNCTION:
                first = sections[strings][1] + name
                # The suffix of a clone, such as .cold, is the optimiser's choice.
                yield image[first : image.find(b"\0", first)].partition(b".")[0]


def demangled(name: bytes) -> str:
    if name.startswith(b"_Z"):
        demangle = ctypes.CDLL("libstdc++.so.6")["__cxa_demangle"]
        demangle.restype = ctypes.c_char_p
        name = demangle(name, None, None, None) or name
    return name.decode(errors="replace")


@functools.lru_cache(maxsize=256)
def source_lines(module: Module, offsets: tuple[int, ...]) -> list[str]:
    """FILE:LINE for each offset, or nothing where that is not known."""
    tool = shutil.which("llvm-addr2line") or shutil.which("addr2line")
    lines = []
    if tool and module.changed:
        command = [tool, "-e", module.path, *map(hex, offsets)]
        env = {"DEBUGINFOD_URLS": ""}
        done = subprocess.run(command, env=env, capture_output=True, errors="replace", check=False)
        lines = ["" if "?" in line or ":0" in line else line for line in done.stdout.splitlines()]
    return lines if len(lines) == len(offsets) else [""] * len(offsets)
