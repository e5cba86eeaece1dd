"""Runs generated programs for a while, and writes each new failure out as a test."""

import argparse
import contextlib
import multiprocessing
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from sycl_suite import toolchain
from sycl_suite.arguments import count
from sycl_suite.devices import discovery, names
from sycl_suite.devices.device import Device
from sycl_suite.errors import InfrastructureError, UsageError
from sycl_suite.fuzzing import blame, findings, report
from sycl_suite.fuzzing.campaign import Campaign, Progress
from sycl_suite.fuzzing.families import FAMILIES
from sycl_suite.fuzzing.runner import Runner
from sycl_suite.model import ExitStatus, Shard
from sycl_suite.running import arguments, selection, session, workers
from sycl_suite.running.session import Session
from sycl_suite.verdicts import known_issues
from sycl_suite.verdicts.known_issues import KnownIssue

_SECOND_ADAPTER = "emulator_v2:gpu"
#: Of the time given, for stopping the workers and writing the tests.
_SECONDS_TO_STOP = 0.5
#: The largest programs take a tenth of this. The usual limit would outlast a campaign.
_BUILD_SECONDS = 150.0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seconds",
        type=arguments.seconds,
        default=300,
        metavar="N",
        help="stop after this long, reducing included (default: 300)",
    )
    parser.add_argument("--programs", type=count, metavar="N", help="stop after the first N")
    parser.add_argument(
        "--seed", type=arguments.seed, metavar="N", help="which programs (default: new ones)"
    )
    parser.add_argument(
        "--shard",
        type=selection.parse_shard,
        metavar="I/N",
        help="every Nth program of the seed's, from the Ith",
    )
    parser.add_argument(
        "--families",
        type=_families,
        default=list(FAMILIES),
        metavar="NAME,...",
        help=f"some of {', '.join(FAMILIES)}",
    )
    parser.add_argument(
        "--devices",
        metavar="LIST",
        help="as for run (default: the emulator under both adapters, and every real device)",
    )
    parser.add_argument(
        "--inject",
        default="",
        metavar="FAULT",
        help="plant a fault of sycl-emu --list-faults, and stop when it is found",
    )
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("fuzz-findings"),
        metavar="DIR",
        help="where the tests go (default: fuzz-findings)",
    )
    toolchain.add_argument(parser)
    known_issues.add_argument(parser)
    arguments.add_timeout(parser)
    arguments.add_jobs(parser)
    parser.epilog = "The exit status is 1 after a failure that is no known issue."


def _families(text: str) -> list[str]:
    for name in (chosen := text.split(",")):
        if name not in FAMILIES:
            raise argparse.ArgumentTypeError(
                f"no family '{name}'{names.suggestion(name, FAMILIES)}"
            )
    return [name for name in FAMILIES if name in chosen]


def main(args: argparse.Namespace) -> int:
    started = time.monotonic()
    if args.shard and args.shard.count > 1 and args.seed is None:
        raise UsageError("shards divide the programs of one seed: give them all the same --seed")
    _check_writable(args.out)
    current = _start(args)
    version = current.run.toolchain
    issues = [i for i in known_issues.load(args.known_issues) if i.applies(i.test, None, version)]
    programs: dict[int, Progress] = {}
    lost = False
    # A campaign that is interrupted, or told to end, keeps what it has found.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt):
        for progress in _work(current, issues, args, started + args.seconds - _SECONDS_TO_STOP):
            if isinstance(progress, workers.Lost):
                lost = True
                continue
            programs[progress.number] = progress
            if progress.finished:
                print(report.line(progress), file=sys.stderr, flush=True)
            if any(each.blame.party == blame.PLANTED for each in progress.findings):
                break

    found = [each for progress in programs.values() for each in progress.findings]
    groups = findings.grouped(found)
    if any(each.blame.party == blame.PLANTED for each in found):
        groups = [group for group in groups if group[0].confirmed]
    new = [group for group in groups if not any(map(group[0].is_tracked_by, issues))]
    for group in new:
        print(report.write_test(group, args.out, current))
    if lost and not new:
        raise InfrastructureError("a worker was killed, perhaps for want of memory")
    if not new and not any(progress.cases for progress in programs.values()):
        raise UsageError(
            "nothing was tested: the devices lack what these families need"
            if any(progress.finished for progress in programs.values())
            else f"nothing was tested: no program was built and run in {args.seconds:g} s"
        )
    known = sum(each.known for each in programs.values()) + sum(
        len(g) for g in groups if g not in new
    )
    print(report.summary(list(programs.values()), time.monotonic() - started, len(new), known))
    return ExitStatus.BLOCKED if new else ExitStatus.OK


def _start(args: argparse.Namespace) -> Session:
    current = session.start(replace(arguments.options_from(args), build_timeout=_BUILD_SECONDS))
    if not current.toolchain.compiler:
        raise UsageError("fuzz needs a toolchain with a compiler")
    if args.devices is None:
        current.devices += discovery.present(_SECOND_ADAPTER, current.runtime, current.env)
    devices, run = ", ".join(device.name.text for device in current.devices), current.run
    print(f"Fuzzing DPC++ {run.toolchain} on {devices}, seed {run.seed}", file=sys.stderr)
    return current


def _work(
    current: Session, issues: list[KnownIssue], args: argparse.Namespace, deadline: float
) -> Iterator[Progress | workers.Lost[int]]:
    current.scratch.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="fuzz-", dir=current.scratch) as scratch:
        runner = Runner(replace(current, scratch=Path(scratch)))
        witnesses = _witnesses(current, args)
        campaign = Campaign(runner, current.run.seed, args.families, issues, witnesses)
        numbers = _numbers(args.shard or Shard(1, 1), args.programs)
        yield from workers.run(
            range(args.jobs), lambda _: campaign.work(numbers), args.jobs, deadline
        )


def _check_writable(folder: Path) -> None:
    """Now, rather than after the campaign. The folder itself is made for the first test."""
    try:
        tempfile.TemporaryFile(dir=next(p for p in (folder, *folder.parents) if p.exists())).close()
    except OSError as error:
        raise UsageError(f"cannot write tests to {folder}: {error.strerror}") from error


def _witnesses(current: Session, args: argparse.Namespace) -> list[Device]:
    """The machine's other devices, for a second opinion."""
    used = {device.name.text for device in current.devices}
    others = discovery.present(None, current.runtime, current.env) if args.devices else []
    return [device for device in others if device.name.text not in used]


def _numbers(shard: Shard, programs: int | None) -> Iterator[int]:
    """Forked workers share it, and each number goes to one of them."""
    taken = multiprocessing.Value("q", 0)

    def take() -> int | None:
        with taken.get_lock():
            number: int = shard.index - 1 + taken.value * shard.count
            taken.value += 1
        return None if programs and number >= programs else number

    return iter(take, None)
