#!/usr/bin/env python3
"""Runs the tests of this bundle. It takes the options of `sycl-suite run`."""

import os
import sys
from pathlib import Path


def main() -> int:
    if sys.hexversion < 0x030B0000:
        print("sycl-suite: error: this bundle needs Python 3.11 or later", file=sys.stderr)
        return 2
    top = Path(__file__).resolve().parent
    # They serve under another --toolchain too, whose own folders then come before them.
    for name, folder in (("PATH", "toolchain/bin"), ("LD_LIBRARY_PATH", "toolchain/lib")):
        os.environ[name] = os.pathsep.join(filter(None, (str(top / folder), os.environ.get(name))))
    # The packed OpenCL loader would look for drivers where they were at home.
    if any(Path("/etc/OpenCL/vendors").glob("*.icd")):
        os.environ.setdefault("OCL_ICD_VENDORS", "/etc/OpenCL/vendors")
    os.environ.update(
        SYCL_SUITE_ENVIRONMENT="",
        SYCL_SUITE_ROOT=str(top),
        SYCL_SUITE_TOOLCHAIN=str(top / "toolchain"),
        SYCL_SUITE_RUNTIME=str(top / "runtime"),
        SYCL_EMU_CACHE=str(top / "runtime/kernels"),
        SYCL_EMU_PORTABLE="1",
    )
    sys.path[0] = str(top / "utils/harness")
    from sycl_suite import cli

    return cli.main(["run", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
