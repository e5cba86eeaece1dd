"""The rules that turn evidence into a verdict, with its reason and what to do next."""

from sycl_suite.model import Excuse, Failure, Outcome, Result, Verdict, day
from sycl_suite.statistics import runs_needed
from sycl_suite.tracker.entries import short
from sycl_suite.verdicts import elsewhere, sampling
from sycl_suite.verdicts.commands import Commands
from sycl_suite.verdicts.evidence import Evidence
from sycl_suite.verdicts.replays import Replays

_RESTORE = "Make it run again. If that is not meant to be, edit the test or record a new baseline."


def decide(result: Result, evidence: Evidence, commands: Commands) -> None:
    """Fills in the verdict of `result`, all that explains it, and the excuse of each failure."""
    if result.outcome is Outcome.SKIPPED:
        _skipped(result, evidence)
    elif not evidence.sound or _cut_short(evidence):
        _machine_failed(result, evidence)
    elif evidence.trouble and evidence.trouble[0].blocks:
        _blocked(result, evidence, commands)
    elif evidence.missing_cases:
        _cases_missing(result, evidence)
    elif evidence.unexpected_pass and not evidence.trouble:
        _fixed(result, evidence)
    elif evidence.trouble:
        _flaky(result, evidence, commands)
    elif any(attempt.failures for attempt in evidence.sound):
        _excused(result, evidence, commands)
    else:
        _conclude(result, Verdict.PASS, "")
    if result.verdict in (Verdict.PASS, Verdict.KNOWN):
        _advise_on_known_flakes(result, evidence)
        _mention_dropped_cases(result, evidence)
        _tell_of_what_did_not_fail(result, evidence)
    for attempt in evidence.sound:
        attempt.failures = evidence.excuses.marked(attempt)


def _conclude(result: Result, verdict: Verdict, reason: str, advice: str = "") -> None:
    result.verdict, result.reason, result.advice = verdict, reason, advice


def _first_line(result: Result, attempt: int = 0) -> str:
    return result.attempts[attempt].output.strip().partition("\n")[0] if result.attempts else ""


def _baseline(evidence: Evidence) -> str:
    base = evidence.background.base
    return f"the baseline {short(base.revision.name)}" if base else "the baseline"


def _skipped(result: Result, evidence: Evidence) -> None:
    if evidence.background.ran_on_base:
        reason = f"no longer runs, although it ran on {_baseline(evidence)}: {_first_line(result)}"
        _conclude(result, Verdict.REGRESSION, reason, _RESTORE)
    else:
        _conclude(result, Verdict.SKIPPED, _first_line(result))


def _cases_missing(result: Result, evidence: Evidence) -> None:
    skipped = {case.name: f"is skipped ({case.detail})" for case in evidence.sound[0].cases}
    result.causes = [
        Failure(Outcome.SKIPPED, "no longer runs", name, skipped.get(name, "is gone"))
        for name in evidence.missing_cases
    ]
    count = "a case" if len(result.causes) == 1 else f"{len(result.causes)} cases"
    reason = f"no longer runs {count} that it ran on {_baseline(evidence)}"
    _conclude(result, Verdict.REGRESSION, reason, _RESTORE)


def _cut_short(evidence: Evidence) -> bool:
    """Whether the machine failed before the evidence was enough for any verdict."""
    if evidence.attempts[-1] is evidence.sound[-1]:
        return False
    confirmed = any(r.blocks and len(r.failed) > 1 for r in evidence.trouble)
    return not confirmed


def _machine_failed(result: Result, evidence: Evidence) -> None:
    lost = [attempt for attempt in result.attempts if attempt.outcome is Outcome.DEVICE_LOST]
    result.causes = lost[0].failures if lost else []
    history, run = evidence.background.history, evidence.background.run
    again = lost and any(Outcome.DEVICE_LOST is entry.outcome for entry in history.latest(1))
    if again and history.device_has_passed_others(run.id):
        reason = "lost the device, as in its last run, while other tests passed on it"
        _conclude(result, Verdict.REGRESSION, reason, "Reset the device, then run this test alone.")
        return
    last = _first_line(result, -1)
    reason = "the device was lost" if lost else last or "the test did not run"
    _conclude(result, Verdict.INFRASTRUCTURE, reason, "Check the machine, then run it again.")


def _blame(result: Result, evidence: Evidence, causes: list[Failure]) -> None:
    result.causes = causes
    if seen := evidence.background.history.sightings(causes):
        result.tracked, result.since = True, day(seen[0].finished)
    result.elsewhere = elsewhere.describe(causes, evidence.background)


def _tally(replays: Replays) -> str:
    return f"failed {len(replays.failed)} of {len(replays.attempts)} attempts"


def _flaky(result: Result, evidence: Evidence, commands: Commands) -> None:
    replays = evidence.trouble[0]
    _blame(result, evidence, list(dict.fromkeys(f for a in replays.failed for f in a.failures)))
    past = evidence.background.history.rates.failing
    before = f"; earlier runs failed {past}" if past.events else ""
    news = (
        "It has flaked like this before"
        if replays.has_flaked_so
        else "The failure is new, but too rare for its history to blame the change"
    )
    advice = f"{news}, so it does not block. See: {commands.line('history', result)}"
    _conclude(result, Verdict.FLAKY, f"{_tally(replays)}{before}", advice)


def _blocked(result: Result, evidence: Evidence, commands: Commands) -> None:
    replays, history = evidence.trouble[0], evidence.background.history
    culprit = replays.flakier[0] if replays.flakier and not replays.steady else None
    _blame(
        result,
        evidence,
        next(a.failures for a in replays.failed if not culprit or culprit in a.failures),
    )
    reason = "; ".join(filter(None, (_how_it_fails(replays, evidence), _worse(result, evidence))))
    seen = history.sightings(result.causes)
    if seen and replays.steady and seen[1].verdict.blocks and history.latest(1) == [seen[1]]:
        reason += f"; it began {history.began_failing(seen[1])}"
    verdict = Verdict.HANG if replays.hangs else Verdict.REGRESSION
    advice = f"Fix it, or if the fault is not this change's: {commands.line('track', result)}"
    _conclude(result, verdict, reason, advice)


def _how_it_fails(replays: Replays, evidence: Evidence) -> str:
    if not replays.builds:
        return "does not build"
    if replays.steady:
        return _every_time(replays, evidence)
    if evidence.background.on_probation:
        return f"{_tally(replays)}, and a test that is new or edited must not flake"
    if replays.flakier:
        failure, before = replays.flakier
        how = " in this way" if failure else ""
        return f"{_tally(replays)}, far more often{how} than before: {before}"
    return f"{_tally(replays)}{', so more often than it passes' * replays.mostly_fails}"


def _every_time(replays: Replays, evidence: Evidence) -> str:
    attempts, seed = replays.attempts, replays.attempts[0].seed
    verbs = {Outcome.HANG: "hung", Outcome.CRASH: "crashed"}
    how = " or ".join(dict.fromkeys(verbs.get(a.failures[0].outcome, "failed") for a in attempts))
    few = {1: "its only attempt", 2: "both attempts"}
    reason = f"{how} on {few.get(len(attempts), f'all {len(attempts)} attempts')}"
    if seed is not None:
        reason += f" with seed {seed}{' (a free schedule)' * sampling.is_free(seed)}"
    others = [group[0] for each, group in sampling.by_seed(evidence.sound).items() if each != seed]
    if clean := sum(replays.commonest not in attempt.failure_set for attempt in others):
        reason += f"; a pass with {clean} of {len(others)} other seeds does not excuse that"
    if evidence.background.subject.xfail:
        reason += "; XFAIL excuses only a failure that the test reports or asserts"
    return reason


def _worse(result: Result, evidence: Evidence) -> str:
    """Why an excuse that looks as if it should apply does not."""
    background = evidence.background
    for failure in result.causes:
        if terms := evidence.excuses.broken_terms(failure):
            return terms
        precedent = background.precedent_for(failure)
        if precedent and precedent.on_baseline and (how := precedent.worse(evidence.sound)):
            return f"it fails on {_baseline(evidence)} too, but {how}"
        if failure.lines > 1 and any(issue.is_about(failure) for issue in background.issues):
            return f"it shows in {failure.lines} RUN lines, more than its known issue's `lines`"
    return ""


def _fixed(result: Result, evidence: Evidence) -> None:
    passes = f"passed {len(evidence.sound)} times in a row"
    if evidence.cured:
        reason = f"{passes}, despite the known issue: {'; '.join(map(str, evidence.cured))}"
        advice = "Remove the entry from the known issues, or give it a `rate` if it comes and goes."
    else:
        reason, advice = f"{passes}, despite its XFAIL", "Remove the XFAIL for this device."
    base = evidence.background.base
    entry = base.entries[0] if base and base.revision.excuses else None
    was_fixed = entry and entry.verdict is Verdict.FIXED
    if was_fixed or (entry and entry.verdict is Verdict.PREEXISTING and not entry.failed):
        _conclude(
            result, Verdict.PREEXISTING, f"{reason}; so it did on {_baseline(evidence)}", advice
        )
    else:
        _conclude(result, Verdict.FIXED, reason, advice)


def _excused(result: Result, evidence: Evidence, commands: Commands) -> None:
    background = evidence.background
    failures = list(dict.fromkeys(f for attempt in evidence.sound for f in attempt.failures))
    old = [f for f in failures if evidence.excuses.of(f) is Excuse.PREEXISTING]
    if precedent := old and background.precedent_for(old[0]):
        _blame(result, evidence, old)
        if precedent.on_baseline:
            began = background.history.began_failing(precedent.entry)
            reason = f"fails the same way on {_baseline(evidence)}; it began {began}"
        else:
            seeds = precedent.seeds
            reason = (
                f"an old fault that shows on some seeds ({seeds.events} of {seeds.trials} so far), "
                f"seen at ({precedent.entry.place})"
            )
        advice = f"Not this change's fault. Fix it there, or run: {commands.line('track', result)}"
        _conclude(result, Verdict.PREEXISTING, reason, advice)
        return
    issues = list(dict.fromkeys(filter(None, map(background.issue_for, failures))))
    result.causes, result.tracked = failures, True
    result.since = min((issue.since for issue in issues if issue.since), default="")
    _conclude(result, Verdict.KNOWN, "; ".join(dict.fromkeys(map(str, issues))) or "marked XFAIL")
    result.advice = "; ".join(dict.fromkeys(filter(None, (issue.overdue for issue in issues))))


def _tell_of_what_did_not_fail(result: Result, evidence: Evidence) -> None:
    background = evidence.background
    if evidence.absent:
        result.advice = (
            f"A known issue of earlier builds did not show with {background.run.toolchain}, "
            f"so it may be fixed: {'; '.join(dict.fromkeys(map(str, evidence.absent)))}"
        )
    elif background.subject.may_pass and result.verdict is Verdict.PASS:
        result.advice = "It passed here, so its XFAIL is stale or is about the real card."


def _advise_on_known_flakes(result: Result, evidence: Evidence) -> None:
    background = evidence.background
    for issue in background.issues if background.whole_test else ():
        if issue.rate < 1 and not any(map(issue.shows_in, evidence.sound)):
            clean = background.history.clean_runs() + len(evidence.sound)
            if clean >= runs_needed(issue.rate):
                result.advice = issue.standing(clean)


def _mention_dropped_cases(result: Result, evidence: Evidence) -> None:
    """An edit may drop cases on purpose, so that does not block."""
    background = evidence.background
    if background.base and background.whole_test and not background.is_unedited:
        before = background.history.cases(background.base.entries[0])
        if dropped := sorted(before - evidence.cases_run):
            names = ", ".join(dropped[:5]) + ", ..." * (len(dropped) > 5)
            result.advice = f"Check that its edit was meant to stop these cases running: {names}"
