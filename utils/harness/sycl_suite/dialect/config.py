"""The config that a lit.local.cfg starts from: this suite's settings, and intel/llvm's."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from sycl_suite.devices import targets
from sycl_suite.devices.device import Device
from sycl_suite.dialect import drivers
from sycl_suite.dialect.slots import Slot
from sycl_suite.toolchain import Toolchain

SUFFIXES = {".cpp", ".c", ".ll", ".test"}
_EMPTY_PROGRAM = "-x c++ /dev/null -x none -shared -fPIC -o %t.so"
_PROBES = {
    "zstd": f"%clangxx -fsycl --offload-compress {_EMPTY_PROGRAM}",
    # intel/llvm's name, although it holds for a compiler that was built without NDEBUG.
    "has_ndebug": "%clangxx -mllvm -debug -x c++ /dev/null -S -o %t.s",
    "cuda_dev_kit": f"%clangxx -include cuda.h {_EMPTY_PROGRAM} %cuda_options",
    "hip_dev_kit": "%clangxx -D__HIP_PLATFORM_AMD__ -include hip/hip_runtime.h "
    f"{_EMPTY_PROGRAM} %hip_options",
    "vulkan": f"%clangxx -include vulkan/vulkan.h {_EMPTY_PROGRAM} %link-vulkan",
}
# intel/llvm's build options, which are all unset here.
_UNSET = (
    *("cxx_flags", "c_flags", "run_launcher", "external_tests", "extra_environment"),
    *("extra_system_environment", "gpu_aot_target_opts", "llvm_main_include_dir", "igc_tag_file"),
    *("level_zero_include", "level_zero_libs_dir", "cuda_include", "cuda_libs_dir", "hip_include"),
    *("hip_libs_dir", "vulkan_found", "vulkan_include_dir", "vulkan_lib", "offload_build_target"),
    *("dump_ir_supported", "use_debug_libs", "allow_unknown_arch", "fallback_build_run_only"),
)


class Mode(StrEnum):
    FULL = "full"
    BUILD_ONLY = "build-only"
    RUN_ONLY = "run-only"


@dataclass(frozen=True)
class Site:
    """What a config may know of the run. The default serves to list tests."""

    toolchain: Toolchain = field(default_factory=lambda: Toolchain(Path(os.devnull)))
    devices: Sequence[Device] = ()
    host_features: frozenset[str] = frozenset()
    device_features: Mapping[str, set[str]] = field(default_factory=dict)
    env: Mapping[str, str] = field(default_factory=lambda: os.environ)
    mode: Mode = Mode.FULL


def is_intel_llvms_tree(folder: Path) -> bool:
    """Whether it is the top of sycl/test-e2e, or of a copy."""
    own_format = (folder / "format.py").is_file() and (folder / "lit.cfg.py").is_file()
    return folder.name == "test-e2e" or own_format or (folder / "E2EExpr.py").is_file()


def set_defaults(config: Any, site: Site, *, intel_llvm: bool = False) -> None:
    config.name = "sycl-suite"
    #: Whether the tests were written for intel/llvm's runner, with lit's shell and real devices.
    config.intel_llvm = intel_llvm
    config.suffixes = [".cpp"] if intel_llvm else set(SUFFIXES)
    config.excludes = ["Inputs"] if intel_llvm else {"Inputs", "Output"}
    # Only what a config changes in it reaches the tests: see Script.environment.
    config.inherited_environment = dict(site.env)
    config.environment = dict(site.env, **({"UR_LOG_CALLBACK": "disabled"} if intel_llvm else {}))
    config.available_features.update(site.host_features)
    # A config may look this up, and put a longer one in front.
    config.substitutions.append(("%clangxx", f"{Slot.CXX} {'-Werror ' * intel_llvm}"))
    # Feature -> the command whose success makes it hold.
    config.probes = dict(_PROBES)
    # Features that tests may name although they do not hold here.
    config.known_features = set()
    # The kinds of finding that its tests provoke on purpose; "*" stands for all.
    config.expected_findings = set()
    # Whether the emulator also runs each test with no seed, on all cores.
    config.free_schedule = True
    # REQUIRES, UNSUPPORTED and XFAIL for a whole folder.
    config.required_features, config.unsupported_features, config.xfail_features = [], [], []
    # Why this config, or one above it, could not be read.
    config.error = ""
    vars(config).update(dict.fromkeys(_UNSET, ""), **_of_devices(site), **_of(site.toolchain))


def _of_devices(site: Site) -> dict[str, object]:
    own = site.device_features
    return {
        "test_mode": site.mode.value,
        "sycl_devices": list(own),
        "sycl_dev_features": {name: own[name] | site.host_features for name in own},
        "sycl_build_targets": {f for name in own for f in own[name] if f.startswith("target-")},
        "intel_driver_ver": {device.name.text: _driver(device) for device in site.devices},
        "amd_arch": targets.amd_architecture(site.devices),
        "ze_affinity_mask": None,
    }


def _driver(device: Device) -> dict[str, object]:
    """Under the keys that intel/llvm has now, and those that it had before."""
    newer = {"lin": "l0", "win": "intel_windows", "cpu": "intel_cpu"}
    versions: dict[str, object] = {}
    for kind, numbers in drivers.versions_of(device.listed).items():
        forms = {"lin": numbers[0], "win": numbers, "cpu": device.listed.driver} if numbers else {}
        versions[kind] = versions[newer[kind]] = forms.get(kind)
    return versions


def _of(toolchain: Toolchain) -> dict[str, str]:
    prefix = toolchain.prefix
    paths = {
        "dpcpp_compiler": toolchain.compiler or prefix / "bin/clang++",
        "dpcpp_root_dir": prefix,
        **dict.fromkeys(("dpcpp_bin_dir", "sycl_tools_dir"), prefix / "bin"),
        **dict.fromkeys(("llvm_tools_dir", "lit_tools_dir"), toolchain.tools),
        **dict.fromkeys(("sycl_libs_dir", "opencl_libs_dir"), prefix / "lib"),
        **dict.fromkeys(("sycl_include", "opencl_include_dir"), prefix / "include"),
        "sycl_device_libs_dir": toolchain.device_libraries,
        "sycl_threads_lib": "-lpthread",
    }
    return {name: str(path) for name, path in paths.items()}
