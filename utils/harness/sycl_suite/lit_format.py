"""The test format for plain lit: one lit test for each file and device."""

import atexit
import dataclasses
import functools
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lit.cl_arguments
import lit.formats
import lit.Test

from sycl_suite import git, locations
from sycl_suite.devices.device import Device
from sycl_suite.diagnosis import after_run
from sycl_suite.diagnosis.inquiry import Effort
from sycl_suite.dialect import discovery, script
from sycl_suite.dialect.config import Mode, is_intel_llvms_tree, set_defaults
from sycl_suite.dialect.script import Script
from sycl_suite.errors import UsageError
from sycl_suite.model import ExitStatus, Verdict
from sycl_suite.reports import terminal
from sycl_suite.running import absences, planning, session
from sycl_suite.running.execution import execute
from sycl_suite.running.session import Options, Session
from sycl_suite.verdicts import judge
from sycl_suite.verdicts.known_issues import users_file

_CODES = {
    Verdict.PASS: lit.Test.PASS,
    Verdict.SKIPPED: lit.Test.UNSUPPORTED,
    Verdict.REGRESSION: lit.Test.FAIL,
    Verdict.HANG: lit.Test.TIMEOUT,
    Verdict.FLAKY: lit.Test.FLAKYPASS,
    Verdict.KNOWN: lit.Test.XFAIL,
    Verdict.PREEXISTING: lit.Test.XFAIL,
    Verdict.FIXED: lit.Test.XPASS,
    Verdict.INFRASTRUCTURE: lit.Test.UNRESOLVED,
}
_discovered: list[Any] = []


def configure(config: Any, lit_config: Any, source_root: str) -> None:
    """All that a lit.cfg.py has to call."""
    params = lit_config.params
    try:
        current = session.start(_options(params), "--param sycl_devices=")
        config.experiments = Effort(params.get("experiments", Effort.CHEAP))
        run = current.run
        run.revision = params.get("revision") or git.current_revision()
        run.baseline = params.get("baseline", "")
        options = current.options
        referee = judge.Judge(
            run, options.db, options.known_issues, own_seed=options.seed is not None
        )
        for result in absences.vanished_devices(current, referee):
            print(f"sycl-suite: error: {result.reason}", file=sys.stderr)
            sys.exit(ExitStatus.INFRASTRUCTURE)
    except (UsageError, ValueError) as error:
        lit_config.fatal(str(error))
    set_defaults(config, current.site, intel_llvm=is_intel_llvms_tree(Path(source_root)))
    if config.test_exec_root:
        current.scratch = Path(config.test_exec_root)
    current.scratch.mkdir(parents=True, exist_ok=True)
    config.test_source_root, config.test_exec_root = source_root, str(current.scratch)
    config.test_format = SyclTest()
    if Path(source_root).resolve() == locations.ROOT:
        config.excludes |= discovery.not_tests()
    # lit hands this object to each worker once, but a test's config with every test.
    vars(lit_config).setdefault("sycl_suites", {})[source_root] = (current, referee)
    config.sycl_suite = source_root
    atexit.register(_refuse_empty_run)


def _refuse_empty_run() -> None:
    """lit calls a run green when every test was unsupported, and has no hook for its end."""
    codes = {test.result.code for test in _discovered if test.result} - {lit.Test.EXCLUDED}
    if codes == {lit.Test.UNSUPPORTED} and not _is_sharded():
        sys.stdout.flush()
        print("sycl-suite: error: no test ran: all were skipped", file=sys.stderr, flush=True)
        os._exit(ExitStatus.USAGE)


def _options(params: dict[str, str]) -> Options:
    def switch(name: str) -> bool:
        return params.get(name, "0").lower() not in ("0", "false", "off", "no")

    return Options(
        devices=params.get("sycl_devices"),
        toolchain=params.get("toolchain"),
        timeout=float(params.get("timeout", 0)) or None,
        seed=int(params["seed"]) if "seed" in params else None,
        full=switch("full"),
        inject=params.get("inject", ""),
        test_mode=Mode(params.get("test-mode", Mode.FULL)),
        plain_build=switch("plain_build"),
        db=Path(params["db"]) if "db" in params else None,
        known_issues=Path(params["known_issues"]) if "known_issues" in params else users_file(),
        revision=params.get("revision"),
        baseline=params.get("baseline"),
    )


class _DeviceTest(lit.Test.Test):  # type: ignore[misc]
    def __init__(self, suite: Any, parts: tuple[str, ...], test: Script, device: Device | None):
        suffix = f" [{device.name.text}]" if device else ""
        super().__init__(suite, (*parts[:-1], parts[-1] + suffix), test.config)
        self.script, self.device = test, device

    def getSourcePath(self) -> str:
        return str(self.script.path)

    def isExpectedToFail(self) -> bool:
        """The verdict has weighed XFAIL already; lit would excuse a crash too."""
        return False


class SyclTest(lit.formats.FileBasedTest):  # type: ignore[misc]
    def getTestsForPath(
        self, suite: Any, parts: tuple[str, ...], lit_config: Any, config: Any
    ) -> Iterator[_DeviceTest]:
        current: Session = lit_config.sycl_suites[config.sycl_suite][0]
        for file in super().getTestsForPath(suite, parts, lit_config, config):
            path = Path(file.getSourcePath()).resolve()
            name = current.source.name_of(path)
            try:
                test = script.read(name, path, suite, config)
                current.check([test])
            except UsageError as error:
                lit_config.fatal(str(error))
            for index, device in enumerate(planning.devices_of(current, test)):
                each = _DeviceTest(suite, parts, test, device)
                # lit sorts by last time's timings and then cuts shards, which would overlap.
                # Without timings, one device's tests go first, so that no worker waits on a build.
                if _is_sharded() or not each.previous_elapsed:
                    each.previous_elapsed, each.previous_failure = -index, False
                _discovered.append(each)
                yield each

    def execute(self, test: _DeviceTest, lit_config: Any) -> Any:
        current, referee = lit_config.sycl_suites[test.config.sycl_suite]
        if lit_config.noExecute:
            return lit.Test.Result(lit.Test.SKIPPED)
        # --timeout and the config files all set the first; newer lits have the second as well.
        limit = lit_config.maxIndividualTestTime or getattr(test.config, "maxIndividualTestTime", 0)
        if limit:
            options = dataclasses.replace(current.options, timeout=limit)
            current = dataclasses.replace(current, options=options)
        try:
            result = execute(current, referee, test.script, test.device, xfail=bool(test.xfails))
        except UsageError as error:
            return lit.Test.Result(lit.Test.UNRESOLVED, f"{error}\n")
        if after_run.needs_it(result):
            after_run.diagnose(current, referee, test.script, result, test.config.experiments)
        logs = [f"Attempt {n}: {a.outcome}\n{a.log}" for n, a in enumerate(result.attempts, 1)]
        text = "\n".join([terminal.describe(result, with_output=False), *logs])
        return lit.Test.Result(_CODES[result.verdict], text)


@functools.cache
def _is_sharded() -> bool:
    return bool(lit.cl_arguments.parse_args().shard)
