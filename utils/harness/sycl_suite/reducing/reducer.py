"""Tries cuts until none is left or the time is up, and always holds a program that fails."""

import functools
import itertools
import re
import shutil
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from sycl_suite.diagnosis.incident import kind_of_finding
from sycl_suite.model import Outcome
from sycl_suite.reducing import cuts, cvise, inlining, scaffolding, unused
from sycl_suite.reducing.oracle import Oracle
from sycl_suite.reducing.syntax_check import SyntaxCheck
from sycl_suite.running import workers

Cut = Callable[[str], Iterable[str]]

_TIDYING: list[Cut] = [unused.candidates, scaffolding.rewrites, inlining.candidates]
_TIDYING += [cuts.bare_blocks, cuts.fewer_includes]
_CUTS: dict[str, Cut] = {
    "one case": cuts.statements_of_main,
    "one type": cuts.type_lists,
    "statements": cuts.actions,
    "conditions and loops": cuts.wrappers,
    "declarations": cuts.statements,
    "values": cuts.value_lists,
}
#: These choose among what a test does, and leave each thing that it does as it is.
_SHALLOW_CUTS: dict[str, Cut] = {
    "one case": cuts.cases_of_main,
    "conditions and loops": cuts.wrappers,
    "values": cuts.value_lists,
}
_STYLE = (
    "{BasedOnStyle: LLVM, ColumnLimit: 100, MaxEmptyLinesToKeep: 0, SortIncludes: Never, "
    "FixNamespaceComments: false}"
)


class Reducer:
    def __init__(
        self,
        oracle: Oracle,
        text: str,
        deadline: float,
        jobs: int,
        keep: Callable[[str, str], None],
    ) -> None:
        """`keep` gets each better program, and the name of the cut that gave it."""
        self._oracle, self._deadline, self._jobs, self._keep = oracle, deadline, jobs, keep
        self._refused: set[str] = set()
        self._tidied: set[tuple[str, str]] = set()
        self._accept(text, "inlined headers")

    def run(self) -> None:
        case = self._oracle.incident.failure.case
        first: list[Cut] = [
            lambda text: cuts.other_cases(text, case),
            cuts.conditionals,
            cuts.includes_first,
        ]
        self._tidy("one case", [*first[not case :], *_TIDYING])
        self._repeat("plain output", scaffolding.plain_show)
        self._pin_the_values()
        before = ""
        while before != self.best and self._has_time:
            before = self.best
            for name, cut in (_CUTS if self._may_cut_deep else _SHALLOW_CUTS).items():
                self._repeat(name, cut)
                self._tidy("helpers", _TIDYING)
        self._tidy("headers", [cuts.one_sycl_header, cuts.fewer_includes])
        if self._has_time and self._may_cut_deep and shutil.which("cvise"):
            for text in cvise.reduce(self._oracle, self.best, self._deadline, self._jobs):
                self._accept(text, "C-Vise")

    @property
    def _has_time(self) -> bool:
        return time.monotonic() < self._deadline

    @property
    def _may_cut_deep(self) -> bool:
        """Where an operation wrongly does nothing, a program without it prints the same values."""
        failure = self._oracle.incident.failure
        dies = failure.outcome in (Outcome.CRASH, Outcome.BUILD_ERROR)
        asserted = "Assertion" in failure.signature and failure.outcome is Outcome.CRASH
        self_evident = failure.is_exception or kind_of_finding(failure) or (dies and not asserted)
        return bool(self._oracle.control or self_evident)

    def _pin_the_values(self) -> None:
        """With nothing that passes, only they keep a wrong value from becoming any wrong value."""
        if not self._oracle.control and self._oracle.incident.failure.is_message:
            twice = [self.best] * 2
            lines = [*workers.run_until(self._deadline, twice, self._lines_of, self._jobs)]
            if len(lines) == 2 and lines[0] and lines[0] == lines[1]:
                self._oracle = replace(self._oracle, exact_line=lines[0])

    def _lines_of(self, text: str) -> Iterator[str | None]:
        yield self._oracle.line_of(text)

    def _tidy(self, name: str, chosen: Sequence[Cut]) -> None:
        """These cuts should change nothing, so one build checks them all."""
        if (self.best, name) in self._tidied:
            return
        self._tidied.add((self.best, name))
        if check := self._oracle.syntax:
            work = functools.partial(_all_at_once, chosen=chosen, check=check)
            tidied = [*workers.run_until(self._deadline, [self.best], work, 1)]
            if tidied == [self.best] or self._take_first(name, tidied) is not None:
                return
        for cut in chosen:
            self._repeat(name, cut)

    def _repeat(self, name: str, cut: Cut) -> None:
        """Goes on behind each success, since what failed before it will mostly fail again."""
        refused = 0
        while True:
            place = self._take_first(name, itertools.islice(cut(self.best), refused, None))
            if place is None:
                return
            refused += place

    def _take_first(self, name: str, candidates: Iterable[str]) -> int | None:
        """Accepts the first that still fails, and returns its place."""
        fresh = (pair for pair in enumerate(candidates) if self._is_fresh(pair[1]))
        while self._has_time and (batch := list(itertools.islice(fresh, self._jobs))):
            texts = [text for _, text in batch]
            kept = dict(
                workers.run_until(self._deadline, [*enumerate(texts)], self._try, self._jobs)
            )
            self._refused |= {_essence(texts[place]) for place in kept if not kept[place]}
            for place, (index, _) in enumerate(batch):
                if text := kept.get(place):
                    self._accept(text, name)
                    return index
        return None

    def _try(self, task: tuple[int, str]) -> Iterator[tuple[int, str]]:
        """The candidate without what it leaves unused, or nothing if it no longer fails."""
        (place, text), check = task, self._oracle.syntax
        if check and not check.accepts(text):
            yield place, ""
            return
        swept = (each for each in unused.candidates(text) if each != text)
        text = next((each for each in swept if check and check.accepts(each)), text)
        yield place, "" if self._oracle.line_of(text) is None else text

    def _is_fresh(self, text: str) -> bool:
        return _essence(text) not in self._refused

    def _accept(self, text: str, how: str) -> None:
        self.best = self._formatted(f"{text.strip()}\n")
        self._refused |= {_essence(text), _essence(self.best)}
        self._keep(self.best, how)

    def _formatted(self, text: str) -> str:
        if not (
            tool := shutil.which("clang-format", path=self._oracle.incident.session.env["PATH"])
        ):
            return re.sub(r"\n\s*\n", "\n", text)
        command = [tool, f"--style={_STYLE}"]
        return subprocess.run(
            command, input=text, capture_output=True, text=True, check=True
        ).stdout


def _all_at_once(text: str, chosen: Sequence[Cut], check: SyntaxCheck) -> Iterator[str]:
    seen = {text}
    while True:
        for candidate in (each for cut in chosen for each in cut(text) if each not in seen):
            seen.add(candidate)
            if check.accepts(candidate):
                text = candidate
                break
        else:
            yield text
            return


def _essence(text: str) -> str:
    return "".join(text.split())
