"""The compiler flags that give a binary code for each device."""

from collections.abc import Iterable

from sycl_suite.devices.device import Device
from sycl_suite.errors import UsageError

SPIRV = "spir64"
AMD = "amdgcn-amd-amdhsa"
_TRIPLES = {"cuda": "nvptx64-nvidia-cuda", "hip": AMD, "native_cpu": "native_cpu"}


def driven_by(device: Device) -> str:
    """Its backend; for liboffload, the one that it passes the work on to."""
    if device.name.backend != "offload":
        return device.name.backend
    words = f"{device.listed.heading} {device.listed.vendor}".lower()
    return "cuda" if "nvidia" in words else "hip" if "amd" in words else "level_zero"


def triple(device: Device) -> str:
    return _TRIPLES.get(driven_by(device), SPIRV)


def amd_architecture(devices: Iterable[Device]) -> str:
    """Empty if there is no AMD device."""
    return next((_architecture(d)[0] for d in devices if driven_by(d) == "hip"), "")


def flags(devices: Iterable[Device]) -> list[str]:
    architectures: dict[str, set[str]] = {}
    for device in devices:
        architectures.setdefault(triple(device), set()).update(_architecture(device))
    words = [f"-fsycl-targets={','.join(sorted(architectures)) or SPIRV}"]
    for target, found in sorted(architectures.items()):
        if target == AMD and len(found) > 1:
            raise UsageError(f"one run cannot serve {' and '.join(sorted(found))}: run each apart")
        if found:
            # PTX for the oldest NVIDIA card runs on the newer ones too.
            oldest = min(found, key=lambda name: (len(name.rstrip("a")), name))
            words += architecture_flags(target, oldest)
    return words


def architecture_flags(target: str, architecture: str) -> list[str]:
    return [f"-Xsycl-target-backend={target}", f"--offload-arch={architecture}"]


def _architecture(device: Device) -> list[str]:
    """sycl-ls says amd_gpu_gfx90a or nvidia_gpu_sm_90; the compiler wants gfx90a or sm_90."""
    name = device.listed.architecture.partition("_gpu_")[2]
    if driven_by(device) == "hip" and not name:
        raise UsageError(f"the architecture of {device.name.text} is not known, and HIP needs it")
    return [name] if name and driven_by(device) in ("cuda", "hip") else []
