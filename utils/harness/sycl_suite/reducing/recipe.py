"""The one command that builds a failing program, the one that runs it, and its whole source."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from sycl_suite.diagnosis.incident import Incident
from sycl_suite.diagnosis.lab import Lab, Variant
from sycl_suite.dialect import slots
from sycl_suite.dialect.slots import Slot
from sycl_suite.dialect.steps import Step
from sycl_suite.errors import UsageError
from sycl_suite.reducing import syntax

_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*(?:"(.+)"|<(.+)>|(\w+)).*', re.M)
_ONCE = re.compile(r"^[ \t]*#[ \t]*pragma[ \t]+once.*", re.M)
_SOURCES = (".cpp", ".cc", ".cxx")
_CHECK = re.compile(r"^[ \t]*//[ \t]*[A-Z][\w-]*(?<!RUN)(?<!REQUIRES)(?<!UNSUPPORTED):.*\n", re.M)
_SPACES = re.compile(r"^(\S+) +")
_DEEPEST_INCLUDE = 64
_OWN_FILES = re.compile(
    rf" -I ?(?:{Slot.ROOT}|{Slot.SOURCE_DIR}|{Slot.SUITE_ROOT})\S*| -D\w+=\S*{Slot.TEMP}\S*"
    rf"| {Slot.SOURCE_DIR}\S+\.(?:cpp|cc|cxx)(?!\S)"
)


@dataclass(frozen=True)
class Recipe:
    #: They read no file of the test's but Slot.SOURCE.
    steps: list[Step]
    #: With the test's own headers and further sources in it.
    source: str
    #: FileCheck's directives, which have to stay as they are.
    checks: str = ""


def of(lab: Lab) -> Recipe:
    """Call it only in a worker, for a failure that reproduces."""
    incident = lab.incident
    *builds, last = _steps_that_fail(lab)
    compiles = [step for step in (*builds, last) if step.compiles and Slot.SOURCE in step.line]
    if not compiles or incident.script.path.suffix not in _SOURCES:
        raise UsageError(
            f"{incident.script.name} is no C++ program of its own, so it is not reduced"
        )
    used = [step for step in compiles if _product(step) in last.line.split()]
    build = last if last.compiles else (used or compiles)[-1]
    values = incident.session.slot_values(incident.script, incident.device)
    words = shlex.split(slots.fill(build.line, values))
    sources = [Path(word) for word in words if word.endswith(_SOURCES) and Path(word).is_file()]
    inliner = _Inliner(words)
    source = "\n".join(inliner.text_of(path) for path in dict.fromkeys(sources))
    checked = "FileCheck" in last.line
    checks = "".join(_CHECK.findall(_read(incident.script.path))) if checked else ""
    steps = [replace(step, line=_OWN_FILES.sub("", step.line)) for step in {build: 0, last: 0}]
    return Recipe(steps, source, checks)


def _steps_that_fail(lab: Lab) -> list[Step]:
    """The builds, and the first step that shows the failure with only them before it."""
    incident = lab.incident
    for index, step in enumerate(lab.steps):
        tried = [*(each for each in lab.steps[:index] if each.build_key), step]
        if incident.failure in lab.run(Variant(), incident.script, tried).failure_set:
            return tried
    raise UsageError("the failure needs several RUN lines, and only one program can be reduced")


def _product(step: Step) -> str:
    return next((value for option, value in pairwise(step.line.split()) if option == "-o"), "")


def _read(path: Path) -> str:
    return path.read_text("utf-8-sig", "replace")


class _Inliner:
    """Of the headers that a compiler command finds outside the system's folders."""

    def __init__(self, words: list[str]) -> None:
        self._folders = [Path(value) for value in _values(words, "-I")]
        self._macros = dict(value.partition("=")[::2] for value in _values(words, "-D"))
        self._once: set[Path] = set()

    def text_of(self, path: Path, depth: int = 0) -> str:
        text = syntax.without_comments(_read(path))
        if path.resolve() in self._once or depth > _DEEPEST_INCLUDE:
            return ""
        if _ONCE.search(text):
            self._once.add(path.resolve())

        def inline(include: re.Match[str]) -> str:
            name = include[1] or include[2] or self._macros.get(include[3], "").strip('"')
            places = (top / name for top in (*[path.parent] * (not include[2]), *self._folders))
            header = next(filter(Path.is_file, places), None)
            return self.text_of(header, depth + 1) if header else include[0]

        for name, value in self._macros.items():
            if re.search(rf"# *include +{name}\b", text) and Path(value.strip('"')).is_file():
                text = f"#define {name}\n{text}"
        return _INCLUDE.sub(inline, _ONCE.sub("", text))


def _values(words: list[str], option: str) -> Iterator[str]:
    for word, following in pairwise([*words, ""]):
        if word.startswith(option):
            yield word.removeprefix(option) or following


def commands(incident: Incident, steps: list[Step], name: str) -> list[str]:
    """As a person would type them, beside the file."""
    values = incident.session.slot_values(incident.script, incident.device)
    tools = (f"{incident.session.runtime}/bin/", f"{incident.session.toolchain.prefix}/bin/")
    plain: dict[str, list[str]] = {
        slot: [word.removeprefix(tools[0]).removeprefix(tools[1]) for word in words]
        for slot, words in values.items()
    }
    plain |= {Slot.SOURCE: [name], Slot.TEMP: [f"./{Path(name).stem}"], Slot.TEMP_DIR: ["."]}
    return [_SPACES.sub(r"\1 ", slots.fill(step.line, plain).strip(), count=1) for step in steps]
