"""Gives one test its result on one device."""

import re
from dataclasses import replace

from sycl_suite.devices.device import Device
from sycl_suite.dialect import inputs
from sycl_suite.dialect.script import Script
from sycl_suite.model import FAULTY, NO_CASE, NO_DEVICE, Attempt, Outcome, Result, Verdict
from sycl_suite.running import health, limits, planning, workspace
from sycl_suite.running.attempt import Job
from sycl_suite.running.session import Session
from sycl_suite.verdicts import lacks
from sycl_suite.verdicts.background import Subject
from sycl_suite.verdicts.failures import examine
from sycl_suite.verdicts.judge import Judge
from sycl_suite.verdicts.trial import Trial

_READS_THE_SEED = re.compile(rb"SYCL_SUITE_SEED|\bseed\(\)")
#: Whether these hold depends on all the devices of a run.
_OF_ALL_DEVICES = ("any-", "opencl-cpu-rt", "two-or-more")


def device_name(device: Device | None) -> str:
    return device.name.text if device else NO_DEVICE


def execute(
    session: Session, judge: Judge, script: Script, device: Device | None, *, xfail: bool = False
) -> Result:
    """Call it only in a worker. The result is in the tracker when it returns."""
    plan = planning.plan(session, script, device)
    subject = _subject(session, script, device, xfail or plan.expected_to_fail)
    trial = judge.trial(replace(subject, may_pass=plan.may_pass and not xfail))
    if plan.reason_to_skip:
        attempts = [Attempt(Outcome.SKIPPED, output=plan.reason_to_skip)]
    elif plan.error:
        attempts = [examine(Attempt(Outcome.BUILD_ERROR, output=plan.error))]
        attempts = [health.blame_full_disk(session, attempts[0])]
    else:
        with workspace.enter(session, script) as place:
            job = Job(session, script, device, plan.steps, place, trial.is_known)
            attempts = _attempts(job, trial)
    result = trial.decide(attempts)
    if plan.faulty and result.verdict.blocks:
        result.reason, result.advice = FAULTY, ""
    if script.xfail_remark and plan.expected_to_fail and result.verdict is not Verdict.SKIPPED:
        result.reason = f"{result.reason} (XFAIL: {script.xfail_remark})".lstrip()
    shown = (a.seed for a in attempts if result.causes and result.causes[0] in a.failure_set)
    seed = next((seed for seed in shown if seed is not None), trial.first_seed)
    result.reproduce = session.with_seed(seed).reproduce(script, device)
    result.driver = device.driver if device else ""
    judge.record(result)
    return result


def _subject(session: Session, script: Script, device: Device | None, xfail: bool) -> Subject:
    emulated = session.seed_on(device) is not None
    return Subject(
        script.name,
        device_name(device),
        session.source.edition(script),
        xfail,
        seeded=emulated or any(map(_READS_THE_SEED.search, inputs.written(script).values())),
        free_schedule=emulated and script.compiles and script.config.free_schedule,
        needs_other_devices=not device
        or any(n.startswith(_OF_ALL_DEVICES) for n in script.features_used),
        retries=script.retries,
        obstructed=bool(session.source.obstacle(script)),
    )


def _has_no_chosen_case(session: Session, attempt: Attempt) -> bool:
    """A test with no cases at all is left out by a pattern, but not by SYCL_SUITE_CASE."""
    if not session.run.case or attempt.cases or not (attempt.failures or session.options.case):
        return False
    return all(NO_CASE in failure.signature for failure in attempt.failures)


def _attempts(job: Job, trial: Trial) -> list[Attempt]:
    session, device = job.session, job.device
    attempts: list[Attempt] = []
    durations = [] if session.options.timeout else trial.durations()
    for seed in trial.seeds(attempts):
        if death := health.cause_of_death(session, device):
            return [*attempts, Attempt(Outcome.NOT_RUN, output=death)]
        hangs = (f for a in attempts if a.outcome is Outcome.HANG for f in a.failures)
        known = all(map(trial.is_known, hangs))
        limit = limits.for_attempt(durations, attempts, full=session.run.full, known_hang=known)
        job.session = session.with_seed(session.run.seed if seed is None else seed)
        # What comes after a hang has to be seen once, and again where the hang is no news.
        spare_limits = trial.hung_on_base() or all(a.outcome is not Outcome.HANG for a in attempts)
        attempt = job.attempt(session.options.timeout or limit, int(spare_limits))
        if _has_no_chosen_case(session, attempt):
            return [Attempt(Outcome.SKIPPED, output=f"no case matches '{session.run.case}'")]
        lacking = not attempts and not job.script.is_shipped and lacks.as_skipped(attempt)
        if lacking and not trial.background.used_to_run:
            return [lacking]
        # Later failures of the same kind say nothing new of the device.
        news = not all(map(trial.is_known, attempt.failures))
        news = news and all(a.outcome != attempt.outcome for a in attempts)
        attempts.append(attempt := health.blame_full_disk(session, attempt))
        died = (
            news
            and device
            and attempt.outcome.ran
            and health.died(session, device, job.script.name)
        )
        if died and attempt.outcome is not Outcome.HANG:
            attempt.outcome = Outcome.DEVICE_LOST
            examine(attempt)
    return attempts
