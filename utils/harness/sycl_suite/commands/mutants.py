"""Changes one instruction of a test's SPIR-V at a time, and counts how often the test notices."""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator, Sequence

from sycl_suite.arguments import count
from sycl_suite.errors import UsageError
from sycl_suite.files import write_atomically
from sycl_suite.model import ExitStatus
from sycl_suite.planting import mutants, sampling, trial
from sycl_suite.planting.mutants import Fate, Mutant, Survey
from sycl_suite.planting.trial import Trial, Witness
from sycl_suite.reports import outputs
from sycl_suite.running import workers


def add_arguments(parser: argparse.ArgumentParser) -> None:
    trial.add_arguments(parser)
    parser.add_argument(
        "--count", type=count, default=500, metavar="N", help="mutants to draw (default: 500)"
    )
    parser.add_argument(
        "--at-least",
        type=float,
        default=90,
        metavar="PERCENT",
        help="of the mutants that change behaviour must be caught (default: 90)",
    )
    parser.add_argument(
        "--json", type=outputs.writable, metavar="FILE", help="each mutant, and its fate"
    )
    parser.epilog = "--seed also draws the mutants. The exit status is 1 if too few are caught."


def main(args: argparse.Namespace) -> int:
    with trial.start(args) as current:
        seed, devices = current.session.run.seed, current.session.devices
        if len(devices) != 1 or devices[0].name.engine != "cpu" or seed < 0:
            raise UsageError("mutants need one emulated device and a seed that is not negative")
        surveys = _survey_all(current, args.jobs)
        population = {test: survey.mutants for test, survey in surveys.items()}
        drawn = sampling.draw(population, args.count, seed)
        total = sum(map(len, population.values()))
        print(
            f"{len(drawn)} of the {total} mutants in {len(surveys)} tests, seed {seed}", flush=True
        )

        def judge(draw: tuple[str, Mutant]) -> Iterator[tuple[str, Mutant, Fate]]:
            yield *draw, mutants.fate_of(current, surveys[draw[0]], draw[1])

        fates, entries = [], []
        for test, mutant, fate in workers.run_all(drawn, judge, args.jobs):
            kernel = surveys[test].log.names[mutant.kernel]
            fates.append((mutant.kind, fate))
            entries.append(
                {"test": test, "name": mutant.name, "kind": mutant.kind, "fate": fate.name.lower()}
                | {"kernel": kernel, "instruction": mutant.instruction}
            )
            print(
                f"[{len(fates)}/{len(drawn)}] {test} {mutant.name} {mutant.kind}: {fate}",
                flush=True,
            )
    _print_table(fates)
    if args.json:
        document = {"version": 1, "seed": seed, "mutants": entries}
        write_atomically(args.json, json.dumps(document, indent=1).encode())
    caught, missed = sum(f.caught for _, f in fates), sum(f.missed for _, f in fates)
    if not caught + missed:
        print("\nNo mutant changed behaviour: draw more")
        return ExitStatus.BLOCKED
    score = 100 * caught / (caught + missed)
    print(f"\nCaught {caught} of the {caught + missed} that change behaviour: {score:.1f}%")
    return ExitStatus.BLOCKED if score < args.at_least else ExitStatus.OK


def _survey_all(current: Trial, jobs: int) -> dict[str, Survey]:
    def survey(test: int) -> Iterator[Survey | None]:
        yield mutants.survey(current, Witness(test, current.session.devices[0]))

    print(f"Running {len(current.scripts)} tests with no mutant", file=sys.stderr, flush=True)
    surveys = {}
    for found in filter(None, workers.run_all(range(len(current.scripts)), survey, jobs)):
        name = current.name_of(found.witness)
        if found.witness.seconds is None:
            print(f"{name}: blocks with no mutant, so it is left out", file=sys.stderr)
        elif found.mutants:
            surveys[name] = found
    if not surveys:
        raise UsageError("none of these tests passes and launches a kernel that can be mutated")
    return surveys


def _print_table(fates: Sequence[tuple[str, Fate]]) -> None:
    counts, kinds = Counter(fates), sorted({kind for kind, _ in fates})
    width = max(map(len, Fate))
    print(f"\n{'':{width}}    all  {'  '.join(kinds)}")
    for fate in Fate:
        cells = "".join(f"{counts[kind, fate]:{len(kind) + 2}}" for kind in kinds)
        print(f"{fate:{width}}{sum(counts[kind, fate] for kind in kinds):7}{cells}")
