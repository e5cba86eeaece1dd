"""Runs the project's own tests and linters."""

import argparse
import time

from sycl_suite import locations
from sycl_suite.errors import UsageError
from sycl_suite.model import ExitStatus
from sycl_suite.selftest import linters, ptx, stages, tidy
from sycl_suite.selftest.tally import Tally

_STAGES = {
    "lint": linters.run,
    "unit": stages.unit,
    "harness": stages.harness,
    "suite": stages.suite,
    "runtime": stages.runtime_programs,
    "ptx": ptx.run,
    "tidy": tidy.run,
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "stages", nargs="*", metavar="STAGE", help=f"{', '.join(_STAGES)} (default: all)"
    )


def main(args: argparse.Namespace) -> int:
    if not (locations.is_checkout() and locations.pinned_environment()):
        raise UsageError("the selftest needs a checkout: run its utils/sycl-suite selftest")
    if unknown := set(args.stages) - set(_STAGES):
        raise UsageError(f"no stage is named '{min(unknown)}': choose from {', '.join(_STAGES)}")
    tally = Tally()
    for name in args.stages or _STAGES:
        print(f"== {name}", flush=True)
        started = time.monotonic()
        try:
            _STAGES[name](tally)
        except UsageError as error:
            tally.add(f"{name}: {error}", False)
        print(f"== {name} took {time.monotonic() - started:.0f} s", flush=True)
    for failure in tally.failures:
        print(f"FAILED {failure}")
    print(f"{tally.passed} passed, {len(tally.failures)} failed")
    return ExitStatus.BLOCKED if tally.failures or not tally.passed else ExitStatus.OK
