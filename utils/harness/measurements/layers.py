"""How often the right layer is named, for planted faults and for the defects of old releases.

Usage: layers.py [planted|defects] [REGEX]
"""

import contextlib
import os
import re
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from measurements import breakages
from measurements.breakages import Plant
from sycl_suite import child, locations, runtime, toolchain

_TALLIES: dict[str, Counter[str]] = defaultdict(Counter)


class Stack:
    """A copy of the toolchain, the runtime and the test, which is changed in place."""

    def __init__(self, top: Path) -> None:
        self._top, self._prefix, emulator = top, top / "toolchain", top / "runtime"
        shutil.rmtree(top, ignore_errors=True)
        _link_all(toolchain.resolve(None).prefix, self._prefix, ("bin", "etc", "include", "lib"))
        _link_all(runtime.prefix() or Path(), emulator, ("bin", "include", "lib"))
        self._files = {breakages.TEST: top / "t.cpp", breakages.LAUNCHER: emulator / "bin/sycl-emu"}
        shutil.copy(Path(__file__).with_name("layers_program.cpp"), self._files[breakages.TEST])
        self._runtimes = {False: runtime.prefix(), True: emulator}

    def choose_runtime(self, plant: Plant) -> None:
        """The copy is only for faults in the driver: it does not count as the shipped one."""
        os.environ["SYCL_SUITE_RUNTIME"] = str(self._runtimes[plant.file == breakages.LAUNCHER])

    @contextlib.contextmanager
    def broken(self, plant: Plant) -> Iterator[None]:
        file = self._files.get(plant.file, self._prefix / plant.file).resolve()
        assert file.is_relative_to(self._top), "a link leads out of the copy"
        content, sound = plant.edit(file), file.with_name(f"{file.name}.sound")
        assert content != file.read_bytes(), f"{plant.name} changes nothing"
        file.rename(sound)
        file.write_bytes(content)
        file.chmod(0o755)
        yield
        sound.replace(file)

    def ask(self, command: str, db: str, device: str) -> str:
        words = [
            command,
            self._files[breakages.TEST],
            f"--devices={device}",
            f"--db={self._top / db}",
        ]
        return _layer(*words, *[f"--toolchain={self._prefix}"] * (command == "run"))


def _link_all(source: Path, target: Path, folders: tuple[str, ...]) -> None:
    target.mkdir(parents=True)
    subprocess.run(["cp", "-al", *(source / name for name in folders), target], check=True)


def _layer(*words: object) -> str:
    done = subprocess.run(child.command(*words), capture_output=True, text=True, check=False)
    print(done.stdout + done.stderr, file=sys.stderr, flush=True)
    return "".join(re.findall(r"^ *layer: +(.*)", done.stdout, re.M)[:1]) or "no failure"


def _count(row: str, label: str, truth: str, named: str) -> None:
    if named.startswith("undetermined"):
        listed = "(" not in named or truth in named or truth.partition(" ")[0] + "," in named
        grade = "undetermined" if listed or f"{truth.partition(' ')[0]} or" in named else "left out"
    elif named in (truth, "no failure"):
        grade = "right" if named == truth else named
    else:
        grade = "right, but only as 'compiler'" if truth.startswith(named) else "WRONG"
    _TALLIES[row][grade] += 1
    print(f"{grade:14} {row}: {truth}, {label}: {named}", flush=True)


def planted(pattern: str) -> None:
    stack = Stack(locations.build_root() / "layers")
    for index, plant in enumerate(breakages.PLANTS):
        if re.search(pattern, f"{plant.layer} {plant.name}"):
            with_past, without = f"{index}-with-past.db", f"{index}.db"
            stack.choose_runtime(plant)
            assert stack.ask("run", with_past, plant.device) == "no failure"
            with stack.broken(plant):
                for past, db in (("after a pass", with_past), ("with no history", without)):
                    for command in ("run", "diagnose"):
                        named = stack.ask(command, db, plant.device)
                        _count(f"{command} {past}", plant.name, plant.layer, named)


def defects(pattern: str) -> None:
    for truth, release, test, case, device in breakages.DEFECTS:
        if re.search(pattern, label := f"{release} {test} {case}"):
            options = child.options(toolchain=release, case=case.strip("*") and case, device=device)
            named = _layer(
                "diagnose", test, *options, f"--db={locations.build_root()}/no-history.db"
            )
            _count("diagnose, real defects", label, truth, named)


def main(which: str = "planted defects", pattern: str = "") -> None:
    for measure in (planted, defects):
        if measure.__name__ in which:
            measure(pattern)
    for row, tally in _TALLIES.items():
        print(f"{row}: {', '.join(f'{count} {grade}' for grade, count in tally.most_common())}")


if __name__ == "__main__":
    main(*sys.argv[1:])
