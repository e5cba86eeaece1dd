"""Finds the tests below the paths that the user gave, as lit would."""

import functools
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import lit.discovery
import lit.LitConfig
import lit.Test
from lit.TestingConfig import TestingConfig

from sycl_suite import locations
from sycl_suite.dialect import script
from sycl_suite.dialect.script import Script
from sycl_suite.errors import UsageError

SUITES = ("KernelArgs", "SYCL", "ESIMD", "Selector", "Plugins")
_SUFFIXES = {".cpp", ".c", ".ll", ".test"}
_EXCLUDES = {"Inputs", "Output"}


def set_defaults(config: Any) -> None:
    config.name = "sycl-suite"
    config.suffixes = set(_SUFFIXES)
    config.excludes = set(_EXCLUDES)
    # Only what a lit.local.cfg changes in it reaches the tests: see Script.environment.
    config.environment = dict(os.environ)
    config.inherited_environment = dict(os.environ)
    # Feature -> the command whose success makes it hold.
    config.probes = {}
    # Features that tests may name although they do not hold here.
    config.known_features = set()
    # The kinds of finding that its tests provoke on purpose; "*" stands for all.
    config.expected_findings = set()
    # Whether the emulator also runs each test with no seed, on all cores.
    config.free_schedule = True
    # REQUIRES and UNSUPPORTED for a whole folder.
    config.required_features, config.unsupported_features = [], []


@functools.cache
def project_root(folder: Path) -> Path | None:
    """The top of the suite or repository that holds the folder."""
    for above in (folder, *folder.parents):
        if above == locations.ROOT or (above / "lit.cfg.py").exists() or (above / ".git").exists():
            return above
    return None


def find(paths: Iterable[Path], name_of: Callable[[Path], str]) -> list[Script]:
    finder, found = _Finder(), dict[str, Script]()
    for path in paths:
        tests = list(finder.below(path, name_of))
        if not tests:
            raise UsageError(f"{path} holds no tests ({', '.join(sorted(_SUFFIXES))})")
        for test in tests:
            if (twin := found.setdefault(test.name, test)).path != test.path:
                raise UsageError(f"{test.path} and {twin.path} share a name: run them apart")
    if not found:
        raise UsageError(f"there are no tests in {locations.ROOT}: name a test or a folder")
    return [found[name] for name in sorted(found)]


def plain_suite(top: Path) -> Any:
    """lit's TestSuite, with the default config."""
    return _Finder().suite(top)


class _Finder:
    def __init__(self) -> None:
        self._lit = lit.LitConfig.LitConfig(
            *("sycl-suite", [], "note", False, False, [], False, False, False, "lexical", {})
        )
        self._configs: dict[Any, Any] = {}

    def suite(self, top: Path) -> Any:
        config = TestingConfig.fromdefaults(self._lit)
        set_defaults(config)
        return lit.Test.TestSuite(config.name, str(top), str(top), config)

    def below(self, path: Path, name_of: Callable[[Path], str]) -> Iterator[Script]:
        folder = path if path.is_dir() else path.parent
        suite = self.suite(project_root(folder) or folder)
        files = (
            self._walk(suite, folder) if path == folder else [(path, self._local(suite, folder))]
        )
        for file, local in files:
            yield script.read(name_of(file), file, suite, local)

    def _local(self, suite: Any, folder: Path) -> Any:
        parts = folder.relative_to(suite.source_root).parts
        return lit.discovery.getLocalConfig(suite, parts, self._lit, self._configs)

    def _walk(self, suite: Any, folder: Path) -> Iterator[tuple[Path, Any]]:
        config = self._local(suite, folder)
        left_out = {*config.excludes, *(not_tests() if folder == locations.ROOT else ())}
        try:
            entries = list(os.scandir(folder))
        except OSError as error:
            raise UsageError(f"cannot read {folder}: {error.strerror}") from error
        for entry in entries:
            if entry.name.startswith(".") or entry.name in left_out:
                continue
            if entry.is_dir():
                # A link to a folder above would never end.
                if not (entry.is_symlink() and folder.is_relative_to(Path(entry).resolve())):
                    yield from self._walk(suite, Path(entry))
            elif entry.name.endswith(tuple(config.suffixes)):
                yield Path(entry), config


def not_tests() -> set[str]:
    """The top folders whose sources are not the suite's tests."""
    return set(os.listdir(locations.ROOT)) - set(SUITES)
