"""ESIMD kernels, which no peer runs, against the same loops in host C++ on one thread."""

from collections.abc import Iterator

from sycl_suite.bench import kernel_times
from sycl_suite.bench.bench import Bench, Comparison


def measure(bench: Bench) -> Iterator[Comparison]:
    program = bench.build(kernel_times.SOURCES / "esimd.cpp")
    for mode, options in {"checked": (), "unchecked": ("--no-checks",)}.items():
        output = bench.time([*bench.on_emulator(program, *options), *bench.kernels]).output
        host = kernel_times.read(output, "host")
        for kernel, seconds in kernel_times.read(output, "device").items():
            yield Comparison(f"{kernel}, {mode}", seconds, host[kernel])
