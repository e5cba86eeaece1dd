"""All that is settled before the first test: the toolchain, the devices and the environment."""

import copy
import os
import random
import re
import shlex
import subprocess
import sys
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from sycl_suite import locations, runtime, sources, toolchain, toolkits
from sycl_suite.devices import discovery, features, names, targets
from sycl_suite.devices.device import Device, stand_in
from sycl_suite.dialect import slot_values
from sycl_suite.dialect.config import Mode, Site
from sycl_suite.dialect.script import Script
from sycl_suite.dialect.slots import Slot
from sycl_suite.errors import UsageError
from sycl_suite.model import Run
from sycl_suite.running import components, emulator_options, environment
from sycl_suite.sources.source import Source
from sycl_suite.toolchain import Toolchain


@dataclass(frozen=True)
class Options:
    """What the user chose, on the command line or in lit's parameters."""

    devices: str | None = None
    toolchain: str | None = None
    timeout: float | None = None
    build_timeout: float | None = None
    seed: int | None = None
    full: bool = False
    inject: str = ""
    #: A pattern for the names of the cases to run.
    case: str = ""
    emulator_options: str = ""
    test_mode: Mode = Mode.FULL
    #: Whether compiler commands run just as they are written, with no cache and no shortcuts.
    plain_build: bool = False
    #: The folder that holds bin/sycl-emu, when it is not the usual one.
    runtime: Path | None = None
    # Those that the verdict depends on.
    db: Path | None = None
    known_issues: Path | None = None
    revision: str | None = None
    baseline: str | None = None


@dataclass
class Session:
    options: Options
    toolchain: Toolchain
    runtime: Path | None
    env: dict[str, str]
    devices: list[Device]
    run: Run
    source: Source = field(default_factory=sources.current)
    #: Holds the tests' folders.
    scratch: Path = field(default_factory=lambda: locations.build_root() / "tests")
    #: Unlike the run's id, it is new when a run resumes.
    start_id: str = field(default_factory=lambda: os.urandom(8).hex())

    @cached_property
    def host_features(self) -> set[str]:
        headers = toolkits.level_zero_headers(self.toolchain, self.runtime)
        found = features.of_host(
            self.toolchain, self.devices, headers, full=self.run.full, mode=self.options.test_mode
        )
        return self.source.host_features(found)

    @cached_property
    def device_features(self) -> dict[str, set[str]]:
        return {device.name.text: features.of_device(device) for device in self.devices}

    @cached_property
    def vocabulary(self) -> set[str]:
        return features.vocabulary(self.toolchain, self.devices)

    def find(self, paths: Iterable[str]) -> list[Script]:
        """The tests, with their configs as they are for this run."""
        scripts = self.source.find(paths, self.site)
        self.check(scripts)
        return scripts

    @property
    def site(self) -> Site:
        features = (frozenset(self.host_features), self.device_features)
        return Site(self.toolchain, self.devices, *features, self.env, self.options.test_mode)

    def check(self, scripts: Sequence[Script]) -> None:
        """Refuses now what would pass for a regression later."""
        if not self.source.prebuilt:
            environment.require_tools("\n".join(script.text for script in scripts), self.env)

    def folder_of(self, script: Script) -> Path:
        return self.scratch / f"{script.path.name}-{locations.short_hash(str(script.path))[:8]}"

    def modules_of(self, script: Script, device: Device) -> Path:
        """Where the emulator keeps the test's modules for ocloc."""
        return self.folder_of(script) / f"modules-{device.name.card}"

    def slot_values(self, script: Script, device: Device | None) -> dict[str, list[str]]:
        values = {
            **self._common_slots,
            Slot.SOURCE: [str(script.path)],
            Slot.SOURCE_DIR: [str(script.path.parent)],
            Slot.SOURCE_NAME: [script.path.name],
            Slot.TEMP: [f"{self.folder_of(script)}/{script.path.name}.tmp"],
            Slot.TEMP_DIR: [str(self.folder_of(script))],
            Slot.SUITE_ROOT: [str(script.suite_root)],
            Slot.SELECTOR: [device.name.selector if device else ""],
        }
        seed = self.seed_on(device)
        free = seed is not None and seed < 0
        # Small kernels would otherwise never reach the vectorised code. ESIMD is vector code as it
        # stands, and slow to optimise.
        optimise = free and (self.run.full or not any("esimd" in need for need in script.requires))
        if device:
            variables = ["SYCL_EMU_OPTIMISE=1"] * optimise
            if device.name.uses_ocloc:
                variables.append(f"SYCL_EMU_KEEP_MODULES={self.modules_of(script, device)}")
            for slot, filtered in ((Slot.RUN, True), (Slot.RUN_UNFILTERED, False)):
                words = device.launcher.words(
                    filtered=filtered, seed=None if free else seed, inject=self.run.inject
                )
                values[slot] = [words[0], *variables, *words[1:]]
        return values

    def with_seed(self, seed: int) -> "Session":
        if seed == self.run.seed:
            return self
        other = copy.copy(self)  # Unlike replace, it keeps the cached properties.
        other.run = replace(self.run, seed=seed)
        return other

    def seed_on(self, device: Device | None) -> int | None:
        """Only the emulator can replay a schedule."""
        return self.run.seed if device and device.name.engine == "cpu" else None

    def reproduce(self, script: Script, device: Device | None) -> str:
        options, run = self.options, self.run
        own = script.path == locations.ROOT / script.name
        words = [*locations.entry_point(), script.name if own else str(script.path)]
        words += ["--devices", device.name.text if device else ";".join(self.device_features)]
        words += ["--seed", str(run.seed)]
        given = {
            "toolchain": options.toolchain or self._inherited("SYCL_SUITE_TOOLCHAIN"),
            "timeout": options.timeout and f"{options.timeout:g}",
            "build-timeout": options.build_timeout and f"{options.build_timeout:g}",
            "inject": run.inject,
            "test-mode": run.only,
            "known-issues": options.known_issues,
            "db": options.db,
            "baseline": options.baseline and run.baseline,
            "revision": options.baseline and options.revision,
        }
        words += [
            word for name, value in given.items() if value for word in (f"--{name}", str(value))
        ]
        # These values may start with a dash.
        joined = {"case": options.case, "emulator-options": options.emulator_options}
        words += [f"--{name}={value}" for name, value in joined.items() if value]
        words += ["--full"] * run.full + ["--plain-build"] * options.plain_build
        variables = {
            "SYCL_SUITE_CASE": "" if options.case else run.case,
            "SYCL_SUITE_RUNTIME": self._inherited("SYCL_SUITE_RUNTIME"),
        }
        settings = [f"{name}={value}" for name, value in variables.items() if value]
        return shlex.join([*["env"] * bool(settings), *settings, *words])

    def _inherited(self, variable: str) -> str:
        """A bundle's own entry point sets these."""
        return "" if self.source.prebuilt else os.environ.get(variable, "")

    @cached_property
    def _common_slots(self) -> dict[str, list[str]]:
        return slot_values.of_run(self.toolchain, self.runtime, self.devices, full=self.run.full)


def start(options: Options, devices_option: str = "--devices ") -> Session:
    """`devices_option` is how the user names devices, for messages."""
    environment.refuse_selectors(os.environ, options.devices is not None, devices_option)
    wanted = None if options.devices is None else names.parse_list(options.devices)
    chosen = toolchain.resolve(options.toolchain)
    prefix = options.runtime or runtime.prefix()
    env = environment.for_tests(chosen, prefix)
    if options.emulator_options:
        env |= emulator_options.variables(options.emulator_options, env)
    if options.case:
        env.pop("SYCL_SUITE_CASE", None)
        env["SYCL_SUITE_CASE_PATTERN"] = options.case
    with ThreadPoolExecutor() as meanwhile:
        digests = meanwhile.submit(components.of_run, chosen, prefix, env)
        if options.test_mode is Mode.BUILD_ONLY and wanted:
            devices = [stand_in(name, prefix) for name in wanted]
        else:
            devices = discovery.find(wanted, prefix, env)
    sources.current().check_run(map(targets.triple, devices), full=options.full)
    if options.inject:
        devices = _injectable(devices, options, env)
    run = Run(
        toolchain=chosen.version,
        prefix=str(chosen.prefix),
        components=digests.result(),
        devices=[device.name.text for device in devices],
        seed=random.randrange(1, 10**6) if options.seed is None else options.seed,
        full=options.full,
        inject=options.inject,
        only="" if options.test_mode is Mode.FULL else options.test_mode.value,
        case=options.case or os.environ.get("SYCL_SUITE_CASE", ""),
        topology=env.get("SYCL_EMU_TOPOLOGY", ""),
        emulator_options=options.emulator_options,
    )
    if run.case and not options.case:
        print(f"sycl-suite: SYCL_SUITE_CASE is set: only '{run.case}' runs", file=sys.stderr)
    return Session(options, chosen, prefix, env, devices, run)


def list_faults(env: dict[str, str]) -> dict[str, str]:
    """Each fault's name and description."""
    listing = subprocess.check_output(["sycl-emu", "--list-faults"], env=env, text=True)
    rows = (line.partition(" ") for line in listing.splitlines())
    return {name: description.strip() for name, _, description in rows}


def check_fault(fault: str, env: dict[str, str]) -> None:
    is_mutant = re.fullmatch(r"(mutant|tripwire)-[0-9a-f]{8}-\d+", fault)
    if not is_mutant and fault not in (known := list_faults(env)):
        raise UsageError(f"unknown fault '{fault}'{names.suggestion(fault, known)}")


def check_injectable(devices: list[Device]) -> None:
    """A fault that went nowhere would look like a fault that no test catches."""
    if real := [device.name.text for device in devices if not device.name.engine]:
        raise UsageError(f"a fault needs the reference runtime, and {real[0]} does not use it")


def _injectable(devices: list[Device], options: Options, env: dict[str, str]) -> list[Device]:
    if options.devices:
        check_injectable(devices)
    fault, colon, probability = options.inject.partition(":")
    check_fault(fault, env)
    if colon and not _is_probability(probability):
        raise UsageError(f"the probability in '{options.inject}' must lie between 0 and 1")
    return [device for device in devices if device.name.engine]


def _is_probability(text: str) -> bool:
    try:
        return 0 <= float(text) <= 1
    except ValueError:
        return False
