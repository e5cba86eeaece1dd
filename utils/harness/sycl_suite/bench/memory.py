"""Kernels with --checks memory, against opencl:cpu with the device AddressSanitizer."""

from collections.abc import Iterator

from sycl_suite.bench import kernel_times
from sycl_suite.bench.bench import Bench, Comparison


def measure(bench: Bench) -> Iterator[Comparison]:
    return kernel_times.against_sanitizer(bench, "address", "--checks", "memory", target=10, each=1)
