"""Shows which of this machine's devices a selector picks. utils/selector does the thinking."""

import argparse
import os
import re
import subprocess
from collections.abc import Iterator, Mapping

from sycl_suite import runtime, toolchain
from sycl_suite.devices import discovery, listing
from sycl_suite.errors import InfrastructureError, UsageError
from sycl_suite.running import environment

_PARTS = re.compile(r"Num SubDevices *: (\d+)\s+Num SubSubDevices *: (\d+)")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("string", metavar="STRING", help="a value of ONEAPI_DEVICE_SELECTOR")
    parser.add_argument(
        "--topology",
        metavar="SPEC",
        help="made-up Level Zero devices, as for sycl-emu (default: the real ones, "
        "or else the emulator)",
    )
    toolchain.add_argument(parser)


def main(args: argparse.Namespace) -> int:
    prefix = runtime.prefix()
    if not prefix:
        raise UsageError("this needs sycl-selector: put the folder that holds it on PATH")
    explain = [str(prefix / "bin/sycl-selector"), "explain", args.string]
    # A malformed selector is malformed on any machine, so no driver need start.
    alone = subprocess.run(
        explain, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, check=False
    )
    if alone.returncode:
        return alone.returncode
    env = environment.for_tests(toolchain.resolve(args.toolchain), prefix)
    report = "" if args.topology else _sycl_ls([], env)
    if not any(device.backend == "level_zero" for device in listing.parse(report)):
        shape = ["--topology", args.topology] if args.topology else []
        report = _sycl_ls(["sycl-emu", "--all-devices", *shape], env)
    return subprocess.run(explain, input="".join(_lines(report)), text=True, check=False).returncode


def _sycl_ls(launcher: list[str], env: Mapping[str, str]) -> str:
    try:
        done = subprocess.run(
            [*launcher, *discovery.LIST_DEVICES],
            env=env,
            capture_output=True,
            errors="replace",
            timeout=discovery.LISTING_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise InfrastructureError(f"cannot list the devices: {error}") from error
    if done.returncode:
        raise UsageError(
            f"cannot list the devices: {done.stderr.strip().rpartition(os.linesep)[2]}"
        )
    return done.stdout


def _lines(report: str) -> Iterator[str]:
    """sycl-ls only counts a device's parts, so they are taken to be alike."""
    for device, (subs, sub_subs) in zip(listing.parse(report), _PARTS.findall(report), strict=True):
        line = f"{device.backend} {device.kind} {device.name}\n"
        yield line
        for _ in range(int(subs)):
            yield f"  {line}" + f"    {line}" * (int(sub_subs) // int(subs))
