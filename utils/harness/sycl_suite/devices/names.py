"""The names that --devices takes."""

import difflib
import re
from collections.abc import Iterable
from dataclasses import dataclass

from sycl_suite.errors import UsageError

EMULATOR = "emulator:gpu"
NVIDIA = "nvidia:gpu"
ALIASES = {"ext_intel_esimd_emulator:gpu": EMULATOR}
# The reference runtime's devices: the engine, and whether the second adapter drives it.
_REFERENCE = {
    EMULATOR: ("cpu", False),
    "emulator_v2:gpu": ("cpu", True),
    NVIDIA: ("cuda", False),
}
#: The backends of the vendors' stacks.
BACKENDS = ("opencl", "level_zero", "level_zero_v2", "cuda", "hip", "native_cpu")
TYPES = ("cpu", "gpu", "fpga")


@dataclass(frozen=True)
class DeviceName:
    text: str

    @property
    def engine(self) -> str | None:
        """The reference runtime's engine; None on a vendor's stack."""
        return _REFERENCE[self.text][0] if self.text in _REFERENCE else None

    @property
    def second_adapter(self) -> bool:
        if self.engine:
            return _REFERENCE[self.text][1]
        return self.text.startswith("level_zero_v2:")

    @property
    def selector(self) -> str:
        """The value of ONEAPI_DEVICE_SELECTOR."""
        return "level_zero:gpu" if self.engine else self.text.replace("_v2:", ":")

    @property
    def backend(self) -> str:
        return self.selector.partition(":")[0]


def parse_list(text: str) -> list[DeviceName]:
    names = [ALIASES.get(name, name) for name in map(str.strip, text.split(";")) if name]
    if not names:
        raise UsageError(f"the device list is empty: name a device, such as {EMULATOR}")
    return [_parse(name) for name in dict.fromkeys(names)]


def _parse(name: str) -> DeviceName:
    if name in _REFERENCE or re.fullmatch(rf"({'|'.join(BACKENDS)}):({'|'.join(TYPES)}|\d+)", name):
        return DeviceName(name)
    vendors = (f"{backend}:{kind}" for backend in BACKENDS for kind in TYPES)
    raise UsageError(
        f"unknown device '{name}'{suggestion(name, [*_REFERENCE, *vendors])} "
        f"Separate devices with ';'. A device is {', '.join(_REFERENCE)}, or BACKEND:TYPE or "
        f"BACKEND:INDEX on one of {', '.join(BACKENDS)}."
    )


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a sentence about a name that is not among the known ones."""
    nearest = difflib.get_close_matches(name, sorted(known), n=1, cutoff=0.5)
    return f": did you mean '{nearest[0]}'?" if nearest else "."
