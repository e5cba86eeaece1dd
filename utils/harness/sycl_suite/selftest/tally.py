"""Counts what passed and names what failed, over all stages."""

from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree


@dataclass
class Tally:
    passed: int = 0
    failures: list[str] = field(default_factory=list)

    def add(self, name: str, passed: bool) -> None:
        if passed:
            self.passed += 1
        else:
            self.failures.append(name)

    def add_junit(self, tool: str, status: int, report: Path) -> None:
        before = len(self.failures)
        cases = ElementTree.parse(report).iter("testcase") if report.is_file() else ()
        for case in cases:
            if case.find("skipped") is None:
                broken = case.find("failure") is not None or case.find("error") is not None
                self.add(f"{tool}: {case.get('name')}", not broken)
        if status and len(self.failures) == before:
            self.add(f"{tool} ended with status {status}", False)
