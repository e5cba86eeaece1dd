"""Merges result files into one verdict and one report, and records them in the tracker."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from sycl_suite import merging
from sycl_suite.devices import names
from sycl_suite.reports import outputs, terminal
from sycl_suite.tracker import database, recording


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="written by --json")
    parser.add_argument(
        "--devices",
        default="",
        metavar="LIST",
        help="devices that must be there, so that one with no file at all is noticed",
    )
    database.add_argument(parser)
    outputs.add_arguments(parser)


def main(args: argparse.Namespace) -> int:
    devices = [name.text for name in names.parse_list(args.devices)] if args.devices else []
    return merge_and_report(args.files, devices, args)


def merge_and_report(
    files: Sequence[Path], devices: Sequence[str], args: argparse.Namespace
) -> int:
    run = merging.merge(files, devices)
    tracker = database.Database(args.db, create=True)
    tracker.check()
    recording.record(tracker, run, run.results)
    terminal.show(run)
    outputs.write(run, args)
    return run.exit_status
