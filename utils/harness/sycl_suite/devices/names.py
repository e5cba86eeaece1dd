"""The names that --devices takes."""

import difflib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from sycl_suite.errors import UsageError

EMULATOR = "emulator:gpu"
NVIDIA = "nvidia:gpu"
#: The Intel cards that the emulator can play, and that ocloc compiles for.
CARDS = ("pvc", "dg2", "bmg")
#: The emulator as a driver of Level Zero 1.6, with which the adapters take their older paths.
_OLD_API = "api1.6"
ALIASES = {
    "ext_intel_esimd_emulator:gpu": EMULATOR,
    **{card: f"emulator:{card}" for card in CARDS},
}
# The reference runtime's devices, and their engines.
_REFERENCE = {
    **{
        f"emulator{adapter}:{kind}": "cpu"
        for adapter in ("", "_v2")
        for kind in ("gpu", *CARDS, _OLD_API)
    },
    **{f"ocloc:{card}": "cpu" for card in CARDS},
    NVIDIA: "cuda",
}
#: The backends of the vendors' stacks.
BACKENDS = ("opencl", "level_zero", "cuda", "hip", "native_cpu", "offload")
_BY_ADAPTER = ("level_zero_v1", "level_zero_v2")
TYPES = ("cpu", "gpu", "fpga")


@dataclass(frozen=True)
class DeviceName:
    text: str
    #: Of BACKEND:arch-NAME: where this machine has such a device.
    index: int | None = field(default=None, compare=False)

    @property
    def engine(self) -> str | None:
        """The reference runtime's engine; None on a vendor's stack."""
        return _REFERENCE.get(self.text)

    @property
    def card(self) -> str:
        """The card whose aspects and limits the emulator keeps to, if any."""
        kind = self.text.partition(":")[2]
        return kind if kind in CARDS else ""

    @property
    def topology(self) -> str:
        """The value of sycl-emu's --topology, if it needs one."""
        if self.text.endswith(f":{_OLD_API}"):
            return "api=1.6"
        return f"gpu={self.card}" if self.card else ""

    @property
    def uses_ocloc(self) -> bool:
        """Whether Intel's compiler for the card gets the kernels too."""
        return self.text.startswith("ocloc:")

    @property
    def architecture(self) -> str:
        return self.text.partition(":arch-")[2]

    @property
    def adapter(self) -> int | None:
        """The Level Zero adapter that the name asks for; None leaves it to the SYCL runtime."""
        named = re.search(r"_v(\d):", self.text)
        return int(named[1]) if named else 1 if self.engine else None

    @property
    def selector(self) -> str:
        """The value of ONEAPI_DEVICE_SELECTOR."""
        kind = "gpu" if self.engine else self.text.partition(":")[2]
        if self.architecture:
            kind = "*" if self.index is None else str(self.index)
        return f"{self.backend}:{kind}"

    @property
    def backend(self) -> str:
        return "level_zero" if self.engine or self.adapter else self.text.partition(":")[0]


def parse_list(text: str) -> list[DeviceName]:
    text = re.sub(r"(?<![^;]) *ocloc *(?![^;])", ";".join(f"ocloc:{c}" for c in CARDS), text)
    given = (name.strip().removeprefix("ext_oneapi_") for name in text.split(";"))
    names = [ALIASES.get(name, name) for name in given if name]
    if not names:
        raise UsageError(f"the device list is empty: name a device, such as {EMULATOR}")
    return [_parse(name) for name in dict.fromkeys(names)]


def _parse(name: str) -> DeviceName:
    backends = (*BACKENDS, *_BY_ADAPTER)
    pattern = rf"({'|'.join(backends)}):({'|'.join(TYPES)}|\d+|arch-\w+)"
    if name in _REFERENCE or re.fullmatch(pattern, name):
        return DeviceName(name)
    vendors = (f"{backend}:{kind}" for backend in backends for kind in TYPES)
    raise UsageError(
        f"unknown device '{name}'{suggestion(name, [*_REFERENCE, *vendors])} "
        f"Separate devices with ';'. A device is {', '.join(_REFERENCE)}, or BACKEND:TYPE, "
        f"BACKEND:INDEX or BACKEND:arch-NAME on one of {', '.join(backends)}."
    )


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a sentence about a name that is not among the known ones."""
    nearest = difflib.get_close_matches(name, sorted(known), n=1, cutoff=0.5)
    return f": did you mean '{nearest[0]}'?" if nearest else "."
