"""known-issues.toml: failures that are expected, each with exactly what it excuses."""

import argparse
import datetime
import difflib
import fnmatch
import functools
import json
import os
import re
import time
import tomllib
from collections.abc import Iterable
from dataclasses import MISSING, dataclass, fields
from pathlib import Path
from typing import Any

from sycl_suite import locations
from sycl_suite.errors import UsageError
from sycl_suite.files import locked, write_atomically
from sycl_suite.model import Attempt, CaseOutcome, Failure, Outcome, day, release_of
from sycl_suite.statistics import percent, runs_needed
from sycl_suite.toolchain import PINNED_RELEASE, rank
from sycl_suite.verdicts.signatures import identity

VERSION = 1
DEFAULT_FILE = locations.ROOT / "known-issues.toml"
_EXCUSABLE = (Outcome.FAIL, Outcome.CRASH, Outcome.HANG, Outcome.BUILD_ERROR)


def add_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--known-issues",
        type=Path,
        default=users_file(),
        metavar="FILE",
        help="expected failures beside the suite's own (default: $SYCL_SUITE_KNOWN_ISSUES)",
    )


def users_file() -> Path | None:
    named = os.environ.get("SYCL_SUITE_KNOWN_ISSUES")
    return Path(named) if named else None


def matches(name: str, patterns: Iterable[str]) -> bool:
    """Only `*` is special, since the names of cases hold brackets. `\\*` is a star itself."""
    return any(
        _compiled(pattern).match(name) if "*" in pattern else pattern == name
        for pattern in patterns
    )


def literal(name: str) -> str:
    """The pattern that matches this name alone."""
    return name.replace("*", r"\*")


@functools.cache
def _compiled(pattern: str) -> re.Pattern[str]:
    plain = pattern.replace("[", "[[]").replace("?", "[?]").replace(r"\*", "[*]")
    return re.compile(fnmatch.translate(plain))


@dataclass(frozen=True)
class KnownIssue:
    test: str
    outcome: Outcome
    #: Part of the failure's signature.
    signature: str
    reason: str
    devices: tuple[str, ...] = ("*",)
    toolchains: tuple[str, ...] = ("*",)
    #: With none, the entry covers no case's own message, but a crash or finding in any case.
    cases: tuple[str, ...] = ()
    #: In how many RUN lines the failure shows.
    lines: int = 1
    #: The share of runs that fail. Below 1, a pass does not mean that the issue is fixed.
    rate: float = 1.0
    #: One on which it shows. It is tried before the issue counts as fixed.
    seed: int | None = None
    #: What else the failure needs, such as a kind of processor. A pass then shows nothing.
    only_with: str = ""
    #: Whether only the cases or data of --full reach it.
    full: bool = False
    #: The causes that `fuzz` leaves out for it, each as FAMILY/TRAIT+TRAIT.
    fuzz: tuple[str, ...] = ()
    since: str = ""
    link: str = ""
    #: Who answers for it, and the last day before it has to be looked at again.
    owner: str = ""
    expires: str = ""

    def applies(
        self, test: str, device: str | None, toolchain: str | None, *, full: bool = True
    ) -> bool:
        """None stands for a device or toolchain that is not known, as in somebody's log."""
        return (
            (full or not self.full)
            and matches(test, [self.test])
            and (device is None or self._is_for(device))
            and (toolchain is None or self.lists(toolchain) or self._is_presumed_of(toolchain))
        )

    def lists(self, toolchain: str) -> bool:
        """A version stands for each of its builds."""
        return any(matches(name, self.toolchains) for name in (toolchain, release_of(toolchain)))

    def _is_presumed_of(self, toolchain: str) -> bool:
        """An issue that the pinned release or a later build has is open, until shown otherwise."""
        listed = [*self.toolchains, *[PINNED_RELEASE] * self.lists(PINNED_RELEASE)]
        return rank(PINNED_RELEASE) <= max(map(rank, listed)) <= rank(toolchain)

    def _is_for(self, device: str) -> bool:
        # Before ocloc has its say, the test runs on the emulator.
        return any(
            matches(d, self.devices) for d in (device, device.replace("ocloc:", "emulator:"))
        )

    @property
    def always_shows(self) -> bool:
        return self.rate == 1 and not self.only_with

    @property
    def overdue(self) -> str:
        """Says so if it has expired. It still excuses: no change is to blame for a date."""
        if not self.expires or self.expires >= day(time.time()):
            return ""
        return f"Its known issue expired on {self.expires}" + (self.owner and f": ask {self.owner}")

    def is_about(self, failure: Failure) -> bool:
        if failure.outcome is not self.outcome or self.signature not in failure.signature:
            return False
        return matches(failure.case, self.cases) if self.cases else not failure.is_message

    def excuses(self, failure: Failure) -> bool:
        return failure.lines <= self.lines and self.is_about(failure)

    def shows_in(self, attempt: Attempt) -> bool:
        return any(map(self.excuses, attempt.failures))

    def passed_in(self, attempt: Attempt) -> bool:
        """Whether what this entry is about ran in the attempt, and passed."""
        if not self.cases:
            return attempt.outcome is Outcome.PASS
        outcomes = {case.outcome for case in attempt.cases if matches(case.name, self.cases)}
        # A crash or a hang may have come before the case that fails.
        finished = attempt.outcome in (Outcome.PASS, Outcome.FAIL)
        passed = outcomes - {CaseOutcome.SKIP} == {CaseOutcome.PASS}
        return finished and passed and not self.shows_in(attempt)

    def standing(self, clean_runs: int) -> str:
        """Whether the evidence is enough to remove the entry."""
        needed = runs_needed(self.rate)
        if self.rate == 1:
            return f"Known issue: {self}"
        kind = f"a {percent(self.rate)} flake"
        if clean_runs >= needed:
            return f"{clean_runs} clean runs rule out {kind}. Remove the known issue: {self}"
        return f"Keep the known issue ({self}): {kind} needs {needed} clean runs, not {clean_runs}"

    def __str__(self) -> str:
        return f"{self.reason} ({self.link})" if self.link else self.reason


def load(path: Path | None) -> list[KnownIssue]:
    """The entries of `path`, and unless it says otherwise those of the suite's own file."""
    own, inherit = _parse(_read(path), path) if path else ([], True)
    if inherit and DEFAULT_FILE.exists() and not (path and path.samefile(DEFAULT_FILE)):
        return own + _parse(_read(DEFAULT_FILE), DEFAULT_FILE)[0]
    return own


def add(path: Path, issues: Iterable[KnownIssue]) -> str:
    """Appends entries, keeping the file's comments, and returns what was appended."""
    added = "".join(map(_as_toml, issues))
    with locked(locations.cache_dir() / "known-issues.lock"):
        text = _read(path).rstrip("\n") if path.exists() else f"version = {VERSION}"
        text += "\n" + added
        _parse(text, path)
        try:
            write_atomically(path, text.encode())
        except OSError as error:
            raise UsageError(f"cannot write {path}: {error.strerror}") from error
    return added


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise UsageError(f"cannot read the known issues in {path}: {error}") from error


def _parse(text: str, path: Path) -> tuple[list[KnownIssue], bool]:
    """The entries, and whether the suite's own count too."""
    try:
        document = tomllib.loads(text)
        if (version := document.get("version")) != VERSION:
            raise ValueError(f"this release reads `version = {VERSION}`, but found {version!r}")
        _refuse_unknown(document, ["version", "inherit", "issue"])
        if not isinstance(inherit := document.get("inherit", True), bool):
            raise ValueError("'inherit' must be true or false")
        entries = document.get("issue", [])
        if not isinstance(entries, list) or not all(isinstance(e, dict) for e in entries):
            raise ValueError("each entry starts with [[issue]]")
    except ValueError as error:
        raise UsageError(f"{path}: {error}") from error
    issues = []
    for number, entry in enumerate(entries, 1):
        try:
            issues.append(_issue(entry))
        except ValueError as error:
            raise UsageError(f"{path}: issue {number}: {error}") from error
    return issues, inherit


def _refuse_unknown(table: dict[str, Any], names: list[str]) -> None:
    for key in table.keys() - names:
        nearest = difflib.get_close_matches(key, names, n=1, cutoff=0)[0]
        raise ValueError(f"unknown field '{key}'; did you mean '{nearest}'?")


def _issue(entry: dict[str, Any]) -> KnownIssue:
    _refuse_unknown(entry, [field.name for field in fields(KnownIssue)])
    values: dict[str, Any] = {}
    for field in fields(KnownIssue):
        name, value = field.name, entry.get(field.name)
        if value is None:
            if field.default is MISSING:
                raise ValueError(f"'{name}' is missing")
        elif isinstance(field.default, tuple):
            values[name] = tuple(value) if isinstance(value, list) else (value,)
            if not values[name] or not all(isinstance(item, str) for item in values[name]):
                raise ValueError(f"'{name}' must be a list of strings, and not empty")
        elif name == "rate":
            if type(value) not in (int, float) or not 0 < value <= 1:
                raise ValueError("'rate' must be a number above 0 and at most 1")
            values[name] = float(value)
        elif name in ("lines", "seed"):
            if type(value) is not int or (name == "lines" and value < 1):
                raise ValueError(f"'{name}' must be a whole number{' from 1' * (name == 'lines')}")
            values[name] = value
        elif name == "full":
            if type(value) is not bool:
                raise ValueError("'full' must be true or false")
            values[name] = value
        elif name == "expires":
            values[name] = expiry(str(value))
        elif isinstance(value, str | datetime.date) and str(value).strip():
            values[name] = str(value)
        else:
            raise ValueError(f"'{name}' must be a string, and not empty")
    if values["outcome"] not in _EXCUSABLE:
        raise ValueError(f"'outcome' must be one of {', '.join(_EXCUSABLE)}")
    values["outcome"] = Outcome(values["outcome"])
    values["signature"] = identity(*values["signature"].split(" | "))
    return KnownIssue(**values)


def expiry(text: str) -> str:
    try:
        return datetime.datetime.fromisoformat(text.strip()).date().isoformat()
    except ValueError as error:
        raise ValueError(f"'expires' must be a date such as 2030-12-31, not '{text}'") from error


def _as_toml(issue: KnownIssue) -> str:
    # JSON's strings, numbers and arrays are also TOML's, once DEL is escaped.
    lines = [
        f"{field.name} = {json.dumps(value, ensure_ascii=False)}\n".replace("\x7f", r"\u007f")
        for field in fields(issue)
        if (value := getattr(issue, field.name)) != field.default
    ]
    return "\n[[issue]]\n" + "".join(lines)
