"""The substitutions that every test has."""

import os
import re

from sycl_suite.devices.names import suggestion
from sycl_suite.dialect.slots import Slot

_INCLUDE = f"-I {Slot.ROOT}/utils/include"
_HEADERS, _LIBRARIES = f"{Slot.TOOLCHAIN}/include", f"{Slot.TOOLCHAIN}/lib"

BUILT_IN = {
    "%{build}": f"%clangxx -fsycl {Slot.BUILD_FLAGS} {_INCLUDE} {Slot.SOURCE}",
    "%{run}": Slot.RUN,
    "%{run-unfiltered-devices}": Slot.RUN_UNFILTERED,
    "%{run-aux}": "",
    "%{sycl_target_opts}": Slot.BUILD_FLAGS,
    "%{sycl_triple}": Slot.TRIPLES,
    "%{l0_leak_check}": "env UR_L0_LEAKS_DEBUG=1",
    "%{device-selector}": Slot.SELECTOR,
    "%clangxx": Slot.CXX,
    "%clang": Slot.CC,
    "%{suite-include}": _INCLUDE,
    "%{suite-root}": Slot.ROOT,
    "%{utils}": f"{Slot.ROOT}/utils",
    "%{toolchain}": Slot.TOOLCHAIN,
    "%{sycl_include}": _HEADERS,
    "%{sycl_lib}": _LIBRARIES,
    "%sycl_include": f"-isystem {_HEADERS}",
    "%sycl_options": f"-lsycl -isystem {_HEADERS} -isystem {_HEADERS}/sycl -L{_LIBRARIES}",
    "%sycl_libs_dir": _LIBRARIES,
    "%sycl_static_libs_dir": Slot.DEVICE_LIBRARIES,
    "%{ur_options}": f"-isystem {Slot.UR_HEADERS} -L{_LIBRARIES} -lur_loader",
    "%device_config_file_include_flag": Slot.DEVICE_CONFIG_FLAGS,
    "%e2e_tests_root": Slot.SUITE_ROOT,
    "%{amd_arch}": Slot.AMD_ARCHITECTURE,
    "%{hip_arch_opts}": Slot.AMD_FLAGS,
    "%amd_arch_options": Slot.AMD_FLAGS,
    "%cuda_options": f"-L{Slot.CUDA}/lib64/stubs -lcuda -isystem {Slot.CUDA}/include",
    "%hip_options": f"-L{Slot.ROCM}/lib -lamdhip64 -isystem {Slot.ROCM}/include",
    "%link-vulkan": "-lvulkan",
    "%link-directx": "-ld3d11 -ld3d12 -ldxgi -ldxguid -ld3dcompiler",
    "%opencl_lib": f"-L{_LIBRARIES} -lOpenCL",
    "%opencl_include_dir": _HEADERS,
    "%xptifw_lib": f"-L{_LIBRARIES} -lxptifw -isystem {_HEADERS}",
    "%xptifw_dispatcher": f"{_LIBRARIES}/libxptifw.so",
    "%{compiler-tools}": Slot.COMPILER_TOOLS,
    "%llvm-spirv": f"{Slot.COMPILER_TOOLS}/llvm-spirv",
    "%level_zero_options": Slot.LEVEL_ZERO_OPTIONS,
    "%{runtime}": Slot.RUNTIME,
    "%{python}": Slot.PYTHON,
    "%python": Slot.PYTHON,
    "%threads_lib": "-lpthread",
    "%shared_lib": "-shared",
    "%fPIC": "-fPIC",
    "%O0": "-O0",
    "%debug_option": "-g",
    "%cxx_std_option": "-std=",
    "%include_option": "-include",
    "%fp-model-": "-ffp-model=",
    "%obj_ext": ".o",
    "%verbose_print": "",
    "%gpu_aot_target_opts": "'-device *'",
    # lit's own, as slots.
    "%{pathsep}": os.pathsep,
    "%{fs-sep}": os.sep,
    "%{fs-src-root}": os.sep,
    "%{fs-tmp-root}": os.sep,
    "%T": Slot.TEMP_DIR,
    "%/T": Slot.TEMP_DIR,
    "%basename_t": Slot.SOURCE_NAME,
    "%{s:basename}": Slot.SOURCE_NAME,
    "%{t:stem}": Slot.SOURCE_NAME,
    **{
        form.format(letter): slot
        for letter, slot in zip(
            "sSpt", (Slot.SOURCE, Slot.SOURCE_DIR, Slot.SOURCE_DIR, Slot.TEMP), strict=True
        )
        for form in ("%{}", "%/{}", "%{{{}:real}}", "%{{/{}:real}}", "%{{/{}:regex_replacement}}")
    },
}
# Without these, an unknown %sycl_thing would become this file's path and "ycl_thing".
_ENDS = {"%clang": "(?!xx)", **dict.fromkeys(("%s", "%p"), "(?![a-z]{2})")}
_ANY = re.compile("|".join(map(re.escape, sorted(BUILT_IN, key=len, reverse=True))))
_LEFT_OVER = re.compile(r"""%\{[-/\w:]+\}|'[^']*'|"[^"]*"|(?<![\w%+])%[a-z][-\w]{4,}""")


def used_in(text: str) -> list[tuple[str, str]]:
    """The substitutions that occur in the text, in the form and order that lit applies.

    lit tries each one on each line, so leaving out the rest saves most of its time.
    """
    found = sorted(set(_ANY.findall(text)), key=len, reverse=True)
    return [(name + _ENDS.get(name, ""), str(BUILT_IN[name])) for name in found]


def refuse_unknown(line: str, text: str) -> None:
    """The shell would take it for a word. In quotes, one without braces may be printf's."""
    for token in _LEFT_OVER.findall(line):
        names = [token] if token[0] == "%" else re.findall(r"%\{[-/\w:]+\}", token)
        for name in names:
            if f"%{name}" not in text:
                raise ValueError(f"unknown substitution {name}{suggestion(name, BUILT_IN)}")
