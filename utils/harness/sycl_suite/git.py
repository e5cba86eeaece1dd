"""What git knows of the revision under test."""

import os
import re
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

#: Marks a revision whose working tree differs from its commit, so that it is no baseline.
CHANGED = "+changes"
#: Ancestors that are searched for a recorded run.
_DEEPEST = 20_000
# CI services check out a detached head, and name the branches in these.
_TARGET_VARIABLES = ("GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "CHANGE_TARGET")
_BRANCH_VARIABLES = ("GITHUB_HEAD_REF", "CI_COMMIT_REF_NAME", "BRANCH_NAME")
_SUBJECT_LENGTH = 100
_REMOTE = re.compile(
    r"(?:(?:https?|ssh|git)://)?(?:.*@)?(?P<host>[\w-]+(?:\.[\w-]+)+)(?::\d+/|[:/])"
    r"(?P<path>[\w./~+-]+?)(?:\.git)?/?"
)
_USUAL_BASES = ("HEAD", "main", "master", "sycl", "trunk", "develop")


def _ask(*words: str, folder: Path | None = None) -> str:
    """Empty if git is missing or has no answer."""
    try:
        done = subprocess.run(
            ["git", *words], cwd=folder, capture_output=True, errors="replace", check=False
        )
    except OSError:
        return ""
    return "" if done.returncode else done.stdout.strip()


def current_revision() -> str:
    return _ask("describe", "--always", "--abbrev=40", "--exclude=*", f"--dirty={CHANGED}")


def describe(revision: str, folders: Iterable[Path]) -> tuple[str, str]:
    """Its subject and its page on the web, from the first of these repositories that has it."""
    commit = revision.removesuffix(CHANGED)
    for folder in folders if re.fullmatch(r"[0-9a-f]{7,64}", commit) else ():
        if subject := _ask("log", "-1", "--format=%s", commit, "--", folder=folder):
            home = web_page(_ask("ls-remote", "--get-url", folder=folder))
            return subject[:_SUBJECT_LENGTH], home and f"{home}/commit/{commit}"
    return "", ""


def web_page(remote: str) -> str:
    """Of a repository, without the name or the token with which it is fetched."""
    found = _REMOTE.fullmatch(remote)
    return f"https://{found['host']}/{found['path']}" if found else ""


def is_unedited(path: Path) -> bool | None:
    """Whether the file or folder is as it was committed; None outside a repository."""
    folder = path if path.is_dir() else path.parent
    if not _ask("ls-files", "--", f":(literal){path}", folder=folder):
        return None
    return not _ask("status", "--porcelain", "--", f":(literal){path}", folder=folder)


def unchanged_since(commit: str, top: Path) -> set[Path]:
    """The files that are as they were; none if the repository lacks that commit."""
    then = _ask("ls-tree", "-rz", "--name-only", commit, folder=top).split("\0")
    changed = _ask("diff", "-z", "--name-only", "--relative", commit, "--", folder=top).split("\0")
    return {top / name for name in {*then} - {*changed, ""}}


def files_like(pattern: str) -> list[Path]:
    """The tracked files, from the current folder."""
    return [Path(name) for name in _ask("ls-files", "-z", pattern).split("\0") if name]


def is_commit(revision: str) -> bool:
    return bool(re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", revision))


def was_removed(path: Path) -> bool:
    """Whether somebody deleted or renamed the file in the repository that held it."""
    folder = next(above for above in path.parents if above.is_dir())
    last_seen = ("log", "-1", "--format=%H", "--", f":(literal){path.relative_to(folder)}")
    return not path.exists() and bool(_ask(*last_seen, folder=folder))


@dataclass
class Position:
    """Where a revision lies, seen from the base branch."""

    branch: str = ""
    #: None if there is no base branch to compare with.
    on_base: bool | None = None
    revision: str = ""
    #: Its merge base with the base branch.
    fork: str = ""

    @property
    def ancestors(self) -> list[str]:
        """The base branch's commits that the revision builds on, nearest first."""
        commits = _ask("rev-list", f"--max-count={_DEEPEST}", self.fork) if self.fork else ""
        return [commit for commit in commits.split() if commit != self.revision]

    @property
    def all_ancestors(self) -> bool:
        """False in a shallow clone, where a commit that is not listed may be one all the same."""
        return bool(self.fork) and _ask("rev-parse", "--is-shallow-repository") == "false"


def position(revision: str, base: str = "") -> Position:
    """`base` names the base branch, if it is not the usual one."""
    commit = revision.removesuffix(CHANGED)
    if not is_commit(commit):
        return Position()
    named = filter(None, map(os.environ.get, _BRANCH_VARIABLES))
    found = Position(_ask("branch", "--show-current") or next(named, ""))
    base = base or _base_branch()
    if fork := base and _ask("merge-base", "--end-of-options", commit, base):
        found.on_base, found.revision, found.fork = fork == revision, revision, fork
    elif commit != revision:
        found.on_base = False
    return found


def _base_branch() -> str:
    refs = _ask("for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes").split()
    names = [*filter(None, map(os.environ.get, _TARGET_VARIABLES)), *_USUAL_BASES]
    # A fork's own copy of the base branch is often stale, and a local one may hold the change.
    places = ("refs/remotes/upstream", "refs/remotes/origin", "refs/heads")
    wanted = (f"{place}/{name}" for name in names for place in places)
    return next((ref for ref in wanted if ref in refs), "")
