"""What the failure itself says, with nothing run again."""

import re
from collections.abc import Iterator

from sycl_suite import git
from sycl_suite.diagnosis.incident import Incident
from sycl_suite.diagnosis.layers import Clue, Layer, Weight
from sycl_suite.dialect.probes import COMPILER_CRASH
from sycl_suite.model import Outcome, Verdict

_CRASH = re.compile(r"killed by \w+ in (the program|[\w.+-]+): (\S*)")
_THROWN = re.compile(r"what\(\)|terminat\w+ (?:called|due|with)")
_OWNERS = {
    r"libsycl|libur_loader": Layer.LIBSYCL,
    r"libur_adapter_\w+|libpi_\w+": Layer.ADAPTER,
    r"libze_(?!loader)\w+|libig[cd]\w*|libintelocl|libcommon_clang": Layer.DRIVER,
    r"libcuda|libamdhip64": Layer.DRIVER,
}
_IN_CLANG = re.compile(r"current parser token|parser at end of file|LLVM IR generation of decl")
_DIAGNOSTIC = re.compile(r"^\S.*:\d+:\d+: (?:fatal )?error: ", re.M)
_MISSING_SYMBOL = re.compile(r"undefined (?:reference to|symbol:?) \W?(?:sycl::|_ZNK?4sycl)")
#: Findings about what a kernel's own code does.
_IN_KERNELS = {"out-of-bounds", "use-after-free", "misaligned", "address-space", "data-race"}
_IN_KERNELS |= {"barrier-divergence", "uninitialised", "undefined-behaviour"}


def clues(incident: Incident) -> Iterator[Clue]:
    if incident.failure.outcome is Outcome.BUILD_ERROR:
        yield _of_build(incident.attempt.output, timed_out=incident.attempt.exit_code is None)
    else:
        yield from _of_crash(incident.failure.signature)
        yield from _of_finding(incident)
    yield from _of_test(incident)


def _of_build(output: str, *, timed_out: bool) -> Clue:
    if crashed := COMPILER_CRASH.search(output):
        if _IN_CLANG.search(output, crashed.start()):
            return Clue("the compiler crashes before it optimises", Layer.FRONT_END, Weight.PROOF)
        return Clue("the compiler crashes", Layer.COMPILER, Weight.PROOF)
    if timed_out:
        return Clue("the build does not end", Layer.COMPILER | Layer.TEST, Weight.PROOF)
    if _MISSING_SYMBOL.search(output):
        return Clue("libsycl lacks a symbol that its headers use", Layer.LIBSYCL | Layer.TEST)
    optimiser = Layer.OPTIMISER if _DIAGNOSTIC.search(output) else Layer(0)
    return Clue("it does not build", ~(Layer.BACK_END | optimiser), Weight.PROOF)


def _of_crash(signature: str) -> Iterator[Clue]:
    # An exception is thrown far from what caused it.
    if not (crash := _CRASH.search(signature)) or _THROWN.search(signature):
        return
    module, function = crash.groups()
    if module == "the program" and function.startswith("sycl::"):
        yield Clue(f"it crashes in {function}, of SYCL's headers", Layer.LIBSYCL | Layer.TEST)
    elif module == "the program":
        yield Clue(f"it crashes in its own host code, in {function}", ~Layer.OPTIMISER)
    for pattern, layer in _OWNERS.items():
        if re.fullmatch(pattern, module):
            yield Clue(f"it crashes in {module}", layer | Layer.TEST)


def _of_finding(incident: Incident) -> Iterator[Clue]:
    kind = incident.finding
    # An emulator that somebody has changed may be what is wrong.
    checker = Layer(0) if incident.has_released_emulator else Layer.DRIVER
    if kind == "descriptor":
        text, suspects = "refuses a Level Zero descriptor", Layer.ADAPTER | Layer.TEST
    elif kind == "kernel-argument":
        text, suspects = "gets arguments that do not fit the kernel", ~Layer.OPTIMISER
    else:
        text, suspects = f"finds a fault in what it is given ({kind})", Layer.ANY
    if kind and kind != "unsupported":
        yield Clue(f"the emulator {text}", suspects & ~Layer.DRIVER | checker)


def _of_test(incident: Incident) -> Iterator[Clue]:
    script, released = incident.script, incident.has_released_toolchain
    unedited = git.is_unedited(script.path) if script.is_shipped else None
    # On the pinned release, a failure that is not known may come from a test's latest commit.
    if unedited and (not released or incident.result.verdict is Verdict.KNOWN):
        yield Clue("the test is the suite's own, unedited", ~Layer.TEST, Weight.PRESUMPTION)
    elif released and incident.has_released_emulator and not unedited:
        crash = _CRASH.search(incident.failure.signature)
        if unedited is False:
            text = "the test has been edited"
        elif incident.finding in _IN_KERNELS and not script.is_shipped:
            text = "the finding is in the test's kernel"
        elif crash and crash[1] == "the program" and not crash[2].startswith("sycl::"):
            text = "the crash is in the test's code"
        else:
            return
        yield Clue(
            f"{text}, and the toolchain is the pinned release", Layer.TEST, Weight.PRESUMPTION
        )
