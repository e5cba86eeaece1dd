"""Holds the table of intrinsics, on standard input, against its page and a toolchain's headers."""

import re
import sys
from pathlib import Path

# They share the prefix, but are plain C++.
HELPERS = {"abs_common_internal", "dbg_print", "void_t"}


def expand(pattern):
    braces = re.search(r"\{(.*?)\}", pattern)
    if not braces:
        return {pattern}
    options = braces[1].split(",")
    return {name for option in options for name in expand(pattern.replace(braces[0], option, 1))}


page, include = map(Path, sys.argv[1:])
table = sys.stdin.read()
listed = {name for cell in re.findall(r"^\|.*?\| `(.*?)` \|", table, re.M) for name in expand(cell)}
headers = [path for path in include.glob("sycl/ext/intel/**/*.hpp") if "esimd" in path.parts]
declared = {name for path in headers for name in re.findall(r"\b__esimd_(\w+)", path.read_text())}

if "rdregion" not in declared:
    sys.exit(f"no ESIMD headers in {include}")
if missing := declared - listed - HELPERS:
    sys.exit(f"neither lowered nor listed as unsupported: {', '.join(sorted(missing))}")
if not page.read_text().endswith(table):
    sys.exit(f"{page} does not end in the output of sycl-emu-compile --list-intrinsics")
