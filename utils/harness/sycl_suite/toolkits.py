"""What some tests need beside the toolchain: the vendors' kits, and their versions."""

import os
import re
from pathlib import Path

from sycl_suite import locations
from sycl_suite.toolchain import Toolchain


def cuda() -> Path:
    return Path(os.environ.get("CUDA_PATH") or "/usr/local/cuda")


def rocm() -> Path:
    return Path(os.environ.get("ROCM_PATH") or "/opt/rocm")


def cuda_major_version() -> int:
    """0 if there is no CUDA."""
    found = re.search(r"#define CUDA_VERSION (\d+)", _text(cuda() / "include/cuda.h"))
    return int(found[1]) // 1000 if found else 0


def level_zero_headers(toolchain: Toolchain, runtime: Path | None) -> Path | None:
    """The folder that holds level_zero/ze_api.h."""
    fetched = locations.cache_dir() / "level-zero-headers"
    prefixes = [runtime, toolchain.prefix, fetched, Path("/usr/local"), Path("/usr")]
    folders = (prefix / "include" for prefix in prefixes if prefix)
    return next((f for f in folders if (f / "level_zero/ze_api.h").is_file()), None)


def level_zero_versions(headers: Path) -> list[str]:
    """The versions of the API that the headers declare, such as 1.14."""
    found = re.findall(r"ZE_API_VERSION_(\d+)_(\d+)\s*=", _text(headers / "level_zero/ze_api.h"))
    return [".".join(version) for version in found]


def device_config_headers(toolchain: Toolchain) -> Path | None:
    """The folder that holds LLVM's table of devices: installed, or in a build tree's sources."""
    cache = _text(toolchain.prefix / "CMakeCache.txt")
    sources = re.findall(r"^LLVM_SOURCE_DIR:\w+=(.+)", cache, re.MULTILINE)
    folders = (Path(top) / "include" for top in (toolchain.prefix, *sources))
    return next(
        (f for f in folders if (f / "llvm/SYCLLowerIR/DeviceConfigFile.hpp").is_file()), None
    )


def has_free_huge_pages() -> bool:
    return bool(re.search(r"^HugePages_Free: +[1-9]", _text(Path("/proc/meminfo")), re.MULTILINE))


def _text(file: Path) -> str:
    return file.read_text(errors="replace") if file.is_file() else ""
