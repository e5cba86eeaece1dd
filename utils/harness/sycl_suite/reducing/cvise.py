"""Lets C-Vise go on where the structure of a test is of no more help. As a program, it is
C-Vise's test of whether a candidate is interesting."""

import pickle
import shlex
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from sycl_suite import child
from sycl_suite.files import write_atomically
from sycl_suite.reducing.oracle import NAME, Oracle
from sycl_suite.running import limits, workers
from sycl_suite.supervision.process import supervise

_LOOK_SECONDS = 1


def reduce(oracle: Oracle, text: str, deadline: float, jobs: int) -> Iterator[str]:
    """Each program that C-Vise settles on."""
    folder = oracle.scratch / "cvise"
    (passed := folder / "passed").mkdir(parents=True)
    (folder / NAME).write_text(text)
    (state := folder / "oracle").write_bytes(pickle.dumps(oracle))
    test = folder / "interesting"
    test.write_text(f"#!/bin/sh\nexec {shlex.join(child.module(__name__, state, passed))}\n")
    test.chmod(0o700)
    # Its passes that parse C++ know nothing of SYCL's headers.
    command = ["cvise", f"--n={jobs}", f"--timeout={limits.BUILD_SECONDS:.0f}", "--not-c", "--tidy"]
    env = {**oracle.incident.session.env, "TMPDIR": str(folder)}
    env.pop("LD_LIBRARY_PATH")

    def work(task: str) -> Iterator[str]:
        if task == "reduce":
            supervise([*command, str(test), NAME], folder, env, deadline - time.monotonic())
            yield ""
        while task == "watch":
            time.sleep(_LOOK_SECONDS)
            yield "look"

    for event in workers.run_until(deadline, ["reduce", "watch"], work, 2):
        best = min((file.read_text() for file in passed.glob("*.cpp")), key=_size, default=text)
        if _size(best) < _size(text):
            yield (text := best)
        if not event:
            return


def _size(text: str) -> int:
    return len("".join(text.split()))


def main(state: str, passed: str) -> int:
    oracle: Oracle = pickle.loads(Path(state).read_bytes())
    text = Path(NAME).read_text()

    def is_interesting() -> bool:
        parses = not oracle.syntax or oracle.syntax.accepts(text)
        return parses and oracle.line_of(text) is not None

    if interesting := workers.alone(is_interesting):
        write_atomically(Path(passed, f"{_size(text)}.cpp"), text.encode())
    return int(not interesting)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
