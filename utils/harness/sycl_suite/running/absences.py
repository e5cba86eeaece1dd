"""Results for what ran on the baseline and that this run would not even try: tests and devices."""

from collections.abc import Iterator, Sequence

from sycl_suite import git, locations
from sycl_suite.devices import discovery
from sycl_suite.dialect.script import Script
from sycl_suite.model import NO_DEVICE, Attempt, Outcome, Result, Role
from sycl_suite.running.session import Session
from sycl_suite.tracker import baseline, connections, survey
from sycl_suite.verdicts.background import Subject
from sycl_suite.verdicts.judge import Judge


def vanished_devices(session: Session, judge: Judge) -> Iterator[Result]:
    """A device that the user left out, or that is there but no default, has not vanished."""
    expected = judge.baseline.devices - {*judge.run.devices}
    for name in sorted(expected) if session.options.devices is None else ():
        if not discovery.present(name, session.runtime, session.env):
            attempt = Attempt(Outcome.NOT_RUN, output=vanished(name))
            yield judge.trial(Subject("(the device)", name)).decide([attempt])


def vanished(device: str) -> str:
    return f"the baseline ran on {device}, which this machine no longer lists"


def gone_tests(
    session: Session, judge: Judge, paths: Sequence[str], found: Sequence[Script]
) -> Iterator[Result]:
    """Those that the baseline found in the same folders. Recording them keeps them from coming
    back, so a run of the base branch does that even when it has no baseline."""
    run, names = judge.run, {script.name for script in found}
    tracker, earlier = connections.to(judge.db), judge.baseline
    for start, folder in session.source.folders(paths).items():
        for test, device in survey.series_below(tracker, start, full=run.full):
            if test in names or device not in (*run.devices, NO_DEVICE):
                continue
            if not earlier and run.role is Role.BASE:
                earlier = baseline.nearest(tracker, run, git.Position())
            base, path = earlier.of(judge.history(test, device)), folder / test.removeprefix(start)
            # The suite's own tests have names of the same form as those of any repository.
            elsewhere = path != locations.ROOT / test and (locations.ROOT / test).exists()
            if (
                not base
                or not base.entries[0].edition
                or not base.entries[0].outcome.ran
                or elsewhere
            ):
                continue
            names_nothing = Subject(test, device, obstructed=git.was_removed(path))
            why = "it is no longer found as a test" if path.exists() else "its file is gone"
            result = judge.trial(names_nothing).decide([Attempt(Outcome.SKIPPED, output=why)])
            judge.record(result)
            if result.verdict.blocks:
                yield result
