"""What a log says of where its tests ran: the devices, their adapter and the toolchain."""

import re
from dataclasses import dataclass, field

from sycl_suite import toolchain
from sycl_suite.devices.names import ALIASES
from sycl_suite.model import UNKNOWN_DEVICE

#: A line with none of these words chooses no device.
SELECTING = ("ONEAPI_DEVICE_SELECTOR=", "SYCL_DEVICE_FILTER=", "SYCL_DEVICE_TYPE=")
#: A line with none of these words is no note.
NOTING = ("Targeted devices", "Architectures for ", "Backend", "DPC++", "IntelLLVM", "intel/llvm")

_SELECTOR = re.compile(r"""\b(?:ONEAPI_DEVICE_SELECTOR|SYCL_DEVICE_FILTER)=["']*([\w:*.]+)""")
_OLD_TYPE = re.compile(r"\bSYCL_DEVICE_TYPE=(\w+)")
_OLD_BACKEND = re.compile(r"\bSYCL_BE=(\w+)")
# In the order in which they override each other.
_ADAPTERS = [re.compile(rf"\b{p}_USE_LEVEL_ZERO_V2=([01])") for p in ("UR_LOADER", "SYCL_UR")]
_TARGETED = re.compile(r"note: Targeted devices: (.+)")
_BACKEND = re.compile(r"note: Backend(?: \(\w+\))?: (\w+)")
_ARCHITECTURE = re.compile(r"note: Architectures for (\S+): (.+)")
_WINDOWS_PATH = re.compile(r"\b[A-Za-z]:[\\/]\w")
_BANNER = re.compile(
    r"(?:oneAPI DPC\+\+/C\+\+ Compiler|compiler identification is IntelLLVM) \d{4}\..*"
    r"|clang version \d\S* \(\S*intel/llvm.*"
)
_OWN_HEADING = re.compile(r" on .* \(DPC\+\+ ([^\s,]+), ")


def toolchain_in(line: str) -> str:
    if own := _OWN_HEADING.search(line):
        return own[1]
    banner = _BANNER.search(line)
    version = toolchain.version_in(banner[0]) if banner else ""
    # CMake leaves out icpx's date, and the two must not count as two toolchains.
    return version if "clang version" in line else version.partition("+")[0]


def todays_name(device: str) -> str:
    """For a name such as ext_oneapi_level_zero:GPU or PI_OPENCL:acc."""
    backend, colon, kind = device.lower().partition(":")
    backend = re.sub(r"^(?:ext_oneapi_|pi_)", "", backend).replace("level0", "level_zero")
    backend = "ext_intel_esimd_emulator" if backend == "esimd_emulator" else backend
    name = backend + colon + ("fpga" if kind == "acc" else kind)
    return ALIASES.get(name, name)


@dataclass
class Setting:
    """Of one run of lit, from the notes that intel/llvm's configuration prints before it."""

    devices: list[str] = field(default_factory=list)
    #: Older configurations name a backend, and then only the types of devices.
    backend: str = ""
    architectures: dict[str, str] = field(default_factory=dict)
    system: str = ""

    def note(self, line: str) -> None:
        if found := _TARGETED.search(line):
            names = re.findall(r"[\w:.*-]+", found[1])
            self.devices = [todays_name(n if ":" in n else f"{self.backend}:{n}") for n in names]
            self.system = "Windows" if _WINDOWS_PATH.search(line) else "Linux"
        elif found := _BACKEND.search(line):
            self.backend = todays_name(found[1])
        elif found := _ARCHITECTURE.search(line):
            self.architectures[todays_name(found[1])] = found[2].strip()

    @property
    def named_devices(self) -> list[str]:
        return [name for name in self.devices if name[0] != ":" and not name.endswith(":all")]

    def platform(self, device: str) -> str:
        architecture = self.architectures.get(re.sub(r"_v\d:", ":", device), "")
        return f"{self.system} {self.architectures.get(device, architecture)}".strip()

    def device_of(self, command: str) -> str:
        """The device that a command chooses, by the name that --devices has for it."""
        if selectors := _SELECTOR.findall(command):
            name = todays_name(selectors[-1])
        elif kind := _OLD_TYPE.search(command):
            backend = _OLD_BACKEND.search(command)
            name = todays_name(f"{backend[1] if backend else self.backend or '*'}:{kind[1]}")
        else:
            return UNKNOWN_DEVICE
        adapter = next((found[1] for p in _ADAPTERS if (found := p.search(command))), "")
        numbered = name.replace("level_zero:", f"level_zero_v{2 if adapter == '1' else 1}:")
        # lit has set the variable to 0 for plain level_zero too.
        if adapter == "1" or (adapter and numbered in self.devices):
            name = numbered
        # BACKEND:arch-NAME becomes whichever index that card has on the machine.
        by_architecture = [device for device in self.devices if ":arch-" in device]
        if len(by_architecture) == 1 and name[-1].isdigit() and name not in self.devices:
            return by_architecture[0]
        return name
