"""clang-tidy. A file is looked at again only when it, what it includes or the checks change.

A fresh clone has no record of clean files, so it starts from a commit at which all were clean.
"""

import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sycl_suite import git, locations, runtime, toolchain
from sycl_suite.locations import ROOT
from sycl_suite.model import Outcome
from sycl_suite.running.scheduler import default_jobs
from sycl_suite.selftest import sources, tools
from sycl_suite.selftest.tally import Tally
from sycl_suite.verdicts import known_issues

_CHECKS = ROOT / ".clang-tidy"
_SETTINGS = (_CHECKS, ROOT / "utils/setup/environment.txt", Path(tools.__file__).resolve())
#: Move it on after a run that passed; until then, all that has changed since is looked at.
_CLEAN_AT = ROOT / "utils/setup/tidy-clean-at.txt"
_INCLUDE = re.compile(r'#include [<"](.+)[>"]')


def run(tally: Tally) -> None:
    tree, chosen = runtime.build(with_tests=True), toolchain.resolve(None)
    built = {Path(e["file"]) for e in json.loads((tree / "compile_commands.json").read_text())}
    # A unity build names only the units that include the sources.
    united = {file for unit in built for file in _included_sources(unit)}
    units = sorted(built | (set(sources.ending_in(".cpp")) - united - _refused_by(chosen.version)))
    headers = [*sources.ending_in(".h", ".hpp")]
    upstream, test_flags = tools.program("clang-tidy"), _test_flags(chosen.prefix, tree)
    context = f"{chosen} {upstream} {_CHECKS.read_text()}"
    clean = locations.cache_dir() / "tidy"
    clean.mkdir(parents=True, exist_ok=True)
    unchanged = git.unchanged_since(_CLEAN_AT.read_text().strip(), ROOT)
    flags = (chosen.prefix / "bin/x86_64-conda-linux-gnu-icpx.cfg").read_text().split()
    flags += ["-Wno-everything"]

    def tidy(program: Path, unit: Path, *how: str) -> subprocess.CompletedProcess[str]:
        command = [str(program), "--quiet", f"--config-file={_CHECKS}", str(unit)]
        command += [*(f"--extra-arg={flag}" for flag in flags), *how]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def is_clean(unit: Path) -> bool:
        own = _included_sources(unit) or [unit]
        text = "".join(file.read_text() for file in own)
        files = _with_headers(own, headers)
        whole = "".join(file.read_text() for file in files)
        marker = clean / locations.short_hash(context + whole)
        # Tests of diagnostics do not compile, on purpose.
        if "expected-error" in text or marker.exists() or unchanged >= {*files, *_SETTINGS}:
            return True
        done = tidy(upstream, unit, *(["-p", str(tree)] if unit in built else ["--", *test_flags]))
        needs_dpcpp = "__SYCL_DEVICE_ONLY__" in text or "[clang-diagnostic-error]" in done.stdout
        if needs_dpcpp and unit not in built:
            device_pass = _device_pass(chosen.prefix, address_spaces="matrix/" not in whole)
            done = tidy(chosen.tools / "clang-tidy", unit, "--", *test_flags, *device_pass)
        if done.returncode:
            print(done.stdout or done.stderr, flush=True)
        else:
            marker.touch()
        return done.returncode == 0

    with ThreadPoolExecutor(default_jobs()) as threads:
        verdicts = zip(units, threads.map(is_clean, units), strict=True)
        faulty = [unit.name for unit, passed in verdicts if not passed]
    tally.add(f"clang-tidy: {', '.join(faulty)}", not faulty)


def _included_sources(unit: Path) -> list[Path]:
    names = _INCLUDE.findall(unit.read_text()) if unit.parent.name == "Unity" else []
    return [(ROOT / name).resolve() for name in names]


def _with_headers(own: list[Path], headers: list[Path]) -> list[Path]:
    """The files, and every header of the project that they could mean to include."""
    files = [*own]
    for file in files:
        names = {Path(name).name for name in _INCLUDE.findall(file.read_text())}
        files += [header for header in headers if header.name in names and header not in files]
    return files


def _refused_by(version: str) -> set[Path]:
    """The tests that this compiler is known not to build, and so clang-tidy cannot read."""
    return {
        ROOT / issue.test
        for issue in known_issues.load(None)
        if issue.outcome is Outcome.BUILD_ERROR and issue.applies(issue.test, None, version)
    }


def _test_flags(prefix: Path, tree: Path) -> list[str]:
    system = [f"-isystem{folder}" for folder in (prefix / "include", tree / "include")]
    return ["-std=c++17", f"-I{ROOT}/utils/include", f"-I{ROOT}/utils", *system]


def _device_pass(prefix: Path, *, address_spaces: bool) -> list[str]:
    """It needs no generated header. joint_matrix does not compile with the address spaces on."""
    flags = ["-fsycl", "-fsycl-device-only", "-Xclang", "-fsycl-allow-func-ptr"]
    flags += [f"-resource-dir={next(prefix.glob('lib/clang/*'))}"]
    return flags + ["-D__ENABLE_USM_ADDR_SPACE__"] * address_spaces
