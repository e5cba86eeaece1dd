"""Reads what lit or sycl-suite printed, with whatever a CI service put around it."""

import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, field

from sycl_suite.logs import attempts
from sycl_suite.logs.log import CODES, Log, Sighting, refuse_past_limit
from sycl_suite.model import NO_DEVICE, Outcome, Verdict
from sycl_suite.supervision.output import CappedOutput
from sycl_suite.verdicts.signatures import ESCAPES

_RULE = "*" * 20
_LONGEST_MARKER = 2000
# A service may put anything before a line, so these are searched for, not matched.
_RESULT = re.compile(
    rf"(?<![A-Za-z])({'|'.join(CODES)}): (.+ :: .+) \((\d{{1,9}}) of (\d{{1,9}})(?:, .*)?\)\s*$"
)
_HEADER = re.compile(r"\*{20} TEST '(.+)' FAILED \*{20}")
_START = re.compile(r"-- Testing: (\d{1,9})(?: of \d+)? tests")
_LIST = re.compile(r"(?<![A-Za-z])([A-Z][A-Za-z ]+) Tests \(\d+\):\s*$")
_LISTED = re.compile(r"\s\s(\S.* :: .+?)\s*$")
_END = re.compile(r"Testing Time: |Total Discovered Tests: ")
_PASSES = re.compile(r"  (?:Passed|Expected Passes) *: +(\d{1,9})")
_FAILURES = re.compile(
    r"  (?:Failed|Timed Out|Unresolved|Unexpectedly Passed|Unexpected Failures) *: +(\d{1,9})"
)
_LISTS = {
    "Failed": Verdict.REGRESSION,
    "Failing": Verdict.REGRESSION,
    "Unresolved": Verdict.REGRESSION,
    "Timed Out": Verdict.HANG,
    "Unexpectedly Passed": Verdict.FIXED,
    "Unexpected Passing": Verdict.FIXED,
    "Passed With Retry": Verdict.FLAKY,
    "Expectedly Failed": Verdict.KNOWN,
}
_VERDICTS = "|".join(verdict.upper() for verdict in Verdict)
_OWN_LABEL = r"(.+?)(?: on (\w+:\w+))?"
_OWN_PROGRESS = re.compile(rf"\[(\d{{1,9}})/(\d{{1,9}})\] ({_VERDICTS}) {_OWN_LABEL} \(.*\)\s*$")
_OWN_TITLE = re.compile(rf"(?<![A-Za-z])({_VERDICTS}) {_OWN_LABEL}\s*$")
_OWN_REASONS = {"crashed on ": Outcome.CRASH, "does not build": Outcome.BUILD_ERROR}
_NO_REASON = "the log gives this verdict, and ends before it says why"
_OWN_OUTPUT = re.compile(r"^(?:\| |cause: +(?=killed by SIG))(.*)", re.MULTILINE)
_MACHINE = re.compile(r"Runner name: '(.+)'")
#: How Buildbot, GitHub, Jenkins, GitLab, Azure, Travis, CircleCI and Slurm end a job that is late.
_KILLS = (
    "command timed out: ",
    "has exceeded the maximum execution time",
    "has timed out after ",
    "Timeout has been exceeded",
    "Build timed out",
    "execution took longer than ",
    "ran longer than the maximum time",
    "No output has been received in the last",
    "Too long with no output",
    "DUE TO TIME LIMIT",
)
# Text with none of these words is passed over in bulk, which is most of a large log.
_WORDS = [" :: ", _RULE, "Testing", " Tests", "Passed", "Expected Passes", "Runner name", *_KILLS]
_WORDS += ["  Failed", "  Timed Out", "  Unre", "  Unex"]
_WORDS += [f"{verdict.upper()} " for verdict in Verdict]
_ANY_WORD = re.compile("|".join(map(re.escape, _WORDS)))


@dataclass
class _Report:
    """A test's result, while its output is being read."""

    name: str
    claim: Verdict
    device: str = ""
    #: What the service put before each line of the output; None until the output starts.
    prefix: re.Pattern[str] | None = None
    output: CappedOutput = field(default_factory=CappedOutput)

    def own_text(self, line: str) -> str:
        return self.prefix.sub("", line) if self.prefix else line


@dataclass
class _Counts:
    """Of the run of lit that is being read, to tell what the log lacks."""

    total: int = 0
    done: int = 0
    #: The results before the log's first, when its start is cut off.
    unseen: int = 0
    passes: int = 0
    #: Failures as they came, in the summary's lists, and in its totals.
    reported: int = 0
    listed: int = 0
    counted: int = 0
    #: True from the first result to the summary.
    running: bool = False

    def advance(self, done: int, total: int) -> None:
        if not self.total:
            self.unseen = max(0, done - 1)
        self.done, self.total, self.running = done, total, True

    @property
    def missing(self) -> int:
        if self.running:
            return self.unseen + max(0, self.total - self.done)
        return max(0, self.counted - max(self.reported, self.listed))


def _prefix_like(example: str) -> re.Pattern[str]:
    """Matches `example` at the start of a line, with any other time in it."""
    pattern = re.sub(r"\d+", r"\\d+", re.escape(example.removesuffix(" ")))
    return re.compile(f"^{pattern}{' ?' * example.endswith(' ')}", re.MULTILINE)


class ConsoleReader:
    def __init__(self) -> None:
        self._log = Log()
        self._report: _Report | None = None
        self._listing: Verdict | None = None
        self._run = _Counts()
        #: sycl-suite names a failure while it runs, and again with its output at the end.
        self._awaited: dict[tuple[str, str], Verdict] = {}

    def read(self, pieces: Iterable[str]) -> Log:
        """Each of `pieces` ends with a whole line."""
        for piece in pieces:
            piece = ESCAPES.sub("", piece) if "\x1b" in piece else piece
            if self._is_in_own_report() or any(word in piece for word in _WORDS):
                for line in piece.removesuffix("\n").split("\n"):
                    self._line(line)
            elif self._report and self._report.prefix:
                self._report.output.add(piece.encode())
        self._end_report()
        self._end_run()
        for (name, device), claim in self._awaited.items():
            self._add_own(name, device, claim)
        return self._log

    def _is_in_own_report(self) -> bool:
        return bool(self._report and self._report.device)

    def _line(self, line: str) -> None:
        report = self._report
        if report and report.prefix:
            if self._continues(report, line):
                report.output.add(f"{line}\n".encode())
                return
            self._end_report()
        if len(line) < _LONGEST_MARKER and (" :: " in line or _ANY_WORD.search(line)):
            self._marker(line)

    def _continues(self, report: _Report, line: str) -> bool:
        if report.device:
            return report.own_text(line).startswith("  ")
        if _RULE in line:
            return report.own_text(line).strip() != _RULE
        # A test of lit itself prints results too, but of a run of another size.
        result = " :: " in line and len(line) < _LONGEST_MARKER and _RESULT.search(line)
        return not (
            result and int(result[4]) == self._run.total and int(result[3]) > self._run.done
        )

    def _marker(self, line: str) -> None:
        if found := _RESULT.search(line):
            self._end_report()
            self._run.advance(int(found[3]), int(found[4]))
            self._report, self._listing = _Report(found[2], CODES[found[1]]), None
        elif found := _HEADER.search(line):
            if not self._report or self._report.name != found[1]:
                self._end_report()
                self._report = _Report(found[1], Verdict.REGRESSION)
            self._report.prefix = _prefix_like(line[: found.start()])
        elif found := _START.search(line):
            self._end_report()
            self._end_run()
            self._run.advance(0, int(found[1]))
            self._log.rerunning = self._run.total <= self._log.failures
        elif not self._summary(line) and not self._own_line(line):
            self._service_line(line)

    def _summary(self, line: str) -> bool:
        if found := _LIST.search(line):
            self._end_report()
            self._run.running, self._listing = False, _LISTS.get(found[1])
        elif self._listing and (found := _LISTED.search(line)):
            self._run.listed += self._listing.blocks
            if not self._log.has_failure_of(found[1]):
                self._log.add(found[1], self._listing)
        elif _END.search(line) or "Slowest Tests" in line:
            self._end_report()
            self._run.running, self._listing = False, None
        elif found := _PASSES.search(line):
            self._log.unnamed_passes += max(0, int(found[1]) - self._run.passes)
        elif found := _FAILURES.search(line):
            self._run.counted += int(found[1])
        return bool(found)

    def _own_line(self, line: str) -> bool:
        if found := _OWN_PROGRESS.search(line):
            self._run.advance(int(found[1]), int(found[2]))
            claim, key = Verdict(found[3].lower()), (found[4], found[5] or NO_DEVICE)
            if claim.noteworthy:
                self._awaited[key] = claim
                refuse_past_limit(len(self._awaited))
            else:
                self._add_own(*key, claim)
        elif found := _OWN_TITLE.search(line):
            key = (found[2], found[3] or NO_DEVICE)
            if key in self._awaited:
                prefix = _prefix_like(line[: found.start()])
                self._report = _Report(key[0], self._awaited.pop(key), key[1], prefix)
        return bool(found)

    def _service_line(self, line: str) -> None:
        if found := _MACHINE.search(line):
            self._log.machine = found[1]
        elif self._run.running and self._run.done < self._run.total:
            for words in _KILLS:
                if words in line and not self._log.killed_by:
                    self._log.killed_by = line[line.index(words) :].strip()

    def _end_report(self) -> None:
        report, self._report = self._report, None
        if not report:
            return
        self._run.passes += report.claim is Verdict.PASS
        self._run.reported += report.claim.blocks
        output = report.own_text(report.output.text()) if report.prefix else ""
        if report.device:
            self._add_own(report.name, report.device, report.claim, textwrap.dedent(output))
        else:
            self._log.add(report.name, report.claim, output)

    def _add_own(self, test: str, device: str, claim: Verdict, text: str = "") -> None:
        outcome = next((o for words, o in _OWN_REASONS.items() if text.startswith(words)), None)
        found = attempts.from_output(claim, "\n".join(_OWN_OUTPUT.findall(text)), outcome)
        reason, command = attempts.own_account(text)
        self._log.add_own(Sighting(test, device, claim, found, command, reason or _NO_REASON))

    def _end_run(self) -> None:
        self._log.unreported += self._run.missing
        self._run, self._listing = _Counts(), None
