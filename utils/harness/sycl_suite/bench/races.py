"""Kernels with all checks on, against opencl:cpu with the device ThreadSanitizer alone."""

from collections.abc import Iterator

from sycl_suite.bench import kernel_times
from sycl_suite.bench.bench import Bench, Comparison


def measure(bench: Bench) -> Iterator[Comparison]:
    return kernel_times.against_sanitizer(bench, "thread", target=5)
