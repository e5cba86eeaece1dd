"""Failing cases, and how they are grouped by cause."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from sycl_suite import locations
from sycl_suite.fuzzing import tree
from sycl_suite.fuzzing.blame import Blame
from sycl_suite.fuzzing.program import Program
from sycl_suite.fuzzing.runner import Sighting
from sycl_suite.fuzzing.tree import Case
from sycl_suite.verdicts.known_issues import KnownIssue

_TRAITS_IN_A_FILE_NAME = 4


@dataclass(frozen=True)
class Finding:
    #: The number of the program that it came from.
    origin: int
    #: It holds the one case, unless that fails only among the others.
    program: Program
    case: Case
    sighting: Sighting
    blame: Blame
    reduced: bool = False
    #: Whether the blame is final.
    confirmed: bool = False

    @cached_property
    def traits(self) -> frozenset[str]:
        return tree.traits(self.case)

    @property
    def cause(self) -> str:
        """As the `fuzz` field of a known issue spells it."""
        return f"{self.case.family}/{'+'.join(sorted(self.traits)) or 'plain'}"

    @property
    def file_name(self) -> str:
        words = [self.case.family, *sorted(self.traits)[:_TRAITS_IN_A_FILE_NAME]]
        digest = locations.short_hash(self.cause + self.sighting.symptom)[:6]
        return "_".join([*words, digest]).replace("-", "_") + ".cpp"

    def explains(self, other: "Finding") -> bool:
        """Until a case is reduced, its traits say nothing of the cause."""
        alike = (self.case.family, self.sighting.symptom) == (
            other.case.family,
            other.sighting.symptom,
        )
        return alike and (self.traits <= other.traits if self.reduced else not other.reduced)

    def is_tracked_by(self, issue: KnownIssue) -> bool:
        """Whether the entry is for the test that an earlier campaign wrote for this cause."""
        failure = self.sighting.failure
        same = (issue.outcome, PurePath(issue.test).name) == (failure.outcome, self.file_name)
        return same and self.reduced and issue.signature in failure.signature


def grouped(findings: Iterable[Finding]) -> list[list[Finding]]:
    """The first of each group is its simplest, and explains the others."""
    groups: list[list[Finding]] = []
    for each in sorted(findings, key=lambda f: (-f.reduced, -f.confirmed, len(f.traits), f.origin)):
        group = next((group for group in groups if group[0].explains(each)), None)
        if group:
            group.append(each)
        else:
            groups.append([each])
    return groups
