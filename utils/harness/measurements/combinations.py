"""Random combinations of faults and excuses, each held against a simple model.

The model: a change blocks exactly if it has a steady fault that no excuse of its own covers, or
has lost a case or made a failure much worse. The tests are shell scripts that stay as they are;
files beside them, which stand for the toolchain, say what they do.
"""

import json
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from sycl_suite import child
from sycl_suite.model import Run
from sycl_suite.reports.terminal import table

RUN_LINES = 2


@dataclass(frozen=True)
class Fault:
    title: str
    script: str
    outcome: str
    signature: str
    case: str = ""
    #: Whether XFAIL covers it.
    reported: bool = False
    #: Whether it ends its RUN line.
    fatal: bool = False


def _message(case: str, what: str) -> Fault:
    script = f"say {case} '{what}: got 1, expected 2'"
    return Fault("a case's message", script, "fail", f"{what}: got 1", case, reported=True)


def _error(what: str) -> Fault:
    text = f"{what} failed at index 5"
    return Fault("an error line", f'after="${{after}}{text};"', "fail", text, reported=True)


def _finding(kind: str) -> Fault:
    line = json.dumps({"severity": "error", "kind": kind, "message": "4-byte write"})
    outcome = "hang" if kind == "deadlock" else "fail"
    return Fault("a finding", f"echo '{line}' >>\"$SYCL_EMU_FINDINGS\"", outcome, kind)


def _death(title: str, words: str, signal: str, *, reported: bool = False) -> Fault:
    script = f"ending=\"echo '{words}'; kill -{signal} $$\""
    return Fault(title, script, "crash", words or f"SIG{signal}", reported=reported, fatal=True)


FAULTS = [
    *(_message(case, what) for case in "ab" for what in ("longs", "bytes")),
    *map(_error, ("load", "store")),
    *map(_finding, ("out-of-bounds", "misaligned", "deadlock")),
    _death("a crash", "", "SEGV"),
    _death("a crash", "", "BUS"),
    _death("a failed assert", "Assertion x failed.", "ABRT", reported=True),
]
#: Prints the cases a, b and c as the shared header would, after `$1` has planted its faults.
PROGRAM = """cases='a b c' status=0
say() { eval "said_$1=\\"\\${said_$1}$1: $2;\\""; }
. "$1"
for case in $cases; do
  eval "said=\\$said_$case"
  if [ "$said" ]; then echo "$said" | tr ';' '\\n'; status=1; echo "CASE $case: fail"
  else echo "CASE $case: pass"; fi
done
[ -z "$after" ] || { echo "$after" | tr ';' '\\n'; status=1; }
eval "$ending"
exit $status
"""
#: Fails one time in four, and never twice in a row.
FLAKE = 'echo >>"$1.runs"; [ $(($(wc -l <"$1.runs") % 4)) != 1 ] || after="${after}timer failed;"'

#: A fault, and its RUN line.
Planted = tuple[Fault, int]


@dataclass
class Test:
    name: str
    before: set[Planted] = field(default_factory=set)
    now: set[Planted] = field(default_factory=set)
    known: set[Planted] = field(default_factory=set)
    xfail: bool = False
    flaky: bool = False
    loses_a_case: bool = False
    #: An old message that the change makes twenty times as frequent.
    grows: Fault | None = None

    @classmethod
    def draw(cls, name: str, dice: random.Random) -> "Test":
        test = cls(name, flaky=dice.random() < 0.2, loses_a_case=dice.random() < 0.1)
        for _ in range(dice.randint(0, 4)):
            planted = fault, line = dice.choice(FAULTS), dice.randrange(RUN_LINES)
            if planted in test.now or any(
                fault.fatal and f.fatal and n == line for f, n in test.now
            ):
                continue
            test.now.add(planted)
            if dice.random() < 0.7:
                test.before.add(planted)
                test.known |= {planted} if dice.random() < 0.5 else set()
        test.xfail = any(fault.reported for fault, _ in test.before) and dice.random() < 0.3
        old = sorted((fault for fault, _ in test.before if fault.case), key=str)
        test.grows = old[0] if old and dice.random() < 0.2 else None
        return test

    def unexcused(self, *, with_baseline: bool) -> list[str]:
        def lines(planted: set[Planted], fault: Fault) -> int:
            return sum(each == fault for each, _ in planted)

        excused = self.before if with_baseline else self.known
        found = [
            fault.title + " in a further RUN line" * bool(lines(excused, fault))
            for fault, _ in self.now
            if lines(self.now, fault) > lines(excused, fault)
            and not (self.xfail and fault.reported)
        ]
        compared = ["a lost case"] * self.loses_a_case + ["a much worse failure"] * bool(self.grows)
        return sorted(found) + compared * with_baseline

    def issues(self) -> str:
        return "".join(
            f'[[issue]]\ntest = "*/{self.name}"\nreason = "old"\nlines = {lines}\n'
            f'outcome = "{fault.outcome}"\nsignature = "{fault.signature}"\n'
            + f'cases = ["{fault.case}"]\n'
            * bool(fault.case)
            for fault, lines in Counter(fault for fault, _ in self.known).items()
        )

    def write(self, folder: Path, *, changed: bool) -> None:
        text = "XFAIL: *\n" * self.xfail
        for line in range(RUN_LINES):
            faults = folder / f"{self.name}-{line}"
            text += f"RUN: %{{run}} sh '{folder}/program' '{faults}'\n"
            scripts = [f.script for f, n in (self.now if changed else self.before) if n == line]
            if changed and self.grows and self.grows.script in scripts:
                scripts += [self.grows.script] * 19
            scripts += [FLAKE] * (self.flaky and not line)
            scripts += ["cases='a b'"] * (self.loses_a_case and changed)
            faults.write_text("\n".join(sorted(scripts)) + "\n")
        (folder / "tests" / self.name).write_text(text)


def judge(
    folder: Path, count: int, seed: int, history: int, run: Callable[[list[str]], Run]
) -> list[tuple[Test, list[str], bool]]:
    """Each test, what should block it, and whether it blocked. With no history, no baseline."""
    dice = random.Random(seed)
    tests = [Test.draw(f"{number}.test", dice) for number in range(count)]
    (folder / "tests").mkdir()
    (folder / "program").write_text(PROGRAM)
    (folder / "issues.toml").write_text("version = 1\n" + "".join(t.issues() for t in tests))
    options = [
        f"{folder}/tests",
        f"--db={folder}/tracker.db",
        f"--known-issues={folder}/issues.toml",
    ]
    for test in tests:
        test.write(folder, changed=False)
    for number in range(history):
        run([*options, f"--revision=base-{number}"])
    for test in tests:
        test.write(folder, changed=True)
    results = run([*options, "--revision=change", "--baseline=last"]).results
    blocked = {Path(result.test).name: result.verdict.blocks for result in results}
    return [(t, t.unexcused(with_baseline=history > 0), blocked[t.name]) for t in tests]


def main(count: int) -> None:
    histories = (0, 1, 3)
    trials, wrong = Counter[tuple[str, int]](), Counter[tuple[str, int]]()
    for history in histories:
        with tempfile.TemporaryDirectory() as scratch:

            def run(options: list[str]) -> Run:
                return child.run([*options, "--devices=emulator:gpu"])

            for test, faults, blocked in judge(Path(scratch), count, history, history, run):
                kind = faults[0] if faults else "nothing new" + ", an old flake" * test.flaky
                trials[kind, history] += 1
                wrong[kind, history] += blocked != bool(faults)
    rows = [
        [kind, *(f"{wrong[kind, history]} of {trials[kind, history]}" for history in histories)]
        for kind in sorted({kind for kind, _ in trials})
    ]
    print(table([["Wrong verdicts", *(f"{runs} earlier runs" for runs in histories)], *rows]))
    print(f"{wrong.total()} wrong in {trials.total()} trials")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 300)
