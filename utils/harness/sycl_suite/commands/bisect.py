"""Finds the toolchain at which a test changes state, or judges one for `git bisect run`."""

import argparse
from pathlib import Path
from typing import NoReturn

from sycl_suite import arguments, bisection, child
from sycl_suite.devices import names
from sycl_suite.errors import UsageError
from sycl_suite.model import Outcome, Run, Verdict
from sycl_suite.reports.summary import printable
from sycl_suite.running.arguments import add_timeout
from sycl_suite.statistics import Rate
from sycl_suite.tracker import database, survey

# git takes every status from 1 to 127 but 125 for "bad", so wrong usage cannot be 2 here.
_GOOD, _BAD, _SKIP, _ABORT = 0, 1, 125, 128


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_test(parser)
    parser.add_argument(
        "toolchains", nargs="+", metavar="TOOLCHAIN", help="versions or prefixes, oldest first"
    )
    parser.add_argument("--case", default="", metavar="NAME", help="only this case of the test")
    parser.add_argument(
        "--build-errors",
        action="store_true",
        help="count a test that does not build as failing, not as untestable",
    )
    arguments.add_confidence(parser, "the lowest that its history or these runs allow")
    add_timeout(parser)
    database.add_argument(parser)
    parser.epilog = (
        "With one toolchain the exit status suits git bisect run: 0 passes, 1 fails, "
        "125 cannot be tested, 128 wrong usage. With several: 0 a change was found, 1 none."
    )

    def error(message: str) -> NoReturn:
        parser.exit(_ABORT, f"{parser.format_usage()}{parser.prog}: error: {message}\n")

    parser.error = error  # type: ignore[method-assign]


def main(args: argparse.Namespace) -> int:
    try:
        if not Path(args.test).is_file():
            raise UsageError(f"there is no test file '{args.test}'")
        if len(set(args.toolchains)) < len(args.toolchains):
            raise UsageError("a toolchain is in the list twice")
        if args.device:
            names.parse_list(args.device)
        trials = _Trials(args)
        if len(args.toolchains) == 1:
            return {True: _BAD, False: _GOOD, None: _SKIP}[trials.fails(args.toolchains[0])]
        return _search(args.toolchains, trials)
    except UsageError as error:
        error.exit_status = _ABORT
        raise


def _search(toolchains: list[str], trials: "_Trials") -> int:
    # A flake that shows on the way makes the earlier passes too few, so the search starts over.
    runs = 0
    while runs != trials.runs:
        runs = trials.runs
        boundary = bisection.first_change(toolchains, trials.fails)
    if not boundary:
        if sum(trials.fails(name) is not None for name in toolchains) < 2:
            print("Fewer than two of the toolchains could be tested.")
            return _SKIP
        print("The test is in the same state with every toolchain that could be tested.")
        return 1
    state = "fails" if trials.fails(boundary.after) else "passes"
    print(
        f"The test first {state} with {boundary.after}; the last one before is {boundary.before}."
    )
    if boundary.untested:
        print(f"The change may be in one that could not be tested: {', '.join(boundary.untested)}")
    return 0


class _Trials:
    """Runs the test with a toolchain, as often as its flakiness requires, and remembers."""

    def __init__(self, args: argparse.Namespace) -> None:
        self._args = args
        self._states: dict[str, bool | None] = {}
        tracker = database.Database(args.db)
        rate = args.rate or survey.lowest_flake_rate(tracker, args.test, args.device)
        self.runs = arguments.repeats(rate, args.confidence) if rate else 1

    def fails(self, toolchain: str) -> bool | None:
        if toolchain not in self._states:
            state, why = self._try(toolchain)
            self._states[toolchain] = state
            print(printable(f"{toolchain}: {why}"), flush=True)
        return self._states[toolchain]

    def _try(self, toolchain: str) -> tuple[bool | None, str]:
        args = self._args
        options = child.options(
            toolchain=toolchain, devices=args.device, timeout=args.timeout, repeat=self.runs
        )
        try:
            run = child.run([*options, "--experiments=none", "--", args.test], case=args.case)
        except UsageError as error:
            return None, f"cannot be tested: {error}"
        return self._state(run)

    def _state(self, run: Run) -> tuple[bool | None, str]:
        sound = [r for r in run.results if r.verdict is not Verdict.INFRASTRUCTURE]
        attempts = [attempt for r in sound for attempt in r.attempts if attempt.outcome.ran]
        failed = [attempt for attempt in attempts if attempt.outcome.failed]
        if failed and failed[0].outcome is Outcome.BUILD_ERROR:
            return self._args.build_errors or None, f"does not build: {failed[0].signature}"
        if failed:
            for result in sound:
                self._learn(
                    Rate(sum(a.outcome.failed for a in result.attempts), len(result.attempts))
                )
            return True, f"fails ({len(failed)} of {len(attempts)} runs): {failed[0].failures[0]}"
        if not attempts or not run.complete or len(sound) < len(run.results):
            why = next((r.reason for r in run.by_urgency() if r.reason), "the run was cut short")
            return None, f"cannot be tested: {why}"
        return False, f"passes ({len(attempts)} of {len(attempts)} runs)"

    def _learn(self, seen: Rate) -> None:
        """Repeats more from now on, if `seen` is the first sign that the test flakes."""
        if self.runs == 1 and 0 < seen.events < seen.trials:
            self.runs = arguments.repeats(seen.interval[0], self._args.confidence)
            self._states = {name: s for name, s in self._states.items() if s is not False}
