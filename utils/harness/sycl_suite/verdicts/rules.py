"""The rules that turn evidence into a verdict, with its reason and what to do next."""

from sycl_suite.model import Outcome, Result, Verdict, day
from sycl_suite.statistics import runs_needed
from sycl_suite.tracker.history import Entry, short
from sycl_suite.verdicts.commands import Commands
from sycl_suite.verdicts.evidence import Evidence


def decide(result: Result, evidence: Evidence, baseline: str, commands: Commands) -> None:
    """Fills in the verdict of `result` and all that explains it."""
    lost = [attempt for attempt in result.attempts if attempt.outcome is Outcome.DEVICE_LOST]
    if result.outcome is Outcome.SKIPPED:
        _conclude(result, Verdict.SKIPPED, _first_line(result))
    elif not evidence.sound or _cut_short(evidence):
        result.causes = lost[0].failures if lost else []
        reason = "the device was lost" if lost else _first_line(result) or "the test did not run"
        _conclude(result, Verdict.INFRASTRUCTURE, reason, "Check the machine, then run it again.")
    elif evidence.failed:
        _failed(result, evidence, baseline, commands)
    elif evidence.unexpected_pass:
        _fixed(result, evidence)
    elif any(attempt.failures for attempt in evidence.sound):
        _known(result, evidence)
    else:
        _passed(result, evidence)


def _conclude(result: Result, verdict: Verdict, reason: str, advice: str = "") -> None:
    result.verdict, result.reason, result.advice = verdict, reason, advice


def _first_line(result: Result) -> str:
    return result.attempts[0].output.strip().partition("\n")[0] if result.attempts else ""


def _cut_short(evidence: Evidence) -> bool:
    """Whether the device died before a failure could be confirmed."""
    died = evidence.attempts[-1] is not evidence.sound[-1]
    return died and len(evidence.failed) == len(evidence.sound) == 1


def _failed(result: Result, evidence: Evidence, baseline: str, commands: Commands) -> None:
    history, failed = evidence.history, evidence.failed
    result.causes = evidence.unexcused(failed[0])
    if seen := history.sightings(result.causes):
        result.tracked, result.since = True, day(seen[0].finished)
    track = commands.line("track", result)
    tally = f"{len(failed)} of {len(evidence.sound)} attempts"
    if not evidence.steady and not evidence.flakier:
        past = history.rates.failing
        before = f"; earlier runs failed {past}" if past.events else ""
        news = (
            "It has flaked before"
            if past.events
            else "Its history is too short to blame the change"
        )
        advice = f"{news}, so it does not block. See: {commands.line('history', result)}"
        _conclude(result, Verdict.FLAKY, f"failed {tally}{before}", advice)
        return
    if entry := _same_on_baseline(evidence, baseline):
        reason = (
            f"fails the same way on the baseline {short(baseline)}; "
            f"it began {history.began_failing(entry)}"
        )
        advice = f"Not this change's fault. Fix it there, or run: {track}"
        _conclude(result, Verdict.PREEXISTING, reason, advice)
        return
    verdict = Verdict.REGRESSION
    if not evidence.steady:
        reason = f"failed {tally}, far more often than before: {evidence.usual}"
    elif failed[0].outcome is Outcome.BUILD_ERROR:
        reason = "does not build"
    else:
        if all(attempt.outcome is Outcome.HANG for attempt in evidence.replays):
            verdict = Verdict.HANG
        reason = _every_time(evidence)
    if seen and evidence.steady and seen[1].verdict.blocks and history.latest(1) == [seen[1]]:
        reason += f"; it began {history.began_failing(seen[1])}"
    advice = f"Fix it, or if the fault is not this change's: {track}"
    _conclude(result, verdict, reason, advice)


def _every_time(evidence: Evidence) -> str:
    replays = evidence.replays
    verbs = {Outcome.HANG: "hung", Outcome.CRASH: "crashed"}
    how = " or ".join(dict.fromkeys(verbs.get(attempt.outcome, "failed") for attempt in replays))
    few = {1: "its only attempt", 2: "both attempts"}
    reason = f"{how} on {few.get(len(replays), f'all {len(replays)} attempts')}"
    if replays[0].seed is not None:
        reason += f" with seed {replays[0].seed}"
    if len(evidence.failed) < len(evidence.sound):
        reason += "; a pass with another seed does not excuse that"
    if evidence.xfail:
        reason += "; XFAIL excuses only a test that runs and reports a failure"
    return reason


def _same_on_baseline(evidence: Evidence, baseline: str) -> Entry | None:
    entries = evidence.history.at(baseline) if baseline else []
    # A test that sometimes passed on the baseline and never does now has become worse.
    if evidence.steady and any(entry.failed < entry.attempts for entry in entries):
        return None
    now = {failure for attempt in evidence.failed for failure in evidence.unexcused(attempt)}
    broken = [entry for entry in entries if not entry.works]
    return next((e for e in broken if now <= set(evidence.history.failures(e))), None)


def _fixed(result: Result, evidence: Evidence) -> None:
    passes = f"passed {len(evidence.sound)} times in a row"
    if evidence.cured:
        reason = f"{passes}, despite the known issue: {'; '.join(map(str, evidence.cured))}"
        advice = "Remove the entry from the known issues, or give it a `rate` if it comes and goes."
    else:
        reason, advice = f"{passes}, despite its XFAIL", "Remove the XFAIL for this device."
    _conclude(result, Verdict.FIXED, reason, advice)


def _known(result: Result, evidence: Evidence) -> None:
    result.causes = next(attempt.failures for attempt in evidence.sound if attempt.failures)
    issues = [issue for issue in evidence.issues if any(map(issue.excuses, result.causes))]
    result.tracked = True
    result.since = min((issue.since for issue in issues if issue.since), default="")
    reasons = "; ".join(dict.fromkeys(map(str, issues)))
    _conclude(result, Verdict.KNOWN, reasons or "marked XFAIL")


def _passed(result: Result, evidence: Evidence) -> None:
    _conclude(result, Verdict.PASS, "")
    for issue in evidence.issues:
        if issue.rate < 1 and evidence.whole_test:
            clean = evidence.history.clean_runs() + len(evidence.sound)
            if clean >= runs_needed(issue.rate):
                result.advice = issue.standing(clean)
