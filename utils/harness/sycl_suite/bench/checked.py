"""Kernels with all checks on, against opencl:cpu with the device AddressSanitizer."""

from collections.abc import Iterator

from sycl_suite.bench import kernel_times
from sycl_suite.bench.bench import Bench, Comparison


def measure(bench: Bench) -> Iterator[Comparison]:
    plain = kernel_times.ordinary(bench)
    sanitized = kernel_times.ordinary(bench, "-Xarch_device", "-fsanitize=address")
    ours = kernel_times.of(bench, bench.on_emulator(plain))
    peer = kernel_times.of(bench, bench.on_opencl(sanitized))
    return kernel_times.compare(ours, peer, target=10, each=1)
