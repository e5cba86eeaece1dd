"""A digest of each component of the stack, so that two runs can tell what differs between them."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from sycl_suite import locations
from sycl_suite.building import compiler, digests
from sycl_suite.toolchain import Toolchain

COMPILER, HEADERS, DEVICE_LIBRARIES = "the compiler", "libsycl's headers", "the device libraries"
LIBSYCL, LOADER = "libsycl", "Unified Runtime's loader"
LEVEL_ZERO_LOADER, REFERENCE_RUNTIME = "Level Zero's loader", "the reference runtime"
OPENCL_DRIVER = "the OpenCL CPU driver"
TEST_HEADERS, ENVIRONMENT = "the suite's headers", "the environment"
#: The digest of a component that may change unseen.
UNKNOWN = "unknown"

#: The shared libraries in a toolchain's lib/, but for the adapters, which go by their own names.
LIBRARIES = {LIBSYCL: "libsycl", LOADER: "libur_loader", LEVEL_ZERO_LOADER: "libze_loader"}
ADAPTER = re.compile(r"lib(?:ur_adapter|pi)_\w+")
_TOOLS = ("clang", "llvm-spirv", "llvm-link", "sycl-post-link", "clang-linker-wrapper")
_VARIABLES = re.compile(
    r"(?!SYCL_SUITE_|SYCL_EMU_CACHE)(?:SYCL|UR|ZE|CL|OCL|IGC|CCC|UMF)_.*|NEO.*|LD_PRELOAD|\w*CPATH"
)


def of_toolchain(toolchain: Toolchain) -> dict[str, str]:
    lib = toolchain.prefix / "lib"
    adapters = {found[0] for name in os.listdir(lib) if (found := ADAPTER.match(name))}
    libraries = {**LIBRARIES, **{name: name for name in sorted(adapters)}}
    headers = toolchain.prefix / "include/sycl"
    return {
        COMPILER: _of_compiler(toolchain),
        HEADERS: _of_files(Path(top, name) for top, _, names in os.walk(headers) for name in names),
        DEVICE_LIBRARIES: _of_files(toolchain.device_libraries.glob("libsycl-*")),
        OPENCL_DRIVER: _of_files(lib.glob("intel-ocl-cpu/libintelocl.so")),
        **{name: _of_files(lib.glob(f"{stem}.so*")) for name, stem in libraries.items()},
    }


def of_run(toolchain: Toolchain, runtime: Path | None, env: Mapping[str, str]) -> dict[str, str]:
    emulator = [*runtime.glob("bin/sycl-emu*"), *runtime.glob("lib/libze_sycl*")] if runtime else []
    variables = sorted(pair for pair in env.items() if _VARIABLES.fullmatch(pair[0]))
    preloaded = map(Path, re.findall(r"[^\s:]+", env.get("LD_PRELOAD", "")))
    return {
        **of_toolchain(toolchain),
        REFERENCE_RUNTIME: _of_files(emulator),
        TEST_HEADERS: _of_files((locations.ROOT / "utils/include").rglob("*.hpp")),
        ENVIRONMENT: digests.of_text(variables, _of_files(preloaded)),
    }


def _of_compiler(toolchain: Toolchain) -> str:
    if not (driver := toolchain.compiler) or compiler.is_script(str(driver)):
        return UNKNOWN
    lib = toolchain.prefix / "lib"
    return _of_files(
        [
            *(driver, *driver.parent.glob("*.cfg"), *(toolchain.tools / name for name in _TOOLS)),
            *(*lib.glob("libclang*.so*"), *lib.glob("libLLVM*.so*")),
        ]
    )


def _of_files(files: Iterable[Path]) -> str:
    """By content alone, so that a copy elsewhere is the same."""
    return digests.of_text(sorted({digests.of_path(str(file)) for file in files}))[:16]
