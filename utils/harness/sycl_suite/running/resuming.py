"""Decides which results of an interrupted run still hold."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from sycl_suite import locations
from sycl_suite.dialect import inputs
from sycl_suite.dialect.script import Script
from sycl_suite.model import Result, Run, Verdict
from sycl_suite.running.session import Session
from sycl_suite.verdicts import known_issues

#: What a shell or a CI service changes between two commands, and no test depends on.
_PASSING = (
    *("_", "PWD", "OLDPWD", "SHLVL", "TERM", "COLUMNS", "LINES", "SSH_", "TMUX", "STY", "WINDOW"),
    *("DISPLAY", "DBUS_", "XDG_SESSION", "PYTEST_", "GITHUB_", "RUNNER_", "CI_", "SLURM", "BUILD_"),
)


def setting(session: Session, *more: object) -> str:
    """A digest of the options and variables that every result depends on."""
    variables = sorted(item for item in session.env.items() if not item[0].startswith(_PASSING))
    drivers = [device.driver for device in session.devices]
    return locations.short_hash(repr((session.options, variables, drivers, more)))


def still_valid(session: Session, old: Run, scripts: Sequence[Script]) -> list[Result]:
    """What a sick machine spoiled is run again too."""
    if _changed_since(old.started, _shared_inputs(session)):
        return []
    edited = {s.name for s in scripts if _changed_since(old.started, inputs.all_named(s))}
    editions = {script.name: session.source.edition(script) for script in scripts}
    return [
        result
        for result in old.results
        if result.verdict is not Verdict.INFRASTRUCTURE
        and result.test not in edited
        and result.edition == editions.get(result.test)
    ]


def _shared_inputs(session: Session) -> Iterator[Path]:
    yield from filter(None, (session.options.known_issues, known_issues.DEFAULT_FILE))
    yield locations.ROOT / "utils/include"
    for prefix in filter(None, (session.toolchain.prefix, session.runtime)):
        yield from (prefix / folder for folder in ("bin", "lib", "include"))
    for variable in ("LD_LIBRARY_PATH", "CPATH", "ZE_ENABLE_ALT_DRIVERS", "OCL_ICD_FILENAMES"):
        yield from map(Path, filter(None, session.env.get(variable, "").split(os.pathsep)))


def _changed_since(moment: float, paths: Iterable[Path]) -> bool:
    """A folder stands for all below it. Unlike a modification time, a ctime cannot be set back."""
    waiting, seen = list(map(str, paths)), set()
    for path in waiting:
        try:
            status = os.stat(path)
            if max(status.st_ctime, os.lstat(path).st_ctime) >= moment:
                return True
            if (status.st_dev, status.st_ino) not in seen and os.path.isdir(path):
                seen.add((status.st_dev, status.st_ino))
                waiting += [e.path for e in os.scandir(path) if e.name != "__pycache__"]
        except OSError:
            continue
    return False
