"""Gives one test its result on one device."""

from sycl_suite.devices.device import Device
from sycl_suite.dialect.script import Script
from sycl_suite.model import NO_DEVICE, Attempt, Outcome, Result
from sycl_suite.running import health, limits, planning, workspace
from sycl_suite.running.attempt import Job
from sycl_suite.running.session import Session
from sycl_suite.verdicts.failures import examine
from sycl_suite.verdicts.judge import Judge


def device_name(device: Device | None) -> str:
    return device.name.text if device else NO_DEVICE


def execute(
    session: Session, judge: Judge, script: Script, device: Device | None, *, xfail: bool = False
) -> Result:
    """Call it only in a worker. The result is in the tracker when it returns."""
    plan = planning.plan(session, script, device)
    xfail = xfail or plan.expected_to_fail
    if plan.reason_to_skip:
        attempts = [Attempt(Outcome.SKIPPED, output=plan.reason_to_skip)]
    elif plan.error:
        attempts = [examine(Attempt(Outcome.BUILD_ERROR, output=plan.error))]
    else:
        with workspace.enter(session, script) as place:
            attempts = _attempts(Job(session, script, device, plan.steps, place), judge, xfail)
    result = judge.decide(script.name, device_name(device), attempts, xfail=xfail)
    result.reproduce = session.with_seed(judge.seed_after(attempts)).reproduce(script, device)
    result.driver = device.driver if device else ""
    judge.record(result)
    return result


def _attempts(job: Job, judge: Judge, xfail: bool) -> list[Attempt]:
    session, device = job.session, job.device
    key = (job.script.name, device_name(device))
    attempts: list[Attempt] = []
    durations = [] if session.options.timeout else judge.durations(*key)
    while not (death := health.cause_of_death(session, device)):
        limit = limits.for_attempt(durations, attempts, full=session.run.full)
        job.session = session.with_seed(judge.seed_after(attempts))
        attempt = examine(job.attempt(session.options.timeout or limit))
        attempts.append(attempt)
        if not judge.wants_another(*key, attempts, xfail=xfail):
            return attempts
        # Later failures of the same kind say nothing new of the device.
        news = attempt.outcome.failed and all(a.outcome != attempt.outcome for a in attempts[:-1])
        died = device and news and health.died(session, device, job.script.name, attempt)
        if died and attempt.outcome is not Outcome.HANG:
            attempt.outcome = Outcome.DEVICE_LOST
            examine(attempt)
    return [*attempts, Attempt(Outcome.NOT_RUN, output=death)]
