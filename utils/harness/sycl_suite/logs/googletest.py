"""lit runs a GoogleTest program in shards, whose names change with the machine. Cases do not."""

import re
import shlex
from collections.abc import Iterator

_SHARD = re.compile(r"(.+)/(\d{1,6})/(\d{1,6})")
_SHARD_COMMAND = re.compile(r"^Script\(shard\):\n--\n(?:GTEST_\w+=\S* )*(.+)", re.MULTILINE)
_CASE_COMMAND = re.compile(r"^Script:\n--\n(.+) --gtest_filter=(.+)\n--\n", re.MULTILINE)
_STARTED = re.compile(r"^\[ RUN      \] (.+)\n?", re.MULTILINE)
_ENDED = re.compile(r"^\[ +(OK|FAILED|SKIPPED) +\] ", re.MULTILINE)
_EXIT = re.compile(r"^exit: (-?\d+)$", re.MULTILINE)
_BACKEND = re.compile(r"UR_BACKEND_([A-Z]+(?:_[A-Z\d]+)*?)__")


def program_of(test: str) -> str:
    """The program's name if `test` is one of its shards; else empty."""
    shard = _SHARD.fullmatch(test)
    return shard[1] if shard and int(shard[2]) < int(shard[3]) else ""


def device_of(test: str) -> str:
    """Unified Runtime's conformance tests have their backend in their name."""
    backend = _BACKEND.search(test)
    if not backend:
        return ""
    name = backend[1].lower()
    return name + {"opencl": ":*", "native_cpu": ":cpu"}.get(name, ":gpu")


def command_in(output: str) -> str:
    found = _CASE_COMMAND.search(output)
    return f"{found[1]} {shlex.quote(f'--gtest_filter={found[2]}')}" if found else ""


def failed_cases(program: str, output: str) -> Iterator[tuple[str, str]]:
    """The name that lit's summary has for each case that failed in a shard, and its output."""
    for case, text in _reported(output) or _unreported(output):
        yield f"{program}/{case.replace('.', '/', 1)}", text


def _reported(output: str) -> list[tuple[str, str]]:
    starts = list(_CASE_COMMAND.finditer(output))
    ends = [start.start() for start in starts[1:]] + [len(output)]
    return [(s[2], output[s.start() : end]) for s, end in zip(starts, ends, strict=False)]


def _unreported(output: str) -> list[tuple[str, str]]:
    """A shard that dies or hangs writes no report, and lit shows all that it printed."""
    command, status = _SHARD_COMMAND.search(output), _EXIT.search(output)
    parts = _STARTED.split(output)[1:]
    cases: list[tuple[str, str]] = []
    for case, text in zip(parts[::2], parts[1::2], strict=True):
        head = f"Script:\n--\n{command[1]} --gtest_filter={case}\n--\n" if command else ""
        if not (end := _ENDED.search(text)):
            words = re.sub(r"\n--\nexit: .*\n--\n(?:shard JSON.*)?", "\n", text)
            died = f"Exit Code: {status[1]}\n" if status else ""
            return [*cases, (case, head + died + words)]
        if end[1] == "FAILED":
            cases.append((case, head + text[: end.start()]))
    # It failed outside any case, and naming only these would hide that.
    return []
