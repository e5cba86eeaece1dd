"""The directives that intel/llvm has beside lit's own."""

import re
from functools import partial
from typing import Any

from lit.TestRunner import CommandDirective, IntegratedTestKeywordParser, ParserKind

from sycl_suite.dialect import drivers

_REMARKS = ("XFAIL-TRACKER", "UNSUPPORTED-TRACKER", "UNSUPPORTED-INTENDED")


class Extras:
    """Gathers them while lit parses a file."""

    def __init__(self) -> None:
        #: The RUN-IF lines. intel/llvm runs them after all others, wherever they stand.
        self.commands: list[Any] = []
        self.drivers = drivers.Needs()
        #: By the directive that they explain.
        self.remarks: dict[str, list[str]] = {"XFAIL": [], "UNSUPPORTED": []}

    def parsers(self) -> list[Any]:
        handlers = {
            "RUN-IF": self._run_if,
            **{name: partial(self._driver, name) for name in drivers.DIRECTIVES},
            **{name: partial(self._remark, name) for name in _REMARKS},
        }
        return [
            IntegratedTestKeywordParser(f"{name}:", ParserKind.CUSTOM, handler)
            for name, handler in handlers.items()
        ]

    def _run_if(self, number: int, line: str, _: object) -> None:
        condition, _, command = map(str.strip, line.partition(","))
        if not condition or not command or command.endswith("\\"):
            raise ValueError(f"line {number}: RUN-IF takes 'CONDITION, COMMAND', on one line")
        if braced := re.fullmatch(r"%\{\s(.*)%\}", command):
            command = braced[1]
        conditional = f"%if {condition} %{{ {command} %}}"
        self.commands.append(CommandDirective(number, number, "RUN:", conditional))

    def _driver(self, directive: str, number: int, line: str, _: object) -> None:
        self.drivers.add(directive, line)

    def _remark(self, directive: str, number: int, line: str, _: object) -> None:
        self.remarks[directive.partition("-")[0]].append(line.strip())
