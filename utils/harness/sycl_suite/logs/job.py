"""Reads the lines around the tests: what the CI service, the build system and lit itself say."""

import re

from sycl_suite.logs import setting
from sycl_suite.logs.log import Log
from sycl_suite.logs.setting import Setting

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
#: Errors of lit and sycl-suite, which mean that tests did not run. Each has its words, to be found
#: quickly, and a pattern.
_FATAL = {
    ": fatal: ": r"\S+:\d+: fatal: .*",
    "did not discover any tests": r"error: did not discover any tests.*",
    "filter did not match any tests": r"error: filter did not match any tests.*",
    "error(s), exiting": r"\d+ error\(s\), exiting.*",
    "error(s) in tests": r"\d+ error\(s\) in tests.*",
    "skipping remaining tests": r"(?:warning: reached|interrupted by).*skipping remaining tests",
    "sycl-suite: error: ": r"sycl-suite: error: .*",
}
#: What follows a failing test as a matter of course, and otherwise shows that something else broke.
_FAILED_STEP = {
    "ninja: build stopped": r"ninja: build stopped.*",
    ": *** ": r"make(?:\[\d+\])?: \*\*\* .*",
    "Process completed with exit code": r"Process completed with exit code [1-9].*",
    "program finished with exit code": r"program finished with exit code -?[1-9].*",
    "ERROR: Job failed": r"ERROR: Job failed.*",
    "exited with code": r"##\[error\].* exited with code .*",
    "script returned exit code": r"script returned exit code [1-9].*",
    "Finished: FAILURE": r"Finished: FAILURE",
    "Exited with code": r"Exited with code .*",
    "The following tests FAILED": r"The following tests FAILED",
    "[  FAILED  ]": r"\[  FAILED  \].*",
    "<failure": r"<failure\b.*",
}
#: What no failing test explains, once tests have begun.
_CRASHES = {
    "Traceback (most recent call last)": r"Traceback \(most recent call last\)",
    "The operation was canceled": r"The operation was canceled.*",
    "received a shutdown signal": r"The runner has received a shutdown signal",
    "lost communication with the server": r"lost communication with the server",
    "Finished: ABORTED": r"Finished: ABORTED",
    "LLVM ERROR: ": r"LLVM ERROR: .*",
    "fatal error: ": r"fatal error: .*",
    **{words: f"{re.escape(words)}.*" for words in _KILLS},
}
#: A line with none of these says nothing to this reader.
WORDS = ["Runner name", *setting.NOTING, *_FATAL, *_FAILED_STEP, *_CRASHES]


class JobReader:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._setting = Setting()
        self._tests_began = False
        #: Whether a test of the latest run failed, in a step that has not ended yet.
        self.expects_failure = False

    def start_run(self, size: int) -> None:
        self._log.start_run(size, self._setting)
        self._setting = Setting()
        self._tests_began, self.expects_failure = True, False

    def line(self, line: str, *, awaiting_results: bool) -> None:
        log = self._log
        self._setting.note(line)
        if toolchain := setting.toolchain_in(line):
            log.toolchains.add(toolchain)
        elif found := _MACHINE.search(line):
            log.machine = found[1]
        elif awaiting_results and (words := next((w for w in _KILLS if w in line), "")):
            log.killed_by = log.killed_by or line[line.index(words) :].strip()
        elif error := _find(_FATAL, line):
            log.fatal = log.fatal or error
        elif self._tests_began and not awaiting_results:
            self._after_tests(line)

    def _after_tests(self, line: str) -> None:
        error = _find(_FAILED_STEP, line)
        if error and self.expects_failure:
            self.expects_failure = not error.startswith(("Process completed", "program finished"))
        else:
            self._log.fatal = self._log.fatal or error or _find(_CRASHES, line)


def _find(errors: dict[str, str], line: str) -> str:
    found = (re.search(pattern, line) for words, pattern in errors.items() if words in line)
    return next((match[0].strip() for match in found if match), "")
