"""Finds the overloads that a test's own code calls, by asking the compiler.

The test is parsed against copies of the headers in which each overload is deprecated under its
number. The compiler then warns of every call, after overload resolution and in every template that
it instantiates, but not of the calls that the toolchain's own headers make.
"""

import json
import re
import shlex
import subprocess
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from sycl_suite.building import cache, digests, jobs
from sycl_suite.coverage.declarations import Overload
from sycl_suite.dialect.script import Script
from sycl_suite.dialect.slots import Slot
from sycl_suite.files import write_atomically
from sycl_suite.running import limits, planning, workspace
from sycl_suite.running.attempt import Job
from sycl_suite.running.session import Session
from sycl_suite.running.shell import Shell

_MARK = "counted-overload-"
_CALL = re.compile(rf"warning: .* is deprecated: {_MARK}(\d+)")
_HEADER = re.compile(r"^\.+ (.+)$", re.MULTILINE)
_ERROR = re.compile(r"^.*error: .*$", re.MULTILINE)
# The device pass reads the host's code too. -H lists the headers, for the cache.
_PARSE = ["-fsycl-device-only", "-fsyntax-only", "-H", "-fno-caret-diagnostics", "-Wno-error"]
_PARSE += ["-Wdeprecated-declarations", "-ferror-limit=0", "-ftemplate-backtrace-limit=1"]


@dataclass
class Calls:
    #: Indices into the list of overloads.
    overloads: list[int] = field(default_factory=list)
    #: The first error, if the test does not compile.
    error: str = ""


def write_overlay(overloads: Sequence[Overload]) -> Path:
    """A file for `-ivfsoverlay`, which puts the marked headers in the place of the toolchain's."""
    marks = defaultdict(list)
    for number, overload in enumerate(overloads):
        mark = f'__attribute__((deprecated("{_MARK}{number}"))) '
        marks[overload.header].append((overload.offset, mark))
    roots = []
    for file, insertions in sorted(marks.items()):
        text = Path(file).read_bytes()
        for offset, mark in sorted(insertions, reverse=True):
            text = text[:offset] + mark.encode() + text[offset:]
        copy = _stored(text.decode("latin-1"), ".hpp")
        roots.append({"type": "file", "name": file, "external-contents": str(copy)})
    return _stored(json.dumps({"version": 0, "use-external-names": False, "roots": roots}), ".json")


def _stored(text: str, suffix: str) -> Path:
    path = cache.folder() / f"{digests.of_text(text)}{suffix}"
    write_atomically(path, text.encode("latin-1"))
    return path


def of_test(session: Session, script: Script, overlay: Path) -> Calls:
    """Of each build that leads to a run on one of the session's devices."""
    found, parsed = Calls(), set()
    for device in session.devices:
        steps = planning.plan(session, script, device).steps
        with workspace.enter(session, script) as place:
            # Such as a step that generates a header.
            if preparation := list(takewhile(lambda s: s.build_key and not s.compiles, steps)):
                Job(session, script, device, preparation, place).attempt(limits.BUILD_SECONDS)
            shell = Shell(place.folder, session.env, session.slot_values(script, device))
            for step in steps:
                is_sycl = step.only_compiles and "-fsycl" in step.line and Slot.SOURCE in step.line
                if is_sycl and step.line not in parsed:
                    parsed.add(step.line)
                    calls = of_build(shlex.split(shell.command(step)), shell, overlay)
                    found = Calls(found.overloads + calls.overloads, found.error or calls.error)
    return found


def of_build(build: list[str], shell: Shell, overlay: Path) -> Calls:
    command = [*build, *_PARSE, "-ivfsoverlay", str(overlay)]
    key = digests.of_text(command)
    if entry := cache.look_up(key):
        return Calls(**json.loads(entry.messages))
    started = time.time()
    done = subprocess.run(
        command, cwd=shell.folder, env=shell.env, capture_output=True, text=True, errors="replace"
    )
    calls = Calls(sorted(set(map(int, _CALL.findall(done.stderr)))))
    if done.returncode:
        calls.error = next(iter(_ERROR.findall(done.stderr)), f"status {done.returncode}")
    else:
        inputs = {str(shell.folder / name) for name in _HEADER.findall(done.stderr)}
        inputs |= jobs.named_files(build, shell.folder)
        cache.store(key, inputs, started, json.dumps(vars(calls)), None)
    return calls
