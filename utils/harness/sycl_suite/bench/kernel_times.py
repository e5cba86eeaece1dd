"""Runs the programs of utils/benchmarks, which time their own kernels."""

from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

from sycl_suite import locations
from sycl_suite.bench.bench import Bench, Comparison

SOURCES = locations.ROOT / "utils/benchmarks"
#: The programs that the kernel compiler is tuned to.
TUNED = ("kernels", "shapes")
Times = dict[str, float]


def of(bench: Bench, command: list[str]) -> Times:
    """A command that several rows share is run once."""
    if (key := tuple(command)) not in bench.kernel_times:
        bench.kernel_times[key] = read(bench.time([*command, *bench.kernels]).output, "device")
    return bench.kernel_times[key]


def read(output: str, side: str) -> Times:
    rows = (line.split() for line in output.splitlines())
    return {f"{r[0]}, {r[1]}": float(r[3]) for r in rows if len(r) == 4 and r[2] == side}


def ordinary(bench: Bench, *flags: str) -> Path:
    return bench.build(SOURCES / "kernels.cpp", *flags)


def against_sanitizer(
    bench: Bench, sanitizer: str, *options: str, target: float, each: float | None = None
) -> Iterator[Comparison]:
    plain = ordinary(bench)
    sanitized = ordinary(bench, "-Xarch_device", f"-fsanitize={sanitizer}")
    ours = of(bench, bench.on_emulator(plain, *options))
    return compare(ours, of(bench, bench.on_opencl(sanitized)), target, each)


def against_opencl(
    bench: Bench, names: tuple[str, ...], *options: str, slowdown: float, each: float | None = None
) -> Iterator[Comparison]:
    """The named programs, unchecked. Both limits are multiples of the peer's time."""
    ours: Times = {}
    peer: Times = {}
    for name in names:
        program = bench.build(SOURCES / f"{name}.cpp")
        ours |= of(bench, bench.on_emulator(program, "--no-checks", *options))
        peer |= of(bench, bench.on_opencl(program))
    return compare(ours, peer, 1 / slowdown, each and 1 / each)


def compare(ours: Times, peer: Times, target: float, each: float | None) -> Iterator[Comparison]:
    """`target` is for the geometric mean."""
    yield from (Comparison(kernel, ours[kernel], peer[kernel], each) for kernel in ours)
    if ours:
        means = geometric_mean(ours.values()), geometric_mean(peer.values())
        yield Comparison("geometric mean", *means, target)
