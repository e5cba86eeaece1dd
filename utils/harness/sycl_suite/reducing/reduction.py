"""From a failure to a reproducer, which is kept so that the next command can go on from it."""

import contextlib
import dataclasses
import signal
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from sycl_suite import locations
from sycl_suite.devices import discovery, names
from sycl_suite.devices.device import Device
from sycl_suite.diagnosis.incident import Incident, kind_of_finding
from sycl_suite.diagnosis.lab import Lab, Variant
from sycl_suite.errors import UsageError
from sycl_suite.files import write_atomically
from sycl_suite.model import Outcome
from sycl_suite.reducing import recipe, scaffolding, syntax
from sycl_suite.reducing.oracle import NAME, Oracle
from sycl_suite.reducing.reducer import Reducer
from sycl_suite.reducing.syntax_check import SyntaxCheck
from sycl_suite.running import workers

UNCONTROLLED = "No device or toolchain was found on which it passes: check that it is correct."


@dataclass
class Reproducer:
    source: str
    #: To build and run it, as a file of the name NAME.
    commands: list[str]
    #: Whether each cut was also checked where the test passes.
    controlled: bool

    @property
    def lines(self) -> int:
        return self.source.count("\n")

    def __str__(self) -> str:
        return "".join(f"// $ {command}\n" for command in self.commands) + self.source


def kept_file(incident: Incident) -> Path:
    result, failure = incident.result, incident.failure
    key = locations.short_hash(repr((result.test, result.edition, failure.case, failure.signature)))
    return locations.state_dir() / "reduced" / f"{Path(result.test).stem}-{key[:8]}.cpp"


def reduce(
    incident: Incident, passing: list[Variant], seconds: float, jobs: int, out: Path | None
) -> Reproducer:
    """Writes each better program to `out`. An interrupt ends it like the end of its time."""
    started = time.monotonic()
    (top := locations.build_root() / "reducing").mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=top, ignore_cleanup_errors=True) as scratch:
        oracle, text = workers.alone(lambda: _start(incident, passing, Path(scratch)))
        commands = recipe.commands(incident, oracle.recipe.steps, NAME)
        best = Reproducer("", commands, bool(oracle.control))

        def keep(source: str, how: str) -> None:
            best.source = source + oracle.recipe.checks
            for path in filter(None, (kept_file(incident), out)):
                write_atomically(path, str(best).encode())
            print(
                f"[{time.monotonic() - started:4.0f} s] {best.lines:4} lines: {how}",
                file=sys.stderr,
            )

        signal.signal(signal.SIGTERM, signal.default_int_handler)
        reducer = Reducer(oracle, text, started + seconds, jobs, keep)
        with contextlib.suppress(KeyboardInterrupt):
            reducer.run()
    return best


def _start(incident: Incident, passing: list[Variant], scratch: Path) -> tuple[Oracle, str]:
    """The oracle, and the smallest program that is known to satisfy it."""
    lab, run = Lab(incident), incident.session.run
    if not lab.reproduces:
        raise UsageError(f"{incident.result.label} does not fail often enough to be reduced")
    made = recipe.of(lab)
    findings = {
        kind_of_finding(f) for f in incident.attempt.failures if f.case == incident.failure.case
    }
    oracle = Oracle(incident, made, scratch, emulator=_emulator(incident), findings=findings)
    whole = scaffolding.constants(made.source, run.seed, full=run.full)
    kept = kept_file(incident)
    earlier = [syntax.without_comments(kept.read_text())] if kept.exists() else []
    # The whole test may have other cases that fail, where the one case passes.
    one_case = [*scaffolding.stand_ins(whole, incident.failure.case)]
    controls = [*sorted(passing, key=lambda variant: variant.rebuilds)[:1], None]
    for each in (dataclasses.replace(oracle, control=control) for control in controls):
        for text in (*earlier, *one_case, whole):
            if each.line_of(text) is not None:
                if made.checks and not each.control:
                    raise UsageError(
                        "an empty program fails FileCheck too: name a --good toolchain"
                    )
                check = SyntaxCheck.of(incident, made, scratch)
                each.syntax = check if check.accepts(text) else None
                return each, text
    raise UsageError(f"{incident.script.name} does not fail in the same way as a single file")


def _emulator(incident: Incident) -> Device | None:
    """To check the candidates of a failure on another device."""
    session = incident.session
    if (
        incident.device
        and incident.device.name.engine != "cpu"
        and incident.failure.outcome is not Outcome.BUILD_ERROR
    ):
        return next(iter(discovery.present(names.EMULATOR, session.runtime, session.env)), None)
    return None
