"""The stack of a process that crashed: in full for people, and its top for a signature."""

import functools
import itertools
import os
import re
import signal
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from sycl_suite.supervision import symbols

LIBRARY = "lib/libsycl_suite_crash.so"
_TOP_FRAMES = 3
_C_LIBRARIES = re.compile(r"lib(?:c|m|pthread|stdc\+\+|c\+\+|c\+\+abi|gcc_s|sycl_suite_crash)")
#: The same, in a library that was linked with a C++ runtime of its own.
_TERMINATING = re.compile(
    r"_*abort_message|demangling_terminate|std::_*terminate|__clang_call_terminate|__cxa_|_Unwind_"
    r"|__cxxabiv1::|__gnu_cxx::__verbose_terminate|__gxx_personality|std::rethrow_exception"
)
_BRACKETS = re.compile(r"<[^<>]*>|\([^()]*\)|\[[^\[\]]*\]")
# How LLVM's programs and the sanitizers print their own stacks.
_PRINTED_FRAME = re.compile(
    r"^ *#\d+ 0x[0-9a-f]+ (?:in )?([A-Za-z_][^/\n]{0,999}?)(?: \(?/|$)", re.M
)
_HANDLERS = re.compile(
    r"llvm::sys::|.*SignalHandler|llvm::report_fatal|llvm::llvm_unreach|__|_IO_|pthread_kill"
    r"|(?:raise|abort|gsignal)$"
)


@dataclass(frozen=True)
class Frame:
    #: Empty for code that was generated at run time, and for a wild jump.
    module: str
    offset: int

    @property
    def owner(self) -> str:
        """The library, without the version that the next release changes."""
        name = os.path.basename(self.module)
        if not name:
            return "generated code"
        return name.partition(".so")[0] if re.search(r"\.so(?:\.\d+)*$", name) else "the program"

    @property
    def is_plumbing(self) -> bool:
        """Every abort passes through some of these, which differ from machine to machine."""
        return bool(_C_LIBRARIES.fullmatch(self.owner) or _TERMINATING.match(self.function))

    @functools.cached_property
    def function(self) -> str:
        return symbols.function_at(symbols.Module.at(self.module), self.offset)


@dataclass
class Crash:
    number: int
    case: str = ""
    frames: list[Frame] = field(default_factory=list)

    @property
    def headline(self) -> str:
        """Such as "killed by SIGSEGV in libsycl: inner < outer < main"."""
        frames = [frame for frame in self.frames if not frame.is_plumbing]
        words = f"killed by {signal.Signals(self.number).name}"
        if not (frames := frames or self.frames):
            return words
        names = (short_name(frame.function) or f"({frame.owner})" for frame in frames)
        return f"{words} in {frames[0].owner}: {_top(names)}"

    def __str__(self) -> str:
        sources: dict[Frame, str] = {}
        for module in {f.module for f in self.frames if not f.is_plumbing}:
            own = [frame for frame in self.frames if frame.module == module]
            sources.update(
                zip(
                    own,
                    symbols.source_lines(symbols.Module.at(module), tuple(f.offset for f in own)),
                    strict=True,
                )
            )
        lines = [f"Backtrace of {signal.Signals(self.number).name}"]
        lines[0] += f" in case {self.case}:" if self.case else ":"
        for index, frame in enumerate(self.frames):
            place = f"{os.path.basename(frame.module) or frame.owner}+{frame.offset:#x}"
            lines.append(
                f"#{index} {frame.function[:200] or '?'} ({place}) {sources.get(frame, '')}".strip()
            )
        return "\n".join(lines)


def short_name(function: str) -> str:
    """Without its parameters, template arguments and return type."""
    name = re.sub(r"operator[<>]+=?|operator->|\(anonymous namespace\)::", "", function)
    while (shorter := _BRACKETS.sub("", name)) != name:
        name = shorter
    # The numbers of lambdas move whenever one is added.
    name = re.sub(r"\$_\d+|\{lambda#\d+\}|'lambda\d*'", "lambda", name.replace(" const", ""))
    return name.strip().rpartition(" ")[2][-70:]


def top_of_printed(output: str) -> str:
    """The top of the first stack that a program printed of itself, if it has names."""
    names = map(short_name, _PRINTED_FRAME.findall(output))
    return _top(name for name in names if not _HANDLERS.match(name))


def _top(names: Iterable[str]) -> str:
    """A recursion counts once: where it overflows is chance."""
    distinct = (name for name, _ in itertools.groupby(names) if name != "_start")
    return " < ".join(itertools.islice(distinct, _TOP_FRAMES))


@functools.cache
def preloadable(runtime: Path | None, process: int) -> str:
    """A name of the crash library that LD_PRELOAD can hold, which ends one at a space or colon."""
    if not runtime or not (library := runtime / LIBRARY).is_file():
        return ""
    if not re.search(r"[\s:]", str(library)):
        return str(library)
    return f"/proc/{process}/fd/{os.open(library, os.O_RDONLY)}"
