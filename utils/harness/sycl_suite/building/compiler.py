"""Runs one compiler command, or recalls its result."""

import os
import shutil
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path

from sycl_suite.building import cache, digests, host_pass, jobs
from sycl_suite.building.jobs import Plan, Runner
from sycl_suite.supervision.process import Completed, supervise

# The variables that the driver reads.
_VARIABLES = (
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
    "COMPILER_PATH",
    "ICPXCFG",
    "ICXCFG",
    "CCC_OVERRIDE_OPTIONS",
    "SOURCE_DATE_EPOCH",
    "LD_RUN_PATH",
    "LD_LIBRARY_PATH",
    "LD_PRELOAD",
)
_VARIABLE_PREFIXES = ("SYCL_PROGRAM_", "__INTEL_", "CLANG_")
#: Changes whenever the way of building does.
_RECIPE = 2
# With these the command is about the driver itself, or its inputs cannot be told.
_LEFT_ALONE = ("-###", "-v", "--version", "-M", "-H", "-save-temps", "-fsycl-host-compiler", "@")


def output_of(argv: list[str], folder: Path) -> Path | None:
    named = jobs.values_of(argv, ("-o",))
    return folder / named[-1] if named and named[-1] not in ("-", os.devnull) else None


def run(
    argv: list[str], folder: Path, env: Mapping[str, str], limit: float, *, plain: bool
) -> Completed:
    product = output_of(argv, folder)
    cacheable = product or "-fsyntax-only" in argv
    if plain or not cacheable or any(word.startswith(_LEFT_ALONE) for word in argv):
        return supervise(argv, folder, env, limit)
    key = _key(argv, folder, env, product)
    if (entry := cache.look_up(key)) and _restore(entry, product):
        return Completed(0, entry.messages)
    with tempfile.TemporaryDirectory(prefix=".compile-", dir=folder) as temporary:
        runner = Runner(folder, env, limit, Path(temporary))
        started, files = time.time(), set(os.listdir(folder))
        plan = jobs.plan(argv, runner)
        if not plan:
            return supervise(argv, folder, env, limit)
        done, precompiled = _run_quickly(plan, argv, runner)
        # The driver's own word is final, so a shortcut can never be why a build fails.
        if done is None:
            done = runner.run(argv)
        # A command that wrote a second file cannot be recalled.
        extra = set(os.listdir(folder)) - files - {product and product.name}
        if done.succeeded and not extra and key == _key(argv, folder, env, product):
            inputs = jobs.inputs(plan.jobs, runner.headers(runner.header_log), runner)
            inputs |= {*plan.configurations, *precompiled}
            cache.store(key, inputs - {str(product)}, started, done.output, product)
    return done


def _key(argv: list[str], folder: Path, env: Mapping[str, str], product: Path | None) -> str:
    variables = {
        n: v for n, v in env.items() if n in _VARIABLES or n.startswith(_VARIABLE_PREFIXES)
    }
    files = sorted(jobs.named_files(argv, folder) - {str(product)})
    contents = [digests.of_path(file) for file in files]
    return digests.of_text(_RECIPE, argv, str(folder), sorted(variables.items()), contents)


def _restore(entry: cache.Entry, product: Path | None) -> bool:
    try:
        if product:
            shutil.copyfile(entry.product_file, product)
            product.chmod(entry.mode)
    except OSError:
        return False
    return True


def _run_quickly(plan: Plan, argv: list[str], runner: Runner) -> tuple[Completed | None, set[str]]:
    """Runs the driver's jobs itself. Also returns what the precompiled headers were made from."""
    precompiled: set[str] = set()
    if not any(map(host_pass.is_host_pass, plan.jobs)) or is_script(argv[0]):
        return None, precompiled
    level_given = any(word.startswith("-O") for word in argv)
    messages = plan.warnings
    for job in plan.jobs:
        _make_folders(job, runner)
        header = None
        if host_pass.is_host_pass(job):
            job = job if level_given else host_pass.unoptimised(job)
            if header := host_pass.precompiled_header(job, runner):
                job = host_pass.with_precompiled(job, header)
                precompiled.update(n for n in header.inputs if Path(n).parent != cache.folder())
        done = runner.run(job)
        messages += done.output
        if not done.succeeded:
            return done if done.exit_code is None else None, precompiled
        if header and not host_pass.read_its_generated_headers(job, runner):
            return None, precompiled
    return Completed(0, messages), precompiled


def is_script(program: str) -> bool:
    """A wrapper around the driver may do more than its jobs show."""
    with open(program, "rb") as file:
        return file.read(2) == b"#!"


def _make_folders(job: list[str], runner: Runner) -> None:
    """The driver names temporary folders, and removes them as it exits."""
    for word in job:
        if (start := word.find(f"{runner.temporary}/")) >= 0:
            os.makedirs(os.path.dirname(word[start:].partition(",")[0]), exist_ok=True)
