"""The command-line options of every command that runs tests."""

import argparse
import dataclasses
import math

from sycl_suite import toolchain
from sycl_suite.arguments import count
from sycl_suite.running.scheduler import default_jobs
from sycl_suite.running.session import Options


def seconds(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive number of seconds")
    return float(text)


def seed(text: str) -> int:
    if abs(int(text)) >= 2**64:
        raise argparse.ArgumentTypeError(f"'{text}' is 2^64 or more away from 0")
    return int(text)


def add_paths(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="tests or folders (default: the five suites)"
    )


def add_full(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--full", action="store_true", help="every case, not the pre-commit sample")


def add_selection(parser: argparse.ArgumentParser) -> None:
    add_paths(parser)
    parser.add_argument(
        "--devices",
        metavar="LIST",
        help="such as 'emulator:gpu;opencl:cpu' (default: emulator:gpu and every real device)",
    )
    toolchain.add_argument(parser)
    add_full(parser)
    add_seed(parser)
    add_timeout(parser)
    parser.add_argument(
        "--build-timeout",
        type=seconds,
        metavar="SECONDS",
        help="the limit for one compiler command",
    )
    parser.add_argument(
        "--plain-build",
        action="store_true",
        help="run compiler commands as written: no cache, no precompiled headers",
    )
    add_jobs(parser)


def add_seed(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--seed",
        type=seed,
        metavar="N",
        help="for test data and schedules; -N leaves the emulator's schedule free "
        "(default: the baseline's, or a new one)",
    )


def add_emulator(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--inject",
        default="",
        metavar="FAULT[:PROBABILITY]",
        help="plant a fault in the reference runtime; sycl-emu --list-faults names them",
    )
    parser.add_argument(
        "--emulator-options",
        default="",
        metavar="OPTIONS",
        help="of sycl-emu, as in --emulator-options='--checks memory,api'",
    )


def add_jobs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-j",
        "--jobs",
        type=count,
        default=default_jobs(),
        metavar="N",
        help="tests at a time (default: one for each core)",
    )


def add_budget(parser: argparse.ArgumentParser, default: int) -> None:
    parser.add_argument(
        "--seconds",
        type=seconds,
        default=default,
        metavar="N",
        help=f"how long to spend on reducing it (default: {default})",
    )


def add_timeout(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--timeout",
        type=seconds,
        metavar="SECONDS",
        help="the limit for one attempt (default: from the test's history on the device)",
    )


def options_from(args: argparse.Namespace) -> Options:
    names = (field.name for field in dataclasses.fields(Options))
    return Options(**{name: getattr(args, name) for name in names if hasattr(args, name)})
