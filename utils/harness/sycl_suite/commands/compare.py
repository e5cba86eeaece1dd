"""Shows what changed between two runs or two toolchains, case by case."""

import argparse
import random
import sys
from collections import Counter
from pathlib import Path

from sycl_suite import child, comparison, result_file
from sycl_suite.errors import UsageError
from sycl_suite.model import ExitStatus, Run, Verdict
from sycl_suite.reports.summary import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    side = "a file that --json wrote, or a toolchain (VERSION or PREFIX) to run the tests with"
    parser.add_argument("old", metavar="OLD", help=side)
    parser.add_argument("new", metavar="NEW", help="the same")
    parser.add_argument("paths", nargs="*", metavar="PATH", help="tests to run with a toolchain")
    parser.add_argument("--devices", metavar="LIST", help="devices to run them on")
    parser.epilog = (
        "Exit status: 0 nothing broke, 1 something broke or stopped running, "
        "3 a run gave no verdict."
    )


def main(args: argparse.Namespace) -> int:
    seed = random.randrange(1, 2**31)
    old, new = (_side(name, args, seed) for name in (args.old, args.new))
    ran = {result.label for result in old.results if result.outcome.ran}
    if not ran & {result.label for result in new.results}:
        raise UsageError("no test ran on the same device on both sides, so nothing can be compared")
    differences = comparison.compare(old, new)
    for each in differences:
        case = f", case {each.case}" if each.case else ""
        lines = f"{each.kind.upper()} {each.label}{case}\n  was: {each.old}\n  now: {each.new}"
        print(printable(lines))
    counts = Counter(difference.kind for difference in differences)
    tally = ", ".join(f"{count} {kind}" for kind, count in counts.items())
    print(f"{args.old} -> {args.new}: {tally or 'nothing changed'}")
    if any(difference.blocks for difference in differences):
        return ExitStatus.BLOCKED
    if vanished := comparison.vanished_devices(old, new):
        print(f"{args.new} lacks {', '.join(sorted(vanished))}, so this is not the whole picture.")
        return ExitStatus.INFRASTRUCTURE
    for name, run in ((args.old, old), (args.new, new)):
        if not run.complete or any(r.verdict is Verdict.INFRASTRUCTURE for r in run.results):
            print(f"{name} is incomplete, so this is not the whole picture.")
            return ExitStatus.INFRASTRUCTURE
    return ExitStatus.OK


def _side(name: str, args: argparse.Namespace, seed: int) -> Run:
    if name.endswith(".json") or Path(name).is_file():
        return result_file.load(Path(name))
    print(f"Running with toolchain {name}", file=sys.stderr)
    options = child.options(toolchain=name, devices=args.devices, seed=seed)
    return child.run([*options, "--", *args.paths])
