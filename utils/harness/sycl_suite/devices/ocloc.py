"""Compiles the modules that a test built on the emulator with Intel's compiler for a real card.

It runs as the test's last command, so it is a script that needs nothing of the harness:
ocloc.py CARD FOLDER. The folder is the one that SYCL_EMU_KEEP_MODULES named.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

_COMPLAINT = re.compile(r"error|not supported|unsupported|exceed", re.IGNORECASE)


def _call(*words: object, folder: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        ["ocloc", *map(str, words)],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        check=False,
    )


def _compile(card: str, module: Path) -> subprocess.CompletedProcess[str]:
    parts = sorted(module.glob("*.spv"))
    source = [parts[0], "-spirv_input"]
    if parts[1:]:
        files = [word for part in parts for word in ("-file", part)]
        if (linked := _call("link", *files, "-out", "linked.bc", folder=module)).returncode:
            return linked
        source = [module / "linked.bc", "-llvm_input"]
    options = (module / "options").read_text().strip()
    words = ["-q", "-device", card, "-file", *source, *["-options", options] * bool(options)]
    return _call("compile", *words, folder=module)


def _refusal(card: str, module: Path) -> str:
    """Empty if it compiles."""
    if not (done := _compile(card, module)).returncode:
        return ""
    complaints = [line for line in done.stdout.splitlines() if _COMPLAINT.search(line)]
    why = complaints[0] if complaints else f"it ended with status {done.returncode}"
    lines = [f"ocloc: error: {why.strip().removeprefix('error: ')}", f"$ {shlex.join(done.args)}"]
    return "\n".join([*lines, *(f"  | {line}" for line in done.stdout.splitlines() if line), ""])


def main(card: str, folder: Path) -> int:
    modules = sorted(options.parent for options in folder.glob("*/options"))
    refused = 0
    for module in modules:
        # The folder lasts for one run, and another attempt need not ask again.
        if not (answer := module / "refusal").exists():
            answer.write_text(_refusal(card, module))
        refused += bool(answer.stat().st_size)
        print(answer.read_text(), end="")
    print(f"ocloc compiled {len(modules) - refused} of {len(modules)} modules for {card}")
    return int(refused > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))
