"""Plants each fault of the reference runtime in turn, and shows which tests catch it."""

import argparse
import itertools
import json
from collections.abc import Iterator

from sycl_suite.files import write_atomically
from sycl_suite.model import ExitStatus
from sycl_suite.planting import trial
from sycl_suite.reports import outputs
from sycl_suite.running import session, workers


def add_arguments(parser: argparse.ArgumentParser) -> None:
    trial.add_arguments(parser)
    parser.add_argument("--only", metavar="FAULT,...", help="these faults, rather than all")
    parser.add_argument(
        "--all", action="store_true", help="every test that catches a fault, not only the quickest"
    )
    parser.add_argument(
        "--json", type=outputs.writable, metavar="FILE", help="each fault, and its tests"
    )
    parser.epilog = "The exit status is 1 if a fault goes uncaught."


def main(args: argparse.Namespace) -> int:
    with trial.start(args) as current:
        env = current.session.env
        faults = args.only.split(",") if args.only else list(session.list_faults(env))
        for fault in faults if args.only else ():
            session.check_fault(fault, env)
        witnesses = current.sound_witnesses(args.jobs)

        def hunt(fault: str) -> Iterator[tuple[str, list[str]]]:
            results = (current.result(witness, fault) for witness in witnesses)
            blocking = (result for result in results if result and result.verdict.blocks)
            found = (result.test for result in blocking if not trial.was_refused(result))
            yield fault, sorted(set(itertools.islice(found, None if args.all else 1)))

        catchers = {}
        for fault, tests in workers.run_all(faults, hunt, args.jobs):
            catchers[fault] = tests
            print(f"{fault:32} {' '.join(tests) or 'NOT CAUGHT'}", flush=True)
    missed = [fault for fault in faults if not catchers[fault]]
    summary = f"{len(faults) - len(missed)} of {len(faults)} faults caught"
    print(f"\n{summary}; missed: {', '.join(missed)}" if missed else f"\n{summary}")
    if args.json:
        document = {"version": 1, "faults": catchers}
        write_atomically(args.json, json.dumps(document, indent=1, sort_keys=True).encode())
    return ExitStatus.BLOCKED if missed else ExitStatus.OK
