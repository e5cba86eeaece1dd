"""Workflow commands, which GitHub Actions shows as annotations on a pull request."""

from pathlib import Path

from sycl_suite.model import Run, Verdict
from sycl_suite.reports import summary, terminal

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render(run: Run) -> str:
    lines = []
    for result in summary.with_gap(run):
        if result.verdict.noteworthy and result.verdict is not Verdict.KNOWN:
            grave = result.verdict.blocks or result.verdict is Verdict.INFRASTRUCTURE
            properties = {"title": f"{result.verdict}: {result.label}"}
            if Path(result.test).is_file():
                properties["file"] = result.test
            listed = ",".join(
                f"{name}={summary.printable(value).translate(_IN_PROPERTY)}"
                for name, value in properties.items()
            )
            message = terminal.describe(result, with_output=False).translate(_IN_MESSAGE)
            lines.append(f"::{'error' if grave else 'warning'} {listed}::{message}\n")
    return "".join(lines)
