"""Measures each row of docs/benchmarks.md beside its peer."""

import argparse
import dataclasses
import json
import os
import tempfile
from pathlib import Path

from sycl_suite import toolchain
from sycl_suite.bench import (
    checked,
    esimd,
    memory,
    overhead,
    races,
    seeded,
    shadow,
    start,
    suite,
    unchecked,
    untuned,
)
from sycl_suite.bench.bench import Bench, Comparison
from sycl_suite.errors import UsageError
from sycl_suite.files import write_atomically
from sycl_suite.model import ExitStatus
from sycl_suite.reports import outputs
from sycl_suite.running import arguments, selection, session

_ROWS = {
    module.__name__.rpartition(".")[2]: module
    for module in (
        checked,
        races,
        memory,
        unchecked,
        untuned,
        seeded,
        shadow,
        esimd,
        start,
        suite,
        overhead,
    )
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"{', '.join(_ROWS)} (default: all)")
    parser.add_argument("--kernels", default="", metavar="NAME,...", help="time only these")
    parser.add_argument(
        "--shard",
        type=selection.parse_shard,
        metavar="I/N",
        help="time only this part of the suite",
    )
    parser.add_argument("--json", type=outputs.writable, metavar="FILE", help="every figure")
    toolchain.add_argument(parser)
    arguments.add_jobs(parser)


def main(args: argparse.Namespace) -> int:
    if unknown := set(args.rows) - set(_ROWS):
        raise UsageError(f"no row is named '{min(unknown)}': choose from {', '.join(_ROWS)}")
    current = session.start(session.Options("emulator:gpu;opencl:cpu", args.toolchain))
    print(f"DPC++ {current.run.toolchain}, {args.jobs} cores, load {os.getloadavg()[0]:.1f}")
    figures: dict[str, list[dict[str, object]]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        kernels = args.kernels.replace(",", " ").split()
        bench = Bench(current, Path(scratch), args.jobs, kernels, args.shard)
        for name in dict.fromkeys(args.rows or _ROWS):
            print(f"\n{name}: {_ROWS[name].__doc__}")
            print(f"  {'':34}{'ours':>10}{'peer':>10}{'speed-up':>10}  target", flush=True)
            for line in _ROWS[name].measure(bench):
                print(_describe(line), flush=True)
                figure = {**dataclasses.asdict(line), "speed_up": line.speed_up}
                figures.setdefault(name, []).append(figure)
    if not figures:
        raise UsageError(f"no kernel is named '{args.kernels}'")
    if args.json:
        write_atomically(args.json, json.dumps({"version": 1, "rows": figures}, indent=1).encode())
    return ExitStatus.OK


def _describe(line: Comparison) -> str:
    show = _size if line.unit == "bytes" else _duration
    figures = f"{show(line.ours):>10}{show(line.peer):>10}{line.speed_up:>9.2f}x"
    verdict = ""
    if line.target:
        verdict = f"{line.target:.3g}x {'met' if line.speed_up >= line.target else 'MISSED'}"
    return f"  {line.what:34}{figures}  {verdict:15}{line.note}".rstrip()


def _size(size: float) -> str:
    return f"{size / (1 << 20):.0f} MiB"


def _duration(seconds: float) -> str:
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("us", 1e6)
    return f"{seconds * scale:.1f} {unit}"
