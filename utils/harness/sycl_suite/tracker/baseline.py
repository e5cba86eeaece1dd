"""Chooses the recorded results that a change is compared with."""

from collections import defaultdict
from dataclasses import dataclass, field

from sycl_suite import git
from sycl_suite.errors import UsageError
from sycl_suite.model import NO_DEVICE, UNKNOWN_DEVICE, Role, Run, release_of
from sycl_suite.tracker.database import Database
from sycl_suite.tracker.entries import Entry
from sycl_suite.tracker.history import History

LAST = "last"
#: A test's result is looked for at this many revisions of the base branch, at most.
_FARTHEST = 200


@dataclass
class Revision:
    """The runs of one revision with one toolchain."""

    name: str
    #: False if its results show only what used to run, as those of another toolchain do.
    excuses: bool
    #: False if it may be an earlier try at the change, whose blocking results are then its own.
    is_base: bool
    runs: list[int] = field(default_factory=list)
    devices: set[str] = field(default_factory=set)
    seed: int | None = None


@dataclass
class Base:
    """One test on one device, on the baseline."""

    revision: Revision
    #: Newest first.
    entries: list[Entry]


@dataclass
class Baseline:
    #: Nearest first.
    revisions: list[Revision] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.revisions)

    @property
    def devices(self) -> set[str]:
        return self.revisions[0].devices - {NO_DEVICE, UNKNOWN_DEVICE} if self else set()

    def of(self, history: History) -> Base | None:
        """From the nearest revision that covered the test."""
        for revision in self.revisions if history.exists else ():
            entries = history.in_runs(revision.runs)
            if entries := [e for e in entries if revision.is_base or not e.verdict.blocks]:
                return Base(revision, entries)
        return None


def resolve(tracker: Database, run: Run, *, on_base: bool = False) -> Baseline:
    """Turns the name that the user gave into a revision, and settles the run's role."""
    asked = run.baseline
    recorded = _recorded(tracker, asked) if asked not in ("", LAST) else ""
    place = git.position(run.revision, "" if asked == LAST or recorded else asked)
    if recorded:
        baseline = _gather(tracker, run, {recorded: 0}, only=True, named=True)
    elif asked:
        baseline = nearest(tracker, run, place, only=asked != LAST)
    else:
        baseline = Baseline()
    if asked not in ("", LAST) and not baseline:
        raise UsageError(
            f"the tracker {tracker.path} has no run of the baseline '{asked}': "
            f"run that revision first, or use --baseline last"
        )
    run.baseline, run.branch = baseline.revisions[0].name if baseline else "", place.branch
    if on_base or place.on_base:
        run.role = Role.BASE
    elif place.on_base is False:
        run.role = Role.CHANGE
    else:
        run.role = Role.UNSURE if baseline else Role.BASE
    return baseline


def nearest(tracker: Database, run: Run, place: git.Position, *, only: bool = False) -> Baseline:
    """The ancestors on the base branch; then, unless `only`, what git cannot place."""
    distances = {commit: distance for distance, commit in enumerate(place.ancestors)}
    return _gather(tracker, run, distances, only=only, commits_too=not place.all_ancestors)


def _recorded(tracker: Database, name: str) -> str:
    query = """SELECT DISTINCT revision FROM runs WHERE revision = ?1 OR
               (length(?1) >= 7 AND length(revision) = 40 AND instr(revision, ?1) = 1)"""
    found = tracker.rows(query, name)
    return str(found[0][0]) if len(found) == 1 else ""


def _gather(
    tracker: Database,
    run: Run,
    distances: dict[str, int],
    *,
    only: bool,
    named: bool = False,
    commits_too: bool = False,
) -> Baseline:
    query = """SELECT id, revision, toolchain, role, devices, seed FROM runs
               WHERE uuid != ? ORDER BY started DESC"""
    found: dict[tuple[str, str, bool], list[tuple[int, str, str | None]]] = defaultdict(list)
    for number, name, toolchain, role, devices, seed in tracker.rows(query, run.id):
        placed = name in distances
        own = name in ("", run.revision) or git.CHANGED in name or role == Role.CHANGE
        if placed or not (only or own or (git.is_commit(name) and not commits_too)):
            found[name, toolchain, placed or role == Role.BASE].append((number, devices, seed))

    def other_toolchain(toolchain: str) -> bool:
        return bool(toolchain and run.toolchain) and release_of(toolchain) != release_of(
            run.toolchain
        )

    order = sorted(
        found, key=lambda k: (other_toolchain(k[1]), distances.get(k[0], len(distances)))
    )
    baseline = Baseline()
    for key in order[:_FARTHEST]:
        numbers, devices, seeds = zip(*found[key], strict=True)
        revision = Revision(key[0], named or not other_toolchain(key[1]), key[2], list(numbers))
        revision.devices = {name for listed in devices for name in listed.split(";") if name}
        revision.seed = None if seeds[0] is None else int(seeds[0])
        baseline.revisions.append(revision)
    return baseline
