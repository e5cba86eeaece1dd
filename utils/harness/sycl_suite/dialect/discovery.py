"""Finds the tests below the paths that the user gave, as lit would."""

import copy
import functools
import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NoReturn

import lit.discovery
import lit.LitConfig
import lit.Test
from lit.TestingConfig import TestingConfig

from sycl_suite import locations
from sycl_suite.dialect import script
from sycl_suite.dialect.config import SUFFIXES, Site, is_intel_llvms_tree, set_defaults
from sycl_suite.dialect.script import Script
from sycl_suite.errors import UsageError


@functools.cache
def project_root(folder: Path) -> Path | None:
    """The top of the suite or repository that holds the folder."""
    for above in (folder, *folder.parents):
        marked = (above / "lit.cfg.py").exists() or (above / ".git").exists()
        if above == locations.ROOT or marked or is_intel_llvms_tree(above):
            return above
    return None


def find(
    paths: Iterable[Path],
    name_of: Callable[[Path], str],
    site: Site,
    from_intel_llvm: Callable[[Path], bool] = lambda _: False,
) -> list[Script]:
    """`from_intel_llvm` is for a test that has been taken out of its tree."""
    finder, found = _Finder(site), dict[str, Script]()
    for path in paths:
        files = list(finder.below(path, from_intel_llvm(path)))
        if not files:
            raise UsageError(f"{path} holds no tests ({', '.join(sorted(SUFFIXES))})")
        for file, suite, config in files:
            test = script.read(name_of(file), file, suite, config)
            if (twin := found.setdefault(test.name, test)).path != test.path:
                raise UsageError(f"{test.path} and {twin.path} share a name: run them apart")
    if not found:
        raise UsageError(f"there are no tests in {locations.ROOT}: name a test or a folder")
    return [found[name] for name in sorted(found)]


def plain_suite(top: Path) -> Any:
    """lit's TestSuite, with the default config."""
    return _Finder(Site()).suite(top, False)


class _ConfigError(BaseException):
    """Carries lit's message, which it would print before it ends the process."""


class _LitConfig(lit.LitConfig.LitConfig):  # type: ignore[misc]
    def fatal(self, message: str) -> NoReturn:
        raise _ConfigError(message)

    error = fatal


class _Finder:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._lit = _LitConfig(
            *("sycl-suite", [], "note", False, False, [], False, False, False, "lexical", {})
        )
        self._suites: dict[tuple[Path, bool], Any] = {}
        self._configs: dict[tuple[Any, Path], Any] = {}

    def suite(self, top: Path, intel_llvm: bool) -> Any:
        if (top, intel_llvm) not in self._suites:
            config = TestingConfig.fromdefaults(self._lit)
            set_defaults(config, self._site, intel_llvm=intel_llvm)
            config.test_source_root = str(top)
            config.extra_include = str(top / "include")
            config.test_exec_root = config.sycl_obj_root = str(locations.build_root())
            self._suites[top, intel_llvm] = lit.Test.TestSuite(config.name, str(top), "", config)
        return self._suites[top, intel_llvm]

    def below(self, path: Path, intel_llvm: bool = False) -> Iterator[tuple[Path, Any, Any]]:
        """Each test's file, suite and config."""
        folder = path if path.is_dir() else path.parent
        top = project_root(folder) or folder
        suite = self.suite(top, intel_llvm or is_intel_llvms_tree(top))
        if path == folder:
            yield from self._walk(suite, folder)
        else:
            yield path, suite, self._local(suite, folder)

    def _local(self, suite: Any, folder: Path) -> Any:
        if (suite, folder) not in self._configs:
            at_top = folder == Path(suite.source_root)
            config = suite.config if at_top else self._local(suite, folder.parent)
            file = lit.discovery.chooseConfigFileFromDir(str(folder), self._lit.local_config_names)
            self._configs[suite, folder] = self._loaded(file, config) if file else config
        return self._configs[suite, folder]

    def _loaded(self, file: str, parent: Any) -> Any:
        config = copy.deepcopy(parent)
        try:
            config.load_from_path(file, self._lit)
        except (_ConfigError, SystemExit, OSError) as error:
            # Of a traceback, the line in the config and the last one say it all.
            lines = re.findall(rf'File "{re.escape(file)}", line (\d+)', str(error))
            config = copy.deepcopy(parent)
            message = str(error).strip().rpartition("\n")[2]
            config.error = parent.error or f"{':'.join([file, *lines[-1:]])}: {message}"
        return config

    def _walk(self, suite: Any, folder: Path) -> Iterator[tuple[Path, Any, Any]]:
        config = self._local(suite, folder)
        left_out = {*config.excludes, *(not_tests() if folder == locations.ROOT else ())}
        try:
            entries = list(os.scandir(folder))
        except OSError as error:
            raise UsageError(f"cannot read {folder}: {error.strerror}") from error
        for entry in entries:
            path = Path(entry)
            if entry.name.startswith(".") or entry.name in left_out:
                continue
            if not entry.is_dir():
                if entry.name.endswith(tuple(config.suffixes)):
                    yield path, suite, config
            # A link to a folder above would never end.
            elif not (entry.is_symlink() and folder.is_relative_to(path.resolve())):
                yield from (
                    self.below(path) if is_intel_llvms_tree(path) else self._walk(suite, path)
                )


def not_tests() -> set[str]:
    """The top folders whose sources are not the suite's tests."""
    return set(os.listdir(locations.ROOT)) - set(locations.SUITES)
