"""The names that REQUIRES, UNSUPPORTED, XFAIL and %if may use, and which of them hold."""

import itertools
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence, Set
from pathlib import Path

from sycl_suite import toolkits
from sycl_suite.devices import names, targets
from sycl_suite.devices.device import Device
from sycl_suite.toolchain import Toolchain

_KINDS = {"cpu": "cpu", "gpu": "gpu", "fpga": "accelerator"}
_TARGETS = {"cuda": "nvidia", "hip": "amd", "native_cpu": "native_cpu"}
_ALL_TARGETS = ("spir", "spir_gen", "spir_x86_64", *_TARGETS.values())
_ANY_DEVICE = (*_KINDS.values(), *names.BACKENDS, "emulator")
_ADAPTERS = ("level_zero_v1_adapter", "level_zero_v2_adapter")
# Intel GPUs from DG2 on have LSC messages; those from Ponte Vecchio on have its wider atomics too.
_WITH_PVC_ATOMICS = re.compile(r"intel_gpu_(pvc|bmg|lnl|ptl|wcl|nvl|cri)")
_WITH_LSC = re.compile(rf"intel_gpu_(acm|dg2|mtl|arl)|{_WITH_PVC_ATOMICS.pattern}")
_INTEL_FAMILIES = {
    "gpu-intel-gen9": "skl|kbl|cfl|apl|glk|whl|aml|cml",
    "gpu-intel-gen11": "icl",
    "gpu-intel-gen12": "tgl|rkl|adl|rpl_s|mtl_h",
    "gpu-intel-dg1": "dg1",
    "gpu-intel-dg2": "acm|dg2",
    "gpu-intel-pvc": "pvc",
    "gpu-intel-pvc-vg": "pvc_vg",
}
_BY_PCI_ID = {"gpu-intel-pvc-1T": "3034", "gpu-intel-pvc-2T": "3029"}
_CARDS = {"pvc": "intel_gpu_pvc", "dg2": "intel_gpu_acm_g10", "bmg": "intel_gpu_bmg_g21"}

#: Features that hold if the toolchain has one of these files.
_TOOLCHAIN_FILES = {
    "icpx": ("bin/icpx",),
    "opencl_icd": ("lib/libOpenCL.so",),
    "opencl-aot": ("bin/opencl-aot",),
    "xptifw": ("include/xpti/xpti_trace_framework.h",),
    "preview-breaking-changes-supported": ("lib/libsycl-preview.so",),
    "llvm-spirv": ("bin/llvm-spirv", "bin/compiler/llvm-spirv"),
    "llvm-link": ("bin/llvm-link", "bin/compiler/llvm-link"),
}
_PROGRAMS = {"ocloc": "ocloc", "cm-compiler": "cmc"}
_OF_COMPILER = {*_TOOLCHAIN_FILES, *_PROGRAMS, "ur-loader", "level_zero_dev_kit"}
_OF_COMPILER |= {"device-config-file"}
_ALWAYS = ("linux", "system-linux", "shell", "symlinks", "sycl-ls", "host=None", "target=None")
#: intel/llvm's tests name these. They hold only where a lit.local.cfg adds them.
_NEVER = (
    *("windows", "system-windows", "system-darwin", "cl_options", "false", "O0", "preview-mode"),
    *("spirv-backend", "new-offload-model", "enable-perf-tests", "igc-dev", "dump_ir", "ze_debug"),
    *("hip_amd", "hip_nvidia", "hip_options", "cuda_options", "pdtracker", "fusion"),
    *("matrix", "matrix-fp16", "matrix-tf32", "matrix-xmx8", "TEMPORARY_DISABLED"),
)
_NAMES = {
    *_KINDS.values(),
    *names.BACKENDS,
    *(name for target in _ALL_TARGETS for name in (f"target-{target}", f"any-target-is-{target}")),
    *(f"any-device-is-{name}" for name in _ANY_DEVICE),
    *("emulator", "nvidia-engine", "reference-runtime", *_ADAPTERS, "two-or-more-gpu-devices"),
    *("esimd", "esimd-lsc", "esimd-pvc", "spirv", "spir-family", "usm-storage-classes"),
    *("gpu-intel", *_INTEL_FAMILIES, *_BY_PCI_ID, "opencl-cpu-rt", "true", "full", "jit"),
    "ocloc-device",
    *("build-mode", "run-mode", "build-and-run-mode", "sycl-jit", "hugepages", "non-root-user"),
    *_OF_COMPILER,
    *_ALWAYS,
    *_NEVER,
}
_VERSIONED = ("cuda-ge-", "level-zero-headers-ge-")
_FAMILIES = re.compile(
    rf"(sg-|dpcpp-|{'|'.join(_VERSIONED)})\d+(\.\d+)*"
    r"|arch-(x86_64|unknown|(intel_[cg]pu|nvidia_gpu|amd_gpu)_\w+)"
)
_OF_HARDWARE = (
    *("aspect-", "sg-", "arch-", "gpu-", "esimd", "usm-storage", "any-device-", "opencl-cpu"),
    *("level_zero_v", "two-or-more-", "hugepages", "non-root-user", "sycl-jit"),
)
#: A test is expanded once for each combination of this many features, at most.
_MOST_GUESSED = 8
# Those of SYCL 2020, for a toolchain that keeps its table elsewhere.
_STANDARD_ASPECTS = (
    *("cpu", "gpu", "accelerator", "custom", "emulated", "host_debuggable", "fp16", "fp64"),
    *("atomic64", "image", "online_compiler", "online_linker", "queue_profiling"),
    *(f"usm_{kind}_allocations" for kind in ("device", "host", "shared", "system")),
    *(f"usm_atomic_{kind}_allocations" for kind in ("host", "shared")),
)
_ASPECT = re.compile(r"^__SYCL_ASPECT\w*\((\w+),", re.M)


def of_device(device: Device) -> set[str]:
    name, listed = device.name, device.listed
    reference = bool(name.engine)
    intel_gpu = not reference and listed.kind == "gpu" and "Intel" in listed.vendor
    architecture = listed.architecture or "unknown"
    if reference:
        architecture = _CARDS[name.card or "pvc"] if name.engine == "cpu" else "unknown"
    # The default device has all that any card has.
    unlimited = reference and not name.card
    adapter = listed.adapter or name.adapter or 1
    conditions = {
        "emulator": name.engine == "cpu",
        "nvidia-engine": name.engine == "cuda",
        "reference-runtime": reference,
        "ocloc-device": name.uses_ocloc,
        f"level_zero_v{adapter}_adapter": name.backend == "level_zero",
        "two-or-more-gpu-devices": device.gpus > 1,
        **dict.fromkeys(("spirv", "spir-family"), targets.triple(device) == targets.SPIRV),
        "usm-storage-classes": reference or intel_gpu,
        "esimd": reference or intel_gpu,
        "esimd-lsc": unlimited or _WITH_LSC.match(architecture),
        "esimd-pvc": unlimited or _WITH_PVC_ATOMICS.match(architecture),
        "gpu-intel": intel_gpu or name.engine == "cpu",
        f"gpu-{'-'.join(re.findall('[a-z0-9]+', listed.name.lower()))}": listed.name,
        **{feature: listed.pci_id == number for feature, number in _BY_PCI_ID.items()},
        **{
            feature: re.match(f"intel_gpu_({chips})", architecture)
            for feature, chips in _INTEL_FAMILIES.items()
        },
    }
    return {
        name.backend,
        _KINDS.get(listed.kind, listed.kind),
        f"target-{_TARGETS.get(targets.driven_by(device), 'spir')}",
        f"arch-{architecture}",
        *(f"aspect-{aspect}" for aspect in listed.aspects),
        *(f"sg-{size}" for size in listed.sub_group_sizes),
        *(feature for feature, holds in conditions.items() if holds),
    }


def of_host(
    toolchain: Toolchain,
    devices: Sequence[Device],
    level_zero_headers: Path | None,
    *,
    full: bool,
    mode: str,
) -> set[str]:
    present = {feature for device in devices for feature in of_device(device)}
    prefix, parts = toolchain.prefix, toolchain.version.partition("+")[0].split(".")
    path = toolchain.environment(os.environ)["PATH"]
    api_versions = toolkits.level_zero_versions(level_zero_headers) if level_zero_headers else []
    conditions = {
        "full": full,
        "build-mode": mode != "run-only",
        "run-mode": mode != "build-only",
        "build-and-run-mode": mode == "full",
        "jit": "target-spir" in present,
        "sycl-jit": (prefix / "lib/libsycl-jit.so").exists(),
        # Newer builds link the loader into libsycl, and leave nothing for a test to call.
        "ur-loader": toolchain.unified_runtime_headers
        and (prefix / "lib/libur_loader.so").exists(),
        "level_zero_dev_kit": level_zero_headers,
        "device-config-file": toolkits.device_config_headers(toolchain),
        "hugepages": toolkits.has_free_huge_pages(),
        "non-root-user": os.getuid(),
        "opencl-cpu-rt": any(device.name.text == "opencl:cpu" for device in devices),
        **{feature: shutil.which(program, path=path) for feature, program in _PROGRAMS.items()},
        **{
            feature: any((prefix / file).exists() for file in files)
            for feature, files in _TOOLCHAIN_FILES.items()
        },
    }
    return {
        *_ALWAYS,
        *(f"any-target-is-{name}" for name in _ALL_TARGETS if f"target-{name}" in present),
        *(f"dpcpp-{'.'.join(parts[: length + 1])}" for length in range(len(parts))),
        *(f"any-device-is-{name}" for name in _ANY_DEVICE if name in present),
        *(f"level-zero-headers-ge-{version}" for version in api_versions),
        *(f"cuda-ge-{major}" for major in range(1, toolkits.cuda_major_version() + 1)),
        *(feature for feature, holds in conditions.items() if holds),
    }


def vocabulary(toolchain: Toolchain, devices: Iterable[Device]) -> set[str]:
    """Every feature that could hold on some machine, apart from the families."""
    tables = toolchain.prefix.glob("include/sycl/info/aspects*.def")
    aspects = {name for table in tables for name in _ASPECT.findall(table.read_text())}
    aspects.update(_STANDARD_ASPECTS)
    aspects.update(aspect for device in devices for aspect in device.listed.aspects)
    return _NAMES | {f"aspect-{aspect}" for aspect in aspects}


def in_family(feature: str) -> bool:
    """Whether the name is one of those that carry a number or an architecture."""
    return bool(_FAMILIES.fullmatch(feature))


def could_be_new(feature: str) -> bool:
    """Whether it has the form of a later toolchain's aspect, or of some other GPU's name."""
    return bool(re.fullmatch(r"aspect-(ext|khr)_\w+|gpu(-[a-z0-9]+){2,}", feature))


def is_of_compiler(feature: str) -> bool:
    """A bundle remembers these, since its machine has no compiler to tell."""
    return feature in _OF_COMPILER or feature.startswith(_VERSIONED)


def played(features: Set[str], *, backend_too: bool) -> set[str]:
    """Those that stand for a vendor's card and driver, where the reference runtime has them."""
    if "reference-runtime" not in features:
        return set()
    stack = ("gpu", "level_zero", "any-device-is-gpu", "any-device-is-level_zero", *_ADAPTERS)
    card = {feature for feature in features if feature.startswith(("arch-", "gpu-intel"))}
    return card | set(stack if backend_too else ())


def guesses(used: Set[str], known: Set[str]) -> Iterator[set[str]]:
    """What could hold on a device of which only the name is known."""
    unknown = sorted(feature for feature in used if feature.startswith(_OF_HARDWARE))
    varied, assumed = unknown[:_MOST_GUESSED], unknown[_MOST_GUESSED:]
    for present in itertools.product((True, False), repeat=len(varied)):
        yield {*(known - set(varied)), *assumed, *itertools.compress(varied, present)}
