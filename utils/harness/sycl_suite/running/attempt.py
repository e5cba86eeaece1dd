"""One attempt at one test on one device: all its steps, and every failure that they give."""

import os
import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from sycl_suite.building import compiler
from sycl_suite.devices.device import Device
from sycl_suite.dialect.probes import COMPILER_CRASH
from sycl_suite.dialect.script import Script
from sycl_suite.dialect.steps import Step
from sycl_suite.errors import UsageError
from sycl_suite.model import Attempt, Case, Failure, Outcome
from sycl_suite.running import limits
from sycl_suite.running.session import Session
from sycl_suite.running.shell import Shell
from sycl_suite.running.workspace import Workspace
from sycl_suite.supervision import backtrace, events
from sycl_suite.supervision.clock import KERNEL_COMPILER
from sycl_suite.supervision.process import NOT_EXECUTABLE, NOT_FOUND, Completed
from sycl_suite.verdicts import failures, lacks

#: A program is started again after a case that ended it. Only known issues get more than this.
_MOST_RESTARTS = 8
_TOO_LONG = Failure(Outcome.FAIL, "the output is too long to be read whole")
_CHECKS = re.compile(r"\b(?:CHECK|RUN)(?![\w-]*-NOT)[\w-]*:(.*)")
_PRODUCT = re.compile(r"(?<!\S)-o\s*(\S+)")


@dataclass
class Job:
    """A test's steps for one device."""

    session: Session
    script: Script
    device: Device | None
    steps: list[Step]
    workspace: Workspace
    #: Whether a known issue covers a failure. Such a one never keeps the rest from running.
    is_known: Callable[[Failure], bool] = lambda _: False

    def attempt(self, limit: float, spare_limits: int = 0) -> Attempt:
        """Each spare limit lets the test go on after one more hang."""
        return _Attempt(self, limit, spare_limits).run()


class _Attempt:
    def __init__(self, job: Job, limit: float, spare_limits: int) -> None:
        self._job, self._session = job, job.session
        self._limit = self._left = limit
        self._spare_limits = spare_limits
        self._attempt = Attempt(Outcome.PASS, seed=job.session.run.seed, time_limit=limit)
        self._shell = self._new_shell()
        #: Whether the emulator lacked something that the latest program needed.
        self._was_refused = False

    def run(self) -> Attempt:
        never_built: set[str] = set()
        for step in self._job.steps:
            products = set(_PRODUCT.findall(step.line)) if step.compiles else set()
            if never_built.intersection(re.split(r"[\s;|&=]", _PRODUCT.sub("", step.line))):
                never_built |= products
                continue
            done = self._build(step) if step.build_key else self._run_to_last_case(step)
            if done is None:
                return Attempt(Outcome.SKIPPED, output="it was not built into this bundle")
            broken = step.build_key and not done.succeeded
            never_built = never_built | products if broken else never_built - products
            if self._left <= 0 or (not done.succeeded and _ends_the_test(step, done, products)):
                break
        return self._attempt

    def _run_to_last_case(self, step: Step) -> Completed:
        attempt, restarts, skipped = self._attempt, _MOST_RESTARTS, 0
        cases: list[Case] = []
        found: list[Failure] = []
        while True:
            done, record = self._watch(step, skipped)
            programs = list(record.programs.values())
            resumable = step.is_plain and len(programs) == 1 and bool(record.running_case)
            resumable = resumable and not done.succeeded and restarts > 0
            new_cases, new = self._examine(step, done, record, resumable)
            cases, found = cases + new_cases, found + new
            endings = [f for f in new if f.case == record.running_case and not f.is_message]
            known = bool(endings) and all(map(self._job.is_known, endings))
            restarts -= not known
            if done.exit_code is None:
                self._left = self._limit if known or self._spare_limits > 0 else 0
                self._spare_limits -= not known
            if not resumable or self._left <= 0:
                failures.add(attempt, cases, found)
                return done
            skipped = programs[0].position

    def _watch(self, step: Step, skipped_cases: int) -> tuple[Completed, events.Events]:
        file = self._job.workspace.folder / ".events"
        variables = dict.fromkeys(events.VARIABLES, str(file))
        if library := backtrace.preloadable(self._session.runtime, os.getpid()):
            variables["LD_PRELOAD"] = f"{self._shell.env.get('LD_PRELOAD', '')} {library}".strip()
        if skipped_cases:
            variables["SYCL_SUITE_SKIP_CASES"] = str(skipped_cases)
        done = self._shell.run(step, self._left, variables)
        # Only a command that reached the limit has used it up.
        self._left = max(self._left - done.charged, self._limit / 100)
        self._attempt.duration += done.duration
        self._attempt.waited += done.duration - done.charged
        return done, events.take(file)

    def _examine(
        self, step: Step, done: Completed, record: events.Events, resumed: bool = False
    ) -> tuple[list[Case], list[Failure]]:
        """Also adds the command and what it printed to the attempt."""
        attempt = self._attempt
        attempt.output += f"$ {self._shell.command(step)}\n{done.output}"
        attempt.output += "" if attempt.output.endswith("\n") else "\n"
        text = done.whole_output or done.output
        expected = self._expected_findings() if record.findings or "sycl-emu: " in text else ()
        outcome = _outcome(step, done)
        command = failures.Command(outcome, text, done.exit_code, record, expected, resumed)
        cases, found = command.examine()
        found = found if self._job.script.is_shipped else self._as_for_others(step, done, found)
        if not done.succeeded:
            self._refuse_missing_kernels(done.output)
            attempt.exit_code = attempt.exit_code or done.exit_code
            stacks = map(str, list(record.crashes.values())[:3])
            attempt.diagnostics = "\n".join(
                filter(None, (attempt.diagnostics, done.diagnostics, *stacks))
            )
        if done.exit_code is None:
            attempt.output += self._limit_message(step)
        elif found and done.whole_output is None:
            found.append(_TOO_LONG)
        return cases, found

    def _as_for_others(self, step: Step, done: Completed, found: list[Failure]) -> list[Failure]:
        """Somebody else's test was not written with the emulator or this harness in mind."""
        if step.compiles and not step.uses_device:
            diagnosed = done.exit_code == 1 and not COMPILER_CRASH.search(done.output)
            xfail_covers = diagnosed and self._job.script.config.intel_llvm
            return [replace(failure, reported=True) for failure in found] if xfail_covers else found
        if step.uses_device:
            self._was_refused = any(map(lacks.is_lack, found))
            return lacks.without_consequences(found)
        # It checks what the program before it would have written.
        return [] if self._was_refused else found

    def _expected_findings(self) -> set[str]:
        """A test that provokes a finding checks for it by name."""
        script = self._job.script
        source = script.path.read_text(errors="replace") if script.path.is_file() else ""
        words = re.findall(r"[\w-]+", " ".join(_CHECKS.findall(source)))
        return {*words, *script.config.expected_findings}

    def _build(self, step: Step) -> Completed | None:
        workspace, shell, session = self._job.workspace, self._shell, self._session
        if not (done := workspace.recall(step.build_key, shell)):
            if session.source.prebuilt and step.compiles and not session.toolchain.compiler:
                return None
            limit, product = self._build_limit(step), None
            if step.only_compiles:
                argv = shlex.split(shell.command(step))
                product = self._product(argv, shell.folder)
                shell.last_changes = {}
                plain = session.options.plain_build
                done = compiler.run(argv, shell.folder, shell.env, limit, plain=plain)
            else:
                done = shell.run(step, limit)
            # A check that failed is tried again; a compiler that failed is not.
            if _outcome(step, done) in (Outcome.PASS, Outcome.BUILD_ERROR):
                workspace.remember(step.build_key, done, product, shell)
        failures.add(self._attempt, *self._examine(step, done, events.Events()))
        return done

    def _refuse_missing_kernels(self, output: str) -> None:
        """For want of the kernel compiler, any fault would seem to be caught."""
        fault = self._session.run.inject.partition(":")[0]
        if fault and self._session.source.prebuilt and KERNEL_COMPILER in output:
            raise UsageError(f"this bundle has no kernels with '{fault}': make one with --inject")

    def _product(self, argv: list[str], folder: Path) -> Path | None:
        """Removes what an earlier step built under the same name, since it has other links."""
        product = compiler.output_of(argv, folder)
        if product and product.is_relative_to(self._job.workspace.folder) and product.is_file():
            product.unlink()
        return product

    def _build_limit(self, step: Step) -> float:
        options = self._session.options
        default = limits.FULL_BUILD_SECONDS if options.full else limits.BUILD_SECONDS
        asked = options.build_timeout if step.compiles else options.timeout
        return asked or default

    def _limit_message(self, step: Step) -> str:
        seconds = self._build_limit(step) if step.build_key else self._limit
        option = "--build-timeout" if step.build_key and step.compiles else "--timeout"
        return f"error: stopped at the limit of {seconds:.3g} s, which {option} changes\n"

    def _new_shell(self) -> Shell:
        job, session = self._job, self._session
        env = {
            **session.env,
            **job.script.environment,
            "SYCL_SUITE_SEED": str(abs(session.run.seed)),
            "SYCL_SUITE_FULL": str(int(session.run.full)),
            "SYCL_SUITE_RERUN": session.reproduce(job.script, job.device),
        }
        return Shell(job.workspace.folder, env, session.slot_values(job.script, job.device))


def _ends_the_test(step: Step, done: Completed, products: set[str]) -> bool:
    """Whether the lines after one that failed could only mislead, or do harm as after a `cd`."""
    if step.only_compiles and not products and "-fsyntax-only" not in step.line:
        return True
    lost_its_place = step.changes_shell and not (step.uses_device or step.compiles)
    return lost_its_place or (bool(step.build_key) and done.exit_code is None)


def _outcome(step: Step, done: Completed) -> Outcome:
    """By the exit status alone."""
    if done.succeeded:
        return Outcome.PASS
    died = done.exit_code is None or done.exit_code < 0
    checks_diagnostics = "-verify" in step.line and not died
    if step.only_compiles and not checks_diagnostics:
        return Outcome.BUILD_ERROR
    if step.build_key and step.compiles and done.exit_code in (NOT_EXECUTABLE, NOT_FOUND):
        return Outcome.BUILD_ERROR
    if done.exit_code is None:
        return Outcome.HANG
    return Outcome.CRASH if died else Outcome.FAIL
