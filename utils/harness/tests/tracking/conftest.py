"""A tracker in a scratch folder, fed with scripted attempts instead of real tests."""

import itertools
import json
import shutil

import pytest

from sycl_suite import cli, result_file
from sycl_suite.model import Attempt, Outcome, Run
from sycl_suite.verdicts.background import Subject
from sycl_suite.verdicts.failures import examine
from sycl_suite.verdicts.judge import Judge

# One letter an attempt.
LETTERS = {
    "p": (Outcome.PASS, 0, "CASE load: pass\nCASE store: pass\n"),
    "f": (Outcome.FAIL, 1, "CASE load: pass\nstore: lane 5: got 0, expected 2\nCASE store: fail\n"),
    "g": (Outcome.FAIL, 1, "CASE load: pass\nstore: exception: no memory\nCASE store: fail\n"),
    "l": (Outcome.FAIL, 1, "load: lane 1: got 0, expected 2\nCASE load: fail\nCASE store: pass\n"),
    "B": (
        Outcome.FAIL,
        1,
        "load: bad\nCASE load: fail\nstore: got 0, expected 2\nCASE store: fail\n",
    ),
    "c": (Outcome.CRASH, -11, "CASE load: pass\n"),
    "h": (Outcome.HANG, None, "WARNING: this is deprecated\n"),
    "b": (Outcome.BUILD_ERROR, 1, "t.cpp:3:1: error: unknown type name 'x'\n"),
    "m": (Outcome.FAIL, 127, "icpx: command not found\n"),
    "d": (Outcome.DEVICE_LOST, 1, "UR_RESULT_ERROR_DEVICE_LOST\n"),
    "n": (Outcome.NOT_RUN, None, "the device is dead"),
    "s": (Outcome.SKIPPED, None, "needs fp64"),
}


class Desk:
    def __init__(self, folder, capsys):
        self.folder, self._capsys = folder, capsys
        self.db, self.issues = folder / "tracker.db", folder / "issues.toml"
        self.issues.write_text("version = 1\n")
        self._files = itertools.count()

    @staticmethod
    def attempt(letter, seed=None):
        outcome, exit_code, output = LETTERS[letter]
        return examine(Attempt(outcome, 0.01, seed, output, exit_code))

    def judge(self, **run):
        return Judge(Run(**{"toolchain": "2025.3.2", **run}), self.db, self.issues)

    def result(self, script, test="A/t.cpp", device="opencl:cpu", xfail=False, judge=None, **run):
        """Makes attempts for as long as the judge wants them. The last letter repeats."""
        judge, attempts = judge or self.judge(**run), []
        letters = itertools.chain(script, itertools.repeat(script[-1]))
        trial = judge.trial(Subject(test, device, xfail=xfail))
        for seed in trial.seeds(attempts):
            attempts.append(self.attempt(next(letters), seed))
        result = trial.decide(attempts)
        judge.record(result)
        return result

    def decide(self, attempts, device="opencl:cpu"):
        return self.judge().trial(Subject("A/t.cpp", device)).decide(attempts)

    def history(self, *scripts, test="A/t.cpp", device="opencl:cpu", **run):
        judge = self.judge(**run)
        for script in scripts:
            self.result(script, test, device, judge=judge)

    def expect(self, **fields):
        entry = {"test": "A/t.cpp", "outcome": "fail", "reason": "a compiler bug", **fields}
        lines = "".join(f"{name} = {json.dumps(value)}\n" for name, value in entry.items())
        self.issues.write_text(f"{self.issues.read_text()}[[issue]]\n{lines}")

    def run(self, scripts, device="opencl:cpu", **fields):
        """A whole run of {test: script}, kept out of the tracker."""
        judge = Judge(Run(**fields), self.folder / f"own-{next(self._files)}.db", self.issues)
        results = [self.result(s, test, device, judge=judge) for test, s in scripts.items()]
        defaults = {"complete": True, "devices": [device], "tests": list(scripts)}
        return Run(**{**defaults, **fields}, results=results)

    def save(self, run):
        path = self.folder / f"run-{next(self._files)}.json"
        path.write_text(result_file.dumps(run))
        return path

    def command(self, *words):
        """The exit status, and all that was printed."""
        self._capsys.readouterr()
        status = cli.main(list(map(str, words)))
        return status, "".join(self._capsys.readouterr())


@pytest.fixture
def desk(tmp_path, monkeypatch, capsys):
    desk = Desk(tmp_path, capsys)
    monkeypatch.setenv("SYCL_SUITE_DB", str(desk.db))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr("sycl_suite.verdicts.known_issues.DEFAULT_FILE", desk.issues)
    return desk


@pytest.fixture
def toolchains(machine):
    """Makes copies of the made-up toolchain, under these names."""
    return lambda *names: [shutil.copytree(machine.prefix, machine.top / name) for name in names]


@pytest.fixture
def triage(desk):
    def triage(text, *options):
        path, report = desk.folder / "ci.log", desk.folder / "triage.json"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        triage.report = report
        triage.status, triage.text = desk.command("triage", path, "--json", report, *options)
        return {r.test: r for r in result_file.load(report).results} if report.exists() else None

    return triage
