"""Runs many tests on all their devices."""

import os
from collections.abc import Generator, Iterator, Sequence

from sycl_suite.devices.device import Device
from sycl_suite.dialect.script import Script
from sycl_suite.model import Attempt, Outcome, Result, label_of
from sycl_suite.running import planning, workers
from sycl_suite.running.execution import device_name, execute
from sycl_suite.running.journal import Journal
from sycl_suite.running.session import Session
from sycl_suite.verdicts.background import Subject
from sycl_suite.verdicts.judge import Judge

#: A test, and the devices on which it has no result yet. One worker takes them all, in turn.
Task = tuple[Script, list[Device | None]]


def default_jobs() -> int:
    return len(os.sched_getaffinity(0))


def tasks_for(session: Session, scripts: Sequence[Script]) -> list[Task]:
    done = {(result.test, result.device) for result in session.run.results}
    tasks = [
        (script, [device for device in devices if (script.name, device_name(device)) not in done])
        for script in scripts
        for devices in [planning.devices_of(session, script)]
    ]
    return [(script, devices) for script, devices in tasks if devices]


def results(
    session: Session, judge: Judge, tasks: Sequence[Task], journal: Journal, jobs: int
) -> Generator[Result, None, None]:
    def work(task: Task) -> Iterator[Result]:
        script, devices = task
        for device in devices:
            journal.starting(label_of(script.name, device_name(device)))
            result = execute(session, judge, script, device)
            journal.finished(result)
            yield result

    seen = set()
    for event in workers.run(tasks, work, jobs):
        if isinstance(event, Result):
            seen.add((event.test, event.device))
            yield event
            continue
        script, devices = event.task
        cause = f"the worker that ran it was killed (status {event.exit_code})"
        for name in map(device_name, devices):
            if (script.name, name) not in seen:
                trial = judge.trial(Subject(script.name, name))
                yield trial.decide([Attempt(Outcome.NOT_RUN, output=cause)])
