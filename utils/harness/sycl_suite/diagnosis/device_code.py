"""Looks at the SPIR-V in the test's programs."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from sycl_suite.diagnosis.lab import Lab, Variant
from sycl_suite.diagnosis.layers import Clue, Layer
from sycl_suite.supervision.process import supervise

#: What spirv-val says of modules that DPC++ has always made, and that every driver takes.
_HABITUAL = re.compile(
    r"number of components|Interface variable|has not been defined|while decoding OpExtInst"
    r"|Invalid (?:capability|.* operand)|requires one of these|must appear in a block|MemoryLayout"
    r"|INTEL|ALTERA|Debug|NonSemantic"
)
_MOST_MODULES, _SECONDS = 200, 20
_BUILDS_A_PROGRAM = re.compile(r"-fsycl(?!\S)(?!.*-fsycl-device-only)(?!.*-fsyntax-only)")


def clues(lab: Lab) -> Iterator[Clue]:
    incident = lab.incident
    if not any(_BUILDS_A_PROGRAM.search(step.line) for step in lab.steps):
        return
    emulator = next((d for d in (incident.device, *lab.failing) if d and d.name.engine), None)
    with tempfile.TemporaryDirectory() as scratch:
        variables = {"SYCL_DUMP_IMAGES": "1", "SYCL_DUMP_IMAGES_PREFIX": f"{scratch}/"}
        loaded = Path(scratch, "loaded")
        variables["SYCL_EMU_KEEP_MODULES"] = str(loaded)
        lab.run(Variant(device=emulator, variables=variables), incident.script, lab.steps)
        # An exception may be the very reason why no kernel was reached.
        checked = incident.failure.is_message and not incident.failure.is_exception
        if emulator and checked and lab.one_case and not any(loaded.glob("*")):
            yield Clue("the case loads no device code", ~Layer.COMPILER)
            return
        modules = sorted(Path(scratch).glob("*.spv"))
        if modules and shutil.which("spirv-val", path=incident.session.env["PATH"]):
            yield _validity(modules[:_MOST_MODULES], incident.session.env)


def _validity(modules: list[Path], env: dict[str, str]) -> Clue:
    for module in modules:
        done = supervise(["spirv-val", module.name], module.parent, env, _SECONDS)
        complaint = done.output.partition("\n")[0]
        if done.exit_code == 1 and not _HABITUAL.search(complaint):
            return Clue(f"spirv-val refuses its device code: {complaint[:200]}", Layer.COMPILER)
    return Clue("spirv-val finds nothing new in its device code")
