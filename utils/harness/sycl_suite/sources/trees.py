"""Tests in folders: those of the checkout, and those of any other tree."""

import os
from collections.abc import Iterable
from pathlib import Path

from sycl_suite import locations
from sycl_suite.dialect import discovery
from sycl_suite.dialect.config import Site
from sycl_suite.dialect.script import Script
from sycl_suite.errors import UsageError
from sycl_suite.sources.source import Source


class Trees(Source):
    def find(self, paths: Iterable[str], site: Site | None = None) -> list[Script]:
        return discovery.find(_located(paths), self.name_of, site or Site())

    def name_of(self, path: Path) -> str:
        return _name(path, discovery.project_root(path.parent))

    def folders(self, paths: Iterable[str]) -> dict[str, Path]:
        chosen = [path for path in _located(paths) if path.is_dir()]
        if locations.ROOT in chosen:
            chosen = [path for path in chosen if path != locations.ROOT] + _located([])
        names = {_name(path, discovery.project_root(path)): path for path in chosen}
        return {"" if name == "." else f"{name}/": path for name, path in names.items()}


def _name(path: Path, root: Path | None) -> str:
    # A name has to be text, although that of a file need not be.
    return os.fsencode(path.relative_to(root) if root else path).decode(errors="backslashreplace")


def _located(paths: Iterable[str]) -> list[Path]:
    suites = (locations.ROOT / name for name in locations.SUITES)
    return [*map(_locate, paths)] or [folder for folder in suites if folder.is_dir()]


def _locate(text: str) -> Path:
    """The names that reports show work from any folder."""
    for path in (Path(text), locations.ROOT / text):
        if text and path.exists():
            return path.resolve() if path.is_dir() else path.parent.resolve() / path.name
    raise UsageError(f"no such test or folder: '{text}'")
