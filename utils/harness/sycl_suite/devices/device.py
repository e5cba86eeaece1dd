"""One device under test, and the words that start a program on it."""

from dataclasses import dataclass
from pathlib import Path

from sycl_suite.devices.listing import Listed
from sycl_suite.devices.names import TYPES, DeviceName

#: Either one turns the second Level Zero adapter on, and setting either to 0 asks for the first.
ADAPTER_VARIABLES = ("UR_LOADER_USE_LEVEL_ZERO_V2", "SYCL_UR_USE_LEVEL_ZERO_V2")


@dataclass(frozen=True)
class Launcher:
    name: DeviceName
    #: The folder that holds bin/sycl-emu.
    runtime: Path | None

    def words(
        self, *, filtered: bool = True, seed: int | None = None, inject: str = ""
    ) -> list[str]:
        name = self.name
        words = ["env"]
        if filtered:
            words.append(f"ONEAPI_DEVICE_SELECTOR={name.selector}")
        if name.adapter:
            words += [f"{variable}={name.adapter - 1}" for variable in ADAPTER_VARIABLES]
        if name.backend == "cuda":
            words.append("SYCL_UR_CUDA_ENABLE_IMAGE_SUPPORT=1")
        if name.engine:
            words += [f"{self.runtime}/bin/sycl-emu", "--engine", name.engine]
            words += ["--topology", name.topology] if name.topology else []
            words += [] if filtered else ["--all-devices"]
            words += [] if seed is None else ["--seed", str(seed)]
            words += ["--inject", inject] if inject else []
        return words


@dataclass(frozen=True)
class Device:
    launcher: Launcher
    #: Where the name stands for several devices, what they have in common.
    listed: Listed
    #: How many GPUs its backend has on this machine.
    gpus: int = 0

    @property
    def name(self) -> DeviceName:
        return self.launcher.name

    @property
    def driver(self) -> str:
        return f"{self.listed.name} {self.listed.driver}"


def stand_in(name: DeviceName, runtime: Path | None, architecture: str = "") -> Device:
    """What a device's name alone tells of it."""
    kind = name.selector.partition(":")[2]
    listed = Listed(
        name.backend,
        kind if kind in TYPES else "gpu",
        architecture=name.architecture or architecture,
    )
    return Device(Launcher(name, runtime), listed)
