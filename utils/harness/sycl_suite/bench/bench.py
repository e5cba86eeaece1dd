"""What the rows share: a scratch folder, built programs, and a stopwatch for commands."""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sycl_suite import locations
from sycl_suite.building import compiler
from sycl_suite.errors import UsageError
from sycl_suite.model import Shard
from sycl_suite.running import limits, workers
from sycl_suite.running.session import Session
from sycl_suite.supervision.process import Completed


@dataclass
class Timing:
    seconds: float
    #: Of the command and of the descendants that it waited for.
    cpu_seconds: float
    peak_megabytes: float
    output: str


@dataclass
class Comparison:
    what: str
    ours: float
    peer: float
    #: The speed-up that is aimed for; none for a line that only gives detail.
    target: float | None = None
    note: str = ""
    #: Of both figures.
    unit: str = "seconds"

    @property
    def speed_up(self) -> float:
        return self.peer / self.ours


@dataclass
class Bench:
    #: Its devices are the emulator and opencl:cpu, in this order.
    session: Session
    scratch: Path
    jobs: int
    #: The names of the kernels to time; all if empty.
    kernels: list[str]
    #: The part of the suite to time; all if none.
    shard: Shard | None
    #: The times of the kernels of each command that has been run.
    kernel_times: dict[tuple[str, ...], dict[str, float]] = field(default_factory=dict)

    def on_emulator(self, program: Path, *options: str) -> list[str]:
        return [*self.session.devices[0].launcher.words(), *options, str(program)]

    def on_opencl(self, program: Path) -> list[str]:
        return [*self.session.devices[1].launcher.words(), str(program)]

    def build(self, source: Path, *flags: str) -> Path:
        """With optimised host code, as a plain `icpx -fsycl` would make it."""
        folder = self.session.scratch / "bench"
        folder.mkdir(parents=True, exist_ok=True)
        program = folder / f"{source.stem}-{locations.short_hash(repr(flags))}"
        if (built := self.scratch / program.name).exists():
            return built
        command = [str(self.session.toolchain.compiler), "-fsycl", "-O2", *flags, str(source)]
        command += [f"-I{locations.ROOT}/utils/include", "-o", str(program)]

        def work(argv: list[str]) -> Iterator[Completed]:
            yield compiler.run(argv, folder, self.session.env, limits.BUILD_SECONDS, plain=False)

        (done,) = workers.run_all([command], work, 1)
        if not done.succeeded:
            raise UsageError(f"{source} did not build:\n{done.output}")
        return Path(shutil.copy(program, self.scratch))

    def time(
        self,
        command: Sequence[object],
        env: Mapping[str, str] | None = None,
        may_fail: bool = False,
    ) -> Timing:
        words, env = list(map(str, command)), {**self.session.env, **(env or {})}
        with tempfile.TemporaryFile("w+", errors="replace") as log:
            started = time.perf_counter()
            process = subprocess.Popen(words, env=env, stdout=log, stderr=log, cwd=self.scratch)
            _, process.returncode, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
            log.seek(0)
            output = log.read()
        if process.returncode and not may_fail:
            raise UsageError(f"{' '.join(words)} failed, so it has no time:\n{output[-2000:]}")
        return Timing(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def compare_runs(what: str, ours: Timing, peer: Timing, target: float) -> Comparison:
    note = f"processor time {ours.cpu_seconds:.1f} s against {peer.cpu_seconds:.1f} s"
    return Comparison(what, ours.seconds, peer.seconds, target, note)
