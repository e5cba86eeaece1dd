"""Tells the optimiser from the front end, and finds the pass that breaks the test."""

import re
import shlex
from collections.abc import Iterator

from sycl_suite import locations
from sycl_suite.diagnosis.lab import Answer, Lab, Variant
from sycl_suite.diagnosis.layers import Clue, Layer, Weight
from sycl_suite.dialect.steps import Step
from sycl_suite.model import Outcome
from sycl_suite.supervision import symbols
from sycl_suite.supervision.backtrace import short_name

#: Each takes away a freedom that a faulty test may not have reckoned with.
_FORGIVING = "-fno-strict-aliasing -fwrapv -ffp-model=precise"
#: One more would turn the list of passes off.
_NO_LIMIT = 2**31 - 2
_PASS = re.compile(r"BISECT: running pass \((\d+)\) (.*)")


def levels(lab: Lab) -> Iterator[Clue]:
    answer = lab.ask(Variant(flags="-O0"))
    if answer is Answer.FAILS:
        yield Clue("it fails the same way at -O0", ~Layer.OPTIMISER, Weight.PROOF)
    if answer is not Answer.PASSES:
        return
    # A driver, or the code of the headers, may be what cannot stand the optimised form.
    others = Layer.LIBSYCL | Layer.DRIVER
    if lab.incident.failure.outcome is Outcome.BUILD_ERROR:
        yield Clue("it builds at -O0", Layer.OPTIMISER)
    elif lab.ask(Variant(flags=_FORGIVING)) is Answer.PASSES:
        text = f"it passes at -O0, and with {_FORGIVING}"
        yield Clue(text, Layer.OPTIMISER | Layer.TEST | others)
    else:
        yield Clue(f"it passes at -O0, but not with {_FORGIVING}", Layer.OPTIMISER | others)
        yield Clue("", ~Layer.LIBSYCL, Weight.PRESUMPTION)


def first_bad_pass(lab: Lab) -> Iterator[Clue]:
    """Of the device compiler, or failing that, of the host's."""
    for side, forward in (("device", "-Xarch_device"), ("host", "-Xarch_host")):
        if lab.ask(_up_to(0, forward)) is not Answer.PASSES:
            continue
        good, bad = 0, _logged(lab, forward, "tail -n 1")[0]
        while bad - good > 1:
            middle = (good + bad) // 2
            answer = lab.ask(_up_to(middle, forward))
            good, bad = (middle, bad) if answer is Answer.PASSES else (good, middle)
        if name := _logged(lab, forward, f"grep -F 'pass ({bad}) '")[1]:
            yield Clue(f"the first bad pass on the {side} is {name} (-opt-bisect-limit={bad})")
        return


def _up_to(limit: int, forward: str, *, verbose: bool = False) -> Variant:
    options = [f"-opt-bisect-limit={limit}", *["-opt-bisect-verbose=false"] * (not verbose)]
    return Variant(flags=shlex.join(w for each in options for w in (forward, f"-mllvm={each}")))


def _logged(lab: Lab, forward: str, pick: str) -> tuple[int, str]:
    """One line of the compiler's list of passes, which is too long to keep."""

    def filtered(step: Step) -> Step:
        line = f"{step.line} 2>&1 | grep ^BISECT | {pick} || true"
        return Step(line, locations.short_hash(line)) if step.only_compiles else step

    steps = [filtered(step) for step in lab.steps if step.build_key]
    variant = _up_to(_NO_LIMIT, forward, verbose=True)
    found = _PASS.findall(lab.run(variant, lab.incident.script, steps).output)
    return max(((int(number), _readable(name)) for number, name in found), default=(0, ""))


def _readable(text: str) -> str:
    return re.sub(r"\b_Z\w+", lambda name: short_name(symbols.demangled(name[0].encode())), text)
