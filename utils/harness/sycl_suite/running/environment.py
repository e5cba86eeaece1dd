"""The variables that tests run under."""

import os
import re
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path

from sycl_suite import locations
from sycl_suite.devices.device import ADAPTER_VARIABLES
from sycl_suite.errors import UsageError
from sycl_suite.toolchain import Toolchain, prepend

SELECTORS = ("ONEAPI_DEVICE_SELECTOR", "SYCL_DEVICE_FILTER", "SYCL_BE", "SYCL_DEVICE_TYPE")
# The other SYCL_EMU_ variables are an enclosing sycl-emu's options, which would go unreported.
_EMULATOR_SETTINGS = ("SYCL_EMU_CACHE", "SYCL_EMU_PORTABLE", "SYCL_EMU_PRECOMPILE")
_DRIVERS = "ZE_ENABLE_ALT_DRIVERS"
_TOOLS = {
    **dict.fromkeys(("FileCheck", "llvm-as", "llvm-dis"), "LLVM's tools"),
    **dict.fromkeys(("spirv-dis", "spirv-val"), "SPIRV-Tools"),
}


def refuse_selectors(env: Mapping[str, str], devices_given: bool, option: str) -> None:
    """The runtime obeys one of these variables and ignores three; neither may pass unnoticed."""
    settings = " and ".join(f"{name}='{env[name]}'" for name in SELECTORS if name in env)
    if settings and not devices_given:
        raise UsageError(
            f"{settings} would not choose the devices under test: "
            f"unset it, or use {option}'{_equivalent(env)}'"
        )
    if settings:
        chooser = option.rstrip(" =")
        print(f"sycl-suite: ignoring {settings}: {chooser} chooses the devices", file=sys.stderr)


def _equivalent(env: Mapping[str, str]) -> str:
    words = " ".join(env.get(name, "") for name in SELECTORS).lower()
    if exact := re.findall(r"(?:opencl|level_zero|cuda|hip):(?:cpu|gpu|\d+)\b", words):
        return ";".join(exact)
    backend = re.search(r"opencl|level_zero|cuda|hip", words)
    kind = "cpu" if "cpu" in words or ("opencl" in words and "gpu" not in words) else "gpu"
    return f"{backend[0] if backend else 'opencl' if kind == 'cpu' else 'level_zero'}:{kind}"


def require_tools(commands: str, env: Mapping[str, str]) -> None:
    for tool, package in _TOOLS.items():
        used = tool in commands and re.search(rf"(?<![-/\w]){tool}\s", commands)
        if used and not shutil.which(tool, path=env["PATH"]):
            raise UsageError(f"{tool} is missing: install {package}, and put its programs on PATH")


def for_tests(toolchain: Toolchain, runtime: Path | None) -> dict[str, str]:
    env = {
        name: value
        for name, value in os.environ.items()
        if name not in (*SELECTORS, *ADAPTER_VARIABLES, "SYCL_SUITE_CASE_PATTERN")
        and (name in _EMULATOR_SETTINGS or not name.startswith("SYCL_EMU_"))
    }
    if dropped := sorted(n for n in os.environ if n.startswith("SYCL_EMU_") and n not in env):
        advice = "--emulator-options passes options to the emulator"
        print(f"sycl-suite: ignoring {', '.join(dropped)}: {advice}", file=sys.stderr)
    if "sycl_emu" in env.get(_DRIVERS, ""):
        del env[_DRIVERS]
    if pinned := locations.pinned_environment():
        prepend(env, "PATH", [pinned / "bin", pinned / "libexec/llvm"])
    env = toolchain.environment(env)
    prepend(env, "PATH", [runtime / "bin"] if runtime else [])
    env["PATH"] += os.pathsep + str(toolchain.tools)
    return env


def moved_to(toolchain: Toolchain, env: Mapping[str, str]) -> dict[str, str]:
    """A run's variables, with another toolchain in front of its own."""
    return toolchain.environment({n: v for n, v in env.items() if n not in ("ICPXCFG", "ICXCFG")})
