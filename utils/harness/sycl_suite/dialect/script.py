"""Reads a test file with lit's parser, and expands its RUN lines for one device."""

import re
from collections.abc import Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import lit.Test
import lit.TestRunner
from lit.BooleanExpression import BooleanExpression

from sycl_suite import locations
from sycl_suite.devices import features as all_features
from sycl_suite.dialect import drivers, near_misses, substitutions
from sycl_suite.dialect.config import Mode
from sycl_suite.dialect.directives import Extras
from sycl_suite.dialect.steps import Step, as_lit_reads_it, split_into_steps
from sycl_suite.errors import UsageError

_RUNS_ON_DEVICE = re.compile(r"%\{run(-unfiltered-devices)?\}")
_RUNS = re.compile(r"%\{run(-unfiltered-devices|-aux)?\}")
_CONDITION = re.compile(r"%if (.*?)%\{")
_FEATURE = re.compile(r"(?:[-+=.\w]|\{\{.+?\}\})+")
_DEEPEST_SUBSTITUTION = 10


class FaultyTestError(UsageError):
    """Its RUN lines cannot be expanded."""


@dataclass(frozen=True)
class Script:
    name: str
    path: Path
    #: The highest folder whose lit.local.cfg applies.
    suite_root: Path
    #: lit's TestingConfig, after every lit.local.cfg above the test.
    config: Any
    directives: list[Any] = field(default_factory=list)
    requires: list[str] = field(default_factory=list)
    unsupported: list[str] = field(default_factory=list)
    xfails: list[str] = field(default_factory=list)
    #: The directives, and the values of the config's substitutions that they use.
    text: str = ""
    driver_needs: drivers.Needs = field(default_factory=drivers.Needs)
    #: The links and reasons that the file gives for its XFAIL, and for its UNSUPPORTED.
    xfail_remark: str = ""
    unsupported_remark: str = ""
    #: ALLOW_RETRIES: its author knows it for a flake that passes within so many retries.
    retries: int = 0
    #: What is wrong with the file. Such a test fails without running.
    error: str = ""

    @property
    def needs_device(self) -> bool:
        return bool(_RUNS_ON_DEVICE.search(self.text))

    @property
    def is_shipped(self) -> bool:
        """Whether it is one of this project's own tests."""
        own = self.suite_root == locations.ROOT and not self.config.intel_llvm
        return own and self.name.partition("/")[0] in (*locations.SUITES, "utils")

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
            remark = self.unsupported_remark and f" ({self.unsupported_remark})"
            return f"unsupported with {', '.join(present)}{remark}"
        return ""

    def expected_to_fail(self, features: Set[str]) -> bool:
        return any(_holds(condition, features) for condition in self.xfails)

    def blames_hardware(self, features: Set[str]) -> bool:
        """Whether its XFAIL holds only because the reference runtime stands in for a card."""
        played = all_features.played(features, backend_too=self.config.intel_llvm)
        return not self.expected_to_fail(features - played)

    def with_command(self, name: str, command: str) -> "Script":
        """A test beside this one, with this one RUN line."""
        text = with_custom_substitutions(command, self.config)
        path = self.path.with_name(name)
        return Script(name, path, self.suite_root, self.config, [command], text=text)

    def steps(self, features: Set[str]) -> list[Step]:
        try:
            lines = expand(self.directives, self.config, self.text, features)
            for line in lines:
                substitutions.refuse_unknown(line, self.text)
        except (ValueError, re.error) as error:
            raise FaultyTestError(str(error)) from error
        return split_into_steps([*map(as_lit_reads_it, lines)] if self.config.intel_llvm else lines)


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
    """Whatever is wrong with the file is that test's `error`."""
    empty = Script(name, path, Path(suite.source_root), config)
    try:
        if config.error:
            raise ValueError(config.error)
        if not path.is_file():
            raise ValueError("it is no file, or a link to nothing")
        return _parsed(empty, suite)
    except (ValueError, OSError, LookupError, re.error) as error:
        # lit does not open the files of such a folder.
        return empty if config.unsupported else replace(empty, error=str(error))


def _parsed(empty: Script, suite: Any) -> Script:
    config, extras = empty.config, Extras()
    test = _Unconditional(suite, (empty.name,), config, empty.path)
    parsed = lit.TestRunner.parseIntegratedTestScript(test, extras.parsers(), require_script=False)
    if isinstance(parsed, lit.Test.Result):
        raise ValueError(parsed.output)
    directives = [*parsed, *extras.commands]
    source = empty.path.read_text("utf-8-sig", "replace")
    mistake = near_misses.first_in(source, _text_of(directives, config))
    if not mistake and not any(hasattr(directive, "command") for directive in directives):
        raise ValueError("Test has no 'RUN:' line (helpers belong in a folder named Inputs)")
    for condition in (
        *config.required_features,
        *config.unsupported_features,
        *config.xfail_features,
    ):
        _holds(condition, set())
    directives = [line for line in directives if _belongs_to_mode(line, config)]
    return replace(
        empty,
        directives=directives,
        requires=[*config.required_features, *test.requires],
        unsupported=[*config.unsupported_features, *test.unsupported],
        xfails=[*config.xfail_features, *test.xfails],
        text=_text_of(directives, config),
        driver_needs=extras.drivers,
        xfail_remark=", ".join(extras.remarks["XFAIL"]),
        unsupported_remark=", ".join(extras.remarks["UNSUPPORTED"]),
        error="" if config.unsupported else mistake,
        retries=test.allowed_retries,
    )


def _belongs_to_mode(directive: Any, config: Any) -> bool:
    if config.test_mode == Mode.FULL or not hasattr(directive, "command"):
        return True
    runs = _RUNS.search(_text_of([directive], config))
    return bool(runs) == (Mode(config.test_mode) is Mode.RUN_ONLY)


def _text_of(directives: list[Any], config: Any) -> str:
    text = "\n".join(getattr(line, "command", None) or line.body for line in directives)
    return with_custom_substitutions(text, config)


def with_custom_substitutions(text: str, config: Any) -> str:
    unused = list(config.substitutions)
    # %{build} has the compiler in it, which a config may have added to.
    while used := [
        p for p in unused if re.search(p[0], text.replace("%{build}", "%{build}%clangxx"))
    ]:
        text += "".join(f"\n{value}" for _, value in used)
        unused = [pair for pair in unused if pair not in used]
    return text
