"""Counts the results of one run of lit, to tell what the log lacks."""

import re
from dataclasses import dataclass

_TOTAL = re.compile(r"Total Discovered Tests: (\d{1,9})|  ([A-Z][A-Za-z ]{1,30}?) *: +(\d{1,9})\b")
_PASSES = ("Passed", "Expected Passes")
_FAILURES = ("Failed", "Timed Out", "Unresolved", "Unexpectedly Passed", "Unexpected Failures")
#: A line with none of these words is no total.
WORDS = ["Total Discovered", "Passed", "Expected Passes", "  Skipped", "  Failed", "  Timed Out"]
WORDS += ["  Unre", "  Unex"]


@dataclass
class Counts:
    #: The tests that lit set out to run, and those that it found.
    total: int = 0
    found: int = 0
    #: The number of the latest result, and how many the log has.
    done: int = 0
    seen: int = 0
    passes: int = 0
    #: Failures as they came, in the summary's lists, and in the headings of those.
    reported: int = 0
    listed: int = 0
    headed: int = 0
    #: The summary's totals.
    counted: int = 0
    counted_passes: int = 0
    skipped: int = 0
    discovered: int = 0
    #: True from the first result to the summary.
    running: bool = False

    def advance(self, done: int, total: int) -> None:
        self.done, self.total, self.running = done, total, True
        self.seen += 1

    def read_total(self, line: str) -> bool:
        found = _TOTAL.search(line)
        if not found:
            return False
        if found[1]:
            self.discovered = int(found[1])
        elif found[2] in _PASSES:
            self.counted_passes += int(found[3])
        elif found[2] in _FAILURES:
            self.counted += int(found[3])
        elif found[2] == "Skipped":
            self.skipped += int(found[3])
        return bool(found[1] or found[2] in (*_PASSES, *_FAILURES, "Skipped"))

    @property
    def awaiting_results(self) -> bool:
        return self.running and self.done < self.total

    @property
    def missing(self) -> int:
        unseen = max(0, self.total - self.seen)
        if self.running:
            return unseen
        unnamed_failures = max(self.counted, self.headed) - max(self.reported, self.listed)
        # "Skipped" are the tests that lit was stopped before, and GoogleTest's skipped cases,
        # which make the summary count more tests than there were at the start.
        stopped = not self.total or (self.done < self.total and self.discovered <= self.found)
        has_totals = self.counted or self.counted_passes or self.skipped
        return max(
            unnamed_failures,
            self.skipped if stopped else 0,
            unseen if self.passes and not has_totals else 0,
        )
