"""A recorded result, and the range in which a test changed state."""

from dataclasses import dataclass, replace
from typing import Any

from sycl_suite.model import Outcome, Role, Verdict, day


@dataclass(frozen=True)
class Entry:
    """One recorded result."""

    id: int
    finished: float
    verdict: Verdict
    outcome: Outcome
    attempts: int
    failed: int
    machine: str
    driver: str
    toolchain: str
    revision: str
    edition: str
    branch: str
    role: Role
    subject: str
    link: str

    @classmethod
    def of(cls, row: tuple[Any, ...]) -> "Entry":
        entry = cls(*row)
        words = Verdict(entry.verdict), Outcome(entry.outcome), Role(entry.role)
        return replace(entry, verdict=words[0], outcome=words[1], role=words[2])

    @property
    def works(self) -> bool:
        return self.verdict in (Verdict.PASS, Verdict.FIXED, Verdict.FLAKY)

    @property
    def place(self) -> str:
        """Where in the project's history the result is."""
        toolchain = self.toolchain and f"toolchain {self.toolchain}"
        revision = titled(self.revision, self.subject)
        return ", ".join(filter(None, (revision, toolchain, day(self.finished))))


def short(revision: str) -> str:
    commit, plus, rest = revision.partition("+")
    return commit[:12] + plus + rest if len(commit) >= 40 else revision


def titled(revision: str, subject: str) -> str:
    return f'{short(revision)} "{subject}"' if subject else short(revision)


@dataclass(frozen=True)
class Change:
    """The range in which a test changed state."""

    before: Entry | None
    after: Entry

    def __str__(self) -> str:
        if not self.before:
            return f"by its first recorded run ({self.after.place})"
        ends = [self.before, self.after]
        if self.before.toolchain == self.after.toolchain:
            ends = [replace(end, toolchain="") for end in ends]
        return f"after ({ends[0].place}) and by ({ends[1].place})"
