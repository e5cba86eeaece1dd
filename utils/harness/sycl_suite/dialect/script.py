"""Reads a test file with lit's parser, and expands its RUN lines for one device."""

import re
from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import lit.Test
import lit.TestRunner
from lit.BooleanExpression import BooleanExpression

from sycl_suite.dialect import near_misses, substitutions
from sycl_suite.dialect.steps import Step, split_into_steps
from sycl_suite.errors import UsageError

_RUNS_ON_DEVICE = re.compile(r"%\{run(-unfiltered-devices)?\}")
_CONDITION = re.compile(r"%if (.*?)%\{")
_FEATURE = re.compile(r"(?:[-+=.\w]|\{\{.+?\}\})+")
_DEEPEST_SUBSTITUTION = 10


@dataclass(frozen=True)
class Script:
    name: str
    path: Path
    #: The highest folder whose lit.local.cfg applies.
    suite_root: Path
    #: lit's TestingConfig, after every lit.local.cfg above the test.
    config: Any
    directives: list[Any]
    requires: list[str]
    unsupported: list[str]
    xfails: list[str]
    #: The directives, and the values of the config's substitutions that they use.
    text: str
    #: What is wrong with the file. Such a test fails without running.
    error: str = ""

    @property
    def needs_device(self) -> bool:
        return bool(_RUNS_ON_DEVICE.search(self.text))

    @property
    def compiles(self) -> bool:
        return "%{build}" in self.text or "%clang" in self.text

    @cached_property
    def features_used(self) -> set[str]:
        conditions = _CONDITION.findall(self.text)
        expressions = " ".join([*self.requires, *self.unsupported, *self.xfails, *conditions])
        return {name for name in _FEATURE.findall(expressions) if "{{" not in name}

    @property
    def environment(self) -> dict[str, str]:
        """The variables that a lit.local.cfg has set."""
        own, inherited = self.config.environment, self.config.inherited_environment
        return {} if own == inherited else dict(own.items() - inherited.items())

    def reason_to_skip(self, features: Set[str]) -> str:
        if self.config.unsupported:
            return "lit.local.cfg marks the folder unsupported"
        if missing := [need for need in self.requires if not _holds(need, features)]:
            return f"requires {', '.join(missing)}"
        if present := [bar for bar in self.unsupported if _holds(bar, features)]:
            return f"unsupported with {', '.join(present)}"
        return ""

    def expected_to_fail(self, features: Set[str]) -> bool:
        return any(_holds(condition, features) for condition in self.xfails)

    def with_command(self, name: str, command: str) -> "Script":
        """A test beside this one, with this one RUN line."""
        text = with_custom_substitutions(command, self.config)
        path = self.path.with_name(name)
        return Script(name, path, self.suite_root, self.config, [command], [], [], [], text)

    def steps(self, features: Set[str]) -> list[Step]:
        try:
            return split_into_steps(expand(self.directives, self.config, self.text, features))
        except ValueError as error:
            raise UsageError(f"{self.path}: {error}") from error


def expand(directives: list[Any], config: Any, text: str, features: Set[str]) -> list[str]:
    table = [*config.substitutions, *substitutions.used_in(text)]
    lines = lit.TestRunner.applySubstitutions(directives, table, features, _DEEPEST_SUBSTITUTION)
    return [re.sub(r"^%dbg\([^)]*\)\s*", "", line) for line in lines]


def _holds(expression: str, features: Set[str]) -> bool:
    return expression == "*" or bool(BooleanExpression.evaluate(expression, features))


class _Unconditional(lit.Test.Test):  # type: ignore[misc]
    """lit would judge the conditions as it parses; they are judged later, for each device."""

    def getSourcePath(self) -> str:
        return str(self.file_path)

    def getMissingRequiredFeatures(self) -> list[str]:
        return []

    def getUnsupportedFeatures(self) -> list[str]:
        return []


def read(name: str, path: Path, suite: Any, config: Any) -> Script:
    test = _Unconditional(suite, (name,), config, path)
    try:
        directives = lit.TestRunner.parseIntegratedTestScript(test)
        source = path.read_text("utf-8-sig", "replace")
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error
    if isinstance(directives, lit.Test.Result):
        if not near_misses.first_in(source, ""):
            helper = "no 'RUN" in directives.output
            hint = " (helpers belong in a folder named Inputs)" if helper else ""
            raise UsageError(f"{path}: {directives.output}{hint}")
        directives = []
    text = "\n".join(getattr(line, "command", None) or line.body for line in directives)
    text = with_custom_substitutions(text, config)
    requires = [*config.required_features, *test.requires]
    conditions = (requires, [*config.unsupported_features, *test.unsupported], test.xfails)
    mistake = near_misses.first_in(source, text)
    root = Path(suite.source_root)
    return Script(name, path, root, config, directives, *conditions, text, mistake)


def with_custom_substitutions(text: str, config: Any) -> str:
    unused = list(config.substitutions)
    while used := [pair for pair in unused if re.search(pair[0], text)]:
        text += "".join(f"\n{value}" for _, value in used)
        unused = [pair for pair in unused if pair not in used]
    return text
