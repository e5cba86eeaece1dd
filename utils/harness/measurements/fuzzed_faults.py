"""Measures the processor time that `sycl-suite fuzz --inject` needs to find each fault.

Each program is built and run once with no fault, and is then run under each fault that has not been
found yet. A fault's time is that of all programs up to the one that shows it.
"""

import argparse
import os
import tempfile
from dataclasses import replace
from pathlib import Path

from sycl_suite.fuzzing import families
from sycl_suite.fuzzing.program import Program
from sycl_suite.fuzzing.runner import Outcomes, Runner
from sycl_suite.running import session
from sycl_suite.supervision import tree
from sycl_suite.verdicts import known_issues


def _processor_seconds() -> float:
    return sum(os.times()[:4])


def _shows(faulty: Runner, program: Program, sound: Outcomes) -> bool:
    found = Outcomes()
    for _ in faulty.stages(program, found):
        failed = ((case, each.device) for case in found.failed for each in found.failed[case])
        if len(found.stray) > len(sound.stray) or any(
            device in sound.passed.get(case, ()) for case, device in failed
        ):
            return True
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=180, help="of processor time")
    parser.add_argument(
        "faults", nargs="+", metavar="FAULT[=FAMILY,...]", help="the families save time"
    )
    args = parser.parse_args()
    left = {fault: names for fault, _, names in (each.partition("=") for each in args.faults)}
    current = session.start(session.Options(devices="emulator:gpu;emulator_v2:gpu", timeout=10))
    issues = [each for each in known_issues.load(None) if each.lists(current.run.toolchain)]
    tree.become_supervisor()
    spent, number = 0.0, 0
    with tempfile.TemporaryDirectory() as scratch:
        current.env["SYCL_EMU_CACHE"] = f"{scratch}/kernels"
        runner = Runner(replace(current, scratch=Path(scratch)))
        while left and spent < args.seconds:
            start = _processor_seconds()
            program = families.program(args.seed, number, list(families.FAMILIES), issues)
            sound = runner.run(program)
            spent += _processor_seconds() - start
            family = program.cases[0].family
            print(f"program {number} ({family}): {spent:.0f} s", flush=True)
            # The adapters differ in how they order commands.
            devices = current.devices if family == "commands" else current.devices[:1]
            for fault in [each for each, names in left.items() if family in (names or family)]:
                if _shows(runner.on(devices, fault), program, sound):
                    print(f"  {fault}", flush=True)
                    del left[fault]
            number += 1
    print(f"Not found: {', '.join(left) or 'none'}")


if __name__ == "__main__":
    main()
