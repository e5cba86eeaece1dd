"""Finds the library that keeps a device from loading. The loaders themselves do not say."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from sycl_suite.devices.device import Launcher

_BELOW_THE_ADAPTER = {
    "level_zero": "libze_loader.so.1",
    "opencl": "libOpenCL.so.1",
    "cuda": "libcuda.so.1",
}
_SECONDS = 20
_LOAD = """import ctypes, sys
try: ctypes.CDLL(sys.argv[1])
except OSError as error: sys.exit(str(error))"""


def failures(launcher: Launcher, env: Mapping[str, str]) -> list[str]:
    """The first one, if any: those above it need it."""
    for role, library in _needed(launcher, env):
        if why := _why_not(library, env):
            return [f"{role} {library} does not load: {why}"]
    return []


def _needed(launcher: Launcher, env: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    name = launcher.name
    lib = Path(shutil.which("sycl-ls", path=env["PATH"]) or "").parent.parent / "lib"
    if not any(lib.glob("libsycl.so*")):
        return
    # Where Unified Runtime is linked statically, it has no libraries of its own.
    shared = any(lib.glob("libur_loader.so*"))
    if shared:
        yield "Unified Runtime's loader", str(lib / "libur_loader.so.0")
    yield "libsycl", str(lib / "libsycl.so")
    if shared:
        adapter = f"libur_adapter_{name.backend}{'_v2' * (name.adapter == 2)}.so.0"
        yield "the adapter", str(lib / adapter)
    if below := _BELOW_THE_ADAPTER.get(name.backend):
        yield "the back end's loader", below
    for driver in _drivers(launcher, lib.parent, env):
        yield "the driver", driver


def _drivers(launcher: Launcher, prefix: Path, env: Mapping[str, str]) -> list[str]:
    name = launcher.name
    if name.engine:
        return [
            f"{launcher.runtime}/lib/libze_sycl_emu.so",
            *["libcuda.so.1"] * (name.engine != "cpu"),
        ]
    if name.backend == "level_zero":
        return env.get("ZE_ENABLE_ALT_DRIVERS", "libze_intel_gpu.so.1").split(",")
    if name.backend != "opencl":
        return []
    own = env.get("OCL_ICD_VENDORS")
    folders = [Path(own)] if own else [top / "etc/OpenCL/vendors" for top in (prefix, Path("/"))]
    listed = (file.read_text().strip() for folder in folders for file in folder.glob("*.icd"))
    return [*filter(None, env.get("OCL_ICD_FILENAMES", "").split(os.pathsep)), *listed]


def _why_not(library: str, env: Mapping[str, str]) -> str:
    command = [sys.executable, "-I", "-S", "-c", _LOAD, library]
    try:
        done = subprocess.run(
            command, env=env, capture_output=True, errors="replace", timeout=_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        return "it hangs while it is loaded"
    if done.returncode < 0:
        return f"loading it ends in signal {-done.returncode}"
    return done.stderr.strip().removeprefix(f"{library}: ") if done.returncode else ""
