"""Reads what lit or sycl-suite printed, with whatever a CI service put around it."""

import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, field

from sycl_suite.logs import attempts, counts, googletest, job, setting
from sycl_suite.logs.counts import Counts
from sycl_suite.logs.log import CODES, Log, refuse_past_limit
from sycl_suite.logs.sighting import Sighting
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
_START = re.compile(r"-- Testing: (\d{1,9})(?: of (\d{1,9}))? tests")
_LIST = re.compile(r"(?<![A-Za-z])([A-Z][A-Za-z ]+) Tests \((\d{1,9})\):\s*$")
_LISTED = re.compile(r"\s\s(\S.* :: .+?)\s*$")
_END = re.compile(r"Testing Time: |Total Discovered Tests: ")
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
_OWN_LABEL = r"(.+?)(?: on (\w+:[\w-]+))?"
_OWN_START = re.compile(r"(?<![\w.])\d{1,9} tests? on .* \((?:DPC\+\+ .*, )?seed \d+\)")
_OWN_PROGRESS = re.compile(rf"\[(\d{{1,9}})/(\d{{1,9}})\] ({_VERDICTS}) {_OWN_LABEL} \(.*\)\s*$")
_OWN_TITLE = re.compile(rf"(?<![A-Za-z])({_VERDICTS}) {_OWN_LABEL}\s*$")
_OWN_REASONS = {"crashed on ": Outcome.CRASH, "does not build": Outcome.BUILD_ERROR}
_NO_REASON = "the log gives this verdict, and ends before it says why"
_OWN_OUTPUT = re.compile(r"^(?:\| |cause: +(?=killed by SIG))(.*)", re.MULTILINE)
_OWN_ABRIDGED = re.compile(r"^(?:\| \[\d+ \w+ left out|cause: +and \d+ more)", re.MULTILINE)
_SHOWN_OUTPUT = "Command Output ("
# Text with none of these words is passed over in bulk, which is most of a large log.
_WORDS = [" :: ", _RULE, "Testing", " Tests", "seed ", _SHOWN_OUTPUT, *counts.WORDS, *job.WORDS]
_WORDS += [*setting.SELECTING, *(f"{verdict.upper()} " for verdict in Verdict)]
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
    #: True within the output of a test that did not fail, which lit -a shows with no header.
    quiet_output: bool = False

    def own_text(self, line: str) -> str:
        return self.prefix.sub("", line) if self.prefix else line


def _prefix_like(example: str) -> re.Pattern[str]:
    """Matches `example` at the start of a line, with any other time in it."""
    pattern = re.sub(r"\d+", r"\\d+", re.escape(example.removesuffix(" ")))
    return re.compile(f"^{pattern}{' ?' * example.endswith(' ')}", re.MULTILINE)


def _from_echo(line: str) -> str:
    """`line` without what a service put before the mark of an echoed command."""
    echo = re.search(r"(?:^| )((?:# executed command:|\$|\+) .*)", line)
    return echo[1] if echo else line


class ConsoleReader:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._job = job.JobReader(log)
        self._report: _Report | None = None
        self._listing: Verdict | None = None
        self._run = Counts()
        #: GoogleTest shards that failed with no output. The summary may name their cases.
        self._shards: dict[str, Verdict] = {}
        #: sycl-suite names a failure while it runs, and again with its output at the end.
        self._awaited: dict[tuple[str, str], Verdict] = {}

    def read(self, pieces: Iterable[str]) -> None:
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
            self._advance(int(found[3]), int(found[4]))
            self._report, self._listing = _Report(found[2], CODES[found[1]]), None
        elif found := _HEADER.search(line):
            if not self._report or self._report.name != found[1]:
                self._end_report()
                self._report = _Report(found[1], Verdict.REGRESSION)
            self._report.prefix = _prefix_like(line[: found.start()])
        elif found := _START.search(line):
            # On a terminal, the progress bar repeats it, centred, after each failure.
            if not (self._run.running and line[: found.start()].endswith("  ")):
                self._start_run(int(found[1]), int(found[2] or found[1]))
        elif not self._quiet_output(line) and not self._summary(line) and not self._own_line(line):
            self._job.line(line, awaiting_results=self._run.awaiting_results)

    def _start_run(self, total: int, found: int) -> None:
        self._end_report()
        self._end_run()
        self._run = Counts(total, found, running=True)
        self._job.start_run(total)

    def _advance(self, done: int, total: int) -> None:
        # lit -q announces no run, and a log may have lost its start.
        if not self._run.running or (done == 1 and self._run.done):
            self._start_run(total, total)
        self._run.advance(done, total)

    def _quiet_output(self, line: str) -> bool:
        """Of the output of a test that did not fail, only the choice of device matters."""
        report = self._report
        if not report:
            return False
        if any(words in line for words in setting.SELECTING):
            report.output.add(f"{_from_echo(line)}\n".encode())
            return True
        if _SHOWN_OUTPUT in line or _RULE in line:
            report.quiet_output = _SHOWN_OUTPUT in line
        return report.quiet_output and not _END.search(line)

    def _summary(self, line: str) -> bool:
        if found := _LIST.search(line):
            self._end_report()
            self._run.running, self._listing = False, _LISTS.get(found[1])
            self._run.headed += int(found[2]) if self._listing and self._listing.blocks else 0
        elif self._listing and (found := _LISTED.search(line)):
            self._listed(found[1], self._listing)
        elif _END.search(line) or "Slowest Tests" in line:
            self._end_report()
            self._run.running, self._listing = False, None
        return bool(found) or (not self._run.running and self._run.read_total(line))

    def _listed(self, name: str, claim: Verdict) -> None:
        self._run.listed += claim.blocks
        self._job.expects_failure |= claim.blocks
        if not self._log.has_failure_of(name):
            self._log.add(name, claim)

    def _own_line(self, line: str) -> bool:
        if _OWN_START.search(line):
            self._start_run(1, 1)  # The first result tells how many there are.
            return False
        if found := _OWN_PROGRESS.search(line):
            self._advance(int(found[1]), int(found[2]))
            claim, key = Verdict(found[3].lower()), (found[4], found[5] or NO_DEVICE)
            self._job.expects_failure |= claim.blocks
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

    def _end_report(self) -> None:
        report, self._report = self._report, None
        if not report:
            return
        self._run.passes += report.claim is Verdict.PASS
        self._run.reported += report.claim.blocks
        self._job.expects_failure |= report.claim.blocks
        output = report.own_text(report.output.text())
        if report.device:
            self._add_own(report.name, report.device, report.claim, textwrap.dedent(output))
        elif report.claim.blocks and not output and googletest.program_of(report.name):
            self._shards[report.name] = report.claim
            refuse_past_limit(len(self._shards))
        else:
            self._log.add(report.name, report.claim, output)

    def _add_own(self, test: str, device: str, claim: Verdict, text: str = "") -> None:
        outcome = next((o for words, o in _OWN_REASONS.items() if text.startswith(words)), None)
        found = attempts.from_output(claim, "\n".join(_OWN_OUTPUT.findall(text)), outcome)
        reason, command = attempts.own_account(text)
        reason = reason or (_NO_REASON if claim.noteworthy else "")
        abridged = bool(_OWN_ABRIDGED.search(text))
        self._log.add_own(Sighting(test, device, claim, found, command, reason, abridged))

    def _end_run(self) -> None:
        run = self._run
        if not run.listed:
            for name, claim in self._shards.items():
                self._log.add(name, claim)
        for (name, device), claim in self._awaited.items():
            self._add_own(name, device, claim)
        self._log.unreported += run.missing
        self._log.count_passes(max(0, run.counted_passes - run.passes))
        self._log.end_run(in_order=bool(run.passes))
        self._run, self._listing, self._shards, self._awaited = Counts(), None, {}, {}
