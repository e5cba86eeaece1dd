"""Finds the devices that a run names, by asking the toolchain's own sycl-ls."""

import re
import shutil
import subprocess
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from sycl_suite.devices import listing, loading, names
from sycl_suite.devices.device import Device, Launcher
from sycl_suite.devices.listing import Listed
from sycl_suite.devices.names import DeviceName
from sycl_suite.errors import AbsentDeviceError, InfrastructureError, UsageError

LIST_DEVICES = ["sycl-ls", "--verbose"]
LISTING_SECONDS = 60
# The loader tries every adapter that there is. One that is there and does not load is news.
_UNLOADED = re.compile(
    r"failed to load adapter '(libur_adapter_\S+)' with error: (?!\1: cannot open)(.*)"
)


def find(
    wanted: list[DeviceName] | None, runtime: Path | None, env: Mapping[str, str]
) -> list[Device]:
    """By default the emulator and every real device."""
    with ThreadPoolExecutor() as threads:
        named = [
            threads.submit(_probe, Launcher(name, runtime), env)
            for name in wanted or [DeviceName(names.EMULATOR)]
        ]
        real = [] if wanted else _real_devices(env) + _nvidia_card(runtime, env)
        return [device.result() for device in named] + real


def present(name: str | None, runtime: Path | None, env: Mapping[str, str]) -> list[Device]:
    """Like `find`, for a device that one can do without: none, if it is absent."""
    try:
        return find(None if name is None else names.parse_list(name), runtime, env)
    except UsageError:
        return []


def _real_devices(env: Mapping[str, str]) -> list[Device]:
    found = [d for d in _list([], env)[0] if d.backend in names.BACKENDS and not _is_emulator(d)]
    groups = [f"{device.backend}:{device.kind}" for device in found]
    return [
        Device(Launcher(DeviceName(name), None), device, groups.count(f"{device.backend}:gpu"))
        for device, group in zip(found, groups, strict=True)
        for name in [group if groups.count(group) == 1 else f"{device.backend}:{device.index}"]
    ]


def _nvidia_card(runtime: Path | None, env: Mapping[str, str]) -> list[Device]:
    if not runtime or not Path("/dev/nvidiactl").exists():
        return []
    launcher = Launcher(DeviceName(names.NVIDIA), runtime)
    return [Device(launcher, listed) for listed in _list(launcher.words(), env)[0][:1]]


def _probe(launcher: Launcher, env: Mapping[str, str]) -> Device:
    name = launcher.name
    if name.engine and not (launcher.runtime and (launcher.runtime / "bin/sycl-emu").is_file()):
        raise UsageError(f"device {name.text} needs the reference runtime: put sycl-emu on PATH")
    if name.uses_ocloc and not shutil.which("ocloc", path=env["PATH"]):
        raise UsageError(f"device {name.text} needs ocloc, Intel's offline compiler, on PATH")
    found, complaints = _list(launcher.words(), env)
    siblings = found
    if name.architecture:
        places = [n for n, device in enumerate(found) if device.architecture == name.architecture]
        found = [found[n] for n in places[:1]]
        launcher = replace(launcher, name=replace(name, index=min(places, default=None)))
    elif name.selector[-1].isdigit():
        siblings = _list(launcher.words(filtered=False), env)[0]
    if found := [device for device in found if name.engine or not _is_emulator(device)]:
        if name.adapter and found[0].adapter not in (None, name.adapter):
            raise UsageError(
                f"device {name.text} asks for Level Zero adapter {name.adapter}, but the toolchain "
                f"runs adapter {found[0].adapter}. Is the other missing, or UR_ADAPTERS_FORCE_LOAD "
                "set?" + "".join(f"\n{line}" for line in loading.failures(launcher, env))
            )
        gpus = sum((each.backend, each.kind) == (name.backend, "gpu") for each in siblings)
        return Device(launcher, listing.in_common(found), gpus)
    real = ", ".join(device.name.text for device in _real_devices(env)) or "none"
    raise AbsentDeviceError(
        f"device {name.text} is absent from this machine (real devices found: {real})"
        + "".join(f"\n{line}" for line in [*loading.failures(launcher, env), *complaints]),
        name.text,
    )


def _is_emulator(device: Listed) -> bool:
    """Somebody may have installed the reference runtime as a system driver."""
    return device.backend == "level_zero" and "emulat" in device.name.lower()


def _list(launcher: list[str], env: Mapping[str, str]) -> tuple[list[Listed], list[str]]:
    """The devices, and any reason that was given for having none."""
    try:
        done = subprocess.run(
            [*launcher, *LIST_DEVICES],
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=LISTING_SECONDS,
            check=False,
        )
    except FileNotFoundError as error:
        raise UsageError("sycl-ls is missing: the toolchain's bin/ must hold it") from error
    except subprocess.TimeoutExpired as error:
        raise InfrastructureError(
            f"sycl-ls gave no answer in {LISTING_SECONDS} s: a driver on this machine hangs"
        ) from error
    noise = ("<LOADER>", "INFO:", "To see device ids")
    complaints = [line for line in done.stderr.splitlines() if line and not line.startswith(noise)]
    unloaded = dict.fromkeys(map(": ".join, _UNLOADED.findall(done.stderr)))
    return listing.parse(done.stdout), [*unloaded, *complaints[-5:]]
