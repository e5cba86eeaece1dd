"""The stages that run tests."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sycl_suite import locations, result_file, runtime
from sycl_suite.model import Verdict
from sycl_suite.running import environment
from sycl_suite.running.scheduler import default_jobs
from sycl_suite.selftest.tally import Tally

ROOT = locations.ROOT
_DEVICES = "emulator:gpu;emulator_v2:gpu;opencl:cpu"
_OLD_API_DEVICES = "emulator:api1.6;emulator_v2:api1.6"


def unit(tally: Tally) -> None:
    tree = runtime.build(with_tests=True)
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "ctest.xml")
        # The label belongs to the test that runs the suites, which have a stage of their own.
        command = ["ctest", "--test-dir", str(tree), "--label-exclude", "suite", "--timeout=600"]
        command += [f"-j{default_jobs()}", "--output-on-failure", "--output-junit", str(report)]
        tally.add_junit("ctest", _call(command), report)


def harness(tally: Tally) -> None:
    """Each file is a pytest of its own, so that all cores work."""
    top, env = locations.PACKAGE.parent, _environment()
    files = sorted(top.glob("tests/**/test_*.py"))
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(default_jobs()) as threads:

        def test(file: Path) -> tuple[int, Path]:
            own = Path(scratch, f"{file.parent.name}-{file.stem}")
            report = own.with_suffix(".xml")
            command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", str(file)]
            command += [f"--junitxml={report}", f"--basetemp={own}"]
            done = subprocess.run(command, cwd=top, env=env, capture_output=True, text=True)
            said = done.stdout + done.stderr if done.returncode else done.stdout.splitlines()[-1]
            print(f"{file.relative_to(top)}: {said}", flush=True)
            return done.returncode, report

        for file, (status, report) in zip(files, threads.map(test, files), strict=True):
            tally.add_junit(file.name, status, report)


def suite(tally: Tally) -> None:
    _run(tally, [])
    _run(tally, [ROOT / "KernelArgs", ROOT / "Plugins"], _OLD_API_DEVICES)


def runtime_programs(tally: Tally) -> None:
    _run(tally, sorted(ROOT.glob("utils/runtime/**/tests/lit")))


def _run(tally: Tally, paths: Sequence[Path], devices: str = _DEVICES) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "results.json")
        command = [sys.executable, "-m", "sycl_suite", "run", *map(str, paths)]
        command += ["--devices", devices, "--db", f"{scratch}/tracker.db", "--json", str(report)]
        status = _call(command)
        results = result_file.load(report).results if report.is_file() else []
    ran = [result for result in results if result.verdict is not Verdict.SKIPPED]
    bad = [r for r in ran if r.verdict.blocks or r.verdict is Verdict.INFRASTRUCTURE]
    for result in ran:
        tally.add(f"{result.label}: {result.verdict}", result not in bad)
    if status and not bad:
        tally.add(f"run ended with status {status}", False)


def _call(command: list[str]) -> int:
    return subprocess.call(command, cwd=ROOT, env=_environment())


def _environment() -> dict[str, str]:
    """Without the user's choice of device or case, which would narrow what is tested."""
    narrowing = (*environment.SELECTORS, "SYCL_SUITE_CASE")
    return {
        **{name: value for name, value in os.environ.items() if name not in narrowing},
        "PYTHONPATH": str(locations.PACKAGE.parent),
        "PYTHONPYCACHEPREFIX": sys.pycache_prefix or "",
        "SYCL_SUITE_RUNTIME": str(runtime.build(with_tests=True)),
    }
