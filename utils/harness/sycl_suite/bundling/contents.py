"""Lays out the folder that becomes a bundle."""

import importlib.util
import re
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from sycl_suite import locations, toolchain
from sycl_suite.bundling import programs
from sycl_suite.bundling.prebuild import Prebuilt
from sycl_suite.dialect.script import Script
from sycl_suite.running.session import Session
from sycl_suite.sources import bundle
from sycl_suite.supervision import backtrace
from sycl_suite.supervision.clock import KERNEL_COMPILER

_PYTHON_PACKAGES = ("sycl_suite", "lit", "jinja2", "markupsafe")
#: A program that brings more than this is a compiler, or is built on LLVM's library.
_MOST_TOOL_BYTES = 20 << 20
#: A larger file beside a test is not one of its inputs.
_MOST_NEIGHBOUR_BYTES = 1 << 20


class Contents:
    def __init__(self, session: Session, top: Path) -> None:
        self._session, self._top = session, top
        self._libraries: dict[str, Path] = {}

    def add_basics(self) -> None:
        session, top = self._session, self._top
        _copy(locations.PACKAGE / "bundling/start.py", top / "run").chmod(0o755)
        for name in _PYTHON_PACKAGES:
            spec = importlib.util.find_spec(name)
            assert spec and spec.origin
            # markupsafe's compiled part is optional, and fits only one release of Python.
            portable = shutil.ignore_patterns("__pycache__", "*.so")
            shutil.copytree(Path(spec.origin).parent, top / "utils/harness" / name, ignore=portable)
        for name in ("LICENSE", "known-issues.toml"):
            if (locations.ROOT / name).is_file():
                _copy(locations.ROOT / name, top / name)
        prefix = session.toolchain.prefix
        files = [prefix / "bin/sycl-ls", *prefix.glob("include/sycl/info/aspects*.def")]
        if session.runtime:
            own = ("bin/sycl-emu", "lib/libze_sycl*.so", backtrace.LIBRARY)
            files += [file for pattern in own for file in session.runtime.glob(pattern)]
        self._add([*files, *programs.opened_by_name(session)])
        (top / "toolchain/lib").mkdir(exist_ok=True)
        (top / "toolchain" / toolchain.VERSION_FILE).write_text(session.toolchain.version)

    def add_test(self, test: Prebuilt, image: Path) -> bundle.Packed:
        script, session = test.script, self._session
        self._add_sources(script)
        edition = session.source.edition(script)
        tools = programs.used_by(session, test.run_steps, session.slot_values(script, None))
        if large := sorted(tool.name for tool in tools if not self._fits(tool)):
            shutil.rmtree(image)
            obstacle = f"it runs {', '.join(large)}, which a bundle leaves out"
            return bundle.Packed(script.name, edition, obstacle=obstacle)
        self._add(tools)
        self._add_libraries_of(path for path in image.rglob("*") if path.is_file())
        return bundle.Packed(script.name, edition, test.probed, intel_llvm=script.config.intel_llvm)

    def _add_libraries_of(self, files: Iterable[Path]) -> None:
        for name, path in programs.libraries_of(self._session, files).items():
            if self._libraries.setdefault(name, path) == path:
                _copy(path, self._top / "toolchain/lib" / name)

    def strip(self) -> None:
        """Debug information would be half of the bundle. Symbols stay, for stack traces."""
        folders = (self._top / "toolchain", self._top / "runtime")
        files = [file for folder in folders for file in folder.glob("[bl]i[nb]/*")]
        if objcopy := shutil.which("llvm-objcopy", path=self._session.env["PATH"]):
            for file in filter(programs.is_elf, files):
                subprocess.run([objcopy, "--strip-debug", file], env=self._session.env, check=True)

    def _fits(self, tool: Path) -> bool:
        if tool.name.startswith(("icx", "icpx", "clang", KERNEL_COMPILER)):
            return False
        needed = programs.libraries_of(self._session, [tool])
        new = [path for name, path in needed.items() if name not in self._libraries]
        return sum(path.stat().st_size for path in (tool, *new)) <= _MOST_TOOL_BYTES

    def _add(self, files: Iterable[Path]) -> None:
        new = [file for file in files if not self._place_of(file).exists()]
        for file in new:
            _copy(file, self._place_of(file))
        self._add_libraries_of(new)

    def _place_of(self, file: Path) -> Path:
        session, pinned = self._session, locations.pinned_environment()
        # The runtime may be installed in the toolchain's own prefix.
        homes = (
            [(session.runtime, "runtime")] if re.search("sycl[-_](emu|suite)", file.name) else []
        )
        homes += [
            (session.toolchain.tools, "toolchain/bin"),
            (pinned and pinned / "libexec/llvm", "toolchain/bin"),
            (session.toolchain.prefix, "toolchain"),
            (pinned, "toolchain"),
            (session.runtime, "runtime"),
            (locations.ROOT, "."),
        ]
        return next(
            self._top / place / file.relative_to(home)
            for home, place in homes
            if home and file.is_relative_to(home)
        )

    def _add_sources(self, script: Script) -> None:
        """The test, the configs above it, and what it could read through %S."""
        place = self._top / bundle.place_of(script.name)
        if place.exists():
            return  # It came with a neighbour.
        folder = script.path.parent
        _copy(script.path, place)
        for file in (*folder.iterdir(), *folder.glob("Inputs/**/*")):
            small = file.is_file() and file.stat().st_size <= _MOST_NEIGHBOUR_BYTES
            if small and not file.name.startswith("."):
                _copy(file, place.parent / file.relative_to(folder))
        for source, copy in zip(script.path.parents, place.parents, strict=False):
            if source.is_relative_to(script.suite_root) and (source / "lit.local.cfg").is_file():
                _copy(source / "lit.local.cfg", copy / "lit.local.cfg")


def _copy(source: Path, target: Path) -> Path:
    """Keeps what is there already, and makes a writable copy of a read-only source."""
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
        target.chmod(0o755 if source.stat().st_mode & 0o100 else 0o644)
    return target
