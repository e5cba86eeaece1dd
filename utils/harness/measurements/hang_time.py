"""The time from the start of a run to the verdict on a hang, with no --timeout given."""

import os
import tempfile
import time
from pathlib import Path

from measurements.planting import Plot

HISTORY_RUNS = 5
HANGS = [("deadlock", "emulator:gpu"), ("hang", "emulator:gpu"), ("hang", "opencl:cpu")]


def main(folder: Path) -> None:
    plot = Plot(folder)
    for fault, device in HANGS:
        plot.plant("planted.test", fault, 0)
        for _ in range(HISTORY_RUNS):
            plot.run(device)
        plot.plant("planted.test", fault, 1)
        start = time.monotonic()
        [result] = plot.run(device).results
        limits = " and ".join(f"{attempt.time_limit:.1f}" for attempt in result.attempts)
        print(
            f"{fault} on {device}: '{result.verdict}' after {time.monotonic() - start:.1f} s "
            f"(limits {limits} s, load {os.getloadavg()[0]:.1f})",
            flush=True,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
