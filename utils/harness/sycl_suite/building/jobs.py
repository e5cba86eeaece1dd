"""The programs that the compiler's driver would start, and the files that they depend on."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from sycl_suite.supervision.process import Completed, supervise

_WORD = re.compile(r'"((?:[^"\\]|\\.)*)"')
_LOADED = re.compile(r"(?:trying file=|calling init: |initialize program: (?=/))(.+)")
_SEARCH_OPTIONS = (
    "-I",
    "-iquote",
    "-isystem",
    "-idirafter",
    "-cxx-isystem",
    "-c-isystem",
    "-internal-isystem",
    "-internal-externc-isystem",
)
# What the driver's programs load or start without its naming them.
_UNNAMED_TOOLS = ("llvm-spirv", "llvm-link", "sycl-post-link", "clang-offload-*", "ld.lld")
_UNNAMED_LIBRARIES = ("libsycl-*.bc", "libsycl-*.o")


@dataclass
class Runner:
    """Runs the parts of one compilation under one limit."""

    folder: Path
    env: Mapping[str, str]
    seconds_left: float
    #: Removed afterwards.
    temporary: Path

    @property
    def header_log(self) -> Path:
        """Each pass appends to it. -MD would not do: the host pass overwrites the device's list."""
        return self.temporary / "headers"

    def run(self, argv: list[str]) -> Completed:
        logging = {"CC_PRINT_HEADERS": "1", "CC_PRINT_HEADERS_FILE": str(self.header_log)}
        logging |= {"LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": str(self.temporary / "loaded")}
        env = {**self.env, **logging, "TMPDIR": str(self.temporary)}
        done = supervise(argv, self.folder, env, self.seconds_left)
        self.seconds_left -= done.charged
        return done

    def libraries(self) -> set[str]:
        """What the dynamic loader gave any of the programs, and where it looked first."""
        logs = (os.fsdecode(log.read_bytes()) for log in self.temporary.glob("loaded.*"))
        paths = {os.path.join(self.folder, path) for log in logs for path in _LOADED.findall(log)}
        return {path for path in paths if os.path.isdir(os.path.dirname(path))}

    def headers(self, log: Path) -> set[str]:
        lines = os.fsdecode(log.read_bytes()).splitlines() if log.exists() else []
        paths = {os.path.join(self.folder, _unescape(line)) for line in set(lines)}
        return {path for path in paths if not path.startswith(str(self.temporary))}


@dataclass
class Plan:
    jobs: list[list[str]] = field(default_factory=list)
    warnings: str = ""
    configurations: list[str] = field(default_factory=list)


def plan(argv: list[str], runner: Runner) -> Plan | None:
    """None if the driver will not tell."""
    done = runner.run([*argv, "-###"])
    found = Plan()
    for line in done.output.splitlines(keepends=True):
        if line.startswith(' "'):
            found.jobs.append([_unescape(word) for word in _WORD.findall(line)])
        elif line.startswith("Configuration file: "):
            found.configurations.append(line.partition(": ")[2].strip())
        elif ": warning: " in line or ": remark: " in line:
            found.warnings += line
    complete = "bytes left out]" not in done.output and ": error: " not in done.output
    return found if done.succeeded and found.jobs and complete else None


def _unescape(word: str) -> str:
    return re.sub(r"\\(.)", r"\1", word)


def values_of(job: list[str], options: tuple[str, ...]) -> list[str]:
    return [value for option, value in pairwise(job) if option in options]


def named_files(words: Iterable[str], folder: Path) -> set[str]:
    """The words, and the parts of words such as --option=A,B, that are files."""
    parts = {part for word in words for part in (word, *re.split("[=,@]", word)) if part}
    return {path for part in parts if os.path.isfile(path := os.path.join(folder, part))}


def inputs(jobs: list[list[str]], headers: set[str], runner: Runner) -> set[str]:
    """The programs, their libraries, the headers, and where another header could shadow one."""
    found = headers | runner.libraries()
    for job in jobs:
        found |= named_files(job, runner.folder) | set(_archives(job, runner.folder))
    tools = Path(jobs[0][0]).parent
    libraries = [tools.parent / "lib", tools.parent.parent / "lib"]
    found.update(str(path) for pattern in _UNNAMED_TOOLS for path in tools.glob(pattern))
    library_folder = libraries[tools.name == "compiler"]
    found.update(str(p) for pattern in _UNNAMED_LIBRARIES for p in library_folder.glob(pattern))
    found |= _search_folders(jobs, headers, runner.folder)
    return {path for path in found if not path.startswith(str(runner.temporary))}


def _archives(job: list[str], folder: Path) -> Iterator[str]:
    """Shared libraries are left out: a change to the SYCL runtime alone needs no new build."""
    places = [word[2:] for word in job if word.startswith("-L")] + values_of(job, ("-L",))
    for name in {word[2:] for word in job if word.startswith("-l")}:
        file = name[1:] if name.startswith(":") and name.endswith(".a") else f"lib{name}.a"
        yield from (os.path.join(folder, place, file) for place in places)


def _search_folders(jobs: list[list[str]], headers: set[str], folder: Path) -> set[str]:
    passes = [job for job in jobs if "-cc1" in job]
    holders = {os.path.dirname(path) for path in headers}
    roots = {os.path.join(folder, v) for job in passes for v in values_of(job, _SEARCH_OPTIONS)}
    roots |= {os.path.dirname(os.path.join(folder, job[-1])) for job in passes}
    roots = {root.rstrip("/") for root in roots}
    below = {
        holder[len(root) :] for holder in holders for root in roots if holder.startswith(root + "/")
    }
    # A folder that is missing now would show in the listing of one above it.
    twins = {root + part for root in roots for rest in below for part in _prefixes(rest)}
    return holders | roots | set(filter(os.path.isdir, twins))


def _prefixes(path: str) -> Iterator[str]:
    while path.strip("/"):
        yield path
        path = os.path.dirname(path)
