"""Joins the runs of shards and devices into one, in which whatever is missing shows."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from sycl_suite import result_file
from sycl_suite.errors import UsageError
from sycl_suite.locations import short_hash
from sycl_suite.model import NO_DEVICE, Attempt, Outcome, Result, Run, Verdict

_MUST_AGREE = ("toolchain", "revision", "full", "inject", "case", "topology")


def merge(paths: Sequence[Path], devices: Sequence[str] = ()) -> Run:
    """The same files give the same run, in any order and however often each is named."""
    runs, gaps = [], []
    for path in paths:
        try:
            runs.append(result_file.load(path))
        except result_file.CutShortError as error:
            gaps.append(_gap(f"({path.name})", NO_DEVICE, str(error)))
    runs.sort(key=lambda run: (run.started, run.id))
    for name in _MUST_AGREE:
        if len(values := sorted({repr(getattr(run, name)) for run in runs})) > 1:
            raise UsageError(f"these are not parts of one run: `{name}` is {' and '.join(values)}")
    merged = dataclasses.replace(
        runs[0] if runs else Run(),
        devices=sorted({*devices, *(device for run in runs for device in run.devices)}),
        tests=sorted({test for run in runs for test in run.tests}),
        shard=None,
        complete=True,
    )
    if len(ids := sorted({run.id for run in runs})) > 1:
        merged.id = short_hash(" ".join(ids))
    results = [result for run in runs for result in run.results]
    best: dict[tuple[str, str], Result] = {}
    for result in sorted(results, key=_precedence):
        best.setdefault((result.test, result.device), result)
    for gap in [*gaps, *_gaps(runs, merged, set(best))]:
        gap.finished = merged.started
        best.setdefault((gap.test, gap.device), gap)
    merged.results = [best[key] for key in sorted(best)]
    return merged


def _precedence(result: Result) -> tuple[bool, int, float]:
    """A second run of a shard makes good a sick machine, but never hides a failure."""
    sick = result.verdict is Verdict.INFRASTRUCTURE
    return sick, list(Verdict).index(result.verdict), -result.finished


def _gaps(runs: Sequence[Run], merged: Run, present: set[tuple[str, str]]) -> Iterator[Result]:
    for device in merged.devices or [NO_DEVICE]:
        own = [run for run in runs if device in (run.devices or [NO_DEVICE])]
        trouble = _trouble(own)
        tests = {test for run in own for test in run.tests} if own else merged.tests
        missing = [t for t in tests if not {(t, device), (t, NO_DEVICE)} & present]
        for test in missing or (["(the run)"] if trouble else []):
            yield _gap(test, device, trouble or "no shard ran this test")


def _trouble(runs: Sequence[Run]) -> str:
    """Which shards of one device are missing or cut off."""
    if not runs:
        return "no result file has this device"
    complete: dict[int, dict[int, bool]] = defaultdict(dict)
    for run in runs:
        index, count = (run.shard.index, run.shard.count) if run.shard else (1, 1)
        complete[count][index] = run.complete or complete[count].get(index, False)
    troubles = [
        [
            f"shard {index}/{count} {'was cut off' if index in shards else 'is missing'}"
            for index in range(1, count + 1)
            if not shards.get(index)
        ]
        for count, shards in complete.items()
    ]
    fewest = min(troubles, key=len)
    return ", ".join(fewest)


def _gap(test: str, device: str, reason: str) -> Result:
    attempt = Attempt(Outcome.NOT_RUN, output=reason)
    advice = "Run that part again, and merge once more."
    return Result(test, device, Verdict.INFRASTRUCTURE, [attempt], reason, advice=advice)
