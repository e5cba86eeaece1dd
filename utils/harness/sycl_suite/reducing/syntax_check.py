"""Turns down, in a tenth of a build's time, the many candidates that are no longer C++."""

import re
import shlex
import tempfile
from dataclasses import dataclass
from pathlib import Path

from sycl_suite import locations
from sycl_suite.diagnosis.incident import Incident
from sycl_suite.dialect import slots
from sycl_suite.reducing.recipe import Recipe
from sycl_suite.running import limits
from sycl_suite.supervision.process import supervise

_LEADING_INCLUDES = re.compile(r"(?:\s*#include <.+>)*")
#: A cut that earns one of these has brought in undefined behaviour that the emulator cannot see.
_UNDEFINED = ("return-type", "uninitialized", "return-stack-address", "array-bounds", "format")


@dataclass(frozen=True)
class SyntaxCheck:
    """Reads the program as plain C++, with its first headers precompiled."""

    command: list[str]
    env: dict[str, str]
    folder: Path

    @classmethod
    def of(cls, incident: Incident, recipe: Recipe, folder: Path) -> "SyntaxCheck":
        session = incident.session
        values = session.slot_values(incident.script, incident.device)
        words = shlex.split(slots.fill(recipe.steps[0].line, values))
        include = session.toolchain.prefix / "include"
        command = [words[0], "-std=c++17", "-O0", "-Wno-everything", "-ferror-limit=1"]
        command += [
            f"-isystem{top}" for top in (include, include / "sycl", f"{session.runtime}/include")
        ]
        command += [word for word in words if word.startswith(("-D", "-std="))]
        return cls(command + [f"-Werror={name}" for name in _UNDEFINED], session.env, folder)

    def accepts(self, text: str) -> bool:
        with tempfile.NamedTemporaryFile("w", dir=self.folder, suffix=".cpp") as file:
            file.write(text)
            file.flush()
            return self._run(*self._precompiled(text), "-fsyntax-only", file.name)

    def _precompiled(self, text: str) -> list[str]:
        leading = _LEADING_INCLUDES.match(text)
        lines = re.findall("#include <sycl/.+>", leading[0] if leading else "")
        header = self.folder / f"{locations.short_hash(repr(lines))}.hpp"
        product = header.with_suffix(".pch")
        # Others do without it while one worker makes it.
        if lines and not header.exists():
            header.write_text("\n".join(lines))
            self._run("-x", "c++-header", "-Xclang", "-emit-pch", str(header), "-o", str(product))
        return ["-include-pch", str(product)] if product.exists() else []

    def _run(self, *words: str) -> bool:
        command = [*self.command, *words]
        return supervise(command, self.folder, self.env, limits.BUILD_SECONDS).succeeded
