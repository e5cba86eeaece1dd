"""Kernels with --no-checks and a seed, against plain opencl:cpu."""

from collections.abc import Iterator

from sycl_suite.bench import kernel_times
from sycl_suite.bench.bench import Bench, Comparison


def measure(bench: Bench) -> Iterator[Comparison]:
    return kernel_times.against_opencl(bench, kernel_times.TUNED, "--seed", "1", slowdown=4)
