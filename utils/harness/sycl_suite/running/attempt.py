"""One attempt at one test on one device: its steps in order, until one fails."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from sycl_suite.building import compiler
from sycl_suite.devices.device import Device
from sycl_suite.dialect.script import Script
from sycl_suite.dialect.steps import Step
from sycl_suite.errors import UsageError
from sycl_suite.model import Attempt, Outcome
from sycl_suite.running import limits
from sycl_suite.running.session import Session
from sycl_suite.running.shell import Shell
from sycl_suite.running.workspace import Workspace
from sycl_suite.supervision.clock import KERNEL_COMPILER
from sycl_suite.supervision.process import NOT_EXECUTABLE, NOT_FOUND, Completed

# The emulator reports these at once, where a real device would hang.
_PROVEN_HANG = re.compile(r"sycl-emu: error: (deadlock|barrier-divergence):")


@dataclass
class Job:
    """A test's steps for one device."""

    session: Session
    script: Script
    device: Device | None
    steps: list[Step]
    workspace: Workspace

    def attempt(self, limit: float) -> Attempt:
        attempt = Attempt(Outcome.PASS, seed=self.session.run.seed, time_limit=limit)
        shell, left = self._shell(), limit
        for step in self.steps:
            if step.build_key:
                done = self._build(step, shell)
            else:
                done = shell.run(step, left)
                left -= done.charged
                attempt.duration += done.duration
                attempt.waited += done.duration - done.charged
            if done is None:
                return Attempt(Outcome.SKIPPED, output="it was not built into this bundle")
            attempt.output += f"$ {shell.command(step)}\n{done.output}"
            if not attempt.output.endswith("\n"):
                attempt.output += "\n"
            if not done.succeeded:
                self._refuse_missing_kernels(done.output)
                attempt.outcome = _outcome(step, done)
                attempt.exit_code, attempt.diagnostics = done.exit_code, done.diagnostics
                if done.exit_code is None:
                    attempt.output += self._limit_message(step, limit)
                break
        return attempt

    def _build(self, step: Step, shell: Shell) -> Completed | None:
        if done := self.workspace.recall(step.build_key, shell):
            return done
        if self.session.source.prebuilt and step.compiles and not self.session.toolchain.compiler:
            return None
        limit, product = self._build_limit(step), None
        if step.only_compiles:
            argv = shlex.split(shell.command(step))
            product = self._product(argv, shell.folder)
            shell.last_changes = {}
            plain = self.session.options.plain_build
            done = compiler.run(argv, shell.folder, shell.env, limit, plain=plain)
        else:
            done = shell.run(step, limit)
        # A check that failed is tried again; a compiler that failed is not.
        if done.succeeded or _outcome(step, done) is Outcome.BUILD_ERROR:
            self.workspace.remember(step.build_key, done, product, shell)
        return done

    def _refuse_missing_kernels(self, output: str) -> None:
        """For want of the kernel compiler, any fault would seem to be caught."""
        fault = self.session.run.inject.partition(":")[0]
        if fault and self.session.source.prebuilt and KERNEL_COMPILER in output:
            raise UsageError(f"this bundle has no kernels with '{fault}': make one with --inject")

    def _product(self, argv: list[str], folder: Path) -> Path | None:
        """Removes what an earlier step built under the same name, since it has other links."""
        product = compiler.output_of(argv, folder)
        if product and product.is_relative_to(self.workspace.folder) and product.is_file():
            product.unlink()
        return product

    def _build_limit(self, step: Step) -> float:
        options = self.session.options
        default = limits.FULL_BUILD_SECONDS if options.full else limits.BUILD_SECONDS
        asked = options.build_timeout if step.compiles else options.timeout
        return asked or default

    def _limit_message(self, step: Step, limit: float) -> str:
        seconds = self._build_limit(step) if step.build_key else limit
        option = "--build-timeout" if step.build_key and step.compiles else "--timeout"
        return f"error: stopped at the limit of {seconds:.3g} s, which {option} changes\n"

    def _shell(self) -> Shell:
        session = self.session
        env = {
            **session.env,
            **self.script.environment,
            "SYCL_SUITE_SEED": str(session.run.seed),
            "SYCL_SUITE_FULL": str(int(session.run.full)),
            "SYCL_SUITE_RERUN": session.reproduce(self.script, self.device),
        }
        return Shell(self.workspace.folder, env, session.slot_values(self.script, self.device))


def _outcome(step: Step, done: Completed) -> Outcome:
    """Of a step that did not succeed."""
    died = done.exit_code is None or done.exit_code < 0
    checks_diagnostics = "-verify" in step.line and not died
    if step.only_compiles and not checks_diagnostics:
        return Outcome.BUILD_ERROR
    if step.build_key and step.compiles and done.exit_code in (NOT_EXECUTABLE, NOT_FOUND):
        return Outcome.BUILD_ERROR
    if done.exit_code is None or _PROVEN_HANG.search(done.output):
        return Outcome.HANG
    return Outcome.CRASH if died else Outcome.FAIL
