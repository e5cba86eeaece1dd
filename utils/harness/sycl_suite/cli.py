"""The command line: picks a subcommand, and imports only that one."""

import argparse
import errno
import importlib
import io
import os
import signal
import sys
from collections.abc import Sequence

from sycl_suite import __version__
from sycl_suite.errors import InfrastructureError, UsageError

# Each name is a module in sycl_suite.commands, with "_" for "-".
COMMANDS = {
    "run": "build and run tests, and give each a verdict on each device",
    "selftest": "run the project's own tests and linters",
    "exec": "run a command inside the environment: lit, icpx, sycl-ls, sycl-emu",
    "selector": "show the devices that an ONEAPI_DEVICE_SELECTOR picks, or its mistake",
    "bundle": "build tests once, and pack them for a machine with no compiler",
    "faults": "plant each fault of the reference runtime, and show which tests catch it",
    "fuzz": "run generated programs, and write each new failure out as a small test",
    "mutants": "mutate the tests' SPIR-V as a wrong compiler would, and count what they catch",
    "coverage": "show which overloads in the toolchain's headers no test calls",
    "bench": "measure the emulator and the harness beside their peers",
    "triage": "say what failed in a lit log, lit JSON or JUnit file, and what to do next",
    "flaky": "list the flaky tests, with their rates",
    "history": "show one test's past, and where it changed state",
    "track": "make a test's last failure a known issue",
    "stale": "list the known issues that have expired, or that no longer show",
    "diagnose": "name the layer of the stack that a test's failure comes from",
    "reduce": "make a small standalone program that fails as a test does",
    "report": "write a bug report on a test's failure, in Markdown",
    "repeat": "run a test until a flake of a stated rate is ruled out",
    "compare": "show what changed between two runs or two toolchains, case by case",
    "bisect": "find the toolchain at which a test changes state; also for git bisect run",
    "merge": "turn result files, of shards or a bundle, into one verdict and one report",
    "slurm": "run the shards as a Slurm job array, and merge them",
}


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="sycl-suite",
        description="Did a change to a SYCL compiler, runtime or driver break something, "
        "or is this a flake, a hang or a sick machine?",
        epilog="Exit status: 0 nothing blocks, 1 something blocks, "
        "2 wrong usage or configuration, 3 the machine or a device is at fault.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if name == chosen:
            module = importlib.import_module(f"sycl_suite.commands.{name.replace('-', '_')}")
            module.add_arguments(subparser)
            subparser.set_defaults(entry_point=module.main)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = list(sys.argv[1:] if argv is None else argv)
    try:
        args = _parser(arguments[0] if arguments else None).parse_args(arguments)
        return int(args.entry_point(args))
    except ModuleNotFoundError as error:
        print(f"sycl-suite: error: install the Python package {error.name}", file=sys.stderr)
        return UsageError.exit_status
    except UsageError as error:
        print(f"sycl-suite: error: {error}", file=sys.stderr)
        return error.exit_status
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        return 128 + signal.SIGPIPE
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        print(f"sycl-suite: error: a disk is full: {error}", file=sys.stderr)
        # Python would try to write what is left of the output once more.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return InfrastructureError.exit_status
