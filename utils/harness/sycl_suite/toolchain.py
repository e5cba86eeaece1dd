"""The SYCL compiler and runtime under test."""

import argparse
import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sycl_suite import git, locations
from sycl_suite.errors import UsageError
from sycl_suite.model import release_of

_COMPILERS = ("icpx", "clang++")
#: Names the release in a prefix that has no compiler to ask, such as a bundle's.
VERSION_FILE = "toolchain-version"
#: The newest release on which the suite's known issues have been checked.
PINNED_RELEASE = "2025.3.2"
RELEASE = re.compile(r"\d{4}(\.\d+)+")
_CRT = "lib/{}libsycl-crt.*"


@dataclass(frozen=True)
class Toolchain:
    prefix: Path

    @cached_property
    def compiler(self) -> Path | None:
        """None for a prefix that holds only a runtime."""
        paths = (self.prefix / "bin" / name for name in _COMPILERS)
        return next((path for path in paths if path.is_file()), None)

    @property
    def tools(self) -> Path:
        """The folder of the compiler's own programs, such as llvm-spirv."""
        private = self.prefix / "bin/compiler"
        return private if private.is_dir() else private.parent

    @cached_property
    def device_libraries(self) -> Path:
        found = (file for depth in range(5) for file in self.prefix.glob(_CRT.format("*/" * depth)))
        return next(found, self.prefix / "lib/none").parent

    @property
    def unified_runtime_headers(self) -> Path | None:
        """The folder that holds ur_api.h."""
        folders = (self.prefix / "include" / name for name in ("unified-runtime", "", "sycl"))
        return next((folder for folder in folders if (folder / "ur_api.h").is_file()), None)

    @cached_property
    def version(self) -> str:
        """Such as 2025.3.2, or 22.0.0+COMMIT for a build that is no conda package; or empty."""
        for record in self.prefix.glob("conda-meta/intel-sycl-rt-*.json"):
            return record.name.split("-")[3]
        if (label := self.prefix / VERSION_FILE).is_file():
            return label.read_text().strip()
        return version_in(self.banner)

    @cached_property
    def banner(self) -> str:
        """What the compiler says of its version."""
        if not self.compiler:
            return ""
        command = [str(self.compiler), "--version"]
        env = self.environment(os.environ)
        banner = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
        return banner.stdout.partition("\nTarget:")[0].strip()

    def environment(self, base: Mapping[str, str]) -> dict[str, str]:
        """`base`, with this toolchain's programs and libraries found first."""
        env = dict(base)
        prepend(env, "PATH", [self.prefix / "bin"])
        prepend(env, "LD_LIBRARY_PATH", [self.prefix / "lib"])
        # conda's activation script would set this; it points icpx at conda's C++ library.
        config = self.prefix / "bin/x86_64-conda-linux-gnu-icpx.cfg"
        if config.is_file():
            env["ICPXCFG"] = str(config)
            env["ICXCFG"] = str(config.with_name("x86_64-conda-linux-gnu-icx.cfg"))
        return env


def version_in(banner: str) -> str:
    """icpx tells its builds apart by their date, and clang by its commit."""
    number = re.search(r"\d+(\.\d+){2}", banner)
    build = re.search(
        r"[ (]([0-9a-f]{12})[0-9a-f]{28}\)|[ (]([0-9a-f]{7,12})\)|\.(\d{8})\)", banner
    )
    if not number:
        return ""
    return f"{number[0]}+{next(filter(None, build.groups()))}" if build else number[0]


def commit_page(banner: str) -> str:
    """A build of clang names its repository and its commit."""
    found = re.search(r"\((\S+) ([0-9a-f]{40})\)", banner)
    return f"{home}/commit/{found[2]}" if found and (home := git.web_page(found[1])) else ""


def rank(version: str) -> tuple[int, ...]:
    """Releases go by their year. A build of intel/llvm does not, and counts as newer than all."""
    numbers = tuple(map(int, re.findall(r"\d+", release_of(version))))
    return (1,) if numbers and numbers[0] < 2000 else (0, *numbers)


def prepend(env: dict[str, str], variable: str, folders: Iterable[Path]) -> None:
    entries = [*map(str, folders), *env.get(variable, "").split(os.pathsep)]
    env[variable] = os.pathsep.join(dict.fromkeys(filter(None, entries)))


def add_argument(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--toolchain",
        metavar="VERSION|PREFIX",
        help="a DPC++ release to install from conda-forge, or the folder that holds bin/icpx "
        "or bin/clang++ (default: the pinned release)",
    )


def resolve(name: str | None) -> Toolchain:
    """The toolchain that --toolchain names."""
    name = name or os.environ.get("SYCL_SUITE_TOOLCHAIN")
    if not name:
        return _default()
    if RELEASE.fullmatch(name):
        return _release(name)
    if not (Path(name) / "lib").is_dir():
        raise UsageError(
            f"toolchain '{name}' is neither a version such as 2025.1.0 nor a folder that holds lib/"
        )
    return Toolchain(Path(name).resolve())


def _default() -> Toolchain:
    if pinned := locations.pinned_environment():
        return Toolchain(pinned)
    for program in filter(None, map(shutil.which, _COMPILERS)):
        return Toolchain(Path(program).resolve().parents[1])
    raise UsageError("no SYCL compiler found: put icpx or intel/llvm's clang++ on PATH")


def _release(version: str) -> Toolchain:
    pinned = locations.pinned_environment()
    if pinned and any(pinned.glob(f"conda-meta/dpcpp_linux-64-{version}-*.json")):
        return Toolchain(pinned)
    script = locations.ROOT / "utils/setup/make-environment"
    if not script.is_file():
        raise UsageError(f"this installation cannot fetch DPC++ {version}: give a prefix")
    packages = [f"dpcpp_linux-64={version}", "level-zero"]
    made = subprocess.run([script, *packages], stdout=subprocess.PIPE, text=True, check=False)
    if made.returncode:
        raise UsageError(f"DPC++ {version} could not be installed")
    return Toolchain(Path(made.stdout.strip()))
