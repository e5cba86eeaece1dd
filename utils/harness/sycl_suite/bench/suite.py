"""The pre-commit suite on the emulator, against stock lit with one plain icpx -fsycl a test."""

import dataclasses
import re
import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path

from sycl_suite import child, locations, result_file
from sycl_suite.bench import stock_lit
from sycl_suite.bench.bench import Bench, Comparison, Timing, compare_runs
from sycl_suite.dialect import slots
from sycl_suite.dialect.script import Script
from sycl_suite.errors import UsageError
from sycl_suite.model import Outcome, Run
from sycl_suite.running import planning, selection, workers
from sycl_suite.running.session import Session
from sycl_suite.sources.trees import Trees


def measure(bench: Bench) -> Iterator[Comparison]:
    session, root = bench.session, bench.scratch / "suite"
    for name in (*locations.SUITES, "utils/include"):
        shutil.copytree(locations.ROOT / name, root / name, copy_function=shutil.copyfile)
    shutil.copyfile(locations.ROOT / "known-issues.toml", root / "known-issues.toml")
    scripts = selection.of_shard(Trees().find([]), bench.shard)
    caches = {"XDG_CACHE_HOME": f"{root}/cache", "SYCL_EMU_CACHE": f"{root}/kernels"}

    def ours() -> Timing:
        command = child.command("run", "--devices=emulator:gpu", "--seed=1", f"-j{bench.jobs}")
        command += [f"--db={root}/tracker.db", f"--json={root}/results.json"]
        command += [f"--toolchain={session.toolchain.prefix}", *(s.name for s in scripts)]
        places = {"SYCL_SUITE_ROOT": str(root), "SYCL_SUITE_RUNTIME": str(session.runtime)}
        return bench.time(command, places | caches)

    cold, unchanged = ours(), ours()
    sources = [script.name for script in scripts if script.name.endswith(".cpp")]
    with (root / sources[len(sources) // 2]).open("a") as test:
        test.write("int changed;\n")
    one_changed = ours()
    # The peer builds everything every time. It is given the kernel cache that our runs filled.
    plain = _as_plain_tests(bench, scripts)
    peer = stock_lit.run(bench, plain, {"SYCL_SUITE_SEED": "1", **caches}, with_bash=True)
    _require_same_outcomes(result_file.load(root / "results.json"), peer.output)
    yield compare_runs("nothing cached", cold, peer, 2)
    yield compare_runs("only the runtime changed", unchanged, peer, 10)
    yield compare_runs("one test changed", one_changed, peer, 10)


def _require_same_outcomes(run: Run, stock_output: str) -> None:
    """Stock lit has built each test plainly, so this holds the fast build to the plain one."""
    passed = {_flat(result.test) for result in run.results if result.outcome is Outcome.PASS}
    plainly = set(re.findall(r"^PASS: stock :: (.*) \(", stock_output, re.M))
    if differing := sorted(passed ^ plainly):
        raise UsageError(f"these pass in only one of the two builds: {', '.join(differing)}")


def _flat(name: str) -> str:
    return f"{name.replace('/', '-')}.test"


def _as_plain_tests(bench: Bench, scripts: list[Script]) -> Path:
    """A folder with each test's RUN lines, expanded for the emulator."""
    folder, emulator = bench.scratch / "plain", bench.session.devices[0]
    folder.mkdir()
    run = dataclasses.replace(bench.session.run, seed=1)
    session = dataclasses.replace(
        bench.session, devices=[emulator], run=run, scratch=bench.scratch / "plain-output"
    )

    def expand(script: Script) -> Iterator[tuple[str, str]]:
        if lines := _commands(session, script):
            text = "".join(f"RUN: {line.replace('%', '%%')}\n" for line in lines)
            yield _flat(script.name), text

    for name, text in workers.run_all(scripts, expand, bench.jobs):
        (folder / name).write_text(text)
    return folder


def _commands(session: Session, script: Script) -> list[str]:
    (device,) = planning.devices_of(session, script)
    steps = planning.plan(session, script, device).steps
    session.folder_of(script).mkdir(parents=True, exist_ok=True)
    values = session.slot_values(script, device)
    settings = [f"cd {shlex.quote(str(session.folder_of(script)))}"]
    settings += [f"export {name}={shlex.quote(v)}" for name, v in script.environment.items()]
    return [*settings, *(slots.fill(step.line, values) for step in steps)] if steps else []
