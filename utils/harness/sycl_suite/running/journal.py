"""A line before each test starts and one when it ends, so that a run cut short can resume."""

import fcntl
import json
import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from sycl_suite import locations, result_file
from sycl_suite.errors import UsageError
from sycl_suite.model import Result, Run

_VERSION = 2
_MOST_KEPT = 20


@dataclass
class Unfinished:
    """What an interrupted run left."""

    run: Run
    #: A digest of its options and variables.
    setting: str
    #: The labels of the tests that had started and not ended.
    in_flight: list[str] = field(default_factory=list)


class Journal:
    """One for each choice of tests and options. It is removed when its run reaches the end."""

    def __init__(self, choice: object) -> None:
        folder = locations.state_dir() / "journals"
        folder.mkdir(parents=True, exist_ok=True)
        self.path = folder / f"{locations.short_hash(repr(choice))}.jsonl"
        self._file = self.path.open("a+b", buffering=0)
        try:
            # Unlike flock, this lock is not shared with the workers, so it ends with this process.
            fcntl.lockf(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            self._file.close()
            self.path = self.path.with_suffix(f".{os.getpid()}.jsonl")
            self._file = self.path.open("a+b", buffering=0)
        _drop_oldest(folder)

    def unfinished(self) -> Unfinished | None:
        self._file.seek(0)
        entries = [entry for line in self._file.read().splitlines() if (entry := _parse(line))]
        if not entries or entries[0].get("journal") != _VERSION:
            return None
        try:
            run = result_file.run_from(entries[0]["run"])
            run.results = [result_file.result_from(e["result"]) for e in entries if "result" in e]
        except (ValueError, TypeError, KeyError) as error:
            raise UsageError(f"the journal {self.path} is damaged ({error}): remove it") from error
        started = dict.fromkeys(str(entry["start"]) for entry in entries if "start" in entry)
        ended = {result.label for result in run.results}
        return Unfinished(
            run, str(entries[0]["setting"]), [label for label in started if label not in ended]
        )

    def begin(self, run: Run, setting: str) -> None:
        """The run's results so far are those that it keeps of an interrupted one."""
        self._file.truncate(0)
        head = result_file.dumps(replace(run, results=[]))
        self._append(f'{{"journal": {_VERSION}, "setting": "{setting}", "run": {head}}}')
        for result in run.results:
            self.finished(result)

    def starting(self, label: str) -> None:
        self._append(json.dumps({"start": label}))

    def finished(self, result: Result) -> None:
        self._append(f'{{"result": {result_file.dumps(result)}}}')

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)
        self._file.close()

    def _append(self, line: str) -> None:
        # The line break comes first, to part this line from one that a kill cut short.
        self._file.write(b"\n" + line.encode())


def _parse(line: bytes) -> dict[str, object]:
    try:
        entry = json.loads(line)
    except ValueError:
        return {}
    return entry if isinstance(entry, dict) else {}


def _drop_oldest(folder: Path) -> None:
    try:
        for path in sorted(folder.iterdir(), key=os.path.getmtime)[:-_MOST_KEPT]:
            path.unlink()
    except FileNotFoundError:
        pass  # Another run is tidying up too.
