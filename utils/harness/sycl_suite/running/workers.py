"""A pool of forked workers, each of which supervises one command at a time."""

import multiprocessing
import signal
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Generic, TypeVar, cast

from sycl_suite.errors import InfrastructureError, UsageError
from sycl_suite.supervision import tree

Task = TypeVar("Task")
Value = TypeVar("Value")


@dataclass
class _Finished:
    """A worker's last message about a task."""

    error: Exception | None = None


@dataclass
class Lost(Generic[Task]):
    """The task's worker was killed, by the kernel for want of memory, say."""

    task: Task
    exit_code: int | None


class _Worker(Generic[Task, Value]):
    def __init__(self, tasks: Sequence[Task], work: Callable[[Task], Iterable[Value]]) -> None:
        self.pipe, theirs = multiprocessing.Pipe()
        self.task = 0
        fork = multiprocessing.get_context("fork")
        self.process = fork.Process(target=self._serve, args=(theirs, tasks, work))
        # Until the worker has its own handler, it would lose the signal that stops it.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
        self.process.start()
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
        theirs.close()

    def assign(self, task: int) -> None:
        self.task = task
        self.pipe.send(task)

    def stop(self) -> None:
        self.process.terminate()
        self.process.join()
        self.pipe.close()

    def _serve(
        self, pipe: Connection, tasks: Sequence[Task], work: Callable[[Task], Iterable[Value]]
    ) -> None:
        tree.become_supervisor()
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
        self.pipe.close()
        while True:
            task = tasks[pipe.recv()]
            try:
                for value in work(task):
                    pipe.send(value)
                pipe.send(_Finished())
            except UsageError as error:
                pipe.send(_Finished(error))
            except OSError as error:
                pipe.send(_Finished(InfrastructureError(str(error))))
            except Exception:
                pipe.send(_Finished(RuntimeError(traceback.format_exc())))


def run(
    tasks: Sequence[Task],
    work: Callable[[Task], Iterable[Value]],
    jobs: int,
    deadline: float | None = None,
) -> Iterator[Value | Lost[Task]]:
    """Starts the tasks in order, and yields each value as soon as a worker has it."""
    waiting = deque(range(len(tasks)))
    busy: dict[object, _Worker[Task, Value]] = {}
    try:
        while waiting or busy:
            while waiting and len(busy) < jobs:
                worker = _Worker(tasks, work)
                busy[worker.pipe] = worker
                worker.assign(waiting.popleft())
            if (left := deadline and deadline - time.monotonic()) is not None and left <= 0:
                return
            for pipe in wait([worker.pipe for worker in busy.values()], left):
                worker = busy[pipe]
                try:
                    message = worker.pipe.recv()
                except (EOFError, ConnectionError):
                    busy.pop(pipe).stop()
                    yield Lost(tasks[worker.task], worker.process.exitcode)
                    continue
                if not isinstance(message, _Finished):
                    yield cast(Value, message)
                elif message.error:
                    raise message.error
                elif waiting:
                    worker.assign(waiting.popleft())
                else:
                    busy.pop(pipe).stop()
    finally:
        for worker in busy.values():
            worker.stop()


def run_all(
    tasks: Sequence[Task], work: Callable[[Task], Iterable[Value]], jobs: int
) -> Iterator[Value]:
    """Like `run`, for work that is of no use with a part missing."""
    for value in run(tasks, work, jobs):
        if isinstance(value, Lost):
            raise InfrastructureError(f"a worker was killed (status {value.exit_code})")
        yield value


def run_until(
    deadline: float, tasks: Sequence[Task], work: Callable[[Task], Iterable[Value]], jobs: int
) -> Iterator[Value]:
    """Like `run`, for work of which any part may be missing. The clock is `time.monotonic`."""
    return (value for value in run(tasks, work, jobs, deadline) if not isinstance(value, Lost))


def alone(work: Callable[[], Value]) -> Value:
    """For a command that is no worker itself."""
    [value] = run_all([None], lambda _: [work()], 1)
    return value
