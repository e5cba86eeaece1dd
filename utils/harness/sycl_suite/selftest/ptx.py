"""Compiles each kernel of the suite to PTX, and assembles it where ptxas is installed."""

import dataclasses
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sycl_suite import runtime
from sycl_suite.bundling import prebuild
from sycl_suite.devices import names
from sycl_suite.devices.device import stand_in
from sycl_suite.dialect.script import Script
from sycl_suite.running import session, workers
from sycl_suite.running.scheduler import default_jobs
from sycl_suite.selftest.tally import Tally


def run(tally: Tally) -> None:
    tree = runtime.build(with_tests=True)
    current = session.start(session.Options(names.EMULATOR, seed=1, runtime=tree))
    card = stand_in(names.DeviceName(names.NVIDIA), tree)
    current = dataclasses.replace(current, devices=[card])
    with tempfile.TemporaryDirectory() as scratch:

        def keep_ptx(script: Script) -> Iterator[str]:
            prebuild.compile_kernels(current, script, {"SYCL_EMU_KEEP_PTX": scratch})
            yield script.name

        list(workers.run_all(current.find([]), keep_ptx, default_jobs()))
        modules = sorted(Path(scratch).glob("*.ptx"))
        refusals = [path.read_text() for path in Path(scratch).glob("*.unsupported")]
        print(*refusals, f"{len(modules)} kernels compiled to PTX", sep="\n")
        tally.add(f"{len(refusals)} kernels have no PTX", bool(modules) and not refusals)
        if not shutil.which("ptxas"):
            print("ptxas is not installed, so they are not assembled")
            return
        with ThreadPoolExecutor(default_jobs()) as threads:
            tally.add("ptxas", all(list(threads.map(_assembles, modules))))


def _assembles(module: Path) -> bool:
    target = re.findall(r"^\.target (sm_\w+)", module.read_text(), re.M)[0]
    # Each release of CUDA drops the oldest cards, and newer ones run their PTX.
    card = max(target, "sm_80")
    return subprocess.call(["ptxas", "-O0", f"-arch={card}", module, "-o", f"{module}.cubin"]) == 0
