"""What a run asks of the tracker and the known issues: a trial for each test, and a record."""

import argparse
from pathlib import Path

from sycl_suite import arguments, git
from sycl_suite.model import Result, Role, Run
from sycl_suite.tracker import baseline, connections, database, recording
from sycl_suite.tracker.history import History
from sycl_suite.verdicts import known_issues
from sycl_suite.verdicts.background import Background, Subject
from sycl_suite.verdicts.commands import Commands
from sycl_suite.verdicts.trial import Trial


def add_arguments(parser: argparse.ArgumentParser) -> None:
    database.add_argument(parser)
    known_issues.add_argument(parser)
    parser.add_argument(
        "--revision",
        metavar="NAME",
        help="what is being tested (default: the git commit of the current folder)",
    )
    add_baseline_argument(parser)
    parser.add_argument(
        "--repeat",
        type=arguments.count,
        default=1,
        metavar="N",
        help="run each test N times, each with a new seed, or until it fails",
    )


def add_baseline_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--baseline",
        metavar="NAME",
        help="what to compare with: a recorded revision, a git branch, or 'last' for the nearest "
        "recorded revision of the base branch",
    )
    parser.add_argument(
        "--on-base",
        action="store_true",
        help="this revision is on the base branch, although git cannot show that",
    )


class Judge:
    """Make one before the first test. It may then be pickled, forked or shared by threads."""

    def __init__(
        self,
        run: Run,
        db: Path | None = None,
        issues_file: Path | None = None,
        *,
        repeat: int = 1,
        own_seed: bool = True,
        on_base: bool = False,
    ) -> None:
        """Settles the run's baseline and role; and its seed, unless it has its `own_seed`."""
        self.run = run
        self._repeat, self._own_seed = repeat, own_seed
        self.db = database.location(db)
        self._issues = known_issues.load(issues_file)
        self.commands = Commands(db, issues_file)
        # A compiler's build tree usually lies in its repository.
        repositories = [Path.cwd(), *[Path(run.prefix)] * bool(run.prefix)]
        run.subject, run.link = git.describe(run.revision, repositories)
        tracker = connections.to(self.db)
        tracker.check()
        self.baseline = baseline.resolve(tracker, run, on_base=on_base)
        if self.baseline and not own_seed and run.role is not Role.BASE:
            run.seed = self.baseline.revisions[0].seed or run.seed

    def trial(self, subject: Subject) -> Trial:
        run, key = self.run, (subject.test, subject.device)
        anywhere = [i for i in self._issues if i.applies(subject.test, None, run.toolchain)]
        issues = [i for i in anywhere if i.applies(*key, run.toolchain, full=run.full)]
        whole_test = not (run.case or run.only)
        background = Background(
            subject, run, self.history(*key), issues, self.baseline, whole_test, anywhere
        )
        return Trial(background, self.commands, repeat=self._repeat, own_seed=self._own_seed)

    def record(self, *results: Result) -> None:
        """Once this returns, killing the process cannot lose the results."""
        recording.record(connections.to(self.db), self.run, results)

    def history(self, test: str, device: str) -> History:
        return History(connections.to(self.db), test, device, self.run.full)
