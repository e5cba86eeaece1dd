"""The names that REQUIRES, UNSUPPORTED, XFAIL and %if may use, and which of them hold."""

import re
from collections.abc import Iterable

from sycl_suite.devices import targets
from sycl_suite.devices.device import Device
from sycl_suite.toolchain import Toolchain

_KINDS = {"cpu": "cpu", "gpu": "gpu", "fpga": "accelerator"}
_BACKENDS = ("opencl", "level_zero", "cuda", "hip", "native_cpu")
_TARGETS = {"cuda": "target-nvidia", "hip": "target-amd", "native_cpu": "target-native_cpu"}
_ANY_DEVICE = (*_KINDS.values(), *_BACKENDS, "emulator")
# Intel GPUs from DG2 on have LSC messages; those from Ponte Vecchio on have its wider atomics too.
_WITH_PVC_ATOMICS = re.compile(r"intel_gpu_(pvc|bmg|lnl|ptl|wcl|nvl|cri)")
_WITH_LSC = re.compile(rf"intel_gpu_(acm|dg2|mtl|arl)|{_WITH_PVC_ATOMICS.pattern}")
_DG2 = re.compile(r"intel_gpu_(acm|dg2)")

_NAMES = {
    *_KINDS.values(),
    *_BACKENDS,
    *_TARGETS.values(),
    *(f"any-device-is-{name}" for name in _ANY_DEVICE),
    *("emulator", "nvidia-engine", "reference-runtime", "level_zero_v2_adapter"),
    *("esimd", "esimd-lsc", "esimd-pvc", "spirv", "target-spir", "usm-storage-classes"),
    *("gpu-intel", "gpu-intel-dg2", "gpu-intel-pvc", "gpu-intel-gen12"),
    *("linux", "windows", "system-linux", "system-windows", "true", "false"),
    *("full", "icpx", "level_zero_dev_kit", "ur-loader", "run-mode", "build-and-run-mode"),
}
_FAMILIES = re.compile(
    r"sg-\d+|dpcpp-\d+(\.\d+)*|arch-(x86_64|unknown|(intel_[cg]pu|nvidia_gpu|amd_gpu)_\w+)"
)
#: A bundle remembers these, since its machine has no compiler to tell.
OF_COMPILER = {"icpx", "level_zero_dev_kit", "ur-loader"}
_OF_HARDWARE = ("aspect-", "sg-", "arch-", "gpu-intel", "esimd", "usm-storage", "any-device-is-")
_ASPECT = re.compile(r"^__SYCL_ASPECT\w*\((\w+),", re.M)


def of_device(device: Device) -> set[str]:
    name, listed = device.name, device.listed
    reference = bool(name.engine)
    intel_gpu = not reference and listed.kind == "gpu" and "Intel" in listed.vendor
    # The reference runtime is no Intel GPU, whatever it tells the adapter.
    architecture = "unknown" if reference else listed.architecture or "unknown"
    conditions = {
        "emulator": name.engine == "cpu",
        "nvidia-engine": name.engine == "cuda",
        "reference-runtime": reference,
        "level_zero_v2_adapter": name.second_adapter,
        "spirv": targets.triple(device) == targets.SPIRV,
        "usm-storage-classes": reference or intel_gpu,
        "esimd": reference or intel_gpu,
        "esimd-lsc": reference or _WITH_LSC.match(architecture),
        "esimd-pvc": reference or _WITH_PVC_ATOMICS.match(architecture),
        "gpu-intel": intel_gpu,
        "gpu-intel-dg2": _DG2.match(architecture),
        "gpu-intel-pvc": architecture.startswith("intel_gpu_pvc"),
        "gpu-intel-gen12": re.match(r"intel_gpu_(tgl|rkl|adl|dg1)", architecture),
    }
    return {
        name.backend,
        _KINDS.get(listed.kind, listed.kind),
        _TARGETS.get(name.backend, "target-spir"),
        f"arch-{architecture}",
        *(f"aspect-{aspect}" for aspect in listed.aspects),
        *(f"sg-{size}" for size in listed.sub_group_sizes),
        *(feature for feature, holds in conditions.items() if holds),
    }


def of_host(
    toolchain: Toolchain, devices: Iterable[Device], *, full: bool, level_zero_headers: bool
) -> set[str]:
    present = {feature for device in devices for feature in of_device(device)}
    parts = toolchain.version.split(".")
    conditions = {
        "full": full,
        "icpx": toolchain.compiler and toolchain.compiler.name == "icpx",
        "level_zero_dev_kit": level_zero_headers,
        "ur-loader": any(toolchain.prefix.glob("lib/libur_loader.so*"))
        and any((toolchain.prefix / "include" / f / "ur_api.h").is_file() for f in (".", "sycl")),
    }
    return {
        *("linux", "system-linux", "run-mode", "build-and-run-mode"),
        *(f"dpcpp-{'.'.join(parts[: length + 1])}" for length in range(len(parts))),
        *(f"any-device-is-{name}" for name in _ANY_DEVICE if name in present),
        *(feature for feature, holds in conditions.items() if holds),
    }


def vocabulary(toolchain: Toolchain, devices: Iterable[Device]) -> set[str]:
    """Every feature that could hold on some machine, apart from the families."""
    tables = toolchain.prefix.glob("include/sycl/info/aspects*.def")
    aspects = {name for table in tables for name in _ASPECT.findall(table.read_text())}
    aspects.update(aspect for device in devices for aspect in device.listed.aspects)
    return _NAMES | {f"aspect-{aspect}" for aspect in aspects}


def depends_on_hardware(feature: str) -> bool:
    """Whether a device's name is too little to tell."""
    return feature.startswith(_OF_HARDWARE)


def in_family(feature: str) -> bool:
    """Whether the name is one of those that carry a number or an architecture."""
    return bool(_FAMILIES.fullmatch(feature))
