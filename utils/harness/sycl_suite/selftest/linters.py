"""clang-format, clang-tidy, ruff, mypy and actionlint."""

import fnmatch
import json
import os
import re
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sycl_suite import locations, runtime, toolchain
from sycl_suite.running.scheduler import default_jobs
from sycl_suite.selftest.tally import Tally

ROOT = locations.ROOT
#: The one list of what no linter looks at.
_GENERATED = ROOT / "utils/setup/generated-files.txt"


def format_and_types(tally: Tally) -> None:
    tools, scratch = toolchain.resolve(None).tools, locations.build_root() / "lint"
    python = [*_files(".py")]
    commands: dict[str, list[str | Path]] = {
        "clang-format": [tools / "clang-format", "--dry-run", "-Werror", *_files(*_CXX)],
        "ruff check": ["ruff", "check", "--quiet", "--no-cache", *python],
        "ruff format": ["ruff", "format", "--quiet", "--no-cache", "--check", *python],
        "actionlint": [_actionlint(), *(ROOT / ".github/workflows").glob("*.yml")],
        "mypy": ["mypy", "--no-error-summary", "--cache-dir", scratch / "mypy"],
    }
    for name, command in commands.items():
        done = subprocess.run(list(map(str, command)), cwd=ROOT / "utils/harness", check=False)
        tally.add(name, done.returncode == 0)


def _actionlint() -> Path:
    make = [str(ROOT / "utils/setup/make-environment"), "actionlint=1.7.12"]
    return Path(subprocess.check_output(make, text=True).strip(), "bin/actionlint")


def tidy(tally: Tally) -> None:
    """A file is looked at again only when it, a header that it includes or the checks change."""
    tree, chosen = runtime.build(with_tests=True), toolchain.resolve(None)
    built = {Path(e["file"]) for e in json.loads((tree / "compile_commands.json").read_text())}
    context = str(chosen) + (ROOT / ".clang-tidy").read_text()
    headers = [*_files(".h", ".hpp")]
    clean = locations.cache_dir() / "tidy"
    clean.mkdir(parents=True, exist_ok=True)
    flags = (chosen.prefix / "bin/x86_64-conda-linux-gnu-icpx.cfg").read_text().split()
    flags += ["-Wno-everything", f"-resource-dir={next(chosen.prefix.glob('lib/clang/*'))}"]

    def check(path: Path) -> bool:
        text = path.read_text()
        marker = clean / locations.short_hash(context + _with_headers(text, headers))
        # Tests of diagnostics do not compile, on purpose.
        if marker.exists() or "expected-error" in text:
            return True
        command = [str(chosen.tools / "clang-tidy"), "--quiet", str(path)]
        command += [f"--extra-arg={flag}" for flag in flags]
        command += ["-p", str(tree)] if path in built else ["--", *_test_flags(chosen.prefix, tree)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            print(done.stdout or done.stderr, flush=True)
        else:
            marker.touch()
        return done.returncode == 0

    with ThreadPoolExecutor(default_jobs()) as threads:
        sources = [path for path in _files(".cpp") if path in built or _is_test(path)]
        verdicts = zip(sources, threads.map(check, sources), strict=True)
        faulty = [str(path.relative_to(ROOT)) for path, passed in verdicts if not passed]
    tally.add(f"clang-tidy: {', '.join(faulty)}", not faulty)


def _is_test(path: Path) -> bool:
    return "Inputs" in path.parts or "RUN:" in path.read_text()


def _with_headers(text: str, headers: list[Path]) -> str:
    """The text, and that of every header of the project that it could mean to include."""
    texts, seen = [text], set[Path]()
    for each in texts:
        names = {Path(name).name for name in re.findall(r'#include [<"](.+)[>"]', each)}
        found = [header for header in headers if header.name in names and header not in seen]
        seen.update(found)
        texts += [header.read_text() for header in found]
    return "".join(texts)


def _test_flags(prefix: Path, tree: Path) -> list[str]:
    """SYCL tests are read as the device pass reads them: it needs no generated header."""
    system = [f"-isystem{folder}" for folder in (prefix / "include", tree / "include")]
    device_pass = ["-fsycl", "-fsycl-device-only", "-D__ENABLE_USM_ADDR_SPACE__"]
    return ["-std=c++17", *device_pass, f"-I{ROOT}/utils/include", f"-I{ROOT}/utils", *system]


_CXX = (".c", ".cpp", ".h", ".hpp")


def _files(*suffixes: str) -> Iterator[Path]:
    lines = _GENERATED.read_text().splitlines()
    patterns = [line for line in lines if line and not line.startswith("#")]

    def wanted(path: Path) -> bool:
        name = str(path.relative_to(ROOT))
        return not any(fnmatch.fnmatch(name, pattern) for pattern in patterns)

    for folder, subfolders, names in os.walk(ROOT):
        subfolders[:] = sorted(name for name in subfolders if wanted(Path(folder, name)))
        paths = (Path(folder, name) for name in sorted(names) if name.endswith(suffixes))
        yield from filter(wanted, paths)
