"""Which tests a run takes, and the order in which tests start."""

import argparse
import re
from collections.abc import Sequence

from sycl_suite.dialect.script import Script
from sycl_suite.errors import UsageError
from sycl_suite.model import NO_DEVICE, Outcome, Run, Shard, Verdict
from sycl_suite.tracker.database import Database
from sycl_suite.tracker.history import History
from sycl_suite.verdicts.judge import Judge

#: Compiling SYCL takes about this long for each byte of a test, beyond a fixed start.
_COMPILE_SECONDS, _SECONDS_PER_BYTE = 2.0, 0.0005


def parse_shard(text: str) -> Shard:
    match = re.fullmatch(r"(\d+)/(\d+)", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise argparse.ArgumentTypeError(f"'{text}' is not I/N with I from 1 to N, such as 2/4")
    return Shard(int(match[1]), int(match[2]))


def parse_filter(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"'{text}' is no regular expression: {error}") from error


def matching(scripts: Sequence[Script], pattern: re.Pattern[str]) -> list[Script]:
    if not (found := [script for script in scripts if pattern.search(script.name)]):
        raise UsageError(f"none of the {len(scripts)} tests has '{pattern.pattern}' in its name")
    return found


def failed_last_time(scripts: Sequence[Script], tracker: Database, run: Run) -> list[Script]:
    """Those whose latest result on one of the run's devices blocked, or lost the device."""

    def failed(script: Script) -> bool:
        devices = run.devices if script.needs_device else [NO_DEVICE]
        histories = (History(tracker, script.name, device, run.full) for device in devices)
        verdicts = (entry.verdict for history in histories for entry in history.latest(1))
        return any(verdict.blocks or verdict is Verdict.INFRASTRUCTURE for verdict in verdicts)

    if not (found := list(filter(failed, scripts))):
        raise UsageError("no test ran: none of these failed in its last recorded run")
    return found


def of_shard(scripts: Sequence[Script], shard: Shard | None) -> list[Script]:
    """Depends on the names alone, which every machine agrees on whatever its history."""
    by_name = sorted(scripts, key=lambda script: script.name)
    return by_name[shard.index - 1 :: shard.count] if shard else by_name


def in_starting_order(scripts: Sequence[Script], judge: Judge) -> list[Script]:
    """Last time's failures first, for quick news; then the longest, so that all end together."""

    def urgency(script: Script) -> tuple[int, float]:
        devices = judge.run.devices if script.needs_device else [NO_DEVICE]
        histories = [judge.history(script.name, device) for device in devices]
        latest = [entry for history in histories for entry in history.latest(1)]
        # A test that took the device down goes last, so that the others can show it to be sound.
        lost = any(entry.outcome is Outcome.DEVICE_LOST for entry in latest)
        failed = -1 if lost else any(entry.verdict.blocks for entry in latest)
        seconds = sum(max(history.durations(), default=0.0) for history in histories)
        if script.compiles:
            seconds += _COMPILE_SECONDS + _SECONDS_PER_BYTE * script.path.stat().st_size
        return failed, seconds

    return sorted(scripts, key=urgency, reverse=True)
