"""One device under test, and the words that start a program on it."""

from dataclasses import dataclass
from pathlib import Path

from sycl_suite.devices.listing import Listed
from sycl_suite.devices.names import DeviceName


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
        if name.engine or name.second_adapter:
            words.append(f"SYCL_UR_USE_LEVEL_ZERO_V2={int(name.second_adapter)}")
        if name.engine:
            words += [f"{self.runtime}/bin/sycl-emu", "--engine", name.engine]
            words += [] if filtered else ["--all-devices"]
            words += [] if seed is None else ["--seed", str(seed)]
            words += ["--inject", inject] if inject else []
        return words


@dataclass(frozen=True)
class Device:
    launcher: Launcher
    listed: Listed

    @property
    def name(self) -> DeviceName:
        return self.launcher.name

    @property
    def driver(self) -> str:
        return f"{self.listed.name} {self.listed.driver}"
