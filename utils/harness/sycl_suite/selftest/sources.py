"""The project's own source files."""

import fnmatch
import os
from collections.abc import Iterator
from pathlib import Path

from sycl_suite.locations import ROOT

#: The one list of what no linter looks at.
_GENERATED = ROOT / "utils/setup/generated-files.txt"


def ending_in(*suffixes: str) -> Iterator[Path]:
    lines = _GENERATED.read_text().splitlines()
    patterns = [line for line in lines if line and not line.startswith("#")]

    def wanted(path: Path) -> bool:
        name = str(path.relative_to(ROOT))
        return not any(fnmatch.fnmatch(name, pattern) for pattern in patterns)

    for folder, subfolders, names in os.walk(ROOT):
        subfolders[:] = sorted(name for name in subfolders if wanted(Path(folder, name)))
        paths = (Path(folder, name) for name in sorted(names) if name.endswith(suffixes))
        yield from filter(wanted, paths)
