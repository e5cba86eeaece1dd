"""Workflow commands, which GitHub Actions shows as annotations on a pull request."""

from pathlib import Path

from sycl_suite import git
from sycl_suite.model import Run, Verdict
from sycl_suite.reports import summary, terminal

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def _file_of(test: str, suites: list[Path]) -> str:
    """From the current folder. A test's name starts at the top of its suite, which may be below."""
    if Path(test).is_file():
        return test
    found = [path for top in suites if (path := top / test).is_file()]
    return str(found[0]) if len(found) == 1 else ""


def render(run: Run) -> str:
    lines, suites = [], [config.parent for config in git.files_like("*/lit.cfg.py")]
    for result in summary.with_gap(run):
        if result.verdict.noteworthy and result.verdict is not Verdict.KNOWN:
            grave = result.verdict.blocks or result.verdict is Verdict.INFRASTRUCTURE
            properties = {"title": f"{result.verdict}: {result.label}"}
            if file := _file_of(result.test, suites):
                properties["file"] = file
            listed = ",".join(
                f"{name}={summary.printable(value).translate(_IN_PROPERTY)}"
                for name, value in properties.items()
            )
            message = terminal.describe(result, with_output=False).translate(_IN_MESSAGE)
            lines.append(f"::{'error' if grave else 'warning'} {listed}::{message}\n")
    return "".join(lines)
