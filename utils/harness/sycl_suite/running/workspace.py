"""A test's own folder, and the record of what has been built in it."""

import contextlib
import fcntl
import json
import os
import shutil
import stat
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from sycl_suite.dialect.config import Mode
from sycl_suite.dialect.script import Script
from sycl_suite.running.session import Session
from sycl_suite.running.shell import Shell
from sycl_suite.supervision.process import Completed

_RECORD = ".built.json"
_DAY, _DAYS_KEPT = 24 * 3600, 14
_HERE = "\x01here\x02"


@dataclass
class _Built:
    exit_code: int | None
    output: str
    #: The file that the step wrote, relative to the folder.
    product: str = ""
    #: The variables that the step set or (as None) removed, with this folder's path marked.
    variables: dict[str, str | None] = field(default_factory=dict)


class Workspace:
    """The record is on disk because lit runs each device in a process of its own."""

    def __init__(self, folder: Path, run: str, built: dict[str, _Built]) -> None:
        self.folder = folder
        self._run = run
        self._built = built

    def recall(self, key: str, shell: Shell) -> Completed | None:
        """How a build step went, with its effects back in place; None if it has not run."""
        built = self._built.get(key)
        if not built:
            return None
        if built.product:
            _link(self._copy_of(key), self.folder / built.product)
        shell.change(_replaced(built.variables, _HERE, str(self.folder)))
        return Completed(built.exit_code, built.output)

    def remember(self, key: str, done: Completed, product: Path | None, shell: Shell) -> None:
        built = self._built[key] = _Built(done.exit_code, done.output)
        built.variables = _replaced(shell.last_changes, str(self.folder), _HERE)
        # A later step may build something else under the same name.
        if product and product.is_file() and product.is_relative_to(self.folder):
            built.product = str(product.relative_to(self.folder))
            _link(product, self._copy_of(key))
        steps = {key: asdict(built) for key, built in self._built.items()}
        (self.folder / _RECORD).write_text(json.dumps({"run": self._run, "steps": steps}))

    def save_image(self, image: Path) -> None:
        """Copies the folder, but not the products that `recall` puts back."""
        shutil.copytree(self.folder, image, symlinks=True)
        for product in filter(None, (built.product for built in self._built.values())):
            (image / product).unlink(missing_ok=True)

    def _copy_of(self, key: str) -> Path:
        return self.folder / f".built-{key}"


@contextlib.contextmanager
def enter(session: Session, script: Script) -> Iterator[Workspace]:
    """Holds the test's folder, emptied of what other runs left."""
    folder, run = session.folder_of(script), session.start_id
    prebuilt = session.source.image(script)
    folder.mkdir(parents=True, exist_ok=True)
    with _locked(folder):
        entries = os.listdir(folder)
        owner, built = _load(folder) if entries else ("", {})
        if owner != run:
            for name in entries if session.options.test_mode is not Mode.RUN_ONLY else ():
                _remove(folder / name)
            if prebuilt and prebuilt.is_dir():
                shutil.copytree(prebuilt, folder, symlinks=True, dirs_exist_ok=True)
                _make_writable(folder)
            built = _load(folder)[1] if prebuilt else {}
        yield Workspace(folder, run, built)


def sweep(scratch: Path) -> None:
    """Once a day, removes the folders of tests that have not run for a long time."""
    stamp, now = scratch / ".swept", time.time()
    if not scratch.is_dir() or (stamp.exists() and now - stamp.stat().st_mtime < _DAY):
        return
    stamp.touch()
    for folder in scratch.iterdir():
        with contextlib.suppress(FileNotFoundError):
            if now - folder.stat().st_mtime > _DAYS_KEPT * _DAY:
                _remove(folder)


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink()


def _make_writable(folder: Path) -> None:
    """The bundle itself may be read-only."""
    for path in (folder, *folder.rglob("*")):
        if not path.is_symlink():
            path.chmod(path.stat().st_mode | stat.S_IWUSR)


def _load(folder: Path) -> tuple[str, dict[str, _Built]]:
    try:
        record = json.loads((folder / _RECORD).read_text())
    except (OSError, ValueError):
        return "", {}
    return record["run"], {key: _Built(**built) for key, built in record["steps"].items()}


def _replaced(variables: dict[str, str | None], old: str, new: str) -> dict[str, str | None]:
    return {name: value and value.replace(old, new) for name, value in variables.items()}


def _link(existing: Path, new: Path) -> None:
    new.parent.mkdir(parents=True, exist_ok=True)
    new.unlink(missing_ok=True)
    os.link(existing, new)
