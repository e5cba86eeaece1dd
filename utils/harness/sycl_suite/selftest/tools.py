"""The programs that only the selftest needs. Each is installed when it is first asked for."""

import subprocess
from pathlib import Path

from sycl_suite.locations import ROOT

_PACKAGES = {
    "actionlint": ["actionlint=1.7.12"],
    # Unlike DPC++'s, this release does not walk system headers, which is most of the work.
    "clang-tidy": ["clang-tools=22.1.0", "clang-22=22.1.0", "libclang13=22.1.0"],
}


def program(name: str) -> Path:
    make = [str(ROOT / "utils/setup/make-environment"), *_PACKAGES[name]]
    return Path(subprocess.check_output(make, text=True).strip(), "bin", name)
