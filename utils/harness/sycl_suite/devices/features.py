"""The names that REQUIRES, UNSUPPORTED, XFAIL and %if may use, and which of them hold."""

import re
import shutil
from collections.abc import Iterable, Sequence

from sycl_suite.devices import targets
from sycl_suite.devices.device import Device
from sycl_suite.toolchain import Toolchain

_KINDS = {"cpu": "cpu", "gpu": "gpu", "fpga": "accelerator"}
_BACKENDS = ("opencl", "level_zero", "cuda", "hip", "native_cpu")
_TARGETS = {"cuda": "nvidia", "hip": "amd", "native_cpu": "native_cpu"}
_ALL_TARGETS = ("spir", "spir_gen", "spir_x86_64", *_TARGETS.values())
_ANY_DEVICE = (*_KINDS.values(), *_BACKENDS, "emulator")
# Intel GPUs from DG2 on have LSC messages; those from Ponte Vecchio on have its wider atomics too.
_WITH_PVC_ATOMICS = re.compile(r"intel_gpu_(pvc|bmg|lnl|ptl|wcl|nvl|cri)")
_WITH_LSC = re.compile(rf"intel_gpu_(acm|dg2|mtl|arl)|{_WITH_PVC_ATOMICS.pattern}")
_INTEL_FAMILIES = {
    "gpu-intel-gen11": "icl",
    "gpu-intel-gen12": "tgl|rkl|adl|dg1",
    "gpu-intel-dg1": "dg1",
    "gpu-intel-dg2": "acm|dg2",
    "gpu-intel-pvc": "pvc",
}

#: Features that hold if the toolchain has one of these files.
_TOOLCHAIN_FILES = {
    "icpx": ("bin/icpx",),
    "ur-loader": ("include/ur_api.h", "include/sycl/ur_api.h"),
    "opencl_icd": ("lib/libOpenCL.so",),
    "opencl-aot": ("bin/opencl-aot",),
    "xptifw": ("include/xpti/xpti_trace_framework.h",),
    "preview-breaking-changes-supported": ("lib/libsycl-preview.so",),
    "llvm-spirv": ("bin/llvm-spirv", "bin/compiler/llvm-spirv"),
    "llvm-link": ("bin/llvm-link", "bin/compiler/llvm-link"),
}
#: A bundle remembers these, since its machine has no compiler to tell.
OF_COMPILER = {*_TOOLCHAIN_FILES, "level_zero_dev_kit", "ocloc"}
_ALWAYS = ("linux", "system-linux", "shell", "build-mode", "run-mode", "build-and-run-mode", "jit")
#: intel/llvm's tests name these. They hold only where a lit.local.cfg adds them.
_NEVER = (
    *("windows", "system-windows", "cl_options", "false", "O0", "preview-mode", "has_ndebug"),
    *("spirv-backend", "new-offload-model", "enable-perf-tests", "igc-dev", "dump_ir", "ze_debug"),
    *("cuda_dev_kit", "hip_dev_kit", "cm-compiler", "vulkan", "zstd", "device-config-file"),
    *("gpu-intel-pvc-vg", "gpu-intel-pvc-1T", "gpu-intel-pvc-2T", "hip_amd", "hip_nvidia"),
)
_NAMES = {
    *_KINDS.values(),
    *_BACKENDS,
    *(name for target in _ALL_TARGETS for name in (f"target-{target}", f"any-target-is-{target}")),
    *(f"any-device-is-{name}" for name in _ANY_DEVICE),
    *("emulator", "nvidia-engine", "reference-runtime", "level_zero_v2_adapter"),
    *("esimd", "esimd-lsc", "esimd-pvc", "spirv", "spir-family", "usm-storage-classes"),
    *("gpu-intel", *_INTEL_FAMILIES, "opencl-cpu-rt", "true", "full"),
    *OF_COMPILER,
    *_ALWAYS,
    *_NEVER,
}
_FAMILIES = re.compile(
    r"sg-\d+|dpcpp-\d+(\.\d+)*|arch-(x86_64|unknown|(intel_[cg]pu|nvidia_gpu|amd_gpu)_\w+)"
)
_OF_HARDWARE = (
    "aspect-",
    "sg-",
    "arch-",
    "gpu-intel",
    "esimd",
    "usm-storage",
    "any-device-",
    "opencl-cpu",
)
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
        **dict.fromkeys(("spirv", "spir-family"), targets.triple(device) == targets.SPIRV),
        "usm-storage-classes": reference or intel_gpu,
        "esimd": reference or intel_gpu,
        "esimd-lsc": reference or _WITH_LSC.match(architecture),
        "esimd-pvc": reference or _WITH_PVC_ATOMICS.match(architecture),
        "gpu-intel": intel_gpu,
        **{
            f: re.match(f"intel_gpu_({chips})", architecture)
            for f, chips in _INTEL_FAMILIES.items()
        },
    }
    return {
        name.backend,
        _KINDS.get(listed.kind, listed.kind),
        f"target-{_TARGETS.get(name.backend, 'spir')}",
        f"arch-{architecture}",
        *(f"aspect-{aspect}" for aspect in listed.aspects),
        *(f"sg-{size}" for size in listed.sub_group_sizes),
        *(feature for feature, holds in conditions.items() if holds),
    }


def of_host(
    toolchain: Toolchain, devices: Sequence[Device], *, full: bool, level_zero_headers: bool
) -> set[str]:
    present = {feature for device in devices for feature in of_device(device)}
    parts = toolchain.version.split(".")
    conditions = {
        "full": full,
        "level_zero_dev_kit": level_zero_headers,
        "ocloc": shutil.which("ocloc"),
        "opencl-cpu-rt": any(device.name.text == "opencl:cpu" for device in devices),
        **{
            feature: any((toolchain.prefix / file).exists() for file in files)
            for feature, files in _TOOLCHAIN_FILES.items()
        },
    }
    return {
        *_ALWAYS,
        *(f"any-target-is-{name}" for name in _ALL_TARGETS if f"target-{name}" in present),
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
