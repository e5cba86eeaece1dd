"""A test from start to exit on the emulator, against the same binary on opencl:cpu."""

import tempfile
from collections.abc import Iterator

from sycl_suite import locations
from sycl_suite.bench.bench import Bench, Comparison, Timing

#: One kernel; a few; and dozens.
_TESTS = (
    locations.PACKAGE / "devices/health_probe.cpp",
    locations.ROOT / "KernelArgs/unions.cpp",
    locations.ROOT / "SYCL/usm_atomics.cpp",
)
_ROUNDS = 5


def measure(bench: Bench) -> Iterator[Comparison]:
    for source in _TESTS:
        program = bench.build(source)
        cold, warm, peer = [], [], []
        for _ in range(_ROUNDS):
            with tempfile.TemporaryDirectory(dir=bench.scratch) as cache:
                cold.append(bench.time(bench.on_emulator(program), {"SYCL_EMU_CACHE": cache}))
                warm.append(bench.time(bench.on_emulator(program), {"SYCL_EMU_CACHE": cache}))
            peer.append(bench.time(bench.on_opencl(program)))
        theirs = _fastest(peer)
        for state, ours, target in (("cold", _fastest(cold), 2), ("warm", _fastest(warm), 5)):
            note = f"{ours.peak_megabytes:.0f} MB against {theirs.peak_megabytes:.0f} MB"
            yield Comparison(f"{source.name}, {state}", ours.seconds, theirs.seconds, target, note)


def _fastest(timings: list[Timing]) -> Timing:
    return min(timings, key=lambda timing: timing.seconds)
