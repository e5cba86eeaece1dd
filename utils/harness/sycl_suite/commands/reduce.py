"""Makes a small standalone program that fails as a test does, and prints it."""

import argparse
import sys

from sycl_suite.diagnosis import recall, thorough
from sycl_suite.reducing import reduction
from sycl_suite.reports import outputs, summary
from sycl_suite.running import arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    recall.add_arguments(parser)
    arguments.add_budget(parser, 300)
    arguments.add_jobs(parser)
    parser.add_argument(
        "-o", "--out", type=outputs.writable, metavar="FILE", help="always holds the best so far"
    )


def main(args: argparse.Namespace) -> int:
    incident = recall.incident(args)
    out = args.out or reduction.kept_file(incident)
    _say(f"Reducing {incident.result.label} for up to {args.seconds:g} s, into {out}")
    _say(summary.causes(incident.result)[0])
    passing = thorough.find_control(incident, recall.good_toolchain(args))
    best = reduction.reduce(incident, passing, args.seconds, args.jobs, out)
    if not best.controlled:
        _say(reduction.UNCONTROLLED)
    print(summary.printable(str(best)), end="")
    return 0


def _say(text: str) -> None:
    print(summary.printable(text), file=sys.stderr)
