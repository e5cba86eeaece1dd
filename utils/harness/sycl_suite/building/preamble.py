"""Finds the large headers with which a source begins."""

import re
from collections.abc import Iterator
from pathlib import Path

#: Worth precompiling, since many tests share each.
_LARGE = {
    *("sycl/sycl.hpp", "CL/sycl.hpp", "sycl/detail/core.hpp", "sycl/ext/intel/esimd.hpp"),
    *("suite/device.hpp", "suite/esimd.hpp"),
}
#: These mean the same before a large header as after it: the standard library's, SYCL's and ours.
_ORDER_FREE = re.compile(r"[a-z_]+|(sycl|suite|level_zero|sys)/.*|(unistd|dlfcn|std\w+)\.h")
_COMMENT = re.compile(r"//.*|(?s:/\*.*?\*/)")
_INCLUDE = re.compile(r'#\s*include\s*(?:<(.+)>|"(.+)")')
_DEEPEST = 8


def large_headers(source: Path) -> list[str]:
    """Those before the first macro, condition or declaration, which could change their meaning."""
    found: list[str] = []
    for header in _leading_includes(source, _DEEPEST):
        if header in _LARGE:
            found.append(header)
        elif not _ORDER_FREE.fullmatch(header):
            break
    # suite/esimd.hpp holds the other.
    covered = {"suite/device.hpp"} if "suite/esimd.hpp" in found else set()
    return [header for header in dict.fromkeys(found) if header not in covered]


def _leading_includes(file: Path, depth: int) -> Iterator[str]:
    """Looks into the test's own headers. Anything that is not an include comes out as ''."""
    if not depth or not file.is_file():
        yield ""
        return
    text = _COMMENT.sub(" ", file.read_text("utf-8-sig", "replace"))
    for line in filter(None, map(str.strip, text.splitlines())):
        include = _INCLUDE.fullmatch(line)
        if include and include[2]:
            yield from _leading_includes(file.parent / include[2], depth - 1)
        elif line != "#pragma once":
            yield include[1] if include else ""
