"""Measures the time that a command had, as opposed to the time that went by."""

import os
import time

from sycl_suite.supervision import tree

#: Its time is not charged: it depends on a cache, so a test's history does not predict it.
KERNEL_COMPILER = "sycl-emu-compile"
_TRANSLATOR = "sycl-emu-translate"
_LONGEST_PROCESS_NAME = 15
_NANOSECONDS = 1e9


class FairClock:
    """Stands still while the command waits for a core that other work holds."""

    def __init__(self) -> None:
        self.started = self._sampled = time.monotonic()
        self.charged = 0.0
        self._threads: dict[str, tuple[float, float]] = {}

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started

    @property
    def since_sample(self) -> float:
        return time.monotonic() - self._sampled

    def sample(self) -> None:
        interval = self.since_sample
        self._sampled += interval
        processes = tree.descendants()
        share = self._share(processes, interval)
        if not any(map(_is_compiling, processes)):
            self.charged += interval * share

    def _share(self, processes: list[int], interval: float) -> float:
        """The part of the interval in which the command got the processor time that it wanted."""
        before, self._threads = self._threads, _scheduler_times(processes)
        ran = waited = 0.0
        for thread, (running, waiting) in self._threads.items():
            had_run, had_waited = before.get(thread, (0.0, 0.0))
            ran += max(0.0, running - had_run)
            waited += max(0.0, waiting - had_waited)
        cores = len(os.sched_getaffinity(0))
        if before.keys() != self._threads.keys() and any(map(tree.wants_a_core, processes)):
            # Processes that came and went between two samples left no record of their waiting.
            return min(1.0, cores / max(os.getloadavg()[0], 1.0))
        # Threads beyond the number of cores only wait for one another.
        wanted = max(interval, min(ran + waited, cores * interval))
        return 1.0 - max(0.0, min(waited, wanted - ran)) / wanted


def _is_compiling(pid: int) -> bool:
    """A compiler that has ended, or that waits for work, must not stop the clock of a hang."""
    names = (name[:_LONGEST_PROCESS_NAME] for name in (KERNEL_COMPILER, _TRANSLATOR))
    return tree.read(pid, "comm").strip() in names and tree.wants_a_core(pid)


def _scheduler_times(processes: list[int]) -> dict[str, tuple[float, float]]:
    """For each thread, the seconds that it has run and that it has waited to run."""
    times = {}
    for pid in processes:
        for thread in tree.threads(pid):
            if fields := tree.read(pid, f"task/{thread}/schedstat").split():
                times[thread] = (int(fields[0]) / _NANOSECONDS, int(fields[1]) / _NANOSECONDS)
    return times
