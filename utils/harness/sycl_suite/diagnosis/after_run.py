"""Names the layer of each result of a run that blocks."""

from collections.abc import Iterator, Sequence

from sycl_suite.diagnosis.incident import Incident
from sycl_suite.diagnosis.inquiry import Effort, Inquiry
from sycl_suite.diagnosis.lab import Lab
from sycl_suite.diagnosis.layers import UNDETERMINED
from sycl_suite.dialect.script import Script
from sycl_suite.errors import UsageError
from sycl_suite.model import FAULTY, Result
from sycl_suite.running import workers
from sycl_suite.running.session import Session
from sycl_suite.verdicts.judge import Judge

#: When everything breaks at once, experiments with the first few say it all.
_MOST_WITH_EXPERIMENTS = 10


def diagnose_all(
    session: Session, judge: Judge, scripts: Sequence[Script], effort: Effort, jobs: int
) -> None:
    by_name = {script.name: script for script in scripts}
    blocking = [r for r in session.run.by_urgency() if needs_it(r) and r.test in by_name]

    def work(index: int) -> Iterator[tuple[int, Result]]:
        result, few = blocking[index], index < _MOST_WITH_EXPERIMENTS
        diagnose(session, judge, by_name[result.test], result, effort if few else Effort.NONE)
        yield index, result

    # The verdicts stand, whatever becomes of an experiment.
    for event in workers.run(range(len(blocking)), work, jobs):
        if not isinstance(event, workers.Lost):
            result, found = blocking[event[0]], event[1]
            result.layer, result.evidence = found.layer, found.evidence


def needs_it(result: Result) -> bool:
    return result.verdict.blocks and bool(result.failing_attempt) and result.reason != FAULTY


def diagnose(
    session: Session, judge: Judge, script: Script, result: Result, effort: Effort
) -> None:
    """Call it only in a worker."""
    incident = Incident.of(session, script, result, judge.db)
    try:
        Inquiry(Lab(incident), effort).run()
    except (UsageError, OSError) as error:
        result.layer, result.evidence = UNDETERMINED, [f"an experiment broke down: {error}"]
    if effort is not Effort.ALL and result.layer.startswith(UNDETERMINED):
        result.evidence.append(f"for more experiments: {judge.commands.line('diagnose', result)}")
