"""Finds the failure that a command is about: the test's latest, or one that a new run gives."""

import argparse
import dataclasses
import fnmatch
import sys
from pathlib import Path

from sycl_suite import arguments, child, sources, toolchain
from sycl_suite.diagnosis.incident import Incident
from sycl_suite.diagnosis.lab import Lab
from sycl_suite.errors import UsageError
from sycl_suite.model import NO_DEVICE, UNKNOWN_DEVICE, Failure, Run
from sycl_suite.running import arguments as run_arguments
from sycl_suite.running import session, workers
from sycl_suite.tracker import database, latest_failures
from sycl_suite.verdicts import known_issues

#: With one of these, the test is run anew.
_SETTINGS = ("toolchain", "seed", "inject", "full", "emulator_options")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_test(parser)
    parser.add_argument("--case", default="", metavar="GLOB", help="the failure of this case")
    database.add_argument(parser)
    known_issues.add_argument(parser)
    parser.add_argument(
        "--good",
        metavar="VERSION|PREFIX",
        help="a toolchain with which it passes (default: that of its last pass, or the pinned one)",
    )
    run_arguments.add_timeout(parser)
    group = parser.add_argument_group("to run the test anew, rather than take its latest failure")
    toolchain.add_argument(group)
    run_arguments.add_full(group)
    run_arguments.add_seed(group)
    run_arguments.add_emulator(group)


def good_toolchain(args: argparse.Namespace) -> toolchain.Toolchain | None:
    return toolchain.resolve(args.good) if args.good else None


def recorded(args: argparse.Namespace) -> Run | None:
    """A run whose one result has the failure as its first cause."""
    if args.seed == 0 or any(getattr(args, name) for name in _SETTINGS):
        return None
    tracker = database.Database(args.db)
    name = args.test
    if Path(name).is_file():
        name = sources.current().name_of(Path(name).resolve())
    runs = latest_failures.find(tracker, name, args.device)
    if len(tests := sorted({run.results[0].test for run in runs})) > 1:
        raise UsageError(f"'{args.test}' could be any of: {', '.join(tests)}")
    return _choose(runs, args.case)


def incident(args: argparse.Namespace) -> Incident:
    """One that happens again here and now."""
    run = recorded(args)
    # Somebody's log may not have named the device.
    is_placed = run and run.results[0].device != UNKNOWN_DEVICE
    if run and is_placed and _happens_again(found := _incident(run, args)):
        return found
    given = {name: getattr(args, name) for name in (*_SETTINGS, "timeout", "case", "known_issues")}
    if run and is_placed:
        _say(f"{run.results[0].label} no longer fails as it did")
        given |= {"toolchain": _toolchain_of(run), "full": run.full}
    _say(f"running {args.test}")
    flags = ["--full"] * given.pop("full") + ["--experiments=none"]
    flags += child.options(**given, devices=args.device or (run and _device_of(run)))
    fresh = child.run([*flags, *["--seed=0"] * (args.seed == 0), "--", _path_of(args, run)])
    alone = [dataclasses.replace(fresh, results=[result]) for result in fresh.by_urgency()]
    if not (run := _choose(alone, args.case)):
        raise UsageError(f"'{args.test}' has no failure: it {_fate(fresh)}")
    return _incident(run, args)


def _fate(run: Run) -> str:
    reasons = [result.reason for result in run.results if not result.outcome.ran]
    return "passes" if len(reasons) < len(run.results) else f"did not run ({'; '.join(reasons)})"


def _choose(runs: list[Run], pattern: str) -> Run | None:
    """One that blocks goes before one that is known."""
    for run in sorted(runs, key=lambda run: not run.results[0].verdict.blocks):
        result = run.results[0]
        chosen = [
            cause
            for cause in result.causes
            if not pattern or cause.case == pattern or fnmatch.fnmatchcase(cause.case, pattern)
        ]
        result.causes = sorted(chosen, key=lambda cause: _is_excused(run, cause))
        if result.failing_attempt:
            return run
    return None


def _is_excused(run: Run, cause: Failure) -> bool:
    return any(f == cause and f.excuse for a in run.results[0].attempts for f in a.failures)


def _device_of(run: Run) -> str:
    device = run.results[0].device
    return ";".join(run.devices) if device in (NO_DEVICE, UNKNOWN_DEVICE) else device


def _path_of(args: argparse.Namespace, run: Run | None) -> str:
    """The user may have given only the end of its name."""
    return run.results[0].test if run and not Path(args.test).exists() else str(args.test)


def _toolchain_of(run: Run) -> str | None:
    """A result that another machine recorded names a prefix of that machine."""
    if run.prefix and Path(run.prefix, "lib").is_dir():
        return run.prefix
    return run.toolchain if toolchain.RELEASE.fullmatch(run.toolchain) else None


def _incident(run: Run, args: argparse.Namespace) -> Incident:
    options = session.Options(
        devices=_device_of(run) or None,
        toolchain=_toolchain_of(run),
        timeout=args.timeout,
        full=run.full,
        inject=run.inject,
        emulator_options=run.emulator_options,
    )
    current = session.start(options)
    scripts = current.find([_path_of(args, run)])
    if len(scripts) != 1:
        raise UsageError(f"'{args.test}' is {len(scripts)} tests: name one")
    about = {name: getattr(run, name) for name in ("revision", "subject", "link")}
    current.run = dataclasses.replace(current.run, **about)
    return Incident.of(current, scripts[0], run.results[0], args.db)


def _happens_again(found: Incident) -> bool:
    return workers.alone(lambda: Lab(found).reproduces)


def _say(words: str) -> None:
    print(f"sycl-suite: {words}", file=sys.stderr, flush=True)
