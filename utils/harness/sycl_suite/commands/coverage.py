"""Lists the overloads in the toolchain's headers, and shows which of them no test calls."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from sycl_suite import toolchain
from sycl_suite.coverage import areas, calls, declarations
from sycl_suite.coverage.declarations import Overload
from sycl_suite.devices import names
from sycl_suite.errors import UsageError
from sycl_suite.files import write_atomically
from sycl_suite.model import ExitStatus
from sycl_suite.reports import outputs
from sycl_suite.running import arguments, session, workers


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_paths(parser)
    parser.add_argument(
        "--devices",
        default=names.EMULATOR,
        metavar="LIST",
        help="count the tests that run on one of these (default: %(default)s)",
    )
    toolchain.add_argument(parser)
    arguments.add_jobs(parser)
    parser.add_argument(
        "--pre-commit",
        dest="full",
        action="store_false",
        help="count the pre-commit sample, not all that run --full runs",
    )
    parser.add_argument(
        "--area", action="append", choices=areas.NAMES, help="this area only; may be repeated"
    )
    parser.add_argument(
        "--at-least",
        type=float,
        default=0,
        metavar="PERCENT",
        help="exit with status 1 if an area is covered less",
    )
    parser.add_argument(
        "--json", type=outputs.writable, metavar="FILE", help="each overload, and its tests"
    )


def main(args: argparse.Namespace) -> int:
    current = session.start(arguments.options_from(args))
    if current.source.prebuilt or not current.toolchain.compiler:
        raise UsageError("coverage needs a compiler and the tests' sources")
    scripts = [script for script in current.find(args.paths) if script.needs_device]
    listed = declarations.list_overloads(str(current.toolchain.compiler), current.env)
    overloads = [overload for overload in listed if not overload.deprecated]
    overlay = calls.write_overlay(overloads)

    def parse(test: int) -> Iterator[tuple[str, calls.Calls]]:
        yield scripts[test].name, calls.of_test(current, scripts[test], overlay)

    callers: list[list[str]] = [[] for _ in overloads]
    for test, found in sorted(workers.run_all(range(len(scripts)), parse, args.jobs)):
        if found.error:
            print(f"{test} does not compile, so it does not count: {found.error}", file=sys.stderr)
        for number in () if found.error else set(found.overloads):
            callers[number].append(test)

    chosen = args.area or areas.NAMES
    rows = [row for row in zip(overloads, callers, strict=True) if row[0].area in chosen]
    _print_missing([each for each, tests in rows if not tests], current.toolchain.prefix)
    print(f"{'area':18}{'called':>7}{'overloads':>11}{'share':>8}{'deprecated':>12}")
    shares = []
    for area in chosen:
        called = [bool(tests) for overload, tests in rows if overload.area == area]
        deprecated = sum(each.area == area and each.deprecated for each in listed)
        shares.append(100 * sum(called) / len(called))
        print(f"{area:18}{sum(called):7}{len(called):11}{shares[-1]:7.1f}%{deprecated:12}")
    if args.json:
        fields = ("area", "signature", "header", "line")
        entries = [{**{f: getattr(o, f) for f in fields}, "tests": tests} for o, tests in rows]
        document = {"version": 1, "toolchain": current.toolchain.version, "overloads": entries}
        write_atomically(args.json, json.dumps(document, indent=1).encode())
    return ExitStatus.BLOCKED if min(shares) < args.at_least else ExitStatus.OK


def _print_missing(missing: list[Overload], prefix: Path) -> None:
    for area in areas.NAMES:
        if here := [overload for overload in missing if overload.area == area]:
            print(f"Not called, of {area}:")
            for overload in here:
                header = str(Path(overload.header).resolve()).removeprefix(f"{prefix}/include/")
                print(f"  {header}:{overload.line}: {overload.signature}")
            print()
