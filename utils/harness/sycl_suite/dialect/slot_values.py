"""What fills the slots that are the same for every test of a run."""

import sys
from collections.abc import Sequence
from pathlib import Path

from sycl_suite import locations, toolkits
from sycl_suite.devices import targets
from sycl_suite.devices.device import Device
from sycl_suite.dialect.slots import Slot
from sycl_suite.toolchain import Toolchain


def of_run(
    toolchain: Toolchain, runtime: Path | None, devices: Sequence[Device], *, full: bool
) -> dict[str, list[str]]:
    prefix = toolchain.prefix
    compiler = toolchain.compiler or prefix / "bin/clang++"
    amd = targets.amd_architecture(devices)
    level_zero = _including(toolkits.level_zero_headers(toolchain, runtime))
    single = {
        Slot.CXX: compiler,
        Slot.CC: compiler.with_name("icx" if compiler.name == "icpx" else "clang"),
        Slot.TRIPLES: ",".join(sorted(set(map(targets.triple, devices)))),
        Slot.ROOT: locations.ROOT,
        Slot.TOOLCHAIN: prefix,
        Slot.COMPILER_TOOLS: toolchain.tools,
        Slot.DEVICE_LIBRARIES: toolchain.device_libraries,
        Slot.UR_HEADERS: toolchain.unified_runtime_headers or prefix / "include",
        Slot.AMD_ARCHITECTURE: amd,
        Slot.CUDA: toolkits.cuda(),
        Slot.ROCM: toolkits.rocm(),
        Slot.RUNTIME: runtime or "",
        Slot.PYTHON: sys.executable,
    }
    return {
        **{slot: [str(value)] for slot, value in single.items()},
        Slot.BUILD_FLAGS: targets.flags(devices) + ["-DSYCL_SUITE_FULL"] * full,
        Slot.AMD_FLAGS: targets.architecture_flags(targets.AMD, amd) if amd else [],
        Slot.LEVEL_ZERO_OPTIONS: [*level_zero, f"-L{prefix}/lib", "-l:libze_loader.so.1"],
        Slot.DEVICE_CONFIG_FLAGS: _including(toolkits.device_config_headers(toolchain)),
    }


def _including(folder: Path | None) -> list[str]:
    return ["-isystem", str(folder)] if folder else []
