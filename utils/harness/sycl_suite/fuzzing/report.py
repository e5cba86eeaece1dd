"""Writes each new cause out as a lit test, and says what a campaign did."""

import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sycl_suite import locations
from sycl_suite.files import write_atomically
from sycl_suite.fuzzing.campaign import Progress
from sycl_suite.fuzzing.findings import Finding
from sycl_suite.reports.summary import printable
from sycl_suite.running.session import Session


def write_test(group: Sequence[Finding], folder: Path, session: Session) -> str:
    """Returns the lines for the terminal."""
    finding, run = group[0], session.run
    sighting, blame, program = finding.sighting, finding.blame, finding.program
    alone = len(program.cases) == 1
    state = "reduced" if finding.reduced else "not fully reduced"
    state = state if alone else "not traced to one case"
    comment = (
        f"Found by sycl-suite fuzz with {run.toolchain}, seed {run.seed}, program {finding.origin};"
        f" {state}. Symptom: {sighting.symptom}. Blame: {blame.party} ({blame.evidence})."
    )
    path = folder / finding.file_name
    test = replace(program, comment=comment, name=finding.cause if alone else "")
    write_atomically(path, test.text.encode())
    words = [*locations.entry_point(), str(path), "--devices", sighting.device]
    words += [f"--seed={program.seed}", *["--inject", run.inject] * bool(run.inject)]
    words += ["--toolchain", session.options.toolchain] if session.options.toolchain else []
    lines = [
        f"{finding.cause if finding.reduced else finding.case.family}: {sighting.symptom}",
        f"  {sighting.failure.message or sighting.failure.signature}",
        f"  blame: {blame.party} ({blame.evidence})",
        f"  {_counted(len(group), 'case')}; {state}",
        f"  rerun: {shlex.join(words)}",
    ]
    return "\n".join(map(printable, lines)) + "\n"


def line(progress: Progress) -> str:
    counts = {"failing": len(progress.findings), "known": progress.known}
    trouble = "".join(f", {count} {kind}" for kind, count in counts.items() if count)
    return f"[{progress.number}] {progress.family}: {_counted(progress.cases, 'case')}{trouble}"


def summary(programs: Sequence[Progress], seconds: float, new: int, known: int) -> str:
    ran = [each for each in programs if each.cases]
    kernels, minutes = sum(each.kernels for each in ran), seconds / 60
    cases = Counter[str]()
    for each in ran:
        cases[each.family] += each.cases
    untested = sum(each.untested for each in programs if each.finished)
    lines = [
        f"{_counted(len(ran), 'program')} with {_counted(kernels, 'kernel')} in {seconds:.0f} s: "
        f"{len(ran) / minutes:.1f} programs and {kernels / minutes:.0f} kernels a minute",
        f"Cases: {', '.join(f'{count} {name}' for name, count in cases.items()) or 'none'}"
        + f"; {untested} more did not run" * bool(untested),
        f"{_counted(new, 'new failure')}; {_counted(known, 'case')} failed by a known issue",
    ]
    return "\n".join(lines)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
