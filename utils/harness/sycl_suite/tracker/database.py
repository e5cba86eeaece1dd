"""Opens the tracker, and turns SQLite's errors into ones that say what to do."""

import argparse
import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sycl_suite import locations
from sycl_suite.errors import InfrastructureError, UsageError
from sycl_suite.files import locked

VERSION = 3
_APPLICATION_ID = int.from_bytes(b"SYCL")
_BUSY_SECONDS = 120
#: A file up to this size is checked whole before a run writes to it, which takes some 50 ms.
#: In a larger one, SQLite finds damage when it reads the page.
_CHECKED_BYTES = 16 << 20


class TrackerError(UsageError):
    """The tracker cannot be used."""


class StorageError(TrackerError, InfrastructureError):
    """The machine is at fault, not the file."""


def add_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--db",
        type=Path,
        metavar="FILE",
        help="the tracker (default: $SYCL_SUITE_DB, or sycl-suite/tracker.db in $XDG_STATE_HOME)",
    )


def location(path: Path | None) -> Path:
    named = path or os.environ.get("SYCL_SUITE_DB")
    return Path(named or locations.state_dir() / "tracker.db").absolute()


class Database:
    """One connection, for one thread of one process."""

    def __init__(self, path: Path | None, *, create: bool = False) -> None:
        """Without `create`, a tracker that no run has made yet reads as empty."""
        self.path = location(path)
        if self.path.is_dir():
            raise TrackerError(f"the tracker {self.path} is a folder, not a file")
        exists = self.path.exists()
        with self._explained():
            if create and not exists:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            self._connect(self.path if exists or create else ":memory:")
            if self._is_blank() and create:
                # Switching to a write-ahead log does not wait for other connections.
                with locked(locations.cache_dir() / "new-tracker.lock"):
                    self._create()
            elif self._is_blank():
                self._connect(":memory:")
                self._create()
            self._check_identity()
            self._upgrade()
            # With a write-ahead log, this loses nothing when a process dies, and stays
            # consistent when the power fails.
            self._connection.execute("PRAGMA synchronous = NORMAL")

    def close(self) -> None:
        self._connection.close()

    def rows(self, query: str, *parameters: object) -> list[Any]:
        with self._explained():
            return self._connection.execute(query, parameters).fetchall()

    def value(self, query: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(query, *parameters)
        return rows[0][0] if rows else None

    def insert(self, query: str, *parameters: object) -> int | None:
        """The id of the row that `query` inserted, if it inserted one."""
        with self._explained():
            cursor = self._connection.execute(query, parameters)
        return cursor.lastrowid if cursor.rowcount else None

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        with self._explained(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield

    def check(self) -> None:
        """Refuses a damaged file before anything is written to it."""
        if self.path.stat().st_size <= _CHECKED_BYTES:
            report = self.value("PRAGMA quick_check(1)")
            if report != "ok":
                raise self._damaged(report.splitlines()[-1])

    def copy_to(self, path: Path) -> None:
        """A consistent copy, even while others write."""
        with self._explained(), contextlib.closing(sqlite3.connect(path)) as copy:
            self._connection.backup(copy)

    def _connect(self, name: Path | str) -> None:
        self._connection = sqlite3.connect(name, timeout=_BUSY_SECONDS, isolation_level=None)

    def _is_blank(self) -> bool:
        marks = ("SELECT count(*) FROM sqlite_master", "PRAGMA user_version")
        return not any(map(self.value, marks))

    def _create(self) -> None:
        self.rows("PRAGMA journal_mode = WAL")
        with self.transaction():
            if self._is_blank():
                self._execute_file("schema.sql")
                self.rows(f"PRAGMA application_id = {_APPLICATION_ID}")
                self._apply_upgrades(1)

    def _upgrade(self) -> None:
        """All of an upgrade happens or none. A file that cannot be written is read as a copy."""
        if self.value("PRAGMA user_version") == VERSION:
            return
        self.check()
        if not (os.access(self.path, os.W_OK) and os.access(self.path.parent, os.W_OK)):
            with contextlib.closing(self._connection) as original:
                self._connect("")
                original.backup(self._connection)
            self._apply_upgrades(self.value("PRAGMA user_version"))
            self.rows("PRAGMA query_only = ON")
            return
        with self.transaction():
            self._apply_upgrades(self.value("PRAGMA user_version"))

    def _apply_upgrades(self, present: int) -> None:
        for version in range(present + 1, VERSION + 1):
            self._execute_file(f"upgrade-{version}.sql")
        self.rows(f"PRAGMA user_version = {VERSION}")

    def _execute_file(self, name: str) -> None:
        """executescript would commit the open transaction."""
        for statement in Path(__file__).with_name(name).read_text().split(";\n"):
            self.rows(statement)

    def _check_identity(self) -> None:
        if (version := self.value("PRAGMA user_version")) > VERSION:
            raise TrackerError(
                f"the tracker {self.path} is from a newer sycl-suite (format {version}; this "
                f"release reads {VERSION}): upgrade, or name another file with --db"
            )
        if self.value("PRAGMA application_id") != _APPLICATION_ID:
            raise TrackerError(f"{self.path} is some other program's database, not a tracker")

    def _damaged(self, how: object) -> TrackerError:
        return TrackerError(
            f"the tracker {self.path} is damaged or is no tracker ({how}): "
            "restore it from a copy, or name another file with --db"
        )

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise TrackerError(f"cannot use the tracker {self.path}: {error}") from error
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise self._damaged(error) from error
            if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                raise StorageError(
                    f"cannot use the tracker {self.path} ({error}): the disk is full or "
                    "failing; what was recorded before is intact"
                ) from error
            kind = StorageError if code == sqlite3.SQLITE_BUSY else TrackerError
            raise kind(f"cannot use the tracker {self.path}: {error}") from error
