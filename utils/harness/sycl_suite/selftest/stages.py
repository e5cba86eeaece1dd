"""The stages that run tests."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from sycl_suite import locations, result_file, runtime
from sycl_suite.model import Verdict
from sycl_suite.running.scheduler import default_jobs
from sycl_suite.selftest.tally import Tally

ROOT = locations.ROOT
_DEVICES = "emulator:gpu;emulator_v2:gpu;opencl:cpu"


def unit(tally: Tally) -> None:
    tree = runtime.build(with_tests=True)
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "ctest.xml")
        # The label belongs to the test that runs the suites, which have a stage of their own.
        command = ["ctest", "--test-dir", str(tree), "--label-exclude", "suite", "--timeout=600"]
        command += [f"-j{default_jobs()}", "--output-on-failure", "--output-junit", str(report)]
        tally.add_junit("ctest", _call(command), report)


def harness(tally: Tally) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "pytest.xml")
        command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
        status = _call([*command, f"--junitxml={report}"], ROOT / "utils/harness")
        tally.add_junit("pytest", status, report)


def suite(tally: Tally) -> None:
    _run(tally, [])


def runtime_programs(tally: Tally) -> None:
    _run(tally, sorted(ROOT.glob("utils/runtime/**/tests/lit")))


def _run(tally: Tally, paths: Sequence[Path]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "results.json")
        command = [sys.executable, "-m", "sycl_suite", "run", *map(str, paths)]
        command += ["--devices", _DEVICES, "--db", f"{scratch}/tracker.db", "--json", str(report)]
        status = _call(command)
        results = result_file.load(report).results if report.is_file() else []
    ran = [result for result in results if result.verdict is not Verdict.SKIPPED]
    bad = [r for r in ran if r.verdict.blocks or r.verdict is Verdict.INFRASTRUCTURE]
    for result in ran:
        tally.add(f"{result.label}: {result.verdict}", result not in bad)
    if status and not bad:
        tally.add(f"run ended with status {status}", False)


def _call(command: list[str], folder: Path = ROOT) -> int:
    env = {
        **os.environ,
        "PYTHONPATH": str(locations.PACKAGE.parent),
        "PYTHONPYCACHEPREFIX": sys.pycache_prefix or "",
        "SYCL_SUITE_RUNTIME": str(runtime.build(with_tests=True)),
    }
    return subprocess.call(command, cwd=folder, env=env)
