"""The memory that all checks add to a program that touches 1 GiB, against 3 times that."""

from collections.abc import Iterator

from sycl_suite.bench import kernel_times
from sycl_suite.bench.bench import Bench, Comparison

_TOUCHED = 1 << 30


def measure(bench: Bench) -> Iterator[Comparison]:
    program = bench.build(kernel_times.SOURCES / "shadow.cpp")
    for shape in bench.time([program]).output.split():
        if bench.kernels and shape not in bench.kernels:
            continue
        checked = bench.time([*bench.on_emulator(program), shape])
        unchecked = bench.time([*bench.on_emulator(program, "--no-checks"), shape])
        added = max(checked.peak_megabytes - unchecked.peak_megabytes, 1) * (1 << 20)
        note = f"{added / _TOUCHED:.2f} times the memory touched, in {checked.seconds:.1f} s"
        yield Comparison(shape, added, 3 * _TOUCHED, 1, note, unit="bytes")
