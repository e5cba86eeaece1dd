"""Kernels with --no-checks, against plain opencl:cpu."""

from collections.abc import Iterator

from sycl_suite.bench import kernel_times
from sycl_suite.bench.bench import Bench, Comparison


def measure(bench: Bench) -> Iterator[Comparison]:
    program = kernel_times.ordinary(bench)
    ours = kernel_times.of(bench, bench.on_emulator(program, "--no-checks"))
    peer = kernel_times.of(bench, bench.on_opencl(program))
    return kernel_times.compare(ours, peer, target=0.5, each=None)
