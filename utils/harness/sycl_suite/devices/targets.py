"""The compiler flags that give a binary code for each device."""

from collections.abc import Iterable

from sycl_suite.devices.device import Device
from sycl_suite.errors import UsageError

SPIRV = "spir64"
_TRIPLES = {"cuda": "nvptx64-nvidia-cuda", "hip": "amdgcn-amd-amdhsa", "native_cpu": "native_cpu"}


def triple(device: Device) -> str:
    return _TRIPLES.get(device.name.backend, SPIRV)


def flags(devices: Iterable[Device]) -> list[str]:
    architectures: dict[str, set[str]] = {}
    for device in devices:
        architectures.setdefault(triple(device), set()).update(_architecture(device))
    words = [f"-fsycl-targets={','.join(sorted(architectures)) or SPIRV}"]
    for target, found in sorted(architectures.items()):
        if target == _TRIPLES["hip"] and len(found) > 1:
            raise UsageError(f"one run cannot serve {' and '.join(sorted(found))}: run each apart")
        if found:
            # PTX for the oldest NVIDIA card runs on the newer ones too.
            oldest = min(found, key=lambda name: (len(name.rstrip("a")), name))
            words += [f"-Xsycl-target-backend={target}", f"--offload-arch={oldest}"]
    return words


def _architecture(device: Device) -> list[str]:
    """sycl-ls says amd_gpu_gfx90a or nvidia_gpu_sm_90; the compiler wants gfx90a or sm_90."""
    name = device.listed.architecture.partition("_gpu_")[2]
    if device.name.backend == "hip" and not name:
        raise UsageError(f"the architecture of {device.name.text} is not known, and HIP needs it")
    return [name] if name and device.name.backend in ("cuda", "hip") else []
