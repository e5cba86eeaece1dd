"""Runs a command with the toolchain, lit and the reference runtime on its paths."""

import argparse
import os

from sycl_suite import locations, runtime, toolchain
from sycl_suite.errors import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    toolchain.add_argument(parser)
    parser.add_argument("command", nargs=argparse.REMAINDER, metavar="-- COMMAND...")


def main(args: argparse.Namespace) -> int:
    command = args.command[1:] if args.command[:1] == ["--"] else args.command
    if not command:
        raise UsageError("exec needs a command, as in: sycl-suite exec -- sycl-ls")
    chosen = toolchain.resolve(args.toolchain)
    env = chosen.environment(os.environ)
    env["SYCL_SUITE_TOOLCHAIN"] = str(chosen.prefix)
    toolchain.prepend(env, "PYTHONPATH", [locations.PACKAGE.parent])
    if prefix := runtime.prefix():
        toolchain.prepend(env, "PATH", [prefix / "bin"])
    try:
        os.execvpe(command[0], command, env)
    except OSError as error:
        raise UsageError(f"cannot run '{command[0]}': {error.strerror}") from error
